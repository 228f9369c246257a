#include "cli/waivers/waivers.h"

static bool add_pattern(struct waiving *waiving, const char *text, struct error *error) {
    regex_t *compiled = xmalloc(sizeof *compiled);
    int fault = regcomp(compiled, text, REG_EXTENDED | REG_NOSUB);
    if (fault) {
        char cause[128];
        regerror(fault, compiled, cause, sizeof cause);
        free(compiled);
        return fail(error, STATUS_USAGE,
                    "--exclude-line '%s' is no extended regular expression: %s\n"
                    "write \\( for a parenthesis, as in 'BUG\\('",
                    text, cause);
    }
    ARRAY_ADD(&waiving->patterns, {text, compiled});
    return regexec(compiled, "", 0, NULL, 0) != 0 ||
           fail(error, STATUS_USAGE,
                "--exclude-line '%s' matches an empty text, so it would leave out every line",
                text);
}

bool waiving_read(const struct arguments *arguments, struct waiving *waiving, struct error *error) {
    waiving->skips_unchanged = option_value(arguments, "skip-unchanged");
    waiving->skips_unbuilt = option_value(arguments, "skip-unbuilt");
    ARRAY_EACH (option, &arguments->options)
        if (equal(option->spec->name, "exclude-line") &&
            !add_pattern(waiving, option->value, error))
            return false;
    return true;
}

void waiving_free(struct waiving *waiving) {
    ARRAY_EACH (pattern, &waiving->patterns) {
        regfree(pattern->compiled);
        free(pattern->compiled);
    }
    ARRAY_FREE(&waiving->patterns);
}
