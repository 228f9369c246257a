// An inline function and a template are counted although a plain unit has copies and comes first.
// RUN: rm -rf %t && mkdir %t && cd %t && printf 'fun:twice*\nfun:*Cell*\n' > list
// RUN: %cxx -DPLAIN -c %s -o plain.o
// RUN: ours='--coverage -fplugin=%plugin -fplugin-arg-profctl-list=list'
// RUN: %cxx $ours -DMAIN -c %s -o main.o && %cxx $ours -c %s -o other.o
// RUN: for linker in bfd gold mold; do rm -f *.gcda; \
// RUN:   mkdir -p $linker && ln -sf $(command -v ld.$linker) $linker/ld && \
// RUN:   %cxx -B$linker --coverage plain.o main.o other.o -o program && ./program && \
// RUN:   %gcov --stdout main.gcda other.gcda | FileCheck %s || exit 1; done

inline int twice(int x) {
    // CHECK: {{^ *}}3: [[@LINE+1]]:
    return 2 * x;
}

template <typename Value> struct Cell {
    Value value;
    explicit Cell(Value start) {
        // CHECK: {{^ *}}3: [[@LINE+1]]:
        value = start;
    }
    virtual ~Cell() {}
};

int from_plain(), from_other();

#if defined(PLAIN)
int from_plain() {
    return twice(Cell<int>(1).value);
}
#elif defined(MAIN)
int main() {
    return twice(Cell<int>(1).value) + from_plain() + from_other() != 6;
}
#else
int from_other() {
    return twice(Cell<int>(1).value);
}
#endif
