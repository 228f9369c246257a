#include "check.h"
#include "cli/base/file.h"
#include "cli/base/json.h"
#include "cli/base/map.h"
#include "format/record.h"
#include "select/path.h"

static void test_map_keeps_values_and_order(void) {
    struct map map = {0};
    static int values[1000];
    for (int i = 0; i < 1000; i++)
        *map_place(&map, &i, sizeof i) = &values[i];
    for (int i = 0; i < 1000; i++)
        CHECK(map_get(&map, &i, sizeof i) == &values[i] && map.items[i].value == &values[i]);
    CHECK(!map_get_text(&map, "absent"));
    map_free(&map, NULL);
}

static void test_json_keeps_any_bytes(void) {
    const char *bytes = "caf\xc3\xa9 caf\xe9 \xee\xbf\xa9 \"\n";
    json_object *string = json_new_text(bytes);
    CHECK(strstr(json_object_get_string(string), "caf\xc3\xa9 caf\xee\xbf\xa9 "));
    char *text = json_text(string);
    CHECK_TEXT(text, bytes);
    free(text);
    json_object_put(string);
}

static void test_shell_words(void) {
    struct buffer line = {0};
    buffer_add_shell_word(&line, "-I/a=b");
    buffer_add_shell_word(&line, "it's $x");
    buffer_add_shell_word(&line, "");
    CHECK_TEXT(line.data, "-I/a=b'it'\\''s $x'''");
    buffer_free(&line);
}

static void test_paths_that_do_not_exist(void) {
    char *path = path_canonical("../b/./c//d.c", "/no-such-root/a");
    CHECK_TEXT(path, "/no-such-root/b/c/d.c");
    CHECK_TEXT(path_below(path, "/no-such-root"), "b/c/d.c");
    CHECK(!path_below(path, "/no-such"));
    free(path);
}

static void test_record_round_trip_and_damage(void) {
    struct record_file file = {"/src/a.c", "a.c", 7};
    struct record_function function = {.name = "f", .first_line = 3, .last_line = 9};
    struct record written = {.family = "gcc",
                             .files = &file,
                             .file_count = 1,
                             .functions = &function,
                             .function_count = 1};
    struct buffer bytes = {0};
    record_encode(&written, &bytes);

    struct record read;
    CHECK(!record_decode(buffer_span(&bytes), &read));
    CHECK(read.id == written.id && read.functions[0].last_line == 9 && read.files[0].hash == 7);
    CHECK_TEXT(read.family, "gcc");
    record_free(&read);
    for (size_t i = 0; i < bytes.size; i++) {
        CHECK(record_decode((struct span){(const uint8_t *)bytes.data, i}, &read));
        bytes.data[i] ^= 1;
        CHECK(record_decode(buffer_span(&bytes), &read));
        bytes.data[i] ^= 1;
    }
    buffer_free(&bytes);
}

static void test_search_agrees_with_counting(void) {
    int items[] = {2, 4, 4, 7, 9};
    for (size_t count = 0; count <= LENGTH(items); count++)
        for (int wanted = 1; wanted <= 10; wanted++) {
            size_t below = 0;
            while (below < count && items[below] < wanted)
                below++;
            CHECK(COUNT_LEADING(item, items, count, *item < wanted) == below);
            ARRAY(int) array = {count ? items : NULL, count, count};
            const int *found = ARRAY_FIND(item, &array, ORDER(*item, wanted));
            CHECK(found == (below < count && items[below] == wanted ? &items[below] : NULL));
        }
}

static void test_failure_with_no_error_to_fill(void) {
    struct buffer contents = {0};
    CHECK(!file_read("/dev/null/missing", 1, &contents, NULL));
    buffer_free(&contents);
}

int main(void) {
    char *formatted = xasprintf("%zu unit%s", (size_t)2, "s");
    CHECK_TEXT(formatted, "2 units");
    free(formatted);
    test_map_keeps_values_and_order();
    test_json_keeps_any_bytes();
    test_shell_words();
    test_search_agrees_with_counting();
    test_failure_with_no_error_to_fill();
    test_paths_that_do_not_exist();
    test_record_round_trip_and_damage();
}
