// Profile lists, with the matching of their patterns.
#include "select/list.h"
#include "fuzz.h"

static const struct list_function function = {
    "_ZN3box4sizeEi", "box::size(int)", "../src/box.cpp", "/project/src/box.cpp", 10, 20};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *message = NULL;
    struct list *list = list_parse("list", (const char *)data, size, "/project", &message);
    free(message);
    if (!list)
        return 0;
    bool *matched = xcalloc(list_rule_count(list), sizeof *matched);
    list_mark_matches(list, &function, matched);
    free(matched);

    // A reduced list promises the same decisions.
    char *text = list_reduce(list, &(struct list_file){function.spelling, function.path}, 1);
    struct list *reduced = list_parse("reduced", text, strlen(text), "/project", &message);
    for (enum list_section section = LIST_FRONTEND; section <= LIST_CS_IR; section++)
        if (!reduced || list_decide(list, section, &function).action !=
                            list_decide(reduced, section, &function).action)
            abort();
    list_free(reduced);
    free(text);
    list_free(list);
    return 0;
}
