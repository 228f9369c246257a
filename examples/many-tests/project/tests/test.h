// The build names the one case that each program runs.
#include "../src/toolbox.h"

#include <string.h>

#define TEST(name, condition)                                                                      \
    bool name(void) {                                                                              \
        return (condition);                                                                        \
    }

bool CASE(void);

int main(void) {
    return CASE() ? 0 : 1;
}
