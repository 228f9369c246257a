#include "cli/warm/build_tool.h"

#include "cli/base/file.h"
#include "cli/store/backdate.h"
#include "intercept/backdate.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static struct message ask(struct build_tool *tool, enum message_type type, const char *target) {
    struct message question = {.type = type, .size = strlen(target) + 1, .words = (char *)target};
    struct message answer = {0};
    if (!message_send(tool->connection, question) || !message_receive(tool->connection, &answer))
        answer.size = 0;
    return answer;
}

void build_tool_inputs(struct build_tool *tool, const char *target, struct strings *inputs) {
    const struct rule *rule = map_get_text(&tool->rules.by_target, target);
    if (rule) {
        ARRAY_EACH (input, &rule->inputs)
            strings_add(inputs, *input);
    } else if (tool->kind == TOOL_GNU_MAKE) {
        struct message answer = ask(tool, MESSAGE_INPUTS, target);
        for (size_t at = 0; at < answer.size; at += strlen(answer.words + at) + 1)
            strings_add(inputs, answer.words + at);
        free(answer.words);
    }
}

char *build_tool_command(struct build_tool *tool, const char *target) {
    const struct rule *rule = map_get_text(&tool->rules.by_target, target);
    char *command = tool->kind == TOOL_GNU_MAKE ? ask(tool, MESSAGE_RECIPE, target).words : NULL;
    return command ? command : xstrdup(rule && rule->command ? rule->command : "");
}

// A directory is nearly always an input for the sake of order alone.
static bool may_outdate(const struct build_tool *tool, const char *input, struct timespec time) {
    char *path = path_join(tool->cwd, input);
    struct stat status;
    bool may = stat(path, &status) != 0 ||
               (!S_ISDIR(status.st_mode) &&
                (may_be_backdate(status.st_mtim) || is_later(status.st_mtim, time)));
    free(path);
    return may;
}

bool build_tool_keeps(struct build_tool *tool, const char *target, const struct strings *inputs,
                      struct timespec time) {
    if (tool->kind == TOOL_OTHER_MAKE) // not all of its inputs are known
        return false;
    ARRAY_EACH (input, inputs)
        if (may_outdate(tool, *input, time))
            return false;
    const struct rule *rule = map_get_text(&tool->rules.by_target, target);
    char *command = build_tool_command(tool, target);
    bool has_rule = *command || (rule && rule->has_depfile);
    free(command);
    return has_rule;
}

void build_tool_disown(const struct build_tool *tool, const char *target) {
    int fd = open(tool->rules.ninja_log, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    dprintf(fd, "0\t0\t1\t%s\t0\n", target); // start, end, time, target, hash of the command
    close(fd);
}
