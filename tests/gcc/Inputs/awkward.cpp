// Functions that share lines, and functions that the compiler adds.
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

static int seed() {
    return 3;
}

struct Named {
    virtual ~Named() = default;
    virtual std::string name() const = 0;
};

struct Sized {
    virtual ~Sized() {
        std::puts("gone");
    }
    virtual int size() const {
        return 0;
    }
};

struct Box : Named, virtual Sized {
    int side = seed();
    std::vector<int> items;

    explicit Box(int count) : items(count) {
        if (count > 4)
            throw std::length_error("too many");
    }
    std::string name() const override {
        return side > 5 ? "large" : "small";
    }
    int size() const override {
        return side * side;
    }
};

template <typename Number> Number larger(Number a, Number b) {
    if (a < b)
        return b;
    return a;
}

static int fill(int count) {
    try {
        Box box(count);
        const Sized &sized = box;
        return sized.size() + static_cast<int>(box.name().size());
    } catch (const std::length_error &) {
        return -1;
    } catch (...) {
        throw;
    }
}

static const int at_start = larger(seed(), 1);

int main(int argc, char **) {
    int sum = at_start;
    std::function<void(int)> add = [&](int value) {
        if (value < 0)
            return;
        sum += value;
    };
    for (int i = 0; i < 7; i++)
        add(fill(i) + larger(i, 3) + static_cast<int>(larger(1.5 * argc, 1.0)) - 5);
    std::printf("%d\n", sum);
}
