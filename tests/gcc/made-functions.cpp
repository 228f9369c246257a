// GCC moves the bodies of coroutines and of OpenMP regions into functions of its own, which gcov
// may leave out. Their lines are measured with the function that they were written in.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s unit.cpp && printf 'fun:count_to*\nfun:spread*\n' > list
// RUN: for way in 'count -O0' 'hit -O0' 'hit -O2'; do set -- $way; \
// RUN:   profctl cover --list list --mode $1 --lcov lcov -- \
// RUN:     "%cxx -std=c++20 -fopenmp $2 -c unit.cpp && %cxx -fopenmp unit.o && ./a.out" && \
// RUN:   marks lcov unit.cpp || exit 1; done
#include <coroutine>

struct Task {
    struct promise_type {
        Task get_return_object() {
            return {std::coroutine_handle<promise_type>::from_promise(*this)}; // UNSEEN
        }
        std::suspend_never initial_suspend() {
            return {};
        }
        std::suspend_always final_suspend() noexcept {
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

volatile int sink;

Task count_to(int end) {
    for (int i = 0; i < end; i++) {
        sink = i; // RAN
        co_await std::suspend_always{};
        if (i > 50)
            sink = -1; // MISSED
    }
    sink = end; // MISSED
}

void spread(int *cells, int count) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < count; i++) {
        if (i > 50)
            cells[i] = -1; // MISSED
        cells[i] += i;     // RAN
    }
}

int main() {
    Task task = count_to(9);
    task.handle.resume(); // UNSEEN
    task.handle.destroy();
    int cells[8] = {};
    spread(cells, 8);
}
