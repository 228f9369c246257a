// Hidden, since a resolver cannot call through the PLT.
__attribute__((visibility("hidden"))) int has_feature(int number);
