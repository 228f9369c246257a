// NOLINTBEGIN: the bugs are the point.
#include "faults.h"
#include <stdio.h>

struct pair {
    int first, second;
};

int counts[2], sums[2];
struct pair pairs[1];
volatile int sink, one = 1, least = -2147483647 - 1;

// Sanitizers report each place once, so each fault has a function of its own.
int exponent(int n) {
    return n << (n + 39);
}

int base(int n) {
    return (n + 2) << (n + 30);
}

int sum(int n) {
    return n + 2147483647;
}

int misaligned(const char *p) {
    return *(const int *)(p + 1);
}

int past_counts(const int *p) {
    return p[2];
}

int past_sums(const int *p) {
    return p[2];
}

int past_pairs(const int *p) {
    return p[2];
}

#line 1 "grammar.y"
int generated(int n) {
    return n * 2147483647 * 2;
}

// This one ends the program, with a report or without.
int quotient(int n) {
    return least / -n;
}

#define TRY(name, argument) (fputs("\ntry " #name "\n", stderr), sink = name(argument))

int main(void) {
    TRY(in_header, one);
    TRY(exponent, one);
    TRY(base, one);
    TRY(sum, one);
    TRY(misaligned, (const char *)sums);
    TRY(past_counts, counts);
    TRY(past_sums, sums);
    TRY(past_pairs, &pairs->first);
    TRY(generated, one);
    TRY(quotient, one);
    return 0;
}
// NOLINTEND
