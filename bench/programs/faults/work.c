// The function whose calls are counted.
volatile int work_done;

void work(void) {
    work_done++;
}
