#include "cli/warm/server.h"

#include "cli/base/error.h"
#include "cli/store/saved_selection.h"
#include "cli/warm/view.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

struct server {
    const char *dir;
    int listener;
    pthread_t thread;
    bool is_loaded;
    struct selection selection;
    struct viewer viewer;
    ARRAY(struct build_tool) tools; // by the number that each was given
};

char *server_name(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return xasprintf("profctl-%d-%lld.%ld", getpid(), (long long)now.tv_sec, now.tv_nsec);
}

static bool load(struct server *server) {
    if (!server->is_loaded && selection_load(server->dir, &server->selection, NULL)) {
        lineage_finder_start(&server->viewer.finder, &server->selection, server->dir);
        server->is_loaded = true;
    }
    return server->is_loaded;
}

static uint32_t greet(struct server *server, const struct message *hello, struct buffer *words) {
    const char *file = hello->words + strlen(hello->words) + 1;
    if (hello->number == TOOL_NINJA && !*file)
        file = "build.ninja";
    struct build_tool *tool = ARRAY_ADD(
        &server->tools,
        {.kind = hello->number, .cwd = xstrdup(hello->words), .rules_file = xstrdup(file)});
    struct strings listed = {0};
    view_greet(&server->viewer, tool, &listed);
    ARRAY_EACH (name, &listed)
        buffer_add_string(words, *name);
    strings_free(&listed);
    return server->tools.count - 1;
}

static void answer(struct server *server, int connection, const struct message *question) {
    struct buffer words = {0};
    uint32_t number = 0;
    struct build_tool *tool =
        question->number < server->tools.count ? &server->tools.items[question->number] : NULL;
    if (question->type == MESSAGE_HELLO) {
        number = greet(server, question, &words);
    } else if (tool && question->type == MESSAGE_TIME) {
        tool->connection = connection;
        number = view_choose(&server->viewer, tool, question->words);
    } else if (tool && question->type == MESSAGE_LOGGED) {
        ARRAY_EACH (target, &tool->unlogged)
            build_tool_disown(tool, *target);
        strings_free(&tool->unlogged);
    }
    message_send(connection, (struct message){MESSAGE_ANSWER, number, words.size, words.data});
    buffer_free(&words);
}

// For a listening socket, our own. geteuid would lie under fakeroot.
static uid_t user_of(int socket) {
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer.uid;
}

static void *serve(void *context) {
    struct server *server = context;
    for (int connection; (connection = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0 ||
                         errno == ECONNABORTED || errno == EINTR;) {
        if (connection < 0)
            continue;
        struct message question = {0};
        if (user_of(connection) == user_of(server->listener) &&
            message_receive(connection, &question) && load(server))
            answer(server, connection, &question);
        free(question.words);
        close(connection);
    }
    shutdown(server->listener, SHUT_RDWR); // so that no tool waits for us in vain
    return NULL;
}

struct server *server_start(const char *name, const char *dir) {
    struct server *server = xcalloc(1, sizeof *server);
    server->dir = dir;
    server->listener = question_listen(name);
    int cause = server->listener < 0 ? errno : 0;
    clock_gettime(CLOCK_REALTIME, &server->viewer.began);
    // The thread inherits this mask, and leaves every signal to the one that waits for the command.
    sigset_t all, original;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &original);
    cause = cause ? cause : pthread_create(&server->thread, NULL, serve, server);
    pthread_sigmask(SIG_SETMASK, &original, NULL);
    if (!cause)
        return server;
    notify("cannot listen to the build tools: %s\nbuild from clean", strerror(cause));
    if (server->listener >= 0)
        close(server->listener);
    free(server);
    return NULL;
}

void server_stop(struct server *server, bool succeeded) {
    if (!server)
        return;
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->listener);
    view_finish(&server->viewer, succeeded);
    ARRAY_EACH (tool, &server->tools) {
        free(tool->cwd);
        free(tool->rules_file);
        rules_free(&tool->rules);
        lineage_forget_all(tool);
        strings_free(&tool->unlogged);
    }
    ARRAY_FREE(&server->tools);
    lineage_finder_free(&server->viewer.finder);
    selection_free(&server->selection);
    free(server);
}
