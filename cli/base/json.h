// JSON files through json-c. Paths and source text are bytes, and JSON is Unicode: a byte that is
// not part of valid UTF-8 is written as the character U+EF00 plus its value, and read back whole.
#ifndef PROFCTL_CLI_BASE_JSON_H
#define PROFCTL_CLI_BASE_JSON_H

#include "cli/base/error.h"
#include "cli/base/text.h"

#include <json-c/json.h>

// A new object with the fields "format" and "version", which every stored file starts with.
json_object *json_new_document(const char *format, int version);
// Refuses another format, and a version above `newest_version`. The caller puts the result.
json_object *json_read_document(const char *path, const char *format, int newest_version,
                                struct error *error);
bool json_write_file(const char *path, json_object *object, struct error *error);
void json_print(json_object *object);

json_object *json_new_text(const char *text);
// A NULL text is stored as null.
void json_set_text(json_object *object, const char *key, const char *text);
void json_set_number(json_object *object, const char *key, uint64_t number);
void json_set_bool(json_object *object, const char *key, bool value);
// 16 hex digits, since JSON readers round large numbers.
void json_set_id(json_object *object, const char *key, uint64_t id);
void json_set_strings(json_object *object, const char *key, const struct strings *strings);
// Return the new member.
json_object *json_add_array(json_object *object, const char *key);
json_object *json_add_object(json_object *object, const char *key);
json_object *json_append_object(json_object *array);

// A member that is missing or of another type reads as NULL, 0, false or empty. Texts are copies.
char *json_text(json_object *string);
char *json_get_text(json_object *object, const char *key);
uint64_t json_get_number(json_object *object, const char *key);
bool json_get_bool(json_object *object, const char *key);
uint64_t json_get_id(json_object *object, const char *key);
void json_get_strings(json_object *object, const char *key, struct strings *out);
json_object *json_get_array(json_object *object, const char *key, size_t *length);

#endif
