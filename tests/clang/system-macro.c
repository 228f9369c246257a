// A system macro leaves an empty region. Its line counts even if that is the last one selected.
// RUN: marked.py %cc %t '$CC system-macro.c && ./a.out' %s --no-stock
#include <stdio.h>

int main(void) {
    fflush(NULL); // ran
}
