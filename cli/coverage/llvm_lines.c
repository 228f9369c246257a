// From nested regions to lines, by llvm-cov's rules: a line has the largest count among the region
// that runs into it from above and the regions that start on it.
//
//     3   if (n < 0) {       the function's region (10) runs in, and the block's (2) starts: 10
//     4       n = -n;        only the block's: 2
//     5   }                  the block's runs in: 2
//     6   return n;          the function's again: 10
#include "cli/base/text.h"
#include "cli/coverage/llvm_instance.h"

struct piece {
    const struct llvm_instance *instance;
    const struct region *region;
};

// The pieces of one extent and kind, as from the instances of a template.
struct area {
    source_place start, end;
    enum region_kind kind;
    uint64_t count;
    const struct piece *pieces;
    size_t piece_count;
};

// From here to the next mark, the text belongs to this area.
struct mark {
    source_place place;
    const struct area *area;
    const struct area *empty; // the one with no text that made this mark for the area around it
    bool counted;             // or else the text is not code
    bool opens;               // the area, which is not a gap, starts here
    bool silent;              // it changes no count, so llvm-cov has no such mark
};

// One layer of one file.
struct sheet {
    const char *path;
    unsigned major;
    bool is_hit;
    ARRAY(struct piece) pieces;
    ARRAY(struct area) areas;
    ARRAY(const struct area *) open; // outermost first
    ARRAY(struct mark) marks;
    size_t last_audible; // among the marks
    bool *shown;         // by line
    uint32_t line_limit;
};

static int compare_pieces(const void *left, const void *right) {
    const struct region *a = ((const struct piece *)left)->region;
    const struct region *b = ((const struct piece *)right)->region;
    int order = ORDER(a->start, b->start);
    order = order ? order : ORDER(b->end, a->end);
    return order ? order : ORDER(a->kind, b->kind);
}

// Of several kinds with the same extent, such as code that is all one macro, the first counts.
static void merge_pieces(struct sheet *sheet) {
    ARRAY_SORT(&sheet->pieces, compare_pieces);
    struct area *area = NULL;
    ARRAY_EACH (piece, &sheet->pieces) {
        const struct region *region = piece->region;
        if (!area || area->start != region->start || area->end != region->end)
            area =
                ARRAY_ADD(&sheet->areas, {region->start, region->end, region->kind, 0, piece, 0});
        if (area->kind == region->kind) {
            area->count = saturating_sum(area->count, llvm_count(piece->instance, region->count));
            area->piece_count++;
        }
        if (place_line(region->end) >= sheet->line_limit)
            sheet->line_limit = place_line(region->end) + 1;
    }
}

static uint64_t mark_count(const struct mark *mark) {
    return mark->counted ? mark->area->count : 0;
}

static void add_mark(struct sheet *sheet, source_place place, const struct area *area, bool opens,
                     bool blank) {
    struct mark mark = {place, area, NULL, !blank && area->kind != REGION_SKIPPED, opens, false};
    if (sheet->marks.count && !opens && !blank) {
        const struct mark *last = &sheet->marks.items[sheet->last_audible];
        mark.silent =
            !last->opens && last->counted == mark.counted && mark_count(last) == area->count;
    }
    if (!mark.silent)
        sheet->last_audible = sheet->marks.count;
    ARRAY_ADD(&sheet->marks, mark);
}

// Moves the areas that end by `limit` to the back of the open ones, in the order of their ends.
// Returns how many stay open.
static size_t set_ended_aside(struct sheet *sheet, source_place limit) {
    const struct area **open = sheet->open.items;
    size_t staying = sheet->open.count;
    for (size_t i = staying; i-- > 0;) {
        const struct area *ended = open[i];
        if (ended->end > limit)
            continue;
        size_t at = i;
        staying--;
        for (; at < staying || (at + 1 < sheet->open.count && open[at + 1]->end < ended->end); at++)
            open[at] = open[at + 1];
        open[at] = ended;
    }
    return staying;
}

// Where an area ends, the text goes to the one that ends next, or to the innermost that stays open.
static void close_areas(struct sheet *sheet, source_place limit) {
    size_t staying = set_ended_aside(sheet, limit), count = sheet->open.count;
    const struct area **open = sheet->open.items;
    for (size_t i = staying; i < count && open[i]->end != limit; i++) {
        source_place end = open[i]->end;
        size_t heir = i + 1;
        if (heir < count && open[heir]->end == end)
            continue;
        while (heir + 1 < count && open[heir + 1]->end == open[heir]->end)
            heir++;
        if (heir < count)
            add_mark(sheet, end, open[heir], false, false);
        else
            add_mark(sheet, end, staying ? open[staying - 1] : open[i], false, !staying);
    }
    sheet->open.count = staying;
}

static void place_marks(struct sheet *sheet) {
    ARRAY_EACH (area, &sheet->areas) {
        close_areas(sheet, area->start);
        bool is_last = area + 1 == sheet->areas.items + sheet->areas.count;
        bool opens = area->kind != REGION_GAP;
        if (area->start != area->end) {
            if (is_last || area[1].start != area->start)
                add_mark(sheet, area->start, area, opens, false);
            ARRAY_ADD(&sheet->open, area);
            continue;
        }
        // An empty area leaves the text to the one around it.
        const struct area *around =
            sheet->open.count ? sheet->open.items[sheet->open.count - 1] : NULL;
        // llvm-cov also blanks a file's last area, and so loses a line that ends in a system macro.
        bool blank = (is_last && !around) || area->kind == REGION_SKIPPED;
        add_mark(sheet, area->start, around ? around : area, opens, blank);
        sheet->marks.items[sheet->marks.count - 1].empty = sheet->is_hit ? area : NULL;
        if (blank && around)
            add_mark(sheet, area->start, around, false, false);
    }
    close_areas(sheet, UINT64_MAX);
}

static void paint(struct sheet *sheet, uint32_t first, uint32_t last, bool shown) {
    for (uint32_t line = first; line <= last && line < sheet->line_limit; line++)
        sheet->shown[line] = shown;
}

static void paint_instance(struct sheet *sheet, const struct llvm_instance *instance) {
    const struct record_function *function = instance->function;
    if (equal(instance->unit->files[function->file].path, sheet->path))
        paint(sheet, function->first_line, function->last_line, true);
    ARRAY_EACH (copy, &instance->copies)
        for (const struct note *note = copy->ranges; note < copy->proofs; note++)
            if (note->subject < copy->unit->file_count &&
                equal(copy->unit->files[note->subject].path, sheet->path))
                paint(sheet, note->line, note->value, note->kind == NOTE_SHOW);
}

struct tally_of_line {
    uint64_t count;
    bool has_code, reached;
};

static bool is_reached(const struct area *area, uint32_t line) {
    for (size_t i = 0; i < area->piece_count; i++)
        if (llvm_reached(area->pieces[i].instance, area->pieces[i].region, line))
            return true;
    return false;
}

static void take_mark(struct tally_of_line *result, const struct mark *mark, uint32_t line) {
    const struct area *area = mark->area;
    result->has_code = true;
    result->count = area->count > result->count ? area->count : result->count;
    // An empty area ends a switch whose last statement is a macro. The one around it is outside.
    bool only_if_empty = mark->empty && place_line(mark->place) == line;
    result->reached = result->reached ||
                      (is_reached(area, line) && (!only_if_empty || is_reached(mark->empty, line)));
}

// Of the areas that start at one place, only the shortest has a mark. It may be one template
// instance's stub for a discarded statement that another instance ran.
static bool is_longer_area_reached(const struct sheet *sheet, const struct area *area,
                                   uint32_t line) {
    for (; area > sheet->areas.items && area[-1].start == area->start; area--)
        if (area[-1].kind == REGION_CODE && is_reached(area - 1, line))
            return true;
    return false;
}

static void add_line(const struct sheet *sheet, uint32_t line, const struct mark *first,
                     const struct mark *end, struct covered_file *file) {
    struct tally_of_line result = {0};
    if (first > sheet->marks.items && first[-1].counted)
        take_mark(&result, first - 1, line);
    const struct mark *leading = NULL;
    bool opens_code = false;
    for (const struct mark *mark = first; mark < end; mark++) {
        if (!leading && !mark->silent)
            leading = mark;
        if (mark->opens && mark->counted && mark->area->kind != REGION_GAP) {
            take_mark(&result, mark, line);
            opens_code = true;
            if (sheet->is_hit && !result.reached && mark->area->start == mark->place)
                result.reached = is_longer_area_reached(sheet, mark->area, line);
        }
    }
    // Since clang 18, a line that starts with skipped text still counts if code starts on it.
    if (leading && leading->opens && !leading->counted && !(opens_code && sheet->major >= 18))
        return;
    if (result.has_code)
        ARRAY_ADD(&file->lines, {line, !result.reached ? 0 : result.count ? result.count : 1});
}

static void add_sheet(struct sheet *sheet, struct coverage *coverage) {
    ARRAY(const struct llvm_instance *) instances = {0};
    ARRAY_EACH (piece, &sheet->pieces)
        if (!instances.count || instances.items[instances.count - 1] != piece->instance)
            ARRAY_ADD(&instances, piece->instance);
    merge_pieces(sheet);
    place_marks(sheet);
    sheet->shown = xcalloc(sheet->line_limit + 1, sizeof *sheet->shown);
    ARRAY_EACH (instance, &instances)
        paint_instance(sheet, *instance);
    ARRAY_FREE(&instances);

    struct covered_file *file = NULL;
    const struct mark *mark = sheet->marks.items, *end = mark + sheet->marks.count;
    for (uint32_t line = 0; line < sheet->line_limit; line++) {
        const struct mark *first = mark;
        while (mark < end && place_line(mark->place) <= line)
            mark++;
        if (!sheet->shown[line])
            continue;
        file = file ? file : coverage_file(coverage, sheet->path);
        add_line(sheet, line, first, mark, file);
    }
}

static struct sheet *find_sheet(struct map *sheets, const struct llvm_instance *instance,
                                const char *path) {
    struct buffer key = {0};
    buffer_add_u32(&key, instance->layer);
    buffer_add_text(&key, path);
    void **place = map_place(sheets, key.data, key.size);
    buffer_free(&key);
    if (!*place) {
        struct sheet *sheet = *place = xcalloc(1, sizeof *sheet);
        sheet->path = path;
        sheet->major = instance->major;
        sheet->is_hit = equal(instance->unit->mode, "hit");
    }
    return *place;
}

void llvm_add_lines(struct llvm_instance *const *instances, size_t count,
                    struct coverage *coverage) {
    struct map sheets = {0};
    for (size_t i = 0; i < count; i++) {
        const struct mapping *mapping = &instances[i]->mapping;
        for (const struct view *view = mapping->views; view < mapping->views + mapping->view_count;
             view++) {
            struct sheet *sheet =
                find_sheet(&sheets, instances[i], instances[i]->unit->files[view->file].path);
            for (size_t j = 0; j < view->region_count; j++)
                if (region_covers_lines(&mapping->regions[view->first_region + j]))
                    ARRAY_ADD(&sheet->pieces,
                              {instances[i], &mapping->regions[view->first_region + j]});
        }
    }
    ARRAY_EACH (entry, &sheets) {
        struct sheet *sheet = entry->value;
        if (sheet->pieces.count)
            add_sheet(sheet, coverage);
        ARRAY_FREE(&sheet->pieces);
        ARRAY_FREE(&sheet->areas);
        ARRAY_FREE(&sheet->open);
        ARRAY_FREE(&sheet->marks);
        free(sheet->shown);
    }
    map_free(&sheets, free);
}
