// Reads a unit's notes into graphs.
#include "cli/base/text.h"
#include "cli/coverage/gcov_graph.h"
#include "format/gcda.h"

struct reader {
    struct gcno notes;
    const struct record *unit;
    struct map files; // from a name in the notes to the first record_file with the same path
};

static void index_files(struct reader *reader) {
    struct map by_path = {0};
    for (size_t i = 0; i < reader->unit->file_count; i++) {
        struct record_file *file = &reader->unit->files[i];
        void **first = map_place_text(&by_path, file->path);
        *first = *first ? *first : file;
        *map_place_text(&reader->files, file->spelling) = *first;
    }
    map_free(&by_path, NULL);
}

static uint32_t file_number(const struct reader *reader, const char *name) {
    const struct record_file *file = map_get_text(&reader->files, name);
    return file ? (uint32_t)(file - reader->unit->files) : GCOV_NO_FILE;
}

static uint32_t read_block(const struct gcov_graph *graph, struct cursor *body) {
    uint32_t block = cursor_u32(body);
    body->failed |= block >= graph->block_count;
    return block;
}

static void read_arcs(struct gcov_graph *graph, struct cursor *body) {
    uint32_t from = read_block(graph, body);
    while (cursor_left(body) && !body->failed) {
        uint32_t to = read_block(graph, body);
        ARRAY_ADD(&graph->arcs, {from, to, cursor_u32(body), 0});
    }
}

// gcov gives a block to the highest line of each stretch of lines in one file. It passes over the
// entry, and over the last block, which was the exit until GCC 4.8.
static void read_lines(const struct reader *reader, struct gcov_graph *graph, struct cursor *body) {
    uint32_t block = read_block(graph, body), file = GCOV_NO_FILE, line;
    bool can_be_owned = block != 0 && block + 1 != graph->block_count;
    size_t highest = SIZE_MAX;
    const char *name;
    while (gcno_next_line(&reader->notes, body, &line, &name)) {
        if (!line) {
            file = file_number(reader, name);
            highest = SIZE_MAX;
            continue;
        }
        struct gcov_place *place = ARRAY_ADD(&graph->places, {block, file, line, false});
        if (highest != SIZE_MAX && graph->places.items[highest].line > line)
            continue;
        if (highest != SIZE_MAX)
            graph->places.items[highest].owns_block = false;
        highest = graph->places.count - 1;
        place->owns_block = can_be_owned;
    }
}

static void read_decisions(struct gcov_graph *graph, struct cursor *body) {
    while (cursor_left(body) && !body->failed) {
        uint32_t block = read_block(graph, body), term_count = cursor_u32(body);
        body->failed |= term_count > 64;
        ARRAY_ADD(&graph->decisions, {block, term_count});
    }
}

static void read_entry(const struct reader *reader, struct gcno_entry *entry,
                       struct gcov_graphs *graphs) {
    struct cursor *body = &entry->body;
    if (entry->tag == GCNO_FUNCTION) {
        struct gcno_function function = gcno_read_function(&reader->notes, body);
        ARRAY_ADD(graphs, {.function = function, .file = file_number(reader, function.file)});
        return;
    }
    if (!graphs->count)
        return;
    struct gcov_graph *graph = &graphs->items[graphs->count - 1];
    if (entry->tag == GCNO_BLOCKS) {
        body->failed |= graph->block_count != 0;
        graph->block_count = cursor_u32(body);
        // Each block but the exit has an entry for its arcs.
        body->failed |= graph->block_count > cursor_left(&reader->notes.in) / 12 + 1;
    } else if (entry->tag == GCNO_ARCS) {
        read_arcs(graph, body);
    } else if (entry->tag == GCNO_LINES) {
        read_lines(reader, graph, body);
    } else if (entry->tag == GCNO_CONDITIONS) {
        read_decisions(graph, body);
    }
}

bool gcov_graphs_read(const struct record *unit, struct gcov_graphs *graphs, struct error *error) {
    struct reader reader = {.unit = unit};
    enum gcno_status status = gcno_open(&reader.notes, unit->notes);
    if (status == GCNO_UNKNOWN_VERSION)
        return fail(error, STATUS_DATA,
                    "%s has coverage notes of GCC %u, and this profctl reads those of GCC %d to %d",
                    unit->source, gcda_major(reader.notes.version), OLDEST_GCC_NOTES, NEWEST_GCC);
    index_files(&reader);
    for (struct gcno_entry entry = {0}; status == GCNO_OK && gcno_next(&reader.notes, &entry);)
        read_entry(&reader, &entry, graphs);
    map_free(&reader.files, NULL);
    if (status != GCNO_OK || reader.notes.in.failed)
        return fail(error, STATUS_DATA, "the coverage notes of %s are malformed\nbuild it again",
                    unit->source);
    return true;
}

void gcov_graphs_free(struct gcov_graphs *graphs) {
    ARRAY_EACH (graph, graphs) {
        free(graph->blocks);
        free(graph->incoming);
        ARRAY_FREE(&graph->arcs);
        ARRAY_FREE(&graph->places);
        ARRAY_FREE(&graph->decisions);
    }
    ARRAY_FREE(graphs);
}
