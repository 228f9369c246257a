#include "intercept/question.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { HEADER_SIZE = offsetof(struct message, words), WORDS_SIZE_LIMIT = 1 << 30 };

static int open_socket(const char *name, bool listens) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", name);
    const struct sockaddr *any = (const struct sockaddr *)&address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || (listens ? bind(fd, any, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0
                           : TEMP_FAILURE_RETRY(connect(fd, any, sizeof address)) == 0))
        return fd;
    close(fd);
    return -1;
}

int question_listen(const char *name) {
    return open_socket(name, true);
}

int question_connect(const char *name) {
    return open_socket(name, false);
}

static bool transfer(int fd, char *bytes, size_t size, bool sends) {
    for (ssize_t done; size; bytes += done, size -= done) {
        done = TEMP_FAILURE_RETRY(sends ? send(fd, bytes, size, MSG_NOSIGNAL)
                                        : recv(fd, bytes, size, 0));
        if (done <= 0)
            return false;
    }
    return true;
}

bool message_send(int fd, struct message message) {
    return transfer(fd, (char *)&message, HEADER_SIZE, true) &&
           transfer(fd, message.words, message.size, true);
}

bool message_receive(int fd, struct message *message) {
    *message = (struct message){0};
    return transfer(fd, (char *)message, HEADER_SIZE, false) && message->size <= WORDS_SIZE_LIMIT &&
           (message->words = calloc(message->size + 2, 1)) &&
           transfer(fd, message->words, message->size, false);
}
