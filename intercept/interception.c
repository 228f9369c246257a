#include "intercept/interception.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A path may hold any byte, so each field is "LENGTH:TEXT,".
#define FIELD(text) strlen(text), text

char *interception_encode(const struct interception *interception) {
    char *value;
    int length =
        asprintf(&value, "%zu:%s,%zu:%s,%zu:%s,%zu:%s,%zu:%s,%zu:%s,", FIELD(interception->dir),
                 FIELD(interception->launcher), FIELD(interception->library),
                 FIELD(interception->root), FIELD(interception->path), FIELD(interception->server));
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

bool interception_decode(char *value, struct interception *interception) {
    return take_field(&value, &interception->dir) && take_field(&value, &interception->launcher) &&
           take_field(&value, &interception->library) && take_field(&value, &interception->root) &&
           take_field(&value, &interception->path) && take_field(&value, &interception->server);
}
