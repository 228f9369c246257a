// By hand, with the stock libgcov and gcov: only the selected function is reported.
// RUN: rm -rf %t && mkdir %t && cd %t && echo 'fun:square' > list
// RUN: %cc --coverage -fplugin=%plugin -fplugin-arg-profctl-list=list -fplugin-arg-profctl-explain %s -o program 2>&1 | FileCheck --check-prefix=WHY %s
// RUN: ./program && %gcov --stdout *.gcda > lines 2> complaints
// RUN: FileCheck --check-prefixes=CHECK,O0 --implicit-check-not='{{^ *[0-9#]+:}}' %s < lines
// RUN: test ! -s complaints
//
// Once it is inlined, its caller has the counters, and still is not reported.
// RUN: rm *.gcda && env PROFCTL_LIST=list %cc -O2 --coverage -fplugin=%plugin %s -o program
// RUN: ./program && %gcov --stdout *.gcda > lines 2> complaints
// RUN: FileCheck %s < lines && FileCheck --check-prefix=OTHERS %s < lines
// RUN: test ! -s complaints

// WHY-DAG: stock-runtime.c:[[@LINE+1]]: square: instrumented (list:1: fun:square)
static inline int square(int x) {
    if (x > 5)
        return 0;
    return x * x;
}
// O0: {{^ *}}10: [[@LINE-5]]:
// CHECK: {{^ *}}10: [[@LINE-5]]:
// O0: {{^ *}}4: [[@LINE-5]]:
// CHECK: {{^ *}}6: [[@LINE-5]]:

// WHY-DAG: never_called: skipped (no rule matches)
// OTHERS: -: [[@LINE+2]]:
int never_called(int x) {
    return x + 1;
}

int main(int argc, __attribute__((unused)) char **argv) {
    int sum = 0;
    // OTHERS: -: [[@LINE+1]]:
    for (int i = 0; i < 10 * argc; i++)
        sum += square(i);
    return sum != 55;
}
