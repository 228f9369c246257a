// ELF files and archives, with the descriptors and records in them.
#include "cli/elf/elf_file.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct subject subject = {.path = input_as_file(data, size), .facts = json_object_new_object()};
    struct window file;
    struct error error = {0};
    // A thin archive would have us open whatever files of this machine it names.
    if (window_open(&file, subject.path, &error) && elf_container_of(file) != ELF_THIN_ARCHIVE)
        inspect_code(file, &subject, &error);
    window_close(&file);
    subject_free(&subject);
    error_clear(&error);
    return 0;
}
