// A changed line of a template selects its instances, and the lambdas in them, and nothing else.
// RUN: echo 'line:%s:17' > %t.list
// RUN: env PROFCTL_LIST=%t.list PROFCTL_EXPLAIN=1 %cxx -std=c++14 %stock_flags %load -c %s \
// RUN:   -o %t.o 2>&1 | grep instrumented | sort | FileCheck %s --implicit-check-not instrumented
// CHECK: :16: double changed<double>(double): instrumented
// CHECK: :16: int changed<int>(int): instrumented
// CHECK: :18: changed<double>(double)::{lambda()#1}::operator()() const: instrumented (inside
// CHECK: :18: changed<int>(int)::{lambda()#1}::operator()() const: instrumented (inside
// clang-format off
template <typename T> T callee(T value) {
    return value + 1;
}

#define DEFINE(name) int name() { return 1; }

template <typename T> T changed(T value) {
    value = callee(value);
    return [&] { return value; }();
}

DEFINE(made_by_macro)

int main() {
    return changed(1) + changed(1.0) > 10;
}

// A function that a macro defines is selected by the line that expands it, too.
// RUN: echo 'line:%s:21' > %t.list
// RUN: env PROFCTL_LIST=%t.list PROFCTL_EXPLAIN=1 %cxx -std=c++14 %stock_flags %load -c %s \
// RUN:   -o %t.o 2>&1 | FileCheck %s --check-prefix MACRO --implicit-check-not instrumented
// MACRO: made_by_macro(): instrumented
