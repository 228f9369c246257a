// The sanitizers under the names that clang gives them, and which of them a compile asks for.
#ifndef PROFCTL_SELECT_SANITIZERS_H
#define PROFCTL_SELECT_SANITIZERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each has a bit in a set.
typedef uint64_t sanitizer_set;
enum { SANITIZER_LIMIT = 63 }; // the last bit is free for callers

// Takes names of sanitizers and of groups, separated by commas. It passes over unknown ones.
sanitizer_set sanitizers_named(const char *names);

// Those that have a name, or a group with a name, that `accepts` says yes to.
sanitizer_set sanitizers_accepted(bool (*accepts)(const char *name, void *context), void *context);

// Applies one word of a command line, if that is -fsanitize= or -fno-sanitize=.
void sanitizers_take_option(const char *option, sanitizer_set *enabled);

// Names one of them that must not or cannot be filtered, and says why; or returns NULL. The caller
// frees the message.
char *sanitizers_refusal(sanitizer_set enabled);

// Whether the word of a command line may turn on something that filter mode acts on.
bool is_instrumenting_option(const char *option);

// Whether a call may abandon frames, so that ASan must first clear their red zones.
bool call_leaves_frames(const char *callee, bool is_noreturn);

// Whether an operand of an asm statement with this constraint can only be a constant.
bool constraint_needs_constant(const char *constraint, size_t size);

#endif
