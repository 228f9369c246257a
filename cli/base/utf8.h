#ifndef PROFCTL_CLI_BASE_UTF8_H
#define PROFCTL_CLI_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

// The length of the valid UTF-8 character at the start of the non-empty string `text`, or 0.
size_t utf8_decode(const char *text, uint32_t *character);

#endif
