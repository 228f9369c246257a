// A coroutine's lines ran only as far as it was resumed.
// RUN: marked.py %cc %t '$CXX -std=c++20 -O1 coroutines.cpp -o program && ./program' %s \
// RUN:   --modes hit --no-stock
// RUN: sed '/^ *.. Nothing resumes/{n;d}' %s > %t/finished.cpp
// RUN: marked.py %cc %t/count '$CXX -std=c++20 finished.cpp -o program && ./program' \
// RUN:   %t/finished.cpp --modes count --no-stock
#include <coroutine>

volatile int sink;

struct Task {
    struct promise_type {
        Task get_return_object() {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() {
            return {};
        }
        std::suspend_always final_suspend() noexcept {
            return {};
        }
        std::suspend_always yield_value(int value) {
            sink = value;
            return {};
        }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<promise_type> handle;
};

static Task count_to(int limit) {
    for (int i = 0; i < limit; i++) {
        if (i > 100)
            sink = -1; // missed
        co_yield i;    // ran
    }
    sink = limit; // ran
}

static Task abandoned() {
    sink = 1; // ran
    co_yield 2;
    // Nothing resumes it again.
    sink = 3; // missed
}

int main() {
    Task whole = count_to(3), part = abandoned();
    while (!whole.handle.done())
        whole.handle.resume();
    part.handle.resume();
    whole.handle.destroy();
    part.handle.destroy();
}
