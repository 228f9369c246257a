#include "shared.h"

volatile int sink;

int main(int count, char **) {
    sink = plain_inline(count) + forced_inline(count) + static_inline(count);
    sink = Box<int>{count}.doubled() + other(count * 20);
}
