"""The fixed code around the programs. It is valid as C and as C++, and is never selected."""

HEADER = """\
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>
enum { FEATURE_OFF };
enum how { BY_EXIT, BY_QUICK_EXIT, BY_KILL, BY_UNWIND, BY_UNWIND_OTHER };
typedef struct { unsigned low, high; } Pair;
typedef unsigned long Wide;
extern unsigned sum, zero, three, six;
extern jmp_buf *landing;
void note(unsigned value);
unsigned mix(unsigned a, unsigned b);
unsigned with_text(const char *text, unsigned value);
unsigned may_leave(unsigned value, enum how how);
void wait_for_child(void);
#ifdef __cplusplus
struct First {};
struct Second {};
struct Stream { Stream &operator<<(unsigned value); };
extern Stream out;
struct Numbers {
    const unsigned *from, *to;
    const unsigned *begin() const { return from; }
    const unsigned *end() const { return to; }
};
Numbers first_numbers(unsigned count);
template <class F> void call_if_odd(unsigned value, F function) {
    if (value & 1)
        note(function(value, 2u));
}
#endif

#ifdef TWIN
extern unsigned char *record;
extern int dispatched;
#define SLOT(n) record[BASE + (n)]
#define R(n) (SLOT(n) = 1)
#define B(n, ...) branch(BASE + (n), !!(__VA_ARGS__))
#define LABEL(id, n) (dispatched == (id) ? R(n) : 0, dispatched = 0)
static inline int branch(int slot, int holds) { return record[slot + !holds] = 1, holds; }
static inline Wide dispatch(int id, Wide value) { return dispatched = id, value; }
#ifdef __cplusplus
struct Recorded {
    int slot;
    Numbers rest;
    Recorded begin() const { return *this; }
    int end() const { return 0; }
    bool operator!=(int) const { return branch(slot, rest.from != rest.to); }
    void operator++() { rest.from++; }
    unsigned operator*() const { return *rest.from; }
};
#endif
#endif
"""

# entries.h defines ENTRIES and SLOTS. Each run of each program is a process of its own.
MAIN = """\
#include "support.h"
#include "entries.h"
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
unsigned sum, zero, three = 3, six = 6;
jmp_buf *landing;
unsigned char *record;
int dispatched;
static unsigned *checksum;

__attribute__((constructor(101))) static void share(void) {
    checksum = (unsigned *)mmap(0, sizeof *checksum + SLOTS, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    record = (unsigned char *)(checksum + 1);
}
void note(unsigned value) { *checksum = *checksum * 1000003 + value + 1; }
unsigned mix(unsigned a, unsigned b) { return (a * 5 + b + 1) % 7; }
unsigned with_text(const char *text, unsigned value) { return value + !text; }
void wait_for_child(void) {
    int status = 0;
    wait(&status);
    note(status);
}
unsigned may_leave(unsigned value, enum how how) {
    note(value);
    if (value % 4 != 1)
        return value;
    if (how == BY_EXIT)
        exit(sum % 64);
    if (how == BY_QUICK_EXIT)
        _exit(sum % 64);
    if (how == BY_KILL)
        raise(SIGKILL);
#ifdef __cplusplus
    if (how == BY_UNWIND)
        throw First();
    throw Second();
#else
    longjmp(*landing, 1);
#endif
}
#ifdef __cplusplus
Stream out;
Stream &Stream::operator<<(unsigned value) { return note(value), *this; }
Numbers first_numbers(unsigned count) {
    static const unsigned numbers[] = {4, 1};
    return {numbers, numbers + count};
}
#endif

static void run(void (*entry)(unsigned, unsigned), unsigned a, unsigned b) {
#ifdef __cplusplus
    try {
        entry(a, b);
    } catch (...) {
        note(1);
    }
#else
    static jmp_buf outermost;
    landing = &outermost;
    if (!setjmp(outermost))
        entry(a, b);
#endif
    note(sum);
    _exit(0);
}

int main(void) {
    void (*const entries[])(unsigned, unsigned) = {ENTRIES};
    const Pair inputs[] = {{0, 3}, {2, 7}, {5, 4}};
    FILE *file = fopen("checksums", "w");
    for (unsigned n = 0; n < sizeof entries / sizeof *entries; n++) {
        *checksum = 0;
        for (unsigned i = 0; i < sizeof inputs / sizeof *inputs; i++) {
            if (fork() == 0)
                run(entries[n], inputs[i].low, inputs[i].high);
            wait_for_child();
        }
        fprintf(file, "%u\\n", *checksum);
        fflush(file);
    }
#ifdef TWIN
    fwrite(record, 1, SLOTS, fopen("record", "w"));
#endif
    return 0;
}
"""
