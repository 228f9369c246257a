#include "format/mapping.h"

#include <stdlib.h>

static const char malformed[] = "a malformed coverage mapping";
static const uint32_t gap_bit = 1U << 31;

static uint32_t read_number(struct cursor *in, uint64_t limit) {
    uint64_t number = cursor_uleb(in);
    in->failed |= number >= limit;
    return in->failed ? 0 : (uint32_t)number;
}

static uint32_t read_word(struct cursor *in) {
    return read_number(in, UINT64_C(1) << 32);
}

// Of items that take at least a byte each.
static uint32_t read_count(struct cursor *in) {
    return read_number(in, (uint64_t)cursor_left(in) + 1);
}

static bool is_expression(mapping_term term) {
    return (term & 3) >= TERM_DIFFERENCE;
}

static mapping_term check_term(struct cursor *in, const struct mapping *mapping, uint32_t term) {
    in->failed |= is_expression(term) && term >> 2 >= mapping->expression_count;
    return in->failed || (term & 3) == TERM_ZERO ? 0 : term;
}

static mapping_term read_term(struct cursor *in, const struct mapping *mapping) {
    return check_term(in, mapping, read_word(in));
}

// Stored plus one.
static int32_t read_condition_id(struct cursor *in) {
    return (int32_t)read_number(in, INT16_MAX + 1) - 1;
}

static void read_kind(struct cursor *in, const struct mapping *mapping, struct region *region) {
    uint32_t head = read_word(in);
    if (head & 3) {
        region->count = check_term(in, mapping, head);
        return;
    }
    if (head & 4) {
        region->kind = REGION_EXPANSION;
        region->expanded_view = head >> 3;
        in->failed |= region->expanded_view >= mapping->view_count;
        return;
    }
    region->kind = head >> 3;
    if (region->kind == REGION_BRANCH || region->kind == REGION_CONDITION) {
        region->count = read_term(in, mapping);
        region->false_count = read_term(in, mapping);
    }
    if (region->kind == REGION_CONDITION) {
        region->condition.id = read_condition_id(in);
        region->condition.next[true] = read_condition_id(in);
        region->condition.next[false] = read_condition_id(in);
    } else if (region->kind == REGION_DECISION) {
        region->decision.bitmap_end = read_word(in);
        region->decision.condition_count = read_number(in, INT16_MAX);
    } else {
        in->failed |= region->kind != REGION_CODE && region->kind != REGION_SKIPPED &&
                      region->kind != REGION_BRANCH;
    }
}

static void read_extent(struct cursor *in, uint32_t *line, struct region *region) {
    *line += read_word(in);
    uint32_t start_column = read_word(in), last_line = *line + read_word(in);
    uint32_t end_column = read_word(in);
    if (end_column & gap_bit) {
        in->failed |= region->kind != REGION_CODE;
        region->kind = REGION_GAP;
        end_column &= ~gap_bit;
    }
    if (start_column == 0 && end_column == 0) { // whole lines
        start_column = 1;
        end_column = UINT32_MAX;
    }
    region->start = place_at(*line, start_column);
    region->end = place_at(last_line, end_column);
    in->failed |= last_line < *line || last_line > MAPPING_LINE_LIMIT;
}

static void read_view(struct cursor *in, struct mapping *mapping, uint32_t index) {
    struct view *view = &mapping->views[index];
    view->first_region = mapping->region_count;
    view->region_count = read_count(in);
    uint32_t line = 0;
    for (uint32_t i = 0; i < view->region_count && !in->failed; i++) {
        struct region region = {.view = index};
        read_kind(in, mapping, &region);
        read_extent(in, &line, &region);
        if (in->failed)
            return;
        if (region.kind == REGION_EXPANSION) {
            // Views are in order of depth, so following sites always ends.
            in->failed |= region.expanded_view <= index;
            mapping->views[region.expanded_view].site = (int32_t)mapping->region_count;
        }
        if (region.kind == REGION_CODE || region.kind == REGION_EXPANSION) {
            if (!view->first_line || line < view->first_line)
                view->first_line = line;
            if (place_line(region.end) > view->last_line)
                view->last_line = place_line(region.end);
        }
        mapping->regions[mapping->region_count++] = region;
    }
}

static void count_expansions(struct mapping *mapping) {
    for (size_t i = mapping->view_count; i-- > 0;) {
        const struct view *view = &mapping->views[i];
        if (view->site != MAPPING_NONE && view->region_count)
            mapping->regions[view->site].count = mapping->regions[view->first_region].count;
    }
}

// Returns false if an expression depends on itself.
static bool order_expressions(struct mapping *mapping) {
    size_t count = mapping->expression_count, unplaced = count, next = count;
    uint32_t *order = mapping->evaluation_order = resize_array(NULL, count, sizeof *order);
    uint32_t *users = resize_array(NULL, count, sizeof *users);
    for (size_t i = 0; i < count; i++)
        users[i] = 0;
    for (size_t i = 0; i < 2 * count; i++)
        if (is_expression(mapping->expressions[i / 2][i % 2]))
            users[mapping->expressions[i / 2][i % 2] >> 2]++;
    for (size_t i = 0; i < count; i++)
        if (!users[i])
            order[--unplaced] = i;
    while (next > unplaced) {
        const mapping_term *operands = mapping->expressions[order[--next]];
        for (int side = 0; side < 2; side++)
            if (is_expression(operands[side]) && --users[operands[side] >> 2] == 0)
                order[--unplaced] = operands[side] >> 2;
    }
    free(users);
    return unplaced == 0;
}

const char *mapping_decode(struct span bytes, size_t file_count, struct mapping *mapping) {
    struct cursor in = cursor_over(bytes);
    *mapping = (struct mapping){.view_count = read_count(&in)};
    mapping->views = resize_array(NULL, mapping->view_count, sizeof *mapping->views);
    for (size_t i = 0; i < mapping->view_count; i++)
        mapping->views[i] =
            (struct view){.file = read_number(&in, file_count), .site = MAPPING_NONE};
    mapping->body = (struct span){in.at, cursor_left(&in)};

    mapping->expression_count = read_count(&in);
    mapping->expressions =
        resize_array(NULL, mapping->expression_count, sizeof *mapping->expressions);
    for (size_t i = 0; i < 2 * mapping->expression_count; i++)
        mapping->expressions[i / 2][i % 2] = read_term(&in, mapping);

    enum { SMALLEST_REGION = 5 };
    mapping->regions =
        resize_array(NULL, cursor_left(&in) / SMALLEST_REGION, sizeof *mapping->regions);
    for (size_t i = 0; i < mapping->view_count && !in.failed; i++)
        read_view(&in, mapping, i);
    if (in.failed || !mapping->view_count || !order_expressions(mapping)) {
        mapping_free(mapping);
        return malformed;
    }
    count_expansions(mapping);
    return NULL;
}

void mapping_encode(const struct mapping *mapping, struct buffer *out) {
    buffer_add_uleb(out, mapping->view_count);
    for (size_t i = 0; i < mapping->view_count; i++)
        buffer_add_uleb(out, mapping->views[i].file);
    buffer_add(out, mapping->body.data, mapping->body.size);
}

void mapping_free(struct mapping *mapping) {
    free(mapping->views);
    free(mapping->regions);
    free(mapping->expressions);
    free(mapping->evaluation_order);
    *mapping = (struct mapping){0};
}

const struct region *mapping_site(const struct mapping *mapping, const struct region *region) {
    while (mapping->views[region->view].site != MAPPING_NONE)
        region = &mapping->regions[mapping->views[region->view].site];
    return region;
}

struct term_values mapping_evaluate(const struct mapping *mapping, const uint64_t *counters,
                                    size_t counter_count) {
    struct term_values values = {counters, counter_count, NULL};
    values.operands = resize_array(NULL, mapping->expression_count, sizeof *values.operands);
    for (size_t i = 0; i < mapping->expression_count; i++) {
        uint32_t expression = mapping->evaluation_order[i];
        for (int side = 0; side < 2; side++)
            values.operands[expression][side] =
                term_value(&values, mapping->expressions[expression][side]);
    }
    return values;
}

uint64_t term_value(const struct term_values *values, mapping_term term) {
    uint32_t index = term >> 2;
    switch (term & 3) {
    case TERM_COUNTER:
        return index < values->counter_count ? values->counters[index] : 0;
    case TERM_DIFFERENCE:
        return values->operands[index][0] - values->operands[index][1];
    case TERM_SUM:
        return values->operands[index][0] + values->operands[index][1];
    default:
        return 0;
    }
}
