#pragma once

extern volatile int sink;

inline int plain_inline(int value) {
    if (value > 10)
        sink = value; // ran
    if (value > 1000)
        sink = 0;     // missed
    return value + 1; // ran
}

__attribute__((always_inline)) inline int forced_inline(int value) {
    if (value < 0)
        sink = 0;     // missed
    return value * 2; // ran
}

static inline int static_inline(int value) {
    if (value == 20)
        sink = 1;     // ran
    return value - 1; // ran
}

template <typename T> struct Box {
    T value;
    T doubled() const {
        return value + value; // ran
    }
};

int other(int value);
