// GCC's .gcno notes.
#include "format/gcno.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct gcno notes;
    if (gcno_open(&notes, (struct span){data, size}) != GCNO_OK)
        return 0;
    for (struct gcno_entry entry = {0}; gcno_next(&notes, &entry);) {
        uint32_t line;
        const char *file;
        if (entry.tag == GCNO_FUNCTION)
            gcno_read_function(&notes, &entry.body);
        if (entry.tag == GCNO_LINES && cursor_u32(&entry.body))
            while (gcno_next_line(&notes, &entry.body, &line, &file))
                if (!line && strlen(file) > size)
                    abort();
    }
    return 0;
}
