#include "runtime/place.h"
#include "format/slot.h"
#include "runtime/libc.h"
#include "runtime/notes.h"
#include "runtime/system.h"

#include <sys/auxv.h>

// An object on the link line may replace it.
extern const char linked_results_dir[] HIDDEN_AS(RESULTS_DIR_SYMBOL);
__attribute__((weak)) const char linked_results_dir[] = "";

struct place place;

static int visit_module(struct dl_phdr_info *loaded, size_t size, void *context) {
    (void)size;
    struct place *found = context;
    bool is_this = false;
    const struct note *build_id = NULL;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &loaded->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)found - loaded->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            is_this = true;
        for (const struct note *note = NULL; (note = next_note(loaded, segment, note));) {
            if (note_is(note, "GNU", NT_GNU_BUILD_ID))
                build_id = note;
            if (note_is(note, NOTE_OWNER, NOTE_USES_API))
                found->api_is_used = true;
        }
    }
    // The program comes first. glibc gives it no name, unlike the first library of a dlmopen.
    bool is_first = !found->name;
    if (is_first)
        found->name = "";
    if (is_this) {
        found->is_program = is_first && (!is_glibc() || !*loaded->dlpi_name);
        found->name = found->is_program ? "" : loaded->dlpi_name;
        if (build_id) {
            found->build_id = build_id->owner + sizeof "GNU";
            found->build_id_size = build_id->header.n_descsz;
        }
    }
    return 0;
}

void place_find_module(void) {
    dl_iterate_phdr(visit_module, &place);
}

static const char *results_dir(const char *built_with) {
    const char *dir = environment_value(RESULTS_DIR_VARIABLE);
    if (dir)
        return dir;
    // The compiler must not assume the empty default.
    if (*(const volatile char *)linked_results_dir)
        return linked_results_dir;
    return built_with ? built_with : ".profctl";
}

bool place_find_folder(const char *built_with) {
    const char *dir = results_dir(built_with);
    if (*dir != '/' && is_privileged())
        return false;
    path_init_absolute(&place.file, dir);
    place.results_dir_size = place.file.size;
    path_add(&place.file, "/" SLOT_FOLDER "/");
    const char *folder = environment_value(SESSION_VARIABLE);
    if (folder) {
        place.under_run = true;
        path_add(&place.file, folder);
        path_add_byte(&place.file, '/');
    }
    place.folder_size = place.file.size;
    return true;
}

void place_module_path(struct path *path) {
    const char *name = place.name;
    if (!name || !*name) {
        path_init_link(path, "/proc/self/exe");
        if (path->size)
            return;
        path_release(path);
        name = (const char *)getauxval(AT_EXECFN);
    }
    path_init_absolute(path, name);
}
