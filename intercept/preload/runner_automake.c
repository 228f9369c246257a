// Automake's parallel harness starts each test through a driver, which it gives the test's name.
// The serial harness is a loop in one shell, so the interposer adds words to the shell's script.
#include "intercept/preload/per_test.h"
#include "intercept/preload/preload.h"
#include "intercept/test_log.h"

// DRIVER --test-name NAME --log-file FILE --trs-file FILE ... -- PROGRAM
const char *automake_test(char *const *argv) {
    for (size_t i = 1, count = count_words(argv); i + 4 < count; i++)
        if (strcmp(argv[i], "--test-name") == 0 && strcmp(argv[i + 2], "--log-file") == 0 &&
            strcmp(argv[i + 4], "--trs-file") == 0)
            return argv[i + 1];
    return NULL;
}

#define SERIAL_START "failed=0; all=0; xfail=0; xpass=0; skip=0;"

// The first comes before each test, and one of the others right after it.
static const struct {
    const char *before, *words;
} additions[] = {
    {"if test -f ./$tst; then", "export " TEST_NAME_VARIABLE "=\"$tst\"; "},
    {"all=`expr $all + 1`", "unset " TEST_NAME_VARIABLE "; "},
    {"skip=`expr $skip + 1`", "unset " TEST_NAME_VARIABLE "; "},
};

static const char *words_before(const char *place) {
    for (size_t i = 0; i < sizeof additions / sizeof *additions; i++)
        if (*place == *additions[i].before && starts_with(place, additions[i].before))
            return additions[i].words;
    return "";
}

size_t automake_script_size(char *const *argv) {
    size_t count = count_words(argv), size = 1;
    if (count < 3 || *argv[count - 2] != '-' || !ends_with(argv[count - 2], "c") ||
        !starts_with(argv[count - 1], SERIAL_START))
        return 0;
    for (const char *at = argv[count - 1]; *at; at++)
        size += strlen(words_before(at)) + 1;
    return size;
}

void automake_write_script(const char *original, char *script) {
    for (; *original; original++) {
        script = stpcpy(script, words_before(original));
        *script++ = *original;
    }
    *script = 0;
}
