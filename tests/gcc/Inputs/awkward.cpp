// Functions that share lines, and functions that the compiler adds.
#include <cstdio>

struct TooMany {};

struct Items {
    int *cells;
    explicit Items(int count) : cells(new int[count]) {}
    ~Items() {
        delete[] cells;
    }
};

static int seed() {
    return 3;
}

struct Named {
    virtual ~Named() = default;
    virtual const char *name() const = 0;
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
    Items items;

    explicit Box(int count) : items(count) {
        if (count > 4)
            throw TooMany();
    }
    const char *name() const override {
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
        return sized.size() + box.name()[0] / 50;
    } catch (const TooMany &) {
        return -1;
    } catch (...) {
        throw;
    }
}

static const int at_start = larger(seed(), 1);

int main(int argc, char **) {
    int sum = at_start;
    auto add = [&](int value) {
        if (value < 0)
            return;
        sum += value;
    };
    for (int i = 0; i < 7; i++)
        add(fill(i) + larger(i, 3) + static_cast<int>(larger(1.5 * argc, 1.0)) - 5);
    std::printf("%d\n", sum);
}
