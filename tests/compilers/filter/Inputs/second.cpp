static volatile int unknown;
int late = unknown;
