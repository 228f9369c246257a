#include "cli/warm/view.h"

#include "cli/base/file.h"
#include "cli/elf/source_names.h"
#include "cli/store/backdate.h"
#include "cli/warm/targets.h"
#include "intercept/backdate.h"
#include "intercept/contents.h"
#include "select/path.h"

#include <sys/stat.h>
#include <unistd.h>

// What is known of the file that a tool asks about.
struct subject {
    struct build_tool *tool;
    const char *name;
    char *path;
    bool is_backdated, is_compiled;
    bool is_logged;   // `step` made the file as it is now
    struct step step; // zeros if it has none
    struct lineage lineage;
};

static bool hooks_every_module(const struct selection *selection) {
    return selection->hook == HOOK_ALWAYS && selection->mode != MODE_USE;
}

static const char *restat_target(const struct build_tool *tool, const char *name) {
    const struct rule *rule = map_get_text(&tool->rules.by_target, name);
    return rule ? rule->first_target : NULL;
}

struct header_filter {
    struct lineage_finder *finder;
    const char *cwd;
};

static bool header_matters(const char *name, void *context) {
    const struct header_filter *filter = context;
    return lineage_may_come_from(filter->finder, filter->cwd, name);
}

void view_greet(struct viewer *viewer, struct build_tool *tool, struct strings *listed) {
    if (tool->kind == TOOL_OTHER_MAKE)
        rules_read_makefile(&tool->rules, tool->cwd, tool->rules_file);
    if (tool->kind != TOOL_NINJA)
        return;
    rules_read_ninja(&tool->rules, tool->cwd, tool->rules_file, header_matters,
                     &(struct header_filter){&viewer->finder, tool->cwd});
    strings_add(listed, tool->rules_file);
    ARRAY_EACH (entry, &tool->rules.by_target) {
        const struct rule *rule = entry->value;
        if ((rule->command && hooks_every_module(viewer->finder.selection)) ||
            ((rule->command || rule->has_depfile) &&
             lineage_is_direct(&viewer->finder, tool, entry->key)))
            strings_add(listed, entry->key);
    }
    strings_sort_unique(listed);
}

// A manual page may depend on a source as an object does. Only the rule tells them apart.
static void find_lineage(struct viewer *viewer, struct subject *subject, bool counts_inner_builds) {
    char *command = subject->is_compiled ? NULL : build_tool_command(subject->tool, subject->name);
    bool compiles =
        !command || command_compiles(command) || (counts_inner_builds && command_builds(command));
    if (compiles && !is_precompiled_header(subject->name))
        lineage_find(&viewer->finder, subject->tool, subject->name, &subject->lineage);
    free(command);
}

static struct source_names kind_of(const struct subject *subject) {
    struct source_names elf = {0};
    if (subject->is_compiled)
        elf_source_names(subject->path, &elf);
    map_free(&elf.names, NULL);
    return elf;
}

// The launcher has backdated what a compiler wrote, but the rule's target may be another file: a
// stripped copy, a flash image, an empty file that says "done".
static enum view note_new_target(struct viewer *viewer, struct subject *subject) {
    const char *dir = viewer->finder.dir;
    struct strings *files = &subject->lineage.files;
    find_lineage(viewer, subject, true);
    if (!subject->is_backdated && !subject->is_logged &&
        viewer->finder.selection->mode != MODE_USE &&
        (kind_of(subject).is_elf ? is_instrumented(subject->path) : files->count > 0)) {
        char *backdate = backdate_create(dir, subject->path, files, NULL);
        subject->is_backdated = backdate != NULL;
        free(backdate);
    }
    const struct lineage *doubts = map_get_text(&viewer->doubted, subject->path);
    for (size_t i = 0; doubts && i < doubts->files.count; i++)
        strings_add(files, doubts->files.items[i]);
    strings_sort_unique(files);
    bool step_tells = subject->is_logged && subject->step.files.count && !subject->step.links;
    if (files->count && !step_tells && !target_holds(dir, subject->path, files))
        target_save(dir, subject->path, files);
    const char *logged_name = restat_target(subject->tool, subject->name);
    if (!logged_name || !subject->is_backdated || !subject->lineage.is_direct)
        return VIEW_TRUE;
    strings_add(&subject->tool->unlogged, logged_name);
    return VIEW_TRUE_THEN_TELL;
}

static bool is_outdated(struct viewer *viewer, struct subject *subject) {
    if (subject->is_logged && subject->step.compiles && !subject->step.links)
        return false;
    find_lineage(viewer, subject, subject->is_backdated);
    const struct strings *files = &subject->lineage.files;
    if (files->count)
        return !target_holds(viewer->finder.dir, subject->path, files);
    return !subject->is_logged &&
           (subject->is_backdated ||
            (hooks_every_module(viewer->finder.selection) && kind_of(subject).is_linked));
}

// File times lag behind the clock by a tick.
static void wait_for_second_after(struct timespec time) {
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &(struct timespec){time.tv_sec + 1, 20000000},
                    NULL);
}

static enum view outdate(struct viewer *viewer, struct subject *subject) {
    // What is made from this target must not look as new as the target will.
    if (subject->tool->kind == TOOL_OTHER_MAKE)
        wait_for_second_after(viewer->began);
    const char *logged_name = restat_target(subject->tool, subject->name);
    if (logged_name && subject->lineage.is_direct)
        build_tool_disown(subject->tool, logged_name);
    void **doubts = map_place_text(&viewer->doubted, subject->path);
    if (!*doubts) {
        *doubts = xmemdup(&subject->lineage, sizeof subject->lineage, sizeof subject->lineage);
        subject->lineage = (struct lineage){0};
    }
    return logged_name ? VIEW_MISSING : VIEW_ANCIENT;
}

enum view view_choose(struct viewer *viewer, struct build_tool *tool, const char *name) {
    const char *dir = viewer->finder.dir;
    struct subject subject = {
        .tool = tool, .name = name, .path = path_canonical_from(name, tool->cwd)};
    struct stat status = {0};
    stat(subject.path, &status);
    subject.is_backdated =
        backdate_resolve(dir, &status.st_mtim) && backdate_meet(dir, subject.path);
    subject.is_compiled = is_compiled(subject.path);
    subject.is_logged = step_load(dir, subject.path, &subject.step) &&
                        subject.step.output_state == output_state(subject.path);
    bool is_new =
        is_later(status.st_mtim, viewer->began) && is_later(status.st_ctim, viewer->began);
    enum view view = VIEW_TRUE;
    if (is_new && tool->kind == TOOL_NINJA && equal(name, tool->rules_file))
        view = VIEW_TRUE_THEN_GREET;
    else if (is_new)
        view = note_new_target(viewer, &subject);
    else if (is_outdated(viewer, &subject))
        view = outdate(viewer, &subject);
    viewer->has_coarse_tool |= tool->kind == TOOL_OTHER_MAKE && is_new && subject.is_backdated;
    lineage_free(&subject.lineage);
    step_free(&subject.step);
    free(subject.path);
    return view;
}

void view_finish(struct viewer *viewer) {
    // So it is in the plain build that follows.
    if (viewer->has_coarse_tool)
        wait_for_second_after((struct timespec){.tv_sec = time(NULL)});
    lineages_free(&viewer->doubted);
}
