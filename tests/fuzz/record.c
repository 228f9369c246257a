// Unit records, and the evaluation of the notes or mappings in them.
#include "cli/coverage/coverage.h"
#include "format/facts.h"
#include "format/gcno.h"
#include "format/hash.h"
#include "fuzz.h"

static void add_counts(struct tally *tally, struct tally_key key) {
    static const uint64_t counts[] = {3, 1, 0, 7, UINT64_MAX, 2, 0, 1};
    tally_add(tally, key, 0, counts, LENGTH(counts), TALLY_SUM);
}

static void make_counts(const struct record *unit, struct tally *tally) {
    add_counts(tally, (struct tally_key){.unit = unit->id, .kind = TALLY_WITNESSES});
    for (size_t i = 0; i < unit->function_count; i++) {
        struct tally_key key = {unit->id, unit->functions[i].key, unit->functions[i].hash, 0};
        add_counts(tally, key);
        key.kind = TALLY_BITMAP;
        add_counts(tally, key);
    }
    struct gcno notes;
    struct gcno_entry entry = {0};
    for (bool open = gcno_open(&notes, unit->notes) == GCNO_OK; open && gcno_next(&notes, &entry);)
        if (entry.tag == GCNO_FUNCTION) {
            struct gcno_function function = gcno_read_function(&notes, &entry.body);
            add_counts(tally,
                       (struct tally_key){unit->id, function.ident, function.cfg_checksum, 0});
        }
}

// The size and the hash are put right, or hardly any input would get past them.
static void seal(const uint8_t *data, size_t size, struct buffer *out) {
    const uint8_t *body = data + RECORD_HEADER_SIZE;
    buffer_add(out, data, RECORD_HEADER_SIZE - sizeof(uint32_t) - sizeof(uint64_t));
    buffer_add_u32(out, size);
    buffer_add_u64(out, hash_bytes(0, body, size - RECORD_HEADER_SIZE));
    buffer_add(out, body, size - RECORD_HEADER_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct record unit;
    record_decode((struct span){data, size}, &unit);
    record_free(&unit);
    if (size < RECORD_HEADER_SIZE)
        return 0;
    struct buffer sealed = {0};
    seal(data, size, &sealed);
    uint8_t *exact = xmemdup(sealed.data, size, size);
    if (!record_decode((struct span){exact, size}, &unit)) {
        struct tally tally = {0};
        struct coverage coverage = {0};
        struct error error = {0};
        struct facts facts = {0};
        facts_decode(unit.facts, unit.file_count, &facts);
        facts_free(&facts);
        make_counts(&unit, &tally);
        coverage_evaluate(&unit, 1, &tally, &coverage, &error);
        coverage_free(&coverage);
        tally_free(&tally);
        error_clear(&error);
    }
    record_free(&unit);
    free(exact);
    buffer_free(&sealed);
    return 0;
}
