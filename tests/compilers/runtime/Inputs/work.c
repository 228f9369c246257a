volatile int work_done;

void work(void) {
    work_done++;
}
