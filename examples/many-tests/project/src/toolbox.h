#ifndef TOOLBOX_H
#define TOOLBOX_H

#include <stdbool.h>

unsigned checksum(const char *text);
// The seconds in a text like "1h30m", or -1.
int duration_seconds(const char *text);
// The value of a hexadecimal digit, or -1.
int hex_value(char digit);
const char *path_base_name(const char *path);
bool version_is_older(const char *a, const char *b);

#endif
