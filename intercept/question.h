// How a build tool asks profctl which time it should see for a file (cli/warm/server.h).
//
// Each question has a connection of its own. A message is a type, a number, and words that each end
// with a NUL. Until it answers, profctl may ask the tool about its rules.
#ifndef PROFCTL_INTERCEPT_QUESTION_H
#define PROFCTL_INTERCEPT_QUESTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

// In the results directory, once a build tool has looked at a compiled file.
#define TOOL_NOTE_FILE "warm/tool"

enum tool_kind {
    TOOL_NONE,
    TOOL_GNU_MAKE,   // can be asked about its rules
    TOOL_OTHER_MAKE, // may compare whole seconds
    TOOL_NINJA,
};

enum message_type {
    // A tool's first question. The number is its kind, and the words are its directory and its -f.
    // The answer's number stands for the tool in later ones. To Ninja, its words are the sorted
    // files that are worth a question, besides the backdated ones. To GNU make, its word is the
    // second of the oldest change: an object from before it is out of date if it is concerned.
    MESSAGE_HELLO,
    MESSAGE_TIME,   // of the file in the word; the answer's number is a view
    MESSAGE_LOGGED, // Ninja has written its log
    MESSAGE_INPUTS, // to GNU make: the prerequisites of the target in the word
    MESSAGE_RECIPE, // and its recipe, with plain variables expanded
    MESSAGE_ANSWER,
};

enum view {
    VIEW_ON_DISK,
    VIEW_TRUE,
    VIEW_ANCIENT,
    VIEW_MISSING,
    VIEW_TRUE_THEN_TELL,  // and send MESSAGE_LOGGED in due course
    VIEW_TRUE_THEN_GREET, // the rules have changed, so send MESSAGE_HELLO again
};

// The earliest time that is not 0, which means "missing" to Ninja.
#define ANCIENT_TIME ((struct timespec){.tv_nsec = 1})

struct message {
    uint32_t type, number;
    uint64_t size;
    char *words;
};

// The socket's name is abstract, so nothing is left behind. Both return -1 if they fail.
int question_listen(const char *name);
int question_connect(const char *name);

bool message_send(int fd, struct message message);
// The caller frees the words, whatever the result. An extra NUL follows them.
bool message_receive(int fd, struct message *message);

#endif
