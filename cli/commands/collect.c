#include "cli/collect/collect.h"
#include "cli/collect/memory_dump.h"
#include "cli/results/findings.h"
#include "cli/results/missing_shards.h"
#include "cli/shards/import.h"
#include "cli/store/results_dir.h"

#include <unistd.h>

static bool collect_locked(const char *dir, bool expects_all_shards, struct error *error) {
    struct collection collection;
    bool ok = collection_make(dir, true, &collection, error);
    if (ok) {
        struct strings *problems = &collection.failures;
        find_problems(&collection.profile_index, &collection.build_index, problems);
        if (expects_all_shards)
            find_missing_shards(&collection.profile_index, problems);
        if (!problems->count && !collection.names.count &&
            profile_index_is_empty(&collection.profile_index))
            strings_adopt(problems, describe_no_results(dir));
        ok = fail_with_problems(problems, error);
    }
    collection_free(&collection);
    return ok;
}

static bool import_and_collect(const char *dir, const struct strings *shards, const char *image,
                               const struct strings *dumps, struct error *error) {
    if (!image != !dumps->count)
        return fail(error, STATUS_USAGE,
                    "--image and --memory go together\nsee 'profctl help collect'");
    if ((shards->count || image) && !results_dir_create(dir, error))
        return false;
    int lock = results_lock(dir);
    bool ok = (!image || memory_dump_import(dir, image, dumps, error)) &&
              (!shards->count || import_shards(dir, shards, error)) &&
              collect_locked(dir, shards->count, error);
    if (lock >= 0)
        close(lock);
    return ok;
}

static int run_collect(const struct arguments *arguments, struct error *error) {
    char *dir = results_dir_find(arguments);
    struct strings dumps = {0};
    option_values(arguments, "memory", &dumps);
    bool ok = import_and_collect(dir, &arguments->operands, option_value(arguments, "image"),
                                 &dumps, error);
    strings_free(&dumps);
    free(dir);
    return ok ? STATUS_OK : (int)error->status;
}

static const struct option_spec collect_options[] = {
    {"image", "FILE", "the ELF file of the firmware whose RAM was dumped"},
    {"memory", "FILE@ADDRESS", "raw bytes of its RAM, from ADDRESS on; repeat it for each bank"},
    {0},
};

const struct command collect_command = {
    .name = "collect",
    .summary = "turn results, also other machines', into ordinary profiles",
    .usage = "[--image FILE --memory FILE@ADDRESS] [DIR...]",
    .description =
        "Writes .profraw, .profdata and .gcda files and empty markers for stock tools.\n"
        "They go to collected/ in the results directory, except that a .gcda goes beside\n"
        "its .gcno if that exists. It needs no binaries, is safe while programs run, and\n"
        "can be repeated. A damaged file is moved to rejected/ with its reason.\n"
        "\n"
        "Each DIR is the results directory of a shard, or holds such directories or stock\n"
        "profiles. Its results are copied in, and count once however often it is given.\n"
        "A shard that is missing, empty or from another build exits 3.\n"
        "\n"
        "Firmware gives its results as a stream, whose file is given like a DIR, or as a\n"
        "dump of its RAM. A dump counts as one run that was cut short.",
    .examples = "profctl collect\n"
                "profctl collect shard-1 shard-2 && profctl report\n"
                "profctl collect --image firmware.elf --memory ram.bin@0x20000000",
    .options = {collect_options},
    .operands = OPERANDS_FILES,
    .run = run_collect,
};
