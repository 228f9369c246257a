#include "cli/results/missing_shards.h"

#include <ctype.h>

enum { NAMED_SHARD_LIMIT = 10 };

// 0 if there is no number at `text`.
static unsigned long read_number(const char *text, const char **rest) {
    char *end = (char *)text;
    unsigned long number = isdigit((unsigned char)*text) ? strtoul(text, &end, 10) : 0;
    *rest = end;
    return number;
}

bool shard_parse(const char *text, struct session *session, struct error *error) {
    const char *rest;
    unsigned long shard = read_number(text, &rest);
    unsigned long count = *rest == '/' ? read_number(rest + 1, &rest) : 0;
    if (*rest || !shard || shard > count || count > SHARD_LIMIT)
        return fail(error, STATUS_USAGE,
                    "--shard takes I/N, with I from 1 to N and N at most %d, not '%s'", SHARD_LIMIT,
                    text);
    session->shard = shard;
    session->shard_count = count;
    return true;
}

enum shard_state { SHARD_MISSING, SHARD_UNFINISHED, SHARD_FINISHED };

// Such as "shards 2/4, 3/4". Returns how many are in that state.
static unsigned name_shards(const enum shard_state *states, unsigned count, enum shard_state state,
                            struct buffer *out) {
    struct buffer list = {0};
    unsigned found = 0;
    for (unsigned shard = 1; shard <= count; shard++)
        if (states[shard] == state && ++found <= NAMED_SHARD_LIMIT)
            buffer_printf(&list, "%s%u/%u", found > 1 ? ", " : "", shard, count);
    if (found > NAMED_SHARD_LIMIT)
        buffer_printf(&list, " and %u more", found - NAMED_SHARD_LIMIT);
    if (found)
        buffer_printf(out, "shard%s %s", found > 1 ? "s" : "", list.data);
    buffer_free(&list);
    return found;
}

// One attempt that finished makes up for those that did not.
static void describe_gaps(const struct profile_index *profile_index, unsigned count,
                          struct strings *problems) {
    enum shard_state *states = xcalloc(count + 1, sizeof *states);
    ARRAY_EACH (session, &profile_index->sessions)
        if (session->shard_count == count && states[session->shard] != SHARD_FINISHED)
            states[session->shard] = session->finished ? SHARD_FINISHED : SHARD_UNFINISHED;
    struct buffer missing = {0}, unfinished = {0};
    unsigned found = name_shards(states, count, SHARD_MISSING, &missing);
    if (found)
        strings_adopt(problems, xasprintf("%s %s missing\n"
                                          "give 'profctl collect' the results directory of each",
                                          missing.data, found > 1 ? "are" : "is"));
    if (name_shards(states, count, SHARD_UNFINISHED, &unfinished))
        strings_adopt(problems, xasprintf("%s did not finish: 'profctl run' was stopped, could not "
                                          "start its command, or is still going on\n"
                                          "run each to its end, and collect it again",
                                          unfinished.data));
    buffer_free(&missing);
    buffer_free(&unfinished);
    free(states);
}

// Two suites may be split in different ways; each split has to be complete.
void find_missing_shards(const struct profile_index *profile_index, struct strings *problems) {
    struct map splits = {0};
    ARRAY_EACH (session, &profile_index->sessions) {
        unsigned count = session->shard_count;
        void **seen = count ? map_place(&splits, &count, sizeof count) : NULL;
        if (!seen || *seen)
            continue;
        *seen = session;
        describe_gaps(profile_index, count, problems);
    }
    map_free(&splits, NULL);
}
