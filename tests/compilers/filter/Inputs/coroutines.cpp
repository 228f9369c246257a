#include <coroutine>

struct Task {
    struct promise_type {
        Task get_return_object();
        std::suspend_never initial_suspend();
        std::suspend_never final_suspend() noexcept;
        void return_void();
        void unhandled_exception();
    };
};

Task chosen(int *p) {
    co_await std::suspend_always{};
    p[0] <<= p[1];
}

Task other(int *p) {
    co_await std::suspend_always{};
    p[0] /= p[1];
}
