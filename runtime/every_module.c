#include "runtime/module.h"
#include "runtime/notes.h"
#include "runtime/ordinary.h"
#include "runtime/run.h"

// Under hook=never, nothing else asks for it.
LINK_MEMBER(ORDINARY_MEMBER);

struct broadcast {
    enum run_request request;
    int status;
};

typedef int control_function(enum run_request request);

static int visit_module(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    struct broadcast *broadcast = context;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        for (const struct note *note = NULL;
             (note = next_note(loaded, &loaded->dlpi_phdr[i], note));) {
            if (!note_is(note, NOTE_OWNER, NOTE_CONTROL))
                continue;
            control_function *control = (control_function *)follow(
                (const relative_pointer *)(note->owner + sizeof NOTE_OWNER));
            if (control != run_control && control(broadcast->request))
                broadcast->status = -1;
        }
    }
    return 0;
}

int every_module(enum run_request request) {
    // This module's own note may be gone: linker scripts often discard notes.
    struct broadcast broadcast = {request, run_control(request) ? -1 : 0};
    dl_iterate_phdr(visit_module, &broadcast);
    return broadcast.status;
}
