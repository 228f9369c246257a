// Sessions and generations. A session is the folder of slots for one label and shard on one
// machine. Its name starts with the generation, so that a daemon left over from before the last
// `cover` cannot add to the results.
#ifndef PROFCTL_CLI_STORE_SESSION_H
#define PROFCTL_CLI_STORE_SESSION_H

#include "cli/base/error.h"
#include "cli/base/map.h"
#include "cli/base/text.h"

enum { SHARD_LIMIT = 100000, LABEL_SIZE_LIMIT = 1 << 16 };

struct session {
    char *folder;
    char *label;                 // NULL if it has none
    unsigned shard, shard_count; // 0 if it has none
    uint64_t selection_key;      // 0 if the results directory had no selection
    bool by_run;                 // `run` made it, so the fields above are known
    bool finished;               // false for a shard whose `run` has not reached its end
    bool ignores_stock;          // `run` did not point the stock runtimes into it
    bool imported;
    uint64_t build_key; // of the directory that imported it, at that time; may be 0
    int command_status; // of the last `run` in it that failed; else 0
    struct map tests;   // of --per-test: from the name of a folder in it to the name of its test
};

// 0 if the directory has none yet.
uint64_t generation_read(const char *dir);
uint64_t generation_new(void);
bool generation_write(const char *dir, uint64_t generation, struct error *error);
// Whether `path`, the name of a session or anything in it, is of another generation than this.
bool generation_disowns(uint64_t generation, const char *path);

// The same for the same directory, and different for a copy of it, even on another machine.
uint64_t directory_identity(const char *dir);

// Sets session->folder from the other fields.
void session_name_folder(struct session *session, const char *dir, uint64_t generation);
// Makes the folder and its description, unless they exist.
bool session_create(const struct session *session, struct error *error);
// Replaces the description.
bool session_write(const struct session *session, struct error *error);
// Stores `command_status` unless it is 0, in a file of its own, since runs may share a session.
bool session_note_failure(const struct session *session, struct error *error);
// Fills in the rest from session->folder. A folder with no description is no failure.
bool session_read(struct session *session, struct error *error);
// Whether a `run` is going on in it.
bool session_is_active(const struct session *session);
// Makes it so until the descriptor, which is that of its folder, is closed. -1 on failure.
int session_activate(const struct session *session);

// The log of the tests that --per-test named; see intercept/test_log.h.
char *session_test_log(const struct session *session);
// Makes it, unless it exists.
bool session_start_test_log(const struct session *session, struct error *error);
// The test that left this file of the session, or NULL.
const char *session_test_of(const struct session *session, const char *path);
// That test, or else the session's label. `session` may be NULL, and so may the result.
const char *session_label_of(const struct session *session, const char *path);

void session_free(struct session *session);

#endif
