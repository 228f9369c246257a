// NOLINTBEGIN: the bugs are the point.
namespace ns {
struct Quiet {
    virtual void call() {}
};
struct Loud {
    virtual void call() {}
};
struct Unrelated {
    virtual void call() {}
};
template <typename T> struct Box {
    T item;
};
} // namespace ns

ns::Box<int> ints;
ns::Box<long> longs;
extern int late;
int early = late;

int main() {
    ns::Unrelated object;
    void *volatile address = &object;
    static_cast<ns::Quiet *>(address)->call();
    static_cast<ns::Loud *>(address)->call();
    int *volatile past_ints = &ints.item + 1;
    long *volatile past_longs = &longs.item + 1;
    early += *past_ints;
    return *past_longs;
}
// NOLINTEND
