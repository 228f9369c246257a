// Start-up code and serial lines. The first line carries text, and the second the results.
#include <stddef.h>
#include <stdint.h>
#ifdef STREAM
#include <profctl.h>
#endif

struct uart {
    uint32_t data, unused[5], flags;
};
enum { UART_IS_FULL = 1 << 5 };
#define TEXT_UART ((void *)0x4000c000)
#define RESULTS_UART ((void *)0x4000d000)

extern char data_begin[], data_end[], data_in_flash[], bss_begin[], bss_end[], stack_top[];
int run_tests(void);

static int send(const void *data, size_t size, void *context) {
    volatile struct uart *uart = context;
    for (size_t i = 0; i < size; i++) {
        while (uart->flags & UART_IS_FULL) {
        }
        uart->data = ((const uint8_t *)data)[i];
    }
    return 0;
}

static void halt(const char outcome[static 5]) {
#ifdef STREAM
    profctl_stream(send, RESULTS_UART, 1);
#endif
    send(outcome, 5, TEXT_UART);
    for (;;)
        __asm__ volatile("wfi");
}

static void fault(void) {
    halt("TRAP\n");
}

void reset(void) {
    const char *from = data_in_flash;
    for (volatile char *to = data_begin; to != data_end; to++)
        *to = *from++;
    for (volatile char *to = bss_begin; to != bss_end; to++)
        *to = 0;
    halt(run_tests() ? "FAIL\n" : "PASS\n");
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
