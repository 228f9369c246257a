#include "cli/config/threshold.h"

#include "cli/base/text.h"

#include <ctype.h>
#include <stdio.h>

bool threshold_parse(const char *option, const char *given, struct threshold *threshold,
                     struct error *error) {
    const char *text = given;
    uint32_t value = 0, digits = 0;
    for (; isdigit((uint8_t)*text) && value <= 100 * MILLION; text++, digits++)
        value = value * 10 + (*text - '0') * MILLION;
    if (*text == '.')
        for (uint32_t unit = MILLION / 10; isdigit((uint8_t)*++text) && unit; unit /= 10, digits++)
            value += (*text - '0') * unit;
    if (!digits || value > 100 * MILLION || !(equal(text, "") || equal(text, "%")))
        return fail(error, STATUS_USAGE,
                    "--%s takes a percentage from 0 to 100, such as 80 or 99.5, not '%s'", option,
                    given);

    *threshold = (struct threshold){.given = true, .millionths = value};
    int length = snprintf(threshold->text, sizeof threshold->text, "%u.%06u", value / MILLION,
                          value % MILLION);
    while (threshold->text[length - 1] == '0')
        length--;
    threshold->text[length - (threshold->text[length - 1] == '.')] = '\0';
    return true;
}

bool count_parse(const char *option, const char *given, struct threshold *threshold,
                 struct error *error) {
    enum { DIGIT_LIMIT = 9 };
    size_t digits = strspn(given, "0123456789");
    if (!digits || digits > DIGIT_LIMIT || given[digits])
        return fail(error, STATUS_USAGE, "--%s takes a whole number, such as 2, not '%s'", option,
                    given);
    *threshold = (struct threshold){.given = true, .count = strtoul(given, NULL, 10)};
    snprintf(threshold->text, sizeof threshold->text, "%u", threshold->count);
    return true;
}
