// Walks the ELF notes of a loaded module.
#ifndef PROFCTL_RUNTIME_NOTES_H
#define PROFCTL_RUNTIME_NOTES_H

#include "runtime/linkage.h"

#include <link.h>
#include <stdbool.h>

struct note {
    ElfW(Nhdr) header;
    char owner[];
};

// The note after this one in a segment; the first after NULL; NULL after the last, and in any
// other kind of segment.
static inline const struct note *next_note(const struct dl_phdr_info *loaded,
                                           const ElfW(Phdr) * segment, const struct note *note) {
    uintptr_t at = loaded->dlpi_addr + segment->p_vaddr;
    uintptr_t end = at + segment->p_memsz;
    if (note) {
        uintptr_t mask = segment->p_align == 8 ? 7 : 3;
        at = ((uintptr_t)note->owner + note->header.n_namesz + mask) & ~mask;
        at = (at + note->header.n_descsz + mask) & ~mask;
    }
    return segment->p_type == PT_NOTE && at + sizeof *note < end ? (const struct note *)at : NULL;
}

static inline bool note_is(const struct note *note, const char *owner, unsigned type) {
    if (note->header.n_type != type)
        return false;
    for (size_t i = 0; i < note->header.n_namesz && note->owner[i] == owner[i]; i++)
        if (!owner[i])
            return i + 1 == note->header.n_namesz;
    return false;
}

#endif
