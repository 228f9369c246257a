// CTest tells a test nothing of its name, and two tests may differ in nothing else. But it has one
// thread, and announces each test in a single write just before it starts it:
//
//         Start  7: parser
//      3/20 Test  #7: parser                              with --progress
//
// So the interposer reads along. The test that was announced last is the one being started.
#include "intercept/names.h"
#include "intercept/preload/per_test.h"
#include "intercept/preload/preload.h"
#include "intercept/test_log.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static struct {
    enum { NOT_CTEST, ANNOUNCES_ON_STDOUT, ANNOUNCES_IN_LOG } kind;
    bool says_start; // so it does not show progress
    char *test;      // NULL once it has been started
} ctest;

struct text {
    const char *at, *end;
};

// Each of these skips spaces first.
static bool take_word(struct text *text, const char *word) {
    while (text->at < text->end && *text->at == ' ')
        text->at++;
    size_t length = strlen(word);
    bool found = (size_t)(text->end - text->at) >= length && memcmp(text->at, word, length) == 0;
    text->at += found ? length : 0;
    return found;
}

static bool take_number(struct text *text, unsigned long *number) {
    take_word(text, "");
    const char *start = text->at;
    for (*number = 0; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++)
        *number = *number * 10 + (*text->at - '0');
    return text->at > start;
}

static void announce(struct text name) {
    free(ctest.test);
    size_t length = name.end - name.at;
    ctest.test = length ? strndup(name.at, length - (name.end[-1] == '\n')) : NULL;
}

static bool has_part(struct text text, const char *part) {
    return memmem(text.at, text.end - text.at, part, strlen(part));
}

// With --progress, a test that passed gets the line of its start again. Only a repeat of the last
// test can follow the last of those lines, and if the run stops early, the summary comes next.
static void read_along(const char *bytes, size_t size) {
    struct text text = {bytes, bytes + size}, none = {bytes, bytes};
    unsigned long finished, total, number;
    int saved_errno = errno;
    if (take_word(&text, "Start ")) {
        if (take_number(&text, &number) && take_word(&text, ": ")) {
            ctest.says_start = true;
            announce(text);
        }
    } else if (take_number(&text, &finished) && take_word(&text, "/") &&
               take_number(&text, &total) &&
               (take_word(&text, "Test ") || take_word(&text, "MemCheck ")) &&
               take_word(&text, "#") && take_number(&text, &number) && take_word(&text, ": ")) {
        bool may_start = !ctest.says_start && finished < total && !has_part(text, " sec\n");
        announce(may_start ? text : none);
    } else if (!ctest.says_start && has_part(text, "% tests passed")) {
        announce(none);
    }
    errno = saved_errno;
}

// Programs write from signal handlers and on tiny stacks, where dlsym cannot run.
static __typeof__(write) *next_write;
static __typeof__(fwrite) *next_fwrite;

__attribute__((constructor)) static void find_writers(void) {
    next_write = NEXT(write);
    next_fwrite = NEXT(fwrite);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
EXPORTED size_t fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
    if (ctest.kind == ANNOUNCES_ON_STDOUT && stream == stdout)
        read_along(bytes, size * count);
    if (!next_fwrite)
        find_writers();
    return next_fwrite(bytes, size, count, stream);
}

EXPORTED ssize_t write(int fd, const void *bytes, size_t size) {
    if (ctest.kind == ANNOUNCES_IN_LOG)
        read_along(bytes, size);
    if (!next_write)
        find_writers();
    return next_write(fd, bytes, size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static bool has_either(char *const *argv, const char *option, const char *other) {
    for (argv++; *argv && strcmp(*argv, "--test-command") != 0; argv++)
        if (starts_with(*argv, option) || starts_with(*argv, other))
            return true;
    return false;
}

// Returns only if that fails.
static void restart_with_log(char *const *argv) {
    char *words[count_words(argv) + 3], log[PATH_MAX];
    snprintf(log, sizeof log, "%s/" TEST_SCRATCH_PREFIX "%d", per_test_folder, getpid());
    words[0] = argv[0];
    words[1] = "-O";
    words[2] = log;
    memcpy(words + 3, argv + 1, count_words(argv) * sizeof *argv);
    if (access(per_test_folder, W_OK) == 0)
        execv((const char *)getauxval(AT_EXECFN), words);
}

// CTest has nothing else to do until its child has started the test. Forgetting the name keeps it
// from a test whose announcement was missed.
static void after_fork(void) {
    int saved_errno = errno;
    if (ctest.test)
        per_test_make_folder(ctest.test);
    free(ctest.test);
    ctest.test = NULL;
    errno = saved_errno;
}

// With -Q or a script, it may announce tests only in its log. A preset may name a log, which ours
// must not replace.
void ctest_start(char *const *argv) {
    if (!names_ctest((const char *)getauxval(AT_EXECFN)) || !names_ctest(argv[0]))
        return;
    bool is_quiet = has_either(argv, "-Q", "--quiet") || has_either(argv, "-S", "--script");
    ctest.kind = is_quiet ? ANNOUNCES_IN_LOG : ANNOUNCES_ON_STDOUT;
    pthread_atfork(NULL, after_fork, NULL);
    if (is_quiet && !has_either(argv, "-O", "--output-log") &&
        !has_either(argv, "--preset", "--launch"))
        restart_with_log(argv);
}

const char *ctest_test(void) {
    return ctest.test;
}
