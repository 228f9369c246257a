#include "shapes.h"

int with_lambda(int *p) {
    auto inner = [p] { return p[3]; };
    return inner() + p[0];
}

int with_macro(int *p) {
    return SECOND(p);
}

int with_constant(int *p) {
    return p[LIMIT];
}

[[noreturn]] void stop();

int caller(int *p, long *q) {
    if (!p)
        stop();
    return in_header(p) + generic(p) + generic(q) + Box(p).at(1) + p[4];
}

extern int *table;
int first = table[0];
