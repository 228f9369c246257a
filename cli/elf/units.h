// What profctl's plugins left in an object, an archive or a binary. A file without any costs only
// the reading of its section headers.
#ifndef PROFCTL_CLI_ELF_UNITS_H
#define PROFCTL_CLI_ELF_UNITS_H

#include "cli/elf/elf_file.h"

// Starts as all zeros. For an archive, the sum of its members.
struct elf_summary {
    uint16_t type;     // ET_*; ET_NONE for what is not ELF, such as LLVM bitcode
    bool has_counters; // of profctl's units. GCC's LTO objects get theirs only at the link
    char *build_id;    // in hex; NULL if there is none
    ARRAY(uint64_t) recorded_units; // the ids of its records, in link order
    ARRAY(uint64_t) counted_units;  // the ids of its descriptors, in link order
    char *results_dir;              // that it was built with; NULL if none
    uint32_t descriptor_flags;      // of all descriptors together
    size_t hooked_units;            // descriptors that refer to the hook; known only once linked
};

bool elf_summarize(const char *path, struct elf_summary *summary, struct error *error);
// Adds one ELF file to the summary.
bool elf_add_to_summary(const struct elf_file *file, struct elf_summary *summary,
                        struct error *error);
void elf_summary_free(struct elf_summary *summary);

// `bytes` is the encoded record, and lives until the visitor returns.
typedef bool record_visitor(uint64_t id, struct span bytes, void *context, struct error *error);

// Visits each unit record in link order, holding one at a time in memory.
bool elf_visit_records(const char *path, record_visitor *visit, void *context, struct error *error);
bool elf_file_visit_records(const struct elf_file *file, record_visitor *visit, void *context,
                            struct error *error);

#endif
