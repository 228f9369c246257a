// The units of a firmware (format/firmware.h). Their descriptors lie among its other constants, so
// they are found by the ids that the image lists.
#ifndef PROFCTL_CLI_ELF_FIRMWARE_IMAGE_H
#define PROFCTL_CLI_ELF_FIRMWARE_IMAGE_H

#include "cli/elf/elf_file.h"
#include "cli/profile/descriptor_reader.h"

// Positions are addresses here, once firmware_address has wrapped them. Any other ELF file gets no
// visit. Fails if the linker dropped a descriptor.
bool firmware_visit_units(const struct elf_file *file, descriptor_visitor *visit, void *context,
                          struct error *error);

// Whether its symbols say that an instrumented unit was linked in, whatever became of its sections.
bool firmware_was_given_units(const struct elf_file *file);

static inline uint64_t firmware_address(const struct elf_file *file, int64_t position) {
    return file->is_64_bit ? (uint64_t)position : (uint32_t)position;
}

// If the image loads a variable of profctl's far from its constants, how far; otherwise 0.
uint64_t firmware_stray_distance(const char *path);

#endif
