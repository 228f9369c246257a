#include "cli/config/config.h"

#include "cli/base/file.h"
#include "cli/config/entries.h"
#include "cli/config/threshold.h"
#include "select/path.h"

#include <unistd.h>

static const char *const selection_keys[] = {"base", "diff", "list", "all", NULL};
static const char *const refused_keys[] = {"config", "no-config", "help", NULL};
static const char *const switch_values[] = {"false", "true", "no", "yes", "off", "on", NULL};

static char *existing(const char *directory, const char *name) {
    char *path = path_join(directory, name);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

// The nearest file from here up to the top of the checkout. Outside a checkout only this directory
// counts, since those above it may belong to someone else.
static char *find_config(void) {
    char *directory = path_canonical(".", NULL), *found = existing(directory, CONFIG_FILE_NAME);
    for (bool settled = found; !settled;) {
        char *git = existing(directory, ".git"), *parent = path_parent(directory);
        settled = git || equal(parent, directory);
        if (!git && settled) {
            free(found);
            found = NULL;
        } else if (!settled && !found) {
            found = existing(parent, CONFIG_FILE_NAME);
        }
        free(git);
        free(directory);
        directory = parent;
    }
    free(directory);
    return found;
}

struct parser {
    const struct command *const *vocabulary;
    const struct arguments *given;
    struct config *config;
    char *directory;     // of the file
    struct strings seen; // the keys so far
};

static bool is_overridden(const struct parser *parser, const char *key) {
    ARRAY_EACH (option, &parser->given->options)
        if (name_index(selection_keys, option->spec->name) >= 0)
            return name_index(selection_keys, key) >= 0;
    return false;
}

static char *value_for(const struct option_spec *spec, const char *value, const char *directory) {
    bool is_path = equal(spec->value, "FILE") || equal(spec->value, "DIR");
    return is_path && *value && !equal(value, "-") ? path_join(directory, value) : xstrdup(value);
}

static bool take_option(struct parser *parser, const struct config_entry *entry,
                        struct error *error) {
    const struct option_spec *spec = NULL;
    for (const struct command *const *command = parser->vocabulary; *command && !spec; command++)
        spec = command_find_option(*command, entry->key);
    if (!spec || name_index(refused_keys, entry->key) >= 0)
        return fail(error, STATUS_USAGE,
                    "there is no setting '%s'\nuse 'command', or an option of 'profctl help cover'",
                    entry->key);
    if (equal(entry->key, "dir"))
        return fail(error, STATUS_USAGE,
                    "dir cannot be set here, since not every command reads this file\n"
                    "set PROFCTL_DIR, which every command obeys");
    char *value = NULL;
    if (spec->value) {
        value = value_for(spec, entry->value ? entry->value : "", parser->directory);
        strings_adopt(&parser->config->values, value);
    } else if (entry->value) {
        int choice = 0;
        while (switch_values[choice] && strcasecmp(switch_values[choice], entry->value) != 0)
            choice++;
        if (!switch_values[choice])
            return fail(error, STATUS_USAGE, "%s is true or false, not '%s'", entry->key,
                        entry->value);
        if (choice % 2 == 0)
            return true;
    }
    struct threshold threshold;
    if (value && after_prefix(entry->key, "fail-under") &&
        !threshold_parse(entry->key, value, &threshold, error))
        return false;
    if (value && (equal(entry->key, "max-missed") || equal(entry->key, "expect")) &&
        !count_parse(entry->key, value, &threshold, error))
        return false;
    return is_overridden(parser, entry->key) ||
           arguments_add(&parser->config->arguments, spec, value, error);
}

static bool take_entry(struct parser *parser, const struct config_entry *entry,
                       struct error *error) {
    if (strings_contain(&parser->seen, entry->key) && !starts_with(entry->key, "exclude"))
        return fail(error, STATUS_USAGE, "%s is set twice", entry->key);
    if (name_index(selection_keys, entry->key) >= 0)
        ARRAY_EACH (earlier, &parser->seen)
            if (name_index(selection_keys, *earlier) >= 0)
                return fail(error, STATUS_USAGE, "%s and %s both choose the selection; keep one",
                            *earlier, entry->key);
    if (!strings_contain(&parser->seen, entry->key))
        strings_add(&parser->seen, entry->key);
    if (!equal(entry->key, "command"))
        return take_option(parser, entry, error);
    if (!entry->value || !*entry->value)
        return fail(error, STATUS_USAGE, "command needs a value: what builds and tests");

    // The command is written for the file's directory, wherever profctl was started.
    struct buffer script = {0};
    char *here = path_canonical(".", NULL);
    if (!equal(here, parser->directory)) {
        buffer_add_text(&script, "cd ");
        buffer_add_shell_word(&script, parser->directory);
        buffer_add_text(&script, " || exit\n");
    }
    free(here);
    buffer_add_text(&script, entry->value);
    strings_adopt(&parser->config->arguments.operands, buffer_take(&script));
    return true;
}

static bool read_file(const char *path, struct parser *parser, struct error *error) {
    struct buffer text = {0};
    struct config_entries entries = {0};
    unsigned line = 0;
    bool ok = file_read(path, CONFIG_SIZE_LIMIT, &text, error) &&
              config_entries_parse(buffer_span(&text), &entries, &line, error);
    for (size_t i = 0; ok && i < entries.count; i++) {
        line = entries.items[i].line;
        ok = take_entry(parser, &entries.items[i], error);
    }
    if (!ok && line)
        error_set(error, STATUS_USAGE, "%s:%u: %s", path, line, error->message);
    else if (!ok)
        error_set_status(error, STATUS_USAGE);
    config_entries_free(&entries);
    buffer_free(&text);
    return ok;
}

// The last value of an option counts, so those that were given go after the file's.
void config_add_given(const struct arguments *given, struct config *config) {
    struct arguments *arguments = &config->arguments;
    ARRAY_EACH (option, &given->options)
        ARRAY_ADD(&arguments->options, *option);
    if (given->operands.count) {
        strings_free(&arguments->operands);
        strings_add_all(&arguments->operands, given->operands.items);
    }
}

bool config_read(const struct command *const *vocabulary, const struct arguments *given,
                 struct config *config, struct error *error) {
    *config = (struct config){0};
    const char *named = option_value(given, "config");
    char *path = option_value(given, "no-config") ? NULL : named ? xstrdup(named) : find_config();
    bool ok = true;
    if (path) {
        char *parent = path_parent(path);
        struct parser parser = {vocabulary, given, config, path_canonical(parent, NULL), {0}};
        ok = read_file(path, &parser, error);
        strings_free(&parser.seen);
        free(parser.directory);
        free(parent);
        free(path);
    }
    config_add_given(given, config);
    return ok;
}

void config_free(struct config *config) {
    arguments_free(&config->arguments);
    strings_free(&config->values);
}
