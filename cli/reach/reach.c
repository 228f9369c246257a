// Reads each unit's files as its compiler saw them, has each function joined, and keeps the best
// state of each line.
#include "cli/reach/reach.h"

#include "cli/reach/form.h"
#include "format/hash.h"

struct known_source {
    char *path; // where it is now
    bool is_wanted, is_loaded;
    uint64_t hash;
    struct source source;
    struct pieces pieces;
    struct map macros;
    uint8_t *groups; // an enum group_state for each, as `pieces` has them; NULL before any parse
    size_t last_unit;
    uint32_t number; // in the unit at hand
};

struct evaluation {
    struct reach_reader *reader;
    const struct record *unit;
    struct facts table;
    struct known_source **sources; // by the record's numbers
    struct form_file *files;
    struct map *results;
};

static struct known_source *know(struct reach_reader *reader, const char *path) {
    void **place = map_place_text(&reader->sources, path);
    if (!*place) {
        struct known_source *known = *place = xcalloc(1, sizeof *known);
        known->path = reader->locate(path, &known->is_wanted, reader->context);
    }
    return *place;
}

static void load(struct known_source *known) {
    struct buffer text = {0};
    if (!known->is_loaded && source_text_read(known->path, &text)) {
        known->hash = hash_bytes(0, text.data, text.size);
        source_scan(&known->source, known->path, &text);
    }
    for (size_t i = 0; !known->is_loaded && i < known->source.macros.count; i++) {
        const struct token *name = &known->source.tokens.items[known->source.macros.items[i].name];
        size_t count = known->macros.count;
        void **place = map_place(&known->macros, name->text, name->length);
        *place = known->macros.count > count ? &known->source.macros.items[i] : NULL;
    }
    known->is_loaded = true;
}

static void unload(struct known_source *known) {
    pieces_free(&known->pieces);
    source_free(&known->source);
    map_free(&known->macros, NULL);
    free(known->groups);
    *known = (struct known_source){.path = known->path, .is_wanted = known->is_wanted};
}

static void note_read(const struct source *source, uint8_t *groups, uint32_t line) {
    for (uint32_t group = source_line(source, line)->group; group && groups[group] != GROUP_READ;
         group = source->groups.items[group - 1].parent)
        groups[group] = GROUP_READ;
}

// A group that holds a fact was read. So was one in the function that is not said to be skipped;
// but where nothing is said of that, a group with no fact must not pass for code that ran.
static void note_groups(const struct source *source, uint8_t *groups, uint32_t file,
                        const struct fact *entry, const struct fact *end) {
    uint32_t first = UINT32_MAX, last = 0;
    for (const struct fact *fact = entry; fact < end; fact++) {
        if (fact->file != file || fact->frame || fact->kind == FACT_SKIPPED)
            continue;
        if (fact->proofs[0].count || fact->proofs[1].count)
            note_read(source, groups, fact->line);
        if (file == entry->file && fact->line <= entry->line && fact->flags & FACT_IS_START)
            first = fact->line, last = entry->line;
    }
    const struct fact *skipped = entry;
    for (uint32_t number = first; number <= last && number <= source->lines.count; number++) {
        const struct source_line *line = source_line(source, number);
        if (!line->group || !line->has_text || line->macro || groups[line->group])
            continue;
        while (skipped < end && (skipped->kind != FACT_SKIPPED || skipped->column < number))
            skipped++;
        if (entry->flags & FACT_LISTS_SKIPPED && (skipped == end || skipped->line > number))
            note_read(source, groups, number);
        else
            groups[line->group] = GROUP_SKIPPED;
    }
}

// Keeps what earlier functions told of other groups, so that the same parse serves nearly all.
static void parse_for(struct known_source *known, const uint8_t *groups) {
    size_t count = known->source.groups.count;
    bool fits = known->groups;
    if (!known->groups)
        known->groups = xcalloc(count + 1, 1);
    for (size_t i = 1; i <= count; i++) {
        if (!groups[i])
            continue;
        uint32_t choice = known->source.groups.items[i - 1].first_choice;
        fits = fits && known->pieces.is_read[i] == (groups[i] == GROUP_READ);
        // Another choice of the same conditional may have been read before.
        for (size_t other = choice;
             groups[i] == GROUP_READ && known->groups[i] != GROUP_READ && other <= count &&
             (other <= i || known->source.groups.items[other - 1].parent >= choice ||
              known->source.groups.items[other - 1].first_choice == choice);
             other++)
            if (other != i && known->source.groups.items[other - 1].first_choice == choice &&
                !groups[other]) {
                fits = fits && !known->pieces.is_read[other];
                known->groups[other] = GROUP_SKIPPED;
            }
        known->groups[i] = groups[i];
    }
    if (fits)
        return;
    pieces_free(&known->pieces);
    pieces_find(&known->pieces, &known->source, known->groups);
}

static const struct fact *end_of_form(const struct facts *table, const struct fact *entry) {
    const struct fact *end = entry + 1;
    while (end < table->items + table->count && (end->kind != FACT_ENTRY || end->frame))
        end++;
    return end;
}

static bool is_wanted(const struct evaluation *all, const struct fact *entry,
                      const struct fact *end) {
    for (const struct fact *fact = entry; fact < end; fact++)
        if (all->sources[fact->file]->is_wanted && (!fact->frame || fact->flags & FACT_SELECTED))
            return true;
    return false;
}

static struct reached_file *result_for(struct evaluation *all, uint32_t file) {
    void **place = map_place_text(all->results, all->unit->files[file].path);
    if (!*place) {
        struct reached_file *result = *place = xcalloc(1, sizeof *result);
        result->lines.count = all->sources[file]->source.lines.count + 1;
        result->lines.items = xcalloc(result->lines.count, 1);
    }
    return *place;
}

// Parses the file once for all of the unit's functions, from `entry` on, that agree on its groups.
// Returns the first function that does not.
static const struct fact *prepare_file(struct evaluation *all, uint32_t file,
                                       const struct fact *entry) {
    struct known_source *known = all->sources[file];
    const struct fact *last = all->table.items + all->table.count;
    load(known);
    uint64_t compiled = all->unit->files[file].hash;
    if (!known->source.text || (compiled && compiled != known->hash))
        return last;
    size_t count = known->source.groups.count;
    uint8_t *groups = xcalloc(count + 1, 1), *own = xcalloc(count + 1, 1);
    const struct fact *first = entry;
    for (const struct fact *end; count && entry < last; entry = end) {
        end = end_of_form(&all->table, entry);
        if (entry != first && entry->file != file)
            continue;
        memset(own, 0, count + 1);
        note_groups(&known->source, own, file, entry, end);
        size_t agreed = 1;
        while (agreed <= count &&
               (!own[agreed] || !groups[agreed] || own[agreed] == groups[agreed]))
            agreed++;
        if (agreed <= count)
            break;
        for (size_t i = 1; i <= count; i++)
            groups[i] |= own[i];
    }
    parse_for(known, groups);
    all->files[file] = (struct form_file){&known->pieces, &known->macros,
                                          known->is_wanted ? result_for(all, file) : NULL};
    free(groups);
    free(own);
    return count ? entry : last;
}

static void add_branch(struct reached_file *result, struct branch branch) {
    void **place = map_place(&result->branches, &branch.group, 2 * sizeof branch.group);
    if (!*place)
        *place = xmemdup(&branch, sizeof branch, sizeof branch);
    ((struct branch *)*place)->is_taken |= branch.is_taken;
}

uint32_t branch_group(const struct pieces *pieces, const struct piece *piece) {
    if (piece->kind == PIECE_SWITCH)
        return 2 * piece->first;
    uint32_t first = piece->first;
    first += 2 * token_is(&pieces->source->tokens.items[first], "while");
    // In `if (a ? b : c)` and in `if (a && b ? c : d)`, two conditions start with one token.
    const struct piece *outer = piece;
    while (outer->parent != NO_PIECE && outer->first == piece->first && outer->kind >= PIECE_TEST &&
           outer->kind < PIECE_CHOICE)
        outer = &pieces->items[outer->parent];
    return 2 * first + (outer->kind == PIECE_CHOICE && outer->first == piece->first);
}

static void add_branches(struct tree *tree, uint32_t at) {
    const struct pieces *pieces = tree->file->pieces;
    const struct piece *piece = piece_of(tree, at), *owner = piece;
    const struct finding *finding = finding_of(tree, at);
    const struct token *tokens = pieces->source->tokens.items;
    if (best(finding->ways[0], finding->ways[1]) <= REACH_ABSENT ||
        piece->flags & PIECE_HAS_NO_BRANCHES)
        return;
    if (piece->kind == PIECE_LABEL) {
        while (owner->kind != PIECE_SWITCH && owner != piece_of(tree, tree->root))
            owner = piece_of(tree, owner->parent);
        if (owner->kind == PIECE_SWITCH)
            add_branch(tree->file->result,
                       (struct branch){tokens[owner->first].first_line, branch_group(pieces, owner),
                                       piece->first, finding->ways[0] == REACH_YES});
        return;
    }
    uint32_t group = branch_group(pieces, piece), first = group / 2;
    for (uint32_t i = 0; i < 2 && first <= piece->last; i++)
        add_branch(tree->file->result, (struct branch){tokens[first].first_line, group, i,
                                                       finding->ways[i] == REACH_YES});
}

// As in `UNREACHABLE;`, whose definition is a lone call that might have been a constant.
static bool is_used_as_statement(const struct tree *tree) {
    const struct spot *site = &tree->frame->site;
    if (!tree->frame->macro || !site->tree ||
        !(piece_of(tree, tree->root)->flags & PIECE_MAY_BE_IDLE))
        return false;
    const struct piece *use = piece_of(site->tree, site->piece);
    return use->kind == PIECE_STATEMENT && !(use->flags & PIECE_IS_ROOT) &&
           use->first == site->token && use->last == site->token + 1;
}

static bool is_code(struct tree *tree, uint32_t at) {
    at = piece_statement(tree->file->pieces, at);
    const struct piece *piece = piece_of(tree, at);
    return piece_may_be_code(piece) &&
           (!(piece->flags & PIECE_MAY_BE_IDLE) || finding_of(tree, at)->has_code ||
            is_used_as_statement(tree) ||
            (piece->flags & PIECE_CALLS_ONCE && finding_of(tree, at)->best == REACH_ABSENT));
}

static void keep_tree(const struct form *form, struct tree *tree) {
    struct reached_file *result = tree->file->result;
    const struct pieces *pieces = tree->file->pieces;
    const struct piece *root = piece_of(tree, tree->root);
    uintptr_t macro = (uintptr_t)tree->frame->macro;
    if (!result ||
        (tree->frame != &form->own && !map_get(&form->selected_macros, &macro, sizeof macro)))
        return;
    for (uint32_t i = root->first; i <= root->last; i++) {
        const struct token *token = &pieces->source->tokens.items[i];
        uint32_t owner = pieces->owners[i];
        if (owner < tree->root || owner >= root->end)
            continue;
        const struct finding *finding = finding_of(tree, owner);
        for (uint32_t line = token->first_line;
             line <= token->last_line && line < result->lines.count; line++)
            if (finding->best > result->lines.items[line] && token_is_code(token) &&
                is_code(tree, owner))
                result->lines.items[line] = finding->best;
    }
    for (uint32_t at = tree->root; at < root->end; at++)
        add_branches(tree, at);
}

static void evaluate_forms(struct evaluation *all, const struct tally *tally) {
    const struct fact *last = all->table.items + all->table.count;
    const struct fact **ready_until = xcalloc(all->unit->file_count + 1, sizeof *ready_until);
    for (const struct fact *entry = all->table.items, *end; entry < last; entry = end) {
        end = end_of_form(&all->table, entry);
        if (!is_wanted(all, entry, end))
            continue;
        for (const struct fact *fact = entry; fact < end; fact++)
            if (!ready_until[fact->file] || ready_until[fact->file] <= entry)
                ready_until[fact->file] = prepare_file(all, fact->file, entry);
        struct form form = {
            .table = &all->table,
            .witnesses =
                tally_find(tally, (struct tally_key){all->unit->id, 0, 0, TALLY_WITNESSES}),
            .files = all->files,
            .file_count = all->unit->file_count,
        };
        form_attach(&form, entry, end);
        form_walk(&form);
        ARRAY_EACH (tree, &form.trees)
            keep_tree(&form, tree->value);
        form_free(&form);
    }
    free(ready_until);
}

// A unit may know one file under two spellings, and so by two numbers.
static void merge_spellings(struct evaluation *all) {
    for (size_t file = 0; file < all->unit->file_count; file++)
        all->sources[file]->number = file;
    ARRAY_EACH (fact, &all->table)
        fact->file = all->sources[fact->file]->number;
}

bool reach_evaluate(struct reach_reader *reader, const struct record *units, size_t unit_count,
                    const struct tally *tally, struct map *files, struct error *error) {
    for (size_t i = 0; i < unit_count; i++)
        for (size_t file = 0; units[i].facts.size && file < units[i].file_count; file++)
            know(reader, units[i].files[file].path)->last_unit = i;
    for (size_t i = 0; i < unit_count; i++) {
        const struct record *unit = &units[i];
        struct evaluation all = {.reader = reader, .unit = unit, .results = files};
        if (!unit->facts.size)
            continue;
        if (!facts_decode(unit->facts, unit->file_count, &all.table))
            return fail(error, STATUS_DATA, "the record of %s has malformed facts", unit->source);
        all.sources = xcalloc(unit->file_count + 1, sizeof *all.sources);
        all.files = xcalloc(unit->file_count + 1, sizeof *all.files);
        for (size_t file = 0; file < unit->file_count; file++)
            all.sources[file] = know(reader, unit->files[file].path);
        merge_spellings(&all);
        evaluate_forms(&all, tally);
        for (size_t file = 0; file < unit->file_count && !reader->keeps_sources; file++)
            if (all.sources[file]->last_unit == i)
                unload(all.sources[file]);
        free(all.sources);
        free(all.files);
        facts_free(&all.table);
    }
    return true;
}

static void free_source(void *value) {
    unload(value);
    free(((struct known_source *)value)->path);
    free(value);
}

void reach_reader_free(struct reach_reader *reader) {
    map_free(&reader->sources, free_source);
}

static void free_result(void *value) {
    struct reached_file *result = value;
    ARRAY_FREE(&result->lines);
    map_free(&result->branches, free);
    free(result);
}

void reached_files_free(struct map *files) {
    map_free(files, free_result);
}
