// Compiler command lines, with a word on each line of the input.
#include "cli/toolchain/call.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // A response file would have us read whatever file of this machine it names.
    if (memchr(data, '@', size))
        return 0;
    char *text = xmemdup(data, size, size + 1);
    struct strings argv = {0};
    strings_add(&argv, "/nonexistent/cc"); // so that it cannot be asked about an option
    for (char *rest = text, *word; (word = strsep(&rest, "\n"));)
        strings_add(&argv, word);
    struct call call;
    call_parse(argv.items, &call);
    if (call.stage != STAGE_NONE && call.input_count == 1) {
        free(call_output(&call));
        free(call_depfile(&call));
    }
    call_free(&call);
    strings_free(&argv);
    free(text);
    return 0;
}
