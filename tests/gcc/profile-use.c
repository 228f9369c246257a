// Selective PGO by hand: the selected function uses its profile, and the others are compiled as in
// a plain build, with no warning of a missing profile.
// RUN: rm -rf %t && mkdir %t && cd %t && printf 'fun:trained\nfun:unused\n' > list
// RUN: ours='-O2 -ffunction-sections -fplugin=%plugin -fplugin-arg-profctl-list=list'
// RUN: %cc $ours -fprofile-generate -c %s -o unit.o && %cc -fprofile-generate unit.o -o program
// RUN: nm unit.o | FileCheck --check-prefix=COUNTERS --implicit-check-not=__gcov0. %s
// RUN: ./program && %cc $ours -fprofile-use -Wall -Werror -c %s -o unit.o
// RUN: readelf -SW unit.o | FileCheck %s
// RUN: %cc -O2 -ffunction-sections -c %s -o plain.o
// RUN: for object in plain unit; do objcopy -O binary -j .text.unlisted $object.o $object.code; done
// RUN: test -s plain.code && cmp plain.code unit.code

// COUNTERS: __gcov0.trained
// COUNTERS: __gcov0.unused
// CHECK-DAG: .text.hot.trained
// CHECK-DAG: .text.unlikely.unused

int table[1000];

__attribute__((noinline)) int trained(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += table[i % 1000];
    return sum;
}

int unused(int n) {
    return table[n];
}

// -fprofile-use would unswitch, unroll and vectorise this.
void unlisted(int *out, int n, int mode) {
    for (int i = 0; i < n; i++)
        out[i] = mode ? out[i] * 3 : out[i] + i;
}

int main(int argc, __attribute__((unused)) char **argv) {
    return trained(100000 * argc);
}
