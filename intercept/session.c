#include "intercept/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A path may hold any byte, so each field is "LENGTH:TEXT,".
#define FIELD(text) strlen(text), text

char *session_encode(const struct session *session) {
    char *value;
    int length = asprintf(&value, "%zu:%s,%zu:%s,%zu:%s,%zu:%s,%zu:%s,", FIELD(session->dir),
                          FIELD(session->launcher), FIELD(session->library), FIELD(session->root),
                          FIELD(session->path));
    return length < 0 ? NULL : value;
}

static bool take_field(char **rest, const char **field) {
    char *colon;
    size_t length = strtoul(*rest, &colon, 10);
    if (*colon != ':' || length >= strlen(colon + 1))
        return false;
    *field = colon + 1;
    colon[1 + length] = 0;
    *rest = colon + length + 2;
    return true;
}

bool session_decode(char *value, struct session *session) {
    return take_field(&value, &session->dir) && take_field(&value, &session->launcher) &&
           take_field(&value, &session->library) && take_field(&value, &session->root) &&
           take_field(&value, &session->path);
}
