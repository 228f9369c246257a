#include "cli/base/command.h"

const struct option_spec common_options[] = {
    {"dir", "DIR", "the results directory (default: PROFCTL_DIR, or .profctl)"},
    {"help", NULL, "show this help"},
    {0},
};

const struct option_spec *command_option(const struct command *command, size_t index) {
    for (size_t table = 0; table <= OPTION_TABLE_LIMIT; table++) {
        const struct option_spec *spec =
            table < OPTION_TABLE_LIMIT ? command->options[table] : common_options;
        for (; spec && spec->name; spec++)
            if (index-- == 0)
                return spec;
    }
    return NULL;
}

const struct option_spec *command_find_option(const struct command *command, const char *name) {
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++)
        if (equal(spec->name, name))
            break;
    return spec;
}

static bool is_choice(const char *choices, const char *value) {
    for (const char *choice = choices;; choice++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value) && strncmp(choice, value, length) == 0)
            return true;
        choice += length;
        if (!*choice)
            return false;
    }
}

bool arguments_add(struct arguments *arguments, const struct option_spec *spec, const char *value,
                   struct error *error) {
    if (spec->value && spec->value[0] != '[' && (!value || !*value))
        return fail(error, STATUS_USAGE, "--%s needs a value: %s", spec->name, spec->value);
    if (!spec->value && value)
        return fail(error, STATUS_USAGE, "--%s takes no value", spec->name);
    if (value && strchr(spec->value, '|') && !is_choice(spec->value, value))
        return fail(error, STATUS_USAGE, "--%s takes %s, not '%s'", spec->name, spec->value, value);
    ARRAY_ADD(&arguments->options, {spec, value ? value : ""});
    return true;
}

// Moves `*word` to the last word that the option used.
static bool parse_option(const struct command *command, char ***word, struct arguments *arguments,
                         struct error *error) {
    const char *text = equal(**word, "-h") ? "--help" : **word;
    const char *value = strchr(text, '=');
    char *name = xstrndup(text, strcspn(text, "="));
    const struct option_spec *spec =
        after_prefix(name, "--") ? command_find_option(command, name + 2) : NULL;
    if (!spec)
        error_set(error, STATUS_USAGE, "%s has no option %s\nsee 'profctl help %s'", command->name,
                  name, command->name);
    free(name);
    if (!spec)
        return false;
    if (value)
        value++;
    else if (spec->value && (*word)[1] && !after_prefix((*word)[1], "--"))
        value = *++*word;
    return arguments_add(arguments, spec, value, error);
}

bool arguments_parse(const struct command *command, char **words, struct arguments *arguments,
                     struct error *error) {
    *arguments = (struct arguments){0};
    char **word = words;
    for (; *word && !equal(*word, "--"); word++) {
        if ((*word)[0] == '-' && (*word)[1]) {
            if (!parse_option(command, &word, arguments, error))
                return false;
        } else if (command->operands == OPERANDS_COMMAND) {
            break;
        } else {
            strings_add(&arguments->operands, *word);
        }
    }
    strings_add_all(&arguments->operands, *word && equal(*word, "--") ? word + 1 : word);
    if (command->operands == OPERANDS_NONE && arguments->operands.count)
        return fail(error, STATUS_USAGE, "%s takes no argument '%s'\nsee 'profctl help %s'",
                    command->name, arguments->operands.items[0], command->name);
    return true;
}

void arguments_free(struct arguments *arguments) {
    ARRAY_FREE(&arguments->options);
    strings_free(&arguments->operands);
}

const char *option_value(const struct arguments *arguments, const char *name) {
    const char *value = NULL;
    ARRAY_EACH (option, &arguments->options)
        if (equal(option->spec->name, name))
            value = option->value;
    return value;
}

void option_values(const struct arguments *arguments, const char *name, struct strings *out) {
    ARRAY_EACH (option, &arguments->options)
        if (equal(option->spec->name, name))
            strings_add(out, option->value);
}
