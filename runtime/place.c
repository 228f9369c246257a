#include "runtime/place.h"
#include "format/slot.h"
#include "runtime/notes.h"
#include "runtime/system.h"

// An object on the link line may replace it.
extern const char linked_results_dir[] HIDDEN_AS(RESULTS_DIR_SYMBOL);
__attribute__((weak)) const char linked_results_dir[] = "";

struct place place;

static int visit_module(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    struct place *found = context;
    bool is_this = false;
    const struct note *build_id = NULL;
    const ElfW(Phdr) *segment = loaded->dlpi_phdr;
    for (unsigned left = loaded->dlpi_phnum; left; left--, segment++) {
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)found - loaded->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            is_this = true;
        for (const struct note *note = NULL; (note = next_note(loaded, segment, note));) {
            if (note_is(note, "GNU", 4, NT_GNU_BUILD_ID))
                build_id = note;
            if (note_is(note, NOTE_OWNER, 8, NOTE_USES_API))
                found->api_is_used = true;
        }
    }
    // The program comes first, and has no name.
    bool is_first = !found->name;
    if (is_first)
        found->name = "";
    if (is_this) {
        found->name = loaded->dlpi_name;
        found->is_program = is_first && !*found->name;
        if (build_id) {
            found->build_id = build_id->owner + 4;
            found->build_id_size = build_id->header.n_descsz;
        }
    }
    return 0;
}

void place_find_module(void) {
    dl_iterate_phdr(visit_module, &place);
}

bool place_find_folder(const char *built_with) {
    const char *dir = environment_value(RESULTS_DIR_VARIABLE "=");
    // The compiler must not assume the empty default.
    if (!dir)
        dir = *(const volatile char *)linked_results_dir ? linked_results_dir : built_with;
    if (!dir)
        dir = ".profctl";
    path_set_absolute(&place.folder, dir);
    place.results_dir_size = place.folder.size;
    path_add(&place.folder, "/" SLOT_FOLDER "/");
    const char *session = environment_value(SESSION_VARIABLE "=");
    if (session) {
        place.under_run = true;
        path_add(&place.folder, session);
        path_add_byte(&place.folder, '/');
    }
    // Whoever starts a setuid program chooses its current directory.
    return *dir == '/' || !getauxval(AT_SECURE);
}

void place_module_path(struct path *path) {
    const char *name = place.name;
    if (!name || !*name) {
        long size =
            system_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path->text, (size_t)PATH_LIMIT);
        if (size > 0) {
            path->text[path->size = (unsigned)size] = 0;
            return;
        }
        name = (const char *)getauxval(AT_EXECFN);
    }
    path_set_absolute(path, name);
}
