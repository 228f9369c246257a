// clang's coverage mapping and the notes beside it, from bytes to lines.
#include "format/mapping.h"
#include "check.h"
#include "cli/coverage/coverage.h"

// Lines 1 to 6 have counter 0. Inside them, counter 1 runs from line 2 into line 3, and the
// difference from line 4 into line 5.
static const uint8_t mapping[] = {1, 0, 1, 1, 5, 3, 1, 1, 1, 5, 2, 5, 1, 9, 1, 9, 2, 2, 9, 1, 9};

// Version 1 of the notes: the difference was reached if witness 0 is set.
static const uint8_t notes_v1[] = {1, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 2, 0,
                                   0, 0, 2, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0};
enum { NOTES_HEADER = 8, MAPPING_VERSION_AT = 4 };

// The count of each line, or the error.
static char *evaluate(struct span notes, uint64_t entered, uint64_t taken, uint64_t witness) {
    struct record_file file = {"/a.c", "a.c", 0};
    struct record_function function = {"f", 0, 1, 6, 0, 11, 22, {mapping, sizeof mapping}};
    struct record unit = {.id = 33,
                          .family = "clang",
                          .compiler = "19.1.7",
                          .mode = "count",
                          .source = "/a.c",
                          .notes = notes,
                          .files = &file,
                          .file_count = 1,
                          .functions = &function,
                          .function_count = 1};
    struct tally tally = {0};
    tally_add(&tally, (struct tally_key){33, 11, 22, TALLY_COUNTERS}, 0,
              (const uint64_t[]){entered, taken}, 2, TALLY_SUM);
    tally_add(&tally, (struct tally_key){33, 0, 0, TALLY_WITNESSES}, 0, &witness, 1, TALLY_OR);
    struct coverage coverage = {0};
    struct error error = {0};
    static struct buffer text;
    text.size = 0;
    if (!llvm_evaluate(&unit, 1, &tally, &coverage, &error))
        buffer_add_text(&text, error.message);
    else
        ARRAY_EACH (line, &coverage_file(&coverage, "/a.c")->lines)
            buffer_printf(&text, "%u:%u ", line->line, (unsigned)line->count);
    coverage_free(&coverage);
    tally_free(&tally);
    error_clear(&error);
    return text.data;
}

static void test_counts(void) {
    struct span no_proofs = {notes_v1, NOTES_HEADER};
    CHECK_TEXT(evaluate(no_proofs, 5, 2, 0), "1:5 2:5 3:2 4:5 5:3 6:5 ");
    // A race lost increments of the entry's counter.
    CHECK_TEXT(evaluate(no_proofs, 2, 5, 0), "1:2 2:5 3:5 4:2 5:0 6:2 ");
}

static void test_witnesses_outrank_counts(void) {
    struct span notes = {notes_v1, sizeof notes_v1};
    CHECK_TEXT(evaluate(notes, 5, 2, 0), "1:5 2:5 3:2 4:5 5:0 6:5 ");
    CHECK_TEXT(evaluate(notes, 5, 5, 1), "1:5 2:5 3:5 4:5 5:1 6:5 ");
}

static void test_unknown_versions(void) {
    uint8_t notes[sizeof notes_v1];
    memcpy(notes, notes_v1, sizeof notes);
    notes[MAPPING_VERSION_AT] = 8;
    CHECK(strstr(evaluate((struct span){notes, sizeof notes}, 0, 0, 0),
                 "/a.c has coverage mapping version 8, from clang 19.1.7"));
    notes[0] = 2;
    CHECK(strstr(evaluate((struct span){notes, sizeof notes}, 0, 0, 0), "from a newer profctl"));
}

static void test_malformed_mappings(void) {
    struct mapping decoded;
    for (size_t size = 0; size < sizeof mapping; size++)
        CHECK(mapping_decode((struct span){mapping, size}, 1, &decoded));
    CHECK(mapping_decode((struct span){mapping, sizeof mapping}, 0, &decoded));
    static const uint8_t sum_of_itself[] = {1, 0, 1, 3, 1, 0};
    CHECK(mapping_decode((struct span){sum_of_itself, sizeof sum_of_itself}, 1, &decoded));
    static const uint8_t expands_to_itself[] = {1, 0, 0, 1, 4, 1, 1, 0, 2};
    CHECK(mapping_decode((struct span){expands_to_itself, sizeof expands_to_itself}, 1, &decoded));
}

int main(void) {
    test_counts();
    test_witnesses_outrank_counts();
    test_unknown_versions();
    test_malformed_mappings();
}
