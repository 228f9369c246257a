// A program with no C library and no start-up files. Its only way out is uart_send, which on Linux
// stands in for a serial line by writing to standard output.
#include <profctl.h>

#if defined(__x86_64__)
enum { CALL_WRITE = 1, CALL_EXIT = 60 };
#define ENTRY __attribute__((force_align_arg_pointer))

static long host_call(long number, long first, long second, long third) {
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third)
                     : "rcx", "r11", "memory");
    return number;
}
#elif defined(__aarch64__)
enum { CALL_WRITE = 64, CALL_EXIT = 93 };
#define ENTRY

static long host_call(long number, long first, long second, long third) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second, x2 __asm__("x2") = third;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}
#else
#error "write host_call, or uart_send, for this machine"
#endif

int regulate(int temperature);

static int uart_send(const void *data, size_t size, void *context) {
    (void)context;
    return host_call(CALL_WRITE, 1, (long)data, (long)size) != (long)size;
}

ENTRY void _start(void) {
    for (int temperature = 15; temperature < 25; temperature++)
        regulate(temperature);
    // Give each run its own number, such as a boot count: equal numbers count once.
    host_call(CALL_EXIT, profctl_stream(uart_send, NULL, 1), 0, 0);
}
