#include "cli/warm/fixed_rules.h"

#include "cli/store/step.h"
#include "intercept/backdate.h"

void fixed_rules_add_skipped(struct fixed_rules *rules, const char *target, struct strings files) {
    if (files.count && !map_get_text(&rules->skipped, target))
        *map_place_text(&rules->skipped, target) = xmemdup(&files, sizeof files, sizeof files);
    else
        strings_free(&files);
}

void fixed_rules_add_lasting(struct fixed_rules *rules, const char *target) {
    *map_place_text(&rules->lasting, target) = rules;
}

static void tell_skipped(const char *target, const char *file) {
    struct timespec time;
    if (time_on_disk(file, &time) && time.tv_sec <= 0)
        notify("%s was not made again, since no file can look older than %s\n"
               "give your sources a time after 1970, as with 'touch'",
               target, file);
    else
        notify("%s was not made again, since its rule does not depend on %s\n"
               "remove it before you measure, and again afterwards",
               target, file);
}

static void tell_of_skipped(const struct map *skipped, const char *dir) {
    struct steps steps = {0};
    struct map settled = {0}; // the files that were compiled or told of
    steps_load(dir, &steps, NULL);
    ARRAY_EACH (step, &steps)
        ARRAY_EACH (file, &step->files)
            *map_place_text(&settled, *file) = step;
    ARRAY_EACH (target, skipped) {
        const struct strings *files = target->value;
        bool has_told = false;
        ARRAY_EACH (file, files) {
            void **is_settled = map_place_text(&settled, *file);
            if (!*is_settled && !has_told)
                tell_skipped(target->key, *file);
            has_told |= !*is_settled;
            *is_settled = &settled;
        }
    }
    map_free(&settled, NULL);
    steps_free(&steps);
}

// The command may have removed or replaced some since.
static void tell_of_lasting(const struct map *lasting, const char *dir) {
    struct buffer names = {0};
    ARRAY_EACH (target, lasting) {
        struct timespec time;
        if (time_on_disk(target->key, &time) && backdate_resolve(dir, &time)) {
            buffer_add_byte(&names, ' ');
            buffer_add_shell_word(&names, target->key);
        }
    }
    if (names.size)
        notify("a plain build may keep instrumented files, since their rules have no newer input\n"
               "when you have finished measuring, run: rm%s",
               names.data);
    buffer_free(&names);
}

void fixed_rules_tell(struct fixed_rules *rules, const char *dir, bool succeeded) {
    if (succeeded && rules->skipped.count)
        tell_of_skipped(&rules->skipped, dir);
    tell_of_lasting(&rules->lasting, dir);
    map_free(&rules->skipped, strings_destroy);
    map_free(&rules->lasting, NULL);
}
