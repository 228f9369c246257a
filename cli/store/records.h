// Keeps unit records as units/ID.unit, and adds their ids to a step.
#ifndef PROFCTL_CLI_STORE_RECORDS_H
#define PROFCTL_CLI_STORE_RECORDS_H

#include "cli/store/step.h"
#include "format/record.h"

// From an object or a module, be it ELF or LLVM bitcode, or from a plugin's copy of its records. If
// any record has a function that the compiler emitted, the step becomes STEP_INSTRUMENTED.
bool records_store(const char *dir, const char *path, struct step *step, struct error *error);

bool is_bitcode_without_records(const char *path);

#define RECORD_SUFFIX ".unit"

struct unit_ids {
    ARRAY_FIELDS(uint64_t);
};

// Appends the ids of the records that are there.
bool records_list(const char *dir, struct unit_ids *ids, struct error *error);
char *record_path(const char *dir, uint64_t id);
// Returns what is wrong with the bytes as the record of that unit, or NULL.
const char *record_decode_unit(uint64_t id, const char *bytes, size_t size, struct record *record);
// Returns the bytes that the record points into, for the caller to free. NULL if there is no such
// record, which is no error, or if it cannot be read.
char *record_load(const char *dir, uint64_t id, size_t *size, struct record *record,
                  struct error *error);

#endif
