// A thread that answers the questions of build tools (intercept/question.h) while the user's
// command runs. It reads nothing until the first one comes.
#ifndef PROFCTL_CLI_WARM_SERVER_H
#define PROFCTL_CLI_WARM_SERVER_H

#include <stdbool.h>

struct server;

// A name that no other process has.
char *server_name(void);

// Goes by the selection that is saved in `dir`. If it fails it says so, and returns NULL.
struct server *server_start(const char *name, const char *dir);
// Takes NULL too. `succeeded` is said of the command.
void server_stop(struct server *server, bool succeeded);

#endif
