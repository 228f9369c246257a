#include "cli/results/mixed_formats.h"

#include "format/profraw.h"

// A module, and the raw profile version of its runtime.
struct link {
    const char *path;
    uint32_t version;
    const uint64_t *units;
    size_t unit_count;
};

static uint32_t version_of(const char *clang) {
    return profraw_version_of_clang(strtoul(clang, NULL, 10));
}

static void check_link(const struct link *link, const struct build_index *build_index,
                       struct strings *problems) {
    for (size_t i = 0; i < link->unit_count; i++) {
        const struct record *unit = build_index_record(build_index, link->units[i]);
        if (!unit || !equal(unit->family, "clang") || equal(unit->mode, "probe") ||
            version_of(unit->compiler) == link->version)
            continue;
        char *problem = xasprintf(
            "%s mixes two profile formats, so its counts cannot be read\n"
            "clang %s compiled %s for raw profile version %u, and the runtime writes "
            "version %u\ncompile and link it with one clang",
            link->path, unit->compiler, unit->source, version_of(unit->compiler), link->version);
        if (!strings_contain(problems, problem))
            strings_add(problems, problem);
        free(problem);
        return;
    }
}

void find_mixed_formats(const struct profile_index *profile_index, struct build_index *build_index,
                        struct strings *problems) {
    if (!build_index->dir) // a profile by itself comes with no records
        return;
    ARRAY(struct link) links = {0};
    ARRAY_EACH (module, &profile_index->modules)
        if (!module->is_gcov)
            ARRAY_ADD(&links, {module->paths.items[0], (uint32_t)module->raw_version,
                               module->units.items, module->units.count});
    // Misread records can also make a profile look damaged, or a stock one look like that of
    // another program. Then only the link can tell why.
    bool asks_links = profile_index->bad_files.count || profile_index->rejected.count ||
                      build_index->selection.stock_runtime;
    ARRAY_EACH (step, &build_index->steps) {
        const char *clang = after_prefix(step->toolchain, "clang-");
        if (asks_links && step->links && clang)
            ARRAY_ADD(&links,
                      {step->output, version_of(clang), step->units.items, step->units.count});
    }
    ARRAY_EACH (link, &links)
        for (size_t i = 0; i < link->unit_count; i++)
            build_index_unit(build_index, link->units[i]);
    if (links.count)
        build_index_read_records(build_index);
    ARRAY_EACH (link, &links)
        check_link(link, build_index, problems);
    ARRAY_FREE(&links);
}
