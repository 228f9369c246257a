#include "cli/warm/view.h"

#include "cli/base/file.h"
#include "cli/elf/source_names.h"
#include "cli/store/backdate.h"
#include "cli/warm/members.h"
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
    struct timespec true_time;
    bool is_backdated, is_compiled, is_empty;
    bool is_new;      // the command has made it
    bool is_logged;   // `step` made the file as it is now
    struct step step; // zeros if it has none
    const struct lineage *lineage;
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
    if (tool->kind == TOOL_GNU_MAKE)
        strings_adopt(listed, xasprintf("%lld", (long long)viewer->finder.oldest_change));
    if (tool->kind != TOOL_NINJA)
        return;
    rules_read_ninja(&tool->rules, tool->cwd, tool->rules_file, header_matters,
                     &(struct header_filter){&viewer->finder, tool->cwd});
    strings_add(listed, tool->rules_file);
    ARRAY_EACH (entry, &tool->rules.by_target) {
        const struct rule *rule = entry->value;
        if ((rule->command && hooks_every_module(viewer->finder.selection)) ||
            ((rule->command || rule->has_depfile) &&
             lineage_may_be_direct(&viewer->finder, tool, rule)))
            strings_add(listed, entry->key);
    }
    strings_sort_unique(listed);
}

static void note_unclear_rule(struct viewer *viewer, const struct subject *subject) {
    struct unclear_rule rule = {.target = xstrdup(subject->path),
                                .time = subject->true_time,
                                .is_new = subject->is_new,
                                .is_empty = subject->is_empty};
    lineage_own_files(&viewer->finder, subject->tool, subject->name, &rule.files);
    unclear_rules_add(&viewer->unclear, rule);
}

// A manual page may depend on a source as an object does. Only the rule tells them apart.
static void find_lineage(struct viewer *viewer, struct subject *subject, bool counts_inner_builds) {
    char *command = subject->is_compiled ? NULL : build_tool_command(subject->tool, subject->name);
    if (command && !command_compiles(command) && !(counts_inner_builds && command_builds(command)))
        note_unclear_rule(viewer, subject);
    else if (!is_precompiled_header(subject->name))
        subject->lineage = lineage_find(&viewer->finder, subject->tool, subject->name);
    if (subject->is_new && subject->lineage->is_direct)
        unclear_rules_explain(&viewer->unclear, &subject->lineage->files);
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
static void backdate_new_target(const struct viewer *viewer, struct subject *subject) {
    const struct strings *files = &subject->lineage->files;
    if (subject->is_backdated || subject->is_logged || viewer->finder.selection->mode == MODE_USE ||
        !(kind_of(subject).type != ELF_OTHER ? is_instrumented(subject->path) : files->count > 0))
        return;
    char *backdate = backdate_create(viewer->finder.dir, subject->path, files, NULL);
    subject->is_backdated = backdate != NULL;
    free(backdate);
}

// The files that it was wrongly thought to read count too, or else it would be made every time.
static void log_new_target(const struct viewer *viewer, const struct subject *subject) {
    if (subject->is_logged && subject->step.files.count && !subject->step.links)
        return;
    struct strings files = {0};
    const struct strings *doubts = map_get_text(&viewer->doubted, subject->path);
    for (size_t i = 0; doubts && i < doubts->count; i++)
        strings_add(&files, doubts->items[i]);
    ARRAY_EACH (file, &subject->lineage->files)
        strings_add(&files, *file);
    strings_sort_unique(&files);
    if (files.count && !target_holds(viewer->finder.dir, subject->path, &files))
        target_save(viewer->finder.dir, subject->path, &files);
    strings_free(&files);
}

static void note_if_lasting(struct viewer *viewer, const struct subject *subject) {
    struct strings inputs = {0};
    struct timespec backdate;
    if (restat_target(subject->tool, subject->name) || !time_on_disk(subject->path, &backdate))
        return;
    build_tool_inputs(subject->tool, subject->name, &inputs);
    if (build_tool_keeps(subject->tool, subject->name, &inputs, backdate))
        fixed_rules_add_lasting(&viewer->fixed, subject->path);
    strings_free(&inputs);
}

static void note_skipped(struct viewer *viewer, const struct subject *subject) {
    struct strings files = {0};
    ARRAY_EACH (file, &subject->lineage->files)
        strings_add(&files, *file);
    lineage_named_files(&viewer->finder, subject->path, &files);
    fixed_rules_add_skipped(&viewer->fixed, subject->path, files);
}

static enum view note_new_target(struct viewer *viewer, struct subject *subject) {
    lineage_forget(subject->tool, subject->name);
    find_lineage(viewer, subject, true);
    backdate_new_target(viewer, subject);
    log_new_target(viewer, subject);
    const char *logged_name = restat_target(subject->tool, subject->name);
    if (!logged_name || !subject->is_backdated || !subject->lineage->is_direct)
        return VIEW_TRUE;
    strings_add(&subject->tool->unlogged, logged_name);
    return VIEW_TRUE_THEN_TELL;
}

static bool is_outdated(struct viewer *viewer, struct subject *subject) {
    const struct build_tool *tool = subject->tool;
    if ((subject->is_logged && subject->step.compiles && !subject->step.links) ||
        (tool->kind == TOOL_NINJA && !map_get_text(&tool->rules.by_target, subject->name)))
        return false;
    // An empty file only says that its rule has run, and an inner build does no more than it must.
    find_lineage(viewer, subject, subject->is_backdated || subject->is_empty);
    const struct strings *files = &subject->lineage->files;
    bool is_suspect =
        files->count || (!subject->is_logged &&
                         (subject->is_backdated || (hooks_every_module(viewer->finder.selection) &&
                                                    kind_of(subject).type == ELF_LINKED)));
    return is_suspect && !target_holds(viewer->finder.dir, subject->path, files);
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
    if (logged_name && subject->lineage->is_direct)
        build_tool_disown(subject->tool, logged_name);
    void **doubts = map_place_text(&viewer->doubted, subject->path);
    if (!*doubts) {
        *doubts = xcalloc(1, sizeof(struct strings));
        ARRAY_EACH (file, &subject->lineage->files)
            strings_add(*doubts, *file);
    }
    // A plain target of such a rule is left alone, since no plain build would restore it.
    bool is_stuck =
        subject->lineage->ignores_times && subject->lineage->has_source && subject->is_backdated;
    return logged_name || is_stuck ? VIEW_MISSING : VIEW_ANCIENT;
}

// The clock alone would not do on a file system with whole seconds, or with a clock of its own.
static bool is_made_by_command(struct viewer *viewer, const char *path, const struct stat *status) {
    uint64_t state = output_state(path);
    void **first = map_place_text(&viewer->first_states, path);
    if (!*first)
        *first = xmemdup(&state, sizeof state, sizeof state);
    return *(uint64_t *)*first != state ||
           (is_later(status->st_mtim, viewer->began) && is_later(status->st_ctim, viewer->began));
}

enum view view_choose(struct viewer *viewer, struct build_tool *tool, const char *name) {
    const char *dir = viewer->finder.dir;
    static const struct lineage none;
    struct subject subject = {
        .tool = tool, .name = name, .path = path_canonical_from(name, tool->cwd), .lineage = &none};
    struct stat status = {0};
    stat(subject.path, &status);
    subject.is_backdated =
        backdate_resolve(dir, &status.st_mtim) && backdate_meet(dir, subject.path);
    subject.true_time = status.st_mtim;
    subject.is_empty = status.st_size == 0;
    subject.is_compiled = is_compiled(subject.path);
    subject.is_logged = step_load(dir, subject.path, &subject.step) &&
                        subject.step.output_state == output_state(subject.path);
    bool is_new = subject.is_new = is_made_by_command(viewer, subject.path, &status);
    enum view view = VIEW_TRUE;
    if (is_new && tool->kind == TOOL_NINJA && equal(name, tool->rules_file))
        view = VIEW_TRUE_THEN_GREET;
    else if (is_new)
        view = note_new_target(viewer, &subject);
    else if (is_outdated(viewer, &subject))
        view = outdate(viewer, &subject);
    if (!is_new && subject.lineage->has_members)
        members_outdate(&viewer->finder, tool, name);
    if (subject.is_backdated)
        note_if_lasting(viewer, &subject);
    else if (!is_new && subject.lineage->ignores_times)
        note_skipped(viewer, &subject);
    viewer->has_coarse_tool |= tool->kind == TOOL_OTHER_MAKE && is_new && subject.is_backdated;
    step_free(&subject.step);
    free(subject.path);
    return view;
}

void view_finish(struct viewer *viewer, bool succeeded) {
    unclear_rules_settle(&viewer->unclear, viewer->finder.dir, succeeded);
    fixed_rules_tell(&viewer->fixed, viewer->finder.dir, succeeded);
    // The plain build that follows must not make its first target in this second either.
    if (viewer->has_coarse_tool)
        wait_for_second_after((struct timespec){.tv_sec = time(NULL)});
    map_free(&viewer->first_states, free);
    map_free(&viewer->doubted, strings_destroy);
}
