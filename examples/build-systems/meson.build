# Nothing here names profctl: `profctl cover` finds the compiler calls.
project('clamp', 'c')
clamp = library('clamp', 'clamp.c')
test('clamp', executable('clamp_test', 'clamp_test.c', link_with: clamp))
