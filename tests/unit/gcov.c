// The evaluation of GCC's notes: a graph solved by hand, counts that do not add up, damaged notes.
#include "check.h"
#include "cli/coverage/coverage.h"
#include "format/gcda.h"
#include "format/gcno.h"

enum { GCC_12 = 0x4232322a, GCC_17 = 0x4237302a, IDENT = 7, CHECKSUM = 9, F_C = 0x632e66 };

// Block 2 (line 1) branches to block 3 (line 2), whose count is derived, or to block 4 (line 3).
// clang-format off
static uint32_t notes[] = {
    GCNO_MAGIC, GCC_12, 0, 0, 0, 1,
    GCNO_FUNCTION, 48, IDENT, 0, CHECKSUM, 4, 'f', 0, 4, F_C, 1, 1, 3, 1,
    GCNO_BLOCKS, 4, 5,
    GCNO_ARCS, 12, 0, 2, 0,
    GCNO_ARCS, 20, 2, 3, GCNO_ARC_DERIVED, 4, 0,
    GCNO_ARCS, 12, 3, 1, GCNO_ARC_DERIVED,
    GCNO_ARCS, 12, 4, 1, GCNO_ARC_DERIVED,
    GCNO_LINES, 28, 2, 0, 4, F_C, 1, 0, 0,
    GCNO_LINES, 28, 3, 0, 4, F_C, 2, 0, 0,
    GCNO_LINES, 28, 4, 0, 4, F_C, 3, 0, 0,
};
// clang-format on

// The counts of the lines, or the error. The caller frees it.
static char *evaluate(size_t size, uint64_t entered, uint64_t branched) {
    struct record_file file = {"/f.c", "f.c", 0};
    struct record_function function = {.name = "f", .first_line = 1, .last_line = 3};
    struct record unit = {.family = "gcc",
                          .source = "/f.c",
                          .notes = {(const uint8_t *)notes, size},
                          .files = &file,
                          .file_count = 1,
                          .functions = &function,
                          .function_count = 1};
    struct tally tally = {0};
    tally_add(&tally, (struct tally_key){0, IDENT, CHECKSUM, TALLY_COUNTERS}, 0,
              (uint64_t[]){entered, branched}, 2, TALLY_SUM);
    struct coverage coverage = {0};
    struct error error = {0};
    struct buffer text = {0};
    if (gcov_evaluate(&unit, 1, &tally, &coverage, &error)) {
        struct covered_file *covered = coverage_file(&coverage, "/f.c");
        ARRAY_EACH (line, &covered->lines)
            buffer_printf(&text, "%u:%llu ", line->line, (unsigned long long)line->count);
    } else {
        CHECK(error.status == STATUS_DATA);
        buffer_add_text(&text, error.message);
    }
    error_clear(&error);
    coverage_free(&coverage);
    tally_free(&tally);
    return buffer_take(&text);
}

static void expect(char *actual, const char *expected) {
    CHECK_TEXT(actual, expected);
    free(actual);
}

int main(void) {
    expect(evaluate(sizeof notes, 10, 4), "1:10 2:6 3:4 ");
    expect(evaluate(sizeof notes, 3, 4), "1:3 2:0 3:4 ");
    expect(evaluate(sizeof notes - 2, 10, 4),
           "the coverage notes of /f.c are malformed\nbuild it again");

    // No cut and no wrong word may crash or hang.
    for (size_t size = 1; size < sizeof notes; size++)
        free(evaluate(size, UINT64_MAX, 1));
    for (size_t i = 0; i < LENGTH(notes); i++) {
        const uint32_t right = notes[i], wrong[] = {0, 1, 2, 3, 4, 5, 1U << 30, UINT32_MAX};
        for (size_t j = 0; j < LENGTH(wrong); j++) {
            notes[i] = wrong[j];
            free(evaluate(sizeof notes, 10, UINT64_MAX));
        }
        notes[i] = right;
    }

    notes[1] = GCC_17;
    expect(evaluate(sizeof notes, 10, 4),
           "/f.c has coverage notes of GCC 17, and this profctl reads those of GCC 8 to 16");
    return 0;
}
