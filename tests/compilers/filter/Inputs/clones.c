#include <xmmintrin.h>

int *table;

__attribute__((target_clones("avx2", "default"))) int chosen_targets(int n) {
    return table[n];
}

#pragma omp declare simd notinbranch
int chosen_simd(int n) {
    return table[n];
}

#ifndef __clang__ // which wants the constant before any inlining
static inline __m128 chosen_shuffle(__m128 four, int order) {
    return _mm_shuffle_ps(four, four, order);
}

__m128 other_shuffles(__m128 four) {
    return chosen_shuffle(chosen_shuffle(four, 1), 2);
}
#endif

int other(int n) {
    return chosen_targets(n) + chosen_simd(n);
}
