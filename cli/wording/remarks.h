// What the formats for people list beside the misses: the code that does not count in the gate, and
// the lines that only some jobs ran. Each list is cut to a length, and says what it leaves out.
#ifndef PROFCTL_CLI_WORDING_REMARKS_H
#define PROFCTL_CLI_WORDING_REMARKS_H

#include "cli/verdict/verdict.h"

// Reads as "FILE:FIRST-LAST: WORDS: QUOTE".
struct remark {
    const char *file;               // or NULL
    uint32_t first_line, last_line; // 0 for a whole file
    char *words;                    // our own, which need no escapes
    char *quote;                    // the user's text, or NULL
};

enum remark_topic {
    REMARKS_NEW,      // the waivers and settings that the change added
    REMARKS_LEFT_OUT, // the other waivers
    REMARKS_JOBS,
    REMARKS_OTHER_FILES, // of the change, which have no lines to judge
};

struct remarks {
    ARRAY_FIELDS(struct remark);
    const char *heading, *title; // such as "left out of the gate"; the same with a capital
};

// Names at most `limit` places of one kind, and then counts the rest.
struct remarks remarks_on(const struct verdict *verdict, enum remark_topic topic, size_t limit);
void remarks_free(struct remarks *remarks);

// Such as "src/a.c:10-12". The caller frees it.
char *place_name(const char *file, uint32_t first_line, uint32_t last_line);
// The whole remark as plain text. The caller frees it.
char *remark_text(const struct remark *remark);
// Such as "linux, mac". The caller frees it.
char *jobs_of_line(const struct verdict *verdict, const struct verdict_file *file,
                   const struct verdict_line *line);

#endif
