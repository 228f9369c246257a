// Explains slots, raw and indexed profiles, .gcda and .gcno files, and unit records.
#include "cli/base/file.h"
#include "cli/inspect/subject.h"
#include "cli/profile/fault.h"
#include "cli/profile/gcda_reader.h"
#include "cli/profile/slot_reader.h"
#include "cli/store/records.h"

#define INDEXED_PROFILE_MAGIC UINT64_C(0x8169666f72706cff)

struct totals {
    uint64_t functions, counters, reached, largest;
    uint64_t function_set;
    struct stream in;
    unsigned counter_size;
    bool word_pairs; // as in a .gcda
};

static void add_counters(struct totals *totals, uint64_t offset, uint64_t count) {
    struct stream *in = &totals->in;
    uint64_t end = offset + count * totals->counter_size;
    totals->counters += count;
    for (stream_seek(in, offset); in->position < end && !in->failed;) {
        uint64_t values[512];
        size_t size = end - in->position < sizeof values ? end - in->position : sizeof values;
        stream_read(in, values, size);
        if (totals->counter_size == 8 && is_all_zeros(values, size))
            continue;
        struct cursor block = cursor_over((struct span){(uint8_t *)values, size});
        block.big_endian = in->big_endian;
        while (cursor_left(&block)) {
            uint64_t value = cursor_integer(&block, totals->counter_size);
            value = totals->word_pairs && in->big_endian ? value << 32 | value >> 32 : value;
            value = totals->counter_size == 1 ? value == 0 : value;
            totals->reached += value != 0;
            totals->largest = value > totals->largest ? value : totals->largest;
        }
    }
}

static void add_raw_function(const struct profraw_function *function, void *context) {
    struct totals *totals = context;
    totals->functions++;
    totals->function_set += hash_word(function->key, function->hash);
    add_counters(totals, function->counters.offset, function->counters.size / totals->counter_size);
}

static bool add_raw(const struct profraw *raw, struct totals *totals, struct error *error) {
    stream_start(&totals->in, raw->file, raw->big_endian);
    totals->counter_size = profraw_counter_size(raw);
    return profraw_visit(raw, add_raw_function, totals, error) &&
           (!totals->in.failed || fail_in_stream(&totals->in, NULL, error));
}

static void describe_totals(const struct totals *totals, json_object *facts) {
    json_set_number(facts, "functions", totals->functions);
    json_set_number(facts, "counters", totals->counters);
    json_set_number(facts, "counters_above_zero", totals->reached);
    json_set_number(facts, "largest_count", totals->largest);
}

static void describe_byte_order(bool big_endian, json_object *facts) {
    json_set_text(facts, "byte_order", big_endian ? "big-endian" : "little-endian");
}

static void describe_raw_format(const struct profraw *raw, json_object *facts) {
    json_set_number(facts, "raw_version", raw->version);
    json_set_number(facts, "word_size", raw->word_size);
    describe_byte_order(raw->big_endian, facts);
    if (!profraw_is_marker(raw))
        json_set_text(facts, "kind", raw->fields[PROFRAW_VERSION] & PROFRAW_IR ? "ir" : "frontend");
}

static bool inspect_raw(struct window file, struct subject *subject, struct error *error) {
    struct totals totals = {0};
    struct profraw first, raw = {0};
    uint64_t count = 0;
    do {
        if (!profraw_open(file, raw.next, &raw, error) || !add_raw(&raw, &totals, error))
            return false;
        first = count++ ? first : raw;
    } while (raw.next < file.size);
    bool is_marker = count == 1 && profraw_is_marker(&first);
    json_set_text(subject->facts, "type",
                  is_marker ? "empty marker (.profraw): linked, no counters" : "raw profile");
    describe_raw_format(&first, subject->facts);
    if (count > 1)
        json_set_number(subject->facts, "profiles", count);
    if (first.binary_id_size && !is_marker)
        subject->identity.build_id = hex_text((struct span){first.binary_id, first.binary_id_size});
    if (!is_marker)
        json_set_text(subject->facts, "build_id",
                      subject->identity.build_id ? subject->identity.build_id : "none");
    describe_totals(&totals, subject->facts);
    subject->identity.functions = totals.function_set;
    subject->role = is_marker ? ROLE_NONE : ROLE_PROFILE;
    return true;
}

struct journal {
    const struct slot *slot;
    struct totals *totals;
};

static void add_firmware_unit(const struct unit_descriptor *descriptor,
                              const struct journal *journal) {
    struct firmware_function function;
    uint64_t offset;
    for (size_t i = 0; firmware_unit_function(descriptor, i, &function); i++) {
        journal->totals->functions++;
        if (slot_locate(journal->slot, function.counters.position, function.counters.size, &offset))
            add_counters(journal->totals, offset, function.counters.size / 8);
    }
}

static bool add_journal_unit(const struct unit_descriptor *descriptor, void *context,
                             struct error *error) {
    const struct journal *journal = context;
    struct totals *totals = journal->totals;
    struct gcov_unit unit = {0};
    if (slot_unit_is_gcov(journal->slot, descriptor))
        gcov_unit_open(descriptor, &unit);
    else
        add_firmware_unit(descriptor, journal);
    for (struct gcov_unit_function function; gcov_unit_next(&unit, &function);
         totals->functions++) {
        uint64_t offset, count = function.counters[GCDA_ARCS].count;
        if (slot_locate(journal->slot, function.counters[GCDA_ARCS].position, count * 8, &offset))
            add_counters(totals, offset, count);
    }
    return !totals->in.failed || fail_in_stream(&totals->in, NULL, error);
}

static void describe_slot(const struct slot *slot, json_object *facts) {
    static const char *const types[] = {[SLOT_FAMILY_GCOV] = "slot (GCC journal)",
                                        [SLOT_FAMILY_LLVM] = "slot (raw profile)",
                                        [SLOT_FAMILY_FIRMWARE] = "slot (firmware journal)"};
    bool is_probe = slot->header.family == SLOT_FAMILY_GCOV && slot->unit_flags & DESCRIPTOR_PROBE;
    json_set_text(facts, "type", is_probe ? "slot (journal)" : types[slot->header.family]);
    json_set_number(facts, "slot_version", slot->header.version);
    if (slot->header.family != SLOT_FAMILY_LLVM)
        describe_byte_order(slot->big_endian, facts);
    else
        describe_raw_format(&slot->profile, facts);
    json_set_id(facts, "slot_id", slot->header.id);
    json_set_text(facts, "module", *slot->module_path ? slot->module_path : NULL);
    json_set_text(facts, "build_id", slot->build_id ? slot->build_id : "none");
    json_set_number(facts, "units", slot->units.count);
    struct runs runs = slot_runs(slot, false);
    json_set_number(facts, "clean_runs", runs.clean);
    json_set_number(facts, "cut_short_runs", runs.cut_short);
    json_set_number(facts, "lost_runs", runs.lost);
    json_set_bool(facts, "running", runs.running);
    json_set_bool(facts, "approximate", slot->state.flags & SLOT_SHARED);
}

static bool inspect_slot(struct window file, struct subject *subject, struct error *error) {
    struct slot slot;
    struct totals totals = {.counter_size = 8};
    bool ok = slot_open(file, &slot, error);
    stream_start(&totals.in, file, slot.big_endian);
    if (ok && slot.header.family != SLOT_FAMILY_LLVM)
        ok = slot_visit_units(&slot, add_journal_unit, &(struct journal){&slot, &totals}, error);
    else if (ok)
        ok = add_raw(&slot.profile, &totals, error);
    if (ok) {
        describe_slot(&slot, subject->facts);
        describe_totals(&totals, subject->facts);
        subject->role = ROLE_PROFILE;
        subject->module_path = xstrdup(slot.module_path);
        subject->identity.build_id = slot.build_id ? xstrdup(slot.build_id) : NULL;
        ARRAY_EACH (id, &slot.units)
            ARRAY_ADD(&subject->identity.units, *id);
    }
    slot_free(&slot);
    return ok;
}

static void describe_gcov_header(const struct gcov_header *header, json_object *facts) {
    char *version = xasprintf("%c%c%c%c (GCC %u)", header->version >> 24 & 0x7f,
                              header->version >> 16 & 0x7f, header->version >> 8 & 0x7f,
                              header->version & 0x7f, gcov_version_major(header->version));
    char *stamp = xasprintf("%08x", header->stamp);
    json_set_text(facts, "gcov_version", version);
    describe_byte_order(header->big_endian, facts);
    json_set_text(facts, "stamp", stamp);
    free(version);
    free(stamp);
}

static void add_gcda_counters(const struct gcda_counters *counters, void *totals) {
    if (counters->kind == GCDA_ARCS)
        add_counters(totals, counters->offset, counters->count);
}

static bool inspect_gcda(struct window file, bool big_endian, struct subject *subject,
                         struct error *error) {
    struct totals totals = {.counter_size = 8, .word_pairs = true};
    stream_start(&totals.in, file, big_endian);
    struct gcda gcda;
    if (!gcda_read(file, &gcda, add_gcda_counters, &totals, error))
        return false;
    json_set_text(subject->facts, "type",
                  gcda.is_marker ? "empty marker (.gcda): linked, no counters" : "gcov data");
    describe_gcov_header(&gcda.header, subject->facts);
    json_set_number(subject->facts, "runs", gcda.runs);
    totals.functions = gcda.functions;
    totals.counters = gcda.arc_counters;
    describe_totals(&totals, subject->facts);
    struct gcov_header notes;
    if (gcov_header_of_notes(file.name, &notes))
        json_set_bool(subject->facts, "fits_its_gcno", notes.stamp == gcda.header.stamp);
    ARRAY_ADD(&subject->identity.stamps, gcda.header.stamp);
    subject->role = gcda.is_marker ? ROLE_NONE : ROLE_PROFILE;
    return !totals.in.failed || fail_in_stream(&totals.in, NULL, error);
}

static bool inspect_record(struct window file, struct subject *subject, struct error *error) {
    struct buffer bytes = {0};
    json_set_text(subject->facts, "type", "unit record");
    json_set_number(subject->facts, "record_version", RECORD_VERSION);
    bool ok = file_read(file.name, RECORD_SIZE_LIMIT, &bytes, error);
    const char *wrong =
        ok ? describe_unit(buffer_span(&bytes), json_add_array(subject->facts, "units"),
                           &subject->identity)
           : NULL;
    buffer_free(&bytes);
    return ok && (!wrong || fail(error, STATUS_USAGE, "%s is %s", file.name, wrong));
}

// The kinds of which only the header is shown.
static void inspect_header(struct span start, struct subject *subject) {
    struct gcov_header header;
    struct cursor in = cursor_over(start);
    if (gcov_header_parse(start, &header)) {
        json_set_text(subject->facts, "type", "gcov notes");
        describe_gcov_header(&header, subject->facts);
        ARRAY_ADD(&subject->identity.stamps, header.stamp);
        subject->role = ROLE_CODE;
    } else if (cursor_u64(&in) == INDEXED_PROFILE_MAGIC) {
        uint64_t version = cursor_u64(&in);
        json_set_text(subject->facts, "type", "indexed profile");
        json_set_number(subject->facts, "indexed_version", (uint32_t)version);
        json_set_text(subject->facts, "kind", version & PROFRAW_IR ? "ir" : "frontend");
    }
}

bool inspect_profile(struct window file, struct subject *subject, struct error *error) {
    uint8_t bytes[RECORD_HEADER_SIZE];
    struct span start = {bytes, window_part(file, 0, sizeof bytes).size};
    enum profile_kind kind;
    if (!window_read(file, 0, bytes, start.size, error) || !profile_kind_of(file, &kind, error))
        return false;
    if (kind == PROFILE_SLOT)
        return inspect_slot(file, subject, error);
    if (kind == PROFILE_GCDA || (kind == PROFILE_UNKNOWN && ends_with(file.name, ".gcda")))
        return inspect_gcda(file, start.size && bytes[0] == 'g', subject, error);
    if (kind != PROFILE_UNKNOWN || ends_with(file.name, ".profraw"))
        return inspect_raw(file, subject, error);
    size_t size;
    uint64_t id;
    if (!record_peek(start, &size, &id) || ends_with(file.name, RECORD_SUFFIX))
        return inspect_record(file, subject, error);
    inspect_header(start, subject);
    return true;
}
