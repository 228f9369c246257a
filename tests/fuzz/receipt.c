// A shard's receipt, checked against a results directory that holds one slot.
#include "cli/shards/receipt.h"
#include "cli/base/file.h"
#include "cli/store/paths.h"
#include "fuzz.h"

// The names that the sample receipt lists.
#define SESSION "live/run-edb61b03cb5f4dfb-90e50398af8184d3"
#define SLOT SESSION "/9813f269cfe09cca-0.slot"

static char dir[] = P_tmpdir "/profctl-fuzz-XXXXXX";

static void remove_shard(void) {
    tree_remove(dir, NULL);
}

// Its files are empty, since the index below stands for their contents.
static void make_shard(struct profile_index *index) {
    if (!mkdtemp(dir) || atexit(remove_shard) != 0)
        abort();
    char *folder = concat(dir, "/" SESSION, NULL), *slot = concat(dir, "/" SLOT, NULL);
    char *description = store_path(folder, STORE_SESSION_DESCRIPTION);
    if (!directory_make(folder, NULL) || !file_replace(slot, (struct span){0}, NULL) ||
        !file_replace(description, (struct span){0}, NULL))
        abort();
    free(description);
    ARRAY_ADD(&index->sessions, {.folder = folder, .by_run = true});
    ARRAY_ADD(&index->modules, {.kind = PROFILE_SLOT});
    ARRAY_ADD(&index->modules.items[0].profiles, {.path = slot, .progress = 4});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static struct profile_index index;
    const char *input = input_as_file(data, size);
    if (!index.sessions.count) {
        make_shard(&index);
        char *receipt = store_path(index.sessions.items[0].folder, STORE_SESSION_RECEIPT);
        if (symlink(input, receipt) != 0)
            abort();
        free(receipt);
    }
    struct error error = {0};
    // A refusal must say why.
    if (receipts_verify(dir, &index, &error) == (error.message != NULL))
        abort();
    error_clear(&error);
    return 0;
}
