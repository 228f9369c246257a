#include "shared.h"

int other(int value) {
    sink = Box<int>{value}.doubled() + static_cast<int>(Box<long>{value}.doubled());
    return plain_inline(value) + forced_inline(value) + static_inline(value);
}
