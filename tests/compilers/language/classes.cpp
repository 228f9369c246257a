// Templates, lambdas, constructors, destructors, local classes and exceptions.
// RUN: marked.py %cc %t '$CXX -std=c++17 -O0 classes.cpp -o program && ./program' %s
// RUN: marked.py %cc %t '$CXX -std=c++17 -O2 classes.cpp -o program && ./program' %s \
// RUN:   --modes hit --no-stock

volatile int sink;

template <typename T> T clamp(T value, T limit) {
    if (value > limit) // ran
        return limit;  // ran
    if (value < -limit)
        sink = -1; // missed
    return value;  // ran
}

template <bool Loud> void speak() {
    if constexpr (Loud)
        sink = 10; // ran
    else
        sink = 1; // ran
}

struct Base {
    explicit Base(int seed) {
        sink = seed; // ran
    }
    virtual ~Base() {
        sink = 0; // ran
    }
    virtual int size() const {
        return sink + 1; // missed
    }
};

struct Derived : virtual Base {
    int first, second;
    explicit Derived(int seed) : Base(seed), first(seed * 2), second(seed > 5 ? sink : 1) {
        if (seed > 100)
            sink = first; // missed
        sink = second;    // ran
    }
    int size() const override {
        return first + second; // ran
    }
};

static int with_lambdas(int limit) {
    auto used = [&](auto step) {
        return limit + step; // ran
    };
    auto unused = [&](int step) {
        return limit - step + sink; // missed
    };
    struct Local {
        static int twice(int value) {
            return 2 * value; // ran
        }
    };
    if (limit < 0)
        return unused(1);                        // missed
    return used(1) + used(2L) + Local::twice(3); // ran
}

static void may_throw(int value) {
    if (value == 2)
        throw value; // ran
    sink = value;    // ran
}

static int catches(int value) {
    try {
        Derived guard(value);
        may_throw(value); // ran
        sink = 5;         // ran
    } catch (long) {
        sink = 6; // missed
    } catch (int) {
        sink = 7; // ran
    }
    return sink; // ran
}

int main() {
    sink = clamp(sink + 9, 5) + static_cast<int>(clamp(sink + 1.0, 50.0));
    speak<true>();
    speak<false>();
    Base *volatile object = new Derived(3);
    sink = object->size();
    delete object;
    with_lambdas(sink + 4);
    for (int value = 0; value < 3; value++)
        catches(value);
}
