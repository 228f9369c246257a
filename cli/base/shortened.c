#include "cli/base/shortened.h"

#include "cli/base/text.h"

char *shortened(const char *text, size_t limit) {
    if (strnlen(text, limit + 1) <= limit)
        return xstrdup(text);
    while (limit && (text[limit] & 0xc0) == 0x80)
        limit--;
    return xasprintf("%.*s...", (int)limit, text);
}
