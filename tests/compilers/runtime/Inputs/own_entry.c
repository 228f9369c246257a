// Calls work() and exits, with no help from the C library.
void work(void);

__attribute__((force_align_arg_pointer)) void _start(void) {
    work();
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
}

#ifdef UNUSED_MAIN
int main(void) {
    return 1;
}
#endif
