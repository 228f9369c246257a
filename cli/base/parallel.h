// Independent pieces of work, spread over the cores that this process may use.
#ifndef PROFCTL_CLI_BASE_PARALLEL_H
#define PROFCTL_CLI_BASE_PARALLEL_H

#include <stddef.h>

enum { WORKER_LIMIT = 32 };

// `worker` is below WORKER_LIMIT, and no two calls with the same one overlap, so it can index
// state that needs no lock.
typedef void parallel_job(size_t index, size_t worker, void *context);

// Calls `job` once for each index below `count`, and waits for all. Unless `activity` is NULL, it
// is shown as progress. Works on in the calling thread if no other can be started.
void parallel_for(size_t count, parallel_job *job, void *context, const char *activity);

#endif
