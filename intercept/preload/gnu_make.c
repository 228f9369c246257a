// Reads the rules of the GNU make that we are in. It exports its symbols for the sake of `load`.
//
// Nothing else can say what a Makefile means: `make -np` would run its $(shell) calls once more.
// The structures below are the beginnings of make's own, which are the same from 4.2 to 4.4. Any
// other version counts as another make.
#include "intercept/names.h"
#include "intercept/preload/preload.h"

#include <string.h>
#include <unistd.h>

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
    const struct recipe *recipe;
};

struct pattern_rule {
    const struct pattern_rule *next;
    const char *const *targets;
    const void *lengths, *suffixes;
    const struct prerequisite *prerequisites;
    const struct recipe *recipe;
};

struct variable {
    const char *name, *value;
};

enum { EXPANSION_DEPTH = 8 };

static const struct target *(*find_target)(const char *name);
static const struct variable *(*find_variable)(const char *name, size_t length);
static const void *const *current_line;
static const struct pattern_rule *const *pattern_rules;

bool gnu_make_start(void) {
    if (!dlsym(RTLD_DEFAULT, "gmk_expand"))
        return false;
    const char *const *version = dlsym(RTLD_DEFAULT, "version_string");
    find_target = (__typeof__(find_target))dlsym(RTLD_DEFAULT, "lookup_file");
    find_variable = (__typeof__(find_variable))dlsym(RTLD_DEFAULT, "lookup_variable");
    current_line = dlsym(RTLD_DEFAULT, "reading_file");
    pattern_rules = dlsym(RTLD_DEFAULT, "pattern_rules");
    return version && pattern_rules && find_target && find_variable && current_line &&
           strverscmp(*version, "4.2") >= 0 && strverscmp(*version, "4.4.90") < 0;
}

bool gnu_make_is_expanding(void) {
    return *current_line != NULL;
}

// A pattern rule that fits a name. With "%.o", lib/x.o has the folder "lib/" and the stem "x".
struct match {
    const struct pattern_rule *rule;
    const char *name, *stem;
    int folder_length, stem_length;
};

static bool fits(const struct pattern_rule *rule, const char *name, struct match *match) {
    const char *pattern = rule->targets[0], *percent = strchr(pattern, '%');
    const char *start = strchr(pattern, '/') ? name : name_of(name);
    if (!percent || strlen(start) < strlen(pattern) ||
        strncmp(start, pattern, percent - pattern) != 0 || !ends_with(start, percent + 1))
        return false;
    *match = (struct match){rule, name, start + (percent - pattern), (int)(start - name),
                            (int)(strlen(start) - strlen(pattern) + 1)};
    return true;
}

static const char *input_name(const struct prerequisite *input) {
    return input->name ? input->name : input->target ? input->target->name : "";
}

static const char *matched_input(struct match match, const struct prerequisite *input,
                                 char path[PATH_MAX]) {
    const char *pattern = input_name(input), *percent = strchr(pattern, '%');
    if (!percent)
        return pattern;
    snprintf(path, PATH_MAX, "%.*s%.*s%.*s%s", match.folder_length, match.name,
             (int)(percent - pattern), pattern, match.stem_length, match.stem, percent + 1);
    return path;
}

static bool has_its_inputs(struct match match) {
    char path[PATH_MAX];
    for (const struct prerequisite *input = match.rule->prerequisites; input; input = input->next) {
        const char *name = matched_input(match, input, path);
        if (access(name, F_OK) != 0 && (name == path || !*name || !find_target(name)))
            return false;
    }
    return true;
}

// make chooses a pattern rule only after its first look at a target. This foresees the choice,
// where no VPATH or chain of rules is needed: the shortest stem whose inputs exist.
static struct match foresee_rule(const char *name, bool tries_any_name) {
    struct match best = {0}, match;
    for (const struct pattern_rule *rule = *pattern_rules; rule; rule = rule->next)
        if (rule->recipe && rule->prerequisites && (tries_any_name || rule->targets[0][1]) &&
            fits(rule, name, &match) &&
            (!best.rule ||
             match.folder_length + match.stem_length < best.folder_length + best.stem_length) &&
            has_its_inputs(match))
            best = match;
    return best;
}

bool gnu_make_has_rule(const char *name) {
    const struct target *target = find_target(name);
    return target && target->recipe ? target->prerequisites != NULL
                                    : foresee_rule(name, false).rule != NULL;
}

bool gnu_make_has_depfile(const char *name) {
    char depfile[PATH_MAX];
    const char *dot = strrchr(name_of(name), '.');
    return dot && snprintf(depfile, sizeof depfile, "%.*s.d", (int)(dot - name), name) > 0 &&
           find_target(depfile);
}

void gnu_make_inputs(const char *name, FILE *words) {
    const struct target *target = *name ? find_target(name) : NULL;
    struct match match = target && target->recipe ? (struct match){0} : foresee_rule(name, true);
    char path[PATH_MAX];
    for (const struct prerequisite *input = match.rule ? match.rule->prerequisites : NULL; input;
         input = input->next)
        fprintf(words, "%s%c", matched_input(match, input, path), 0);
    for (const struct prerequisite *input = target ? target->prerequisites : NULL; input;
         input = input->next)
        fprintf(words, "%s%c", input_name(input), 0);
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
    const struct pattern_rule *rule =
        target && target->recipe ? NULL : foresee_rule(name, true).rule;
    const struct recipe *recipe = rule ? rule->recipe : target ? target->recipe : NULL;
    if (recipe)
        expand(recipe->text, EXPANSION_DEPTH, words);
}
