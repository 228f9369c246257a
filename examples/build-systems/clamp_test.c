#include "clamp.h"

int main(void) {
    return clamp(-3, 0, 9) == 0 && clamp(4, 0, 9) == 4 && sign(-3) == -1 ? 0 : 1;
}
