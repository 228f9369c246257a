#include "runtime/place.h"
#include "format/slot.h"
#include "runtime/notes.h"
#include "runtime/system.h"

// An object on the link line may replace it.
extern const char linked_results_dir[] HIDDEN_AS(RESULTS_DIR_SYMBOL);
__attribute__((weak)) const char linked_results_dir[] = "";

struct place place;

static int visit_module(struct dl_phdr_info *loaded, size_t size, void *visited) {
    (void)size;
    bool is_this = false;
    const struct note *build_id = NULL;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        is_this |= (uintptr_t)&place - loaded->dlpi_addr - segment->p_vaddr < segment->p_memsz &&
                   segment->p_type == PT_LOAD;
        for (const struct note *note = NULL; (note = next_note(loaded, segment, note));) {
            if (note_is(note, "GNU", 4, NT_GNU_BUILD_ID))
                build_id = note;
            place.api_is_used |= note_is(note, NOTE_OWNER, 8, NOTE_USES_API);
        }
    }
    if (is_this) {
        place.name = loaded->dlpi_name;
        place.is_program = !*(bool *)visited && !*place.name;
        if (build_id) {
            place.build_id = build_id->owner + 4;
            place.build_id_size = build_id->header.n_descsz;
        }
    }
    *(bool *)visited = true;
    return 0;
}

void place_find_module(void) {
    bool visited = false;
    place.name = "";
    dl_iterate_phdr(visit_module, &visited);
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
    if (!*name) {
        long size =
            system_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path->text, (size_t)PATH_LIMIT);
        if (size > 0) {
            path->text[path->size = (size_t)size] = 0;
            return;
        }
        name = (const char *)getauxval(AT_EXECFN);
    }
    path_set_absolute(path, name);
}
