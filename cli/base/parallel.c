#include "cli/base/parallel.h"

#include "cli/base/progress.h"

#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>

enum { STACK_SIZE = 1 << 20 };

struct work {
    parallel_job *job;
    void *context;
    size_t count;
    atomic_size_t next;
    bool shows_progress;
};

struct worker {
    struct work *work;
    size_t number;
    pthread_t thread;
};

static void *take_jobs(void *argument) {
    const struct worker *worker = argument;
    struct work *work = worker->work;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;) {
        work->job(index, worker->number, work->context);
        if (work->shows_progress)
            progress_advance();
    }
    return NULL;
}

static size_t usable_cores(void) {
    cpu_set_t cores;
    // The call fails where there are more cores than the set has room for.
    size_t count = sched_getaffinity(0, sizeof cores, &cores) ? WORKER_LIMIT : CPU_COUNT(&cores);
    return count < WORKER_LIMIT ? count : WORKER_LIMIT;
}

// glibc reserves 64 MB of address space for each thread's own heap.
static void respect_address_space_limit(void) {
#ifdef M_ARENA_MAX
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

// Returns how many workers there are, the calling thread included.
static size_t start_workers(struct work *work, struct worker *workers) {
    size_t cores = usable_cores(), count = 1;
    pthread_attr_t attributes;
    respect_address_space_limit();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (; count < cores && count < work->count; count++) {
        workers[count] = (struct worker){.work = work, .number = count};
        if (pthread_create(&workers[count].thread, &attributes, take_jobs, &workers[count]) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    return count;
}

void parallel_for(size_t count, parallel_job *job, void *context, const char *activity) {
    struct work work = {.job = job, .context = context, .count = count, .shows_progress = activity};
    struct worker workers[WORKER_LIMIT] = {{.work = &work}};
    if (activity)
        progress_begin(activity, count);
    size_t worker_count = count > 1 ? start_workers(&work, workers) : 1;
    take_jobs(&workers[0]);
    for (size_t i = 1; i < worker_count; i++)
        pthread_join(workers[i].thread, NULL);
    if (activity)
        progress_end();
}
