#include "toolbox.h"

#include <ctype.h>

int hex_value(char digit) {
    if (!isxdigit((unsigned char)digit))
        return -1;
    return digit <= '9' ? digit - '0' : tolower(digit) - 'a' + 10;
}
