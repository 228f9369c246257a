// One line on stderr that says what long work is going on. It shows only on a terminal, and only
// once the work has taken long enough to be noticed. Any thread may advance it.
#ifndef PROFCTL_CLI_BASE_PROGRESS_H
#define PROFCTL_CLI_BASE_PROGRESS_H

#include <stddef.h>

// `what` must last until the end, and reads like "reading profiles".
void progress_begin(const char *what, size_t total);
void progress_advance(void);
// Erases the line. Call it before printing anything else.
void progress_end(void);

#endif
