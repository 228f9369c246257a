#define LIMIT 8
#define SECOND(p) ((p)[1])

inline int in_header(int *p) {
    return p[1];
}

template <typename T> T generic(T *p) {
    auto inner = [p] {
        return p[2]; // on a line of its own
    };
    return inner() + p[1];
}

struct Box {
    int *items;
    int size = items[0];
    Box(int *p) : items(p) {}
    int at(int n) const {
        return items[n];
    }
};
