#include "llvm-pass/fresh_lines.h"

static bool is_catch(const char *text) {
    return starts_with(text, "catch") && *skip_blanks(text + strlen("catch")) == '(';
}

bool starts_handler(struct source *source, uint32_t line) {
    const char *text = skip_blanks(source_text_at(source, place_at(line, 1)));
    return is_catch(text) && text[strcspn(text, "{\n")] != '{';
}

// Whether the text only leads from one region to the next.
static bool only_connects(const char *text, const char *end) {
    static const char *const words[] = {"else", "and", "or"};
    text += strspn(text, " \t}?:&|");
    if (is_catch(text))
        return true;
    for (size_t i = 0; i < sizeof words / sizeof *words && text < end; i++)
        if (starts_with(text, words[i]))
            return skip_blanks(text + strlen(words[i])) >= end;
    return text >= end;
}

// Then the line has no work to hide, and control does reach the brace of `} else {`.
static bool is_last_brace(const char *text) {
    const char *rest = *text == '{' ? skip_blanks(text + 1) : NULL;
    return rest && strchr("\r\n\\/", *rest);
}

bool *find_fresh_lines(const struct unit *unit, const struct mapping *mapping,
                       const struct view *view) {
    struct source *source = unit->mapped_files[view->file];
    bool *fresh = allocate_zeros(view->last_line - view->first_line + 1, sizeof *fresh);
    for (size_t i = 0; i < view->region_count; i++) {
        const struct region *region = &mapping->regions[view->first_region + i];
        uint32_t line = place_line(region->start);
        if (region->kind != REGION_CODE || region->start == region->end ||
            line <= view->first_line || line > view->last_line)
            continue;
        const char *text = source_text_at(source, place_at(line, 1));
        const char *start = source_text_at(source, region->start);
        if (*text && *start && only_connects(text, start) &&
            (skip_blanks(text) == start || !is_last_brace(start)))
            fresh[line - view->first_line] = true;
    }
    return fresh;
}
