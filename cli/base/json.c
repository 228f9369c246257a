#include "cli/base/json.h"

#include "cli/base/file.h"
#include "cli/base/utf8.h"
#include "cli/base/window.h"

#include <inttypes.h>
#include <stdio.h>

enum { DOCUMENT_SIZE_LIMIT = 256 << 20, BYTE_ESCAPES = 0xef00 };

static bool is_byte_escape(uint32_t character) {
    return character >= BYTE_ESCAPES + 0x80 && character <= BYTE_ESCAPES + 0xff;
}

json_object *json_new_text(const char *text) {
    struct buffer unicode = {0};
    while (*text) {
        uint32_t character;
        size_t length = utf8_decode(text, &character);
        if (length && !is_byte_escape(character)) {
            buffer_add(&unicode, text, length);
            text += length;
            continue;
        }
        unsigned escape = BYTE_ESCAPES + (uint8_t)*text++;
        const uint8_t encoded[] = {0xee, 0x80 | (escape >> 6 & 0x3f), 0x80 | (escape & 0x3f)};
        buffer_add(&unicode, encoded, sizeof encoded);
    }
    json_object *string = json_object_new_string(unicode.data ? unicode.data : "");
    buffer_free(&unicode);
    return string;
}

char *json_text(json_object *string) {
    if (!json_object_is_type(string, json_type_string))
        return NULL;
    struct buffer bytes = {0};
    for (const char *text = json_object_get_string(string); *text;) {
        uint32_t character;
        size_t length = utf8_decode(text, &character);
        bool escape = length && is_byte_escape(character);
        buffer_add_byte(&bytes, escape ? character - BYTE_ESCAPES : (uint8_t)*text);
        text += escape ? length : 1;
    }
    return buffer_take(&bytes);
}

json_object *json_new_document(const char *format, int version) {
    json_object *document = json_object_new_object();
    json_set_text(document, "format", format);
    json_set_number(document, "version", version);
    return document;
}

json_object *json_read_document(const char *path, const char *format, int newest_version,
                                struct error *error) {
    struct buffer text = {0};
    struct window file;
    bool ok = window_open(&file, path, error) &&
              file_read_descriptor(file.fd, path, DOCUMENT_SIZE_LIMIT, &text, error);
    window_close(&file);
    json_object *document = ok ? json_tokener_parse(text.data) : NULL;
    buffer_free(&text);
    char *found = json_get_text(document, "format");
    uint64_t version = json_get_number(document, "version");
    if (ok && (!found || !equal(found, format) || !version))
        ok = fail(error, STATUS_DATA, "%s is damaged, or is not a %s file", path, format);
    if (ok && version > (uint64_t)newest_version)
        ok = fail(error, STATUS_DATA, "%s has version %" PRIu64 ", from a newer profctl", path,
                  version);
    free(found);
    if (!ok)
        json_object_put(document);
    return ok ? document : NULL;
}

// Indented, with a final newline.
static void json_append(struct buffer *out, json_object *object) {
    int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    buffer_add_text(out, json_object_to_json_string_ext(object, style));
    buffer_add_byte(out, '\n');
}

void json_print(json_object *object) {
    struct buffer text = {0};
    json_append(&text, object);
    fputs(text.data, stdout);
    buffer_free(&text);
}

bool json_write_file(const char *path, json_object *object, struct error *error) {
    struct buffer text = {0};
    json_append(&text, object);
    bool ok = file_replace(path, buffer_span(&text), error);
    buffer_free(&text);
    return ok;
}

void json_set_text(json_object *object, const char *key, const char *text) {
    json_object_object_add(object, key, text ? json_new_text(text) : NULL);
}

void json_set_number(json_object *object, const char *key, uint64_t number) {
    json_object_object_add(object, key, json_object_new_uint64(number));
}

void json_set_bool(json_object *object, const char *key, bool value) {
    json_object_object_add(object, key, json_object_new_boolean(value));
}

void json_set_id(json_object *object, const char *key, uint64_t id) {
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, id);
    json_set_text(object, key, digits);
}

void json_set_strings(json_object *object, const char *key, const struct strings *strings) {
    json_object *array = json_add_array(object, key);
    ARRAY_EACH (text, strings)
        json_object_array_add(array, json_new_text(*text));
}

json_object *json_add_array(json_object *object, const char *key) {
    json_object *member = json_object_new_array();
    json_object_object_add(object, key, member);
    return member;
}

json_object *json_add_object(json_object *object, const char *key) {
    json_object *member = json_object_new_object();
    json_object_object_add(object, key, member);
    return member;
}

json_object *json_append_object(json_object *array) {
    json_object *member = json_object_new_object();
    json_object_array_add(array, member);
    return member;
}

static json_object *member_of_type(json_object *object, const char *key, json_type type) {
    json_object *member = NULL;
    json_object_object_get_ex(object, key, &member);
    return json_object_is_type(member, type) ? member : NULL;
}

char *json_get_text(json_object *object, const char *key) {
    return json_text(member_of_type(object, key, json_type_string));
}

uint64_t json_get_number(json_object *object, const char *key) {
    return json_object_get_uint64(member_of_type(object, key, json_type_int));
}

bool json_get_bool(json_object *object, const char *key) {
    return json_object_get_boolean(member_of_type(object, key, json_type_boolean));
}

uint64_t json_get_id(json_object *object, const char *key) {
    json_object *digits = member_of_type(object, key, json_type_string);
    return digits ? strtoull(json_object_get_string(digits), NULL, 16) : 0;
}

json_object *json_get_array(json_object *object, const char *key, size_t *length) {
    json_object *array = member_of_type(object, key, json_type_array);
    *length = array ? json_object_array_length(array) : 0;
    return array;
}

void json_get_strings(json_object *object, const char *key, struct strings *out) {
    size_t length;
    json_object *array = json_get_array(object, key, &length);
    for (size_t i = 0; i < length; i++) {
        char *text = json_text(json_object_array_get_idx(array, i));
        if (text)
            strings_adopt(out, text);
    }
}
