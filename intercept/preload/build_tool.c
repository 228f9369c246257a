// In make and Ninja: asks profctl about the files that may hold selected code.
#include "intercept/backdate.h"
#include "intercept/contents.h"
#include "intercept/names.h"
#include "intercept/preload/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    enum tool_kind kind;
    const char *rules_file; // its -f, or ""
    bool has_greeted, owes_notice;
    bool has_sought_note, has_note;
    struct message greeting; // the answer to MESSAGE_HELLO; no words if there was none
    const char **listed;     // its words
    size_t listed_count;
} tool;

void build_tool_start(char *const *argv) {
    tool.kind = gnu_make_start()       ? TOOL_GNU_MAKE
                : names_make(argv[0])  ? TOOL_OTHER_MAKE
                : names_ninja(argv[0]) ? TOOL_NINJA
                                       : TOOL_NONE;
    tool.rules_file = "";
    for (argv++; tool.kind && *argv; argv++)
        if (starts_with(*argv, "-f") && ((*argv)[2] || argv[1]))
            tool.rules_file = (*argv)[2] ? *argv + 2 : argv[1];
}

static bool describe_rule(int fd, const struct message *request) {
    struct message answer = {.type = MESSAGE_ANSWER};
    size_t size = 0;
    FILE *words = open_memstream(&answer.words, &size);
    if (!words)
        return false;
    (request->type == MESSAGE_INPUTS ? gnu_make_inputs : gnu_make_recipe)(request->words, words);
    bool is_whole = fclose(words) == 0;
    answer.size = size;
    bool sent = is_whole && message_send(fd, answer);
    free(answer.words);
    return sent;
}

// If profctl is gone, the answer is all zeros.
static struct message ask(struct message question) {
    struct message reply = {0};
    int fd = question_connect(interception.server);
    bool goes_on = fd >= 0 && message_send(fd, question);
    while (goes_on) {
        goes_on = message_receive(fd, &reply);
        if (goes_on && reply.type == MESSAGE_ANSWER)
            break;
        goes_on = goes_on && describe_rule(fd, &reply);
        free(reply.words);
        reply = (struct message){0};
    }
    if (fd >= 0)
        close(fd);
    return reply;
}

static void greet(void) {
    char words[2 * PATH_MAX];
    tool.has_greeted = true;
    if (!getcwd(words, PATH_MAX) || strlen(tool.rules_file) >= PATH_MAX)
        return;
    char *end = stpcpy(words + strlen(words) + 1, tool.rules_file) + 1;
    free(tool.greeting.words);
    tool.greeting = ask((struct message){MESSAGE_HELLO, tool.kind, end - words, words});
    size_t count = 0;
    for (size_t at = 0; at < tool.greeting.size; at++)
        count += !tool.greeting.words[at];
    free(tool.listed);
    tool.listed = calloc(count + 1, sizeof *tool.listed);
    tool.listed_count = tool.listed ? count : 0;
    const char *word = tool.greeting.words;
    for (size_t i = 0; i < tool.listed_count; i++, word += strlen(word) + 1)
        tool.listed[i] = word;
}

static int compare_with_listed(const void *path, const void *listed) {
    return strcmp(path, *(const char *const *)listed);
}

static bool is_worth_asking(const char *path, struct timespec time) {
    if (backdate_resolve(interception.dir, &time))
        return true;
    if (!tool.greeting.words || (tool.kind != TOOL_NINJA && is_system_file(path)))
        return false;
    if (tool.kind == TOOL_NINJA)
        return tool.listed_count && bsearch(path, tool.listed, tool.listed_count,
                                            sizeof *tool.listed, compare_with_listed);
    if (tool.kind == TOOL_OTHER_MAKE)
        return true;
    if (time.tv_sec < atoll(tool.greeting.words) && gnu_make_has_depfile(path))
        return false;
    return gnu_make_has_rule(path) || is_compiled(path);
}

// `make test` may look at nothing that a compiler made, and so says nothing of what is built.
static void note_if_compiled(const char *path) {
    char note[PATH_MAX];
    snprintf(note, sizeof note, "%s/" TOOL_NOTE_FILE, interception.dir);
    tool.has_note = !tool.has_sought_note && access(note, F_OK) == 0;
    tool.has_sought_note = true;
    if (!tool.has_note && !is_system_file(path) && is_compiled(path)) {
        mknod(note, S_IFREG | DEFFILEMODE, 0);
        tool.has_note = true;
    }
}

enum view build_tool_view(const char *path, struct timespec time) {
    if (!tool.kind || (tool.kind == TOOL_GNU_MAKE && gnu_make_is_expanding()))
        return VIEW_TRUE;
    if (!tool.has_greeted)
        greet();
    if (!tool.has_note)
        note_if_compiled(path);
    if (!is_worth_asking(path, time))
        return VIEW_TRUE;
    if (!tool.greeting.words)
        return VIEW_ON_DISK;
    struct message answer =
        ask((struct message){MESSAGE_TIME, tool.greeting.number, strlen(path) + 1, (char *)path});
    free(answer.words);
    tool.owes_notice |= answer.number == VIEW_TRUE_THEN_TELL;
    tool.has_greeted = answer.number != VIEW_TRUE_THEN_GREET;
    return answer.number >= VIEW_TRUE_THEN_TELL ? VIEW_TRUE : answer.number;
}

// Ninja flushes its log right after it has looked at the outputs of a command.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
EXPORTED int fflush(FILE *stream) {
    int result = NEXT(fflush)(stream);
    if (tool.owes_notice && stream != stdout && stream != stderr) {
        int saved_errno = errno;
        tool.owes_notice = false;
        free(ask((struct message){.type = MESSAGE_LOGGED, .number = tool.greeting.number}).words);
        errno = saved_errno;
    }
    return result;
}
