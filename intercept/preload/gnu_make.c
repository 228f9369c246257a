// Reads the rules of the GNU make that we are in. It exports its symbols for the sake of `load`.
//
// Nothing else can say what a Makefile means: `make -np` would run its $(shell) calls once more.
// The structures below are the beginnings of make's own, which are the same from 4.2 to 4.4. Any
// other version counts as another make.
#include "intercept/preload/preload.h"

#include <string.h>

struct prerequisite {
    const struct prerequisite *next;
    const char *name; // NULL once it has a target
    const struct target *target;
};

struct recipe {
    const char *makefile;
    unsigned long line, offset;
    const char *text;
};

struct target {
    const char *name, *hashed_name, *vpath;
    const struct prerequisite *prerequisites;
    const struct recipe *recipe; // that of a pattern rule comes only after make's first look
};

struct variable {
    const char *name, *value;
};

enum { EXPANSION_DEPTH = 8 };

static const struct target *(*find_target)(const char *name);
static const struct variable *(*find_variable)(const char *name, size_t length);

bool gnu_make_start(void) {
    if (!dlsym(RTLD_DEFAULT, "gmk_expand"))
        return false;
    const char *const *version = dlsym(RTLD_DEFAULT, "version_string");
    find_target = (__typeof__(find_target))dlsym(RTLD_DEFAULT, "lookup_file");
    find_variable = (__typeof__(find_variable))dlsym(RTLD_DEFAULT, "lookup_variable");
    return version && find_target && find_variable && strverscmp(*version, "4.2") >= 0 &&
           strverscmp(*version, "4.4.90") < 0;
}

bool gnu_make_has_rule(const char *name) {
    const struct target *target = find_target(name);
    return target && target->recipe && target->prerequisites;
}

void gnu_make_inputs(const char *name, FILE *words) {
    const struct target *target = *name ? find_target(name) : NULL;
    for (const struct prerequisite *input = target ? target->prerequisites : NULL; input;
         input = input->next)
        if (input->name || input->target)
            fprintf(words, "%s%c", input->name ? input->name : input->target->name, 0);
}

// Functions stay as they are, since they can have effects.
static void expand(const char *text, int depth, FILE *out) {
    for (; *text; text++) {
        bool refers = depth && text[0] == '$' && (text[1] == '(' || text[1] == '{');
        size_t length = refers ? strcspn(text + 2, ")} $:") : 0;
        bool is_plain = length && (text[2 + length] == ')' || text[2 + length] == '}');
        const struct variable *variable = is_plain ? find_variable(text + 2, length) : NULL;
        if (variable && variable->value)
            expand(variable->value, depth - 1, out);
        if (is_plain)
            text += 2 + length;
        else
            fputc(*text, out);
    }
}

void gnu_make_recipe(const char *name, FILE *words) {
    const struct target *target = *name ? find_target(name) : NULL;
    if (target && target->recipe)
        expand(target->recipe->text, EXPANSION_DEPTH, words);
}
