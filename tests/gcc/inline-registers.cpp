// The linker may keep another unit's copy of an instrumented inline function, so its callers must
// not count on the registers that their own copy leaves alone.
// RUN: rm -rf %t && mkdir %t && cd %t && echo 'fun:mix*' > list
// RUN: ours='--coverage -fplugin=%plugin -fplugin-arg-profctl-list=list'
// RUN: for lto in '' -flto; do \
// RUN:   %cxx $ours $lto -O0 -c %s -o slow.o && %cxx $ours $lto -O2 -DMAIN -c %s -o fast.o && \
// RUN:   %cxx --coverage $lto slow.o fast.o -o program && ./program && rm *.gcda || exit 1; done

__attribute__((noinline, noclone)) inline long mix(long x) {
    long zeros[40] = {}; // takes registers only if it is not optimised
    return x + 1 + zeros[7];
}

#ifdef MAIN
volatile long one = 1;

int main() {
    long a = one, b = one * 2, c = one * 3, d = one * 4, e = one * 5;
    long mixed = mix(one);
    return mixed + a * one + b * one + c * one + d * one + e * one != 17;
}
#else
long uses_mix() {
    return mix(2);
}
#endif
