#include "cli/setup/first_config.h"

static const char heading[] =
    "# Defaults for profctl. With this file checked in, `profctl cover` needs no arguments.\n"
    "# Each key is an option of `profctl help cover`, and the command line overrides it.\n";

static const char gate[] =
    "\n# Record only whether each line and branch ran, which costs least.\n"
    "mode = probe\n"
    "\n# The gate: 80% of the changed lines ran, or at most 3 did not. Either is enough,\n"
    "# so that one error path does not block a small fix.\n"
    "fail-under = 80\n"
    "max-missed = 3\n"
    "\n# Do not judge code that was only moved, re-indented or commented.\n"
    "skip-unchanged = true\n"
    "\n# Do not judge code that this build leaves out, such as another platform's.\n"
    "# Reports still list it.\n"
    "skip-unbuilt = true\n";

static const char examples[] =
    "\n# Statements that no test should reach, by a regular expression for their text.\n"
    "# exclude-line = abort\\(\\)|__builtin_unreachable\n"
    "\n# Generated sources.\n"
    "# exclude = *.pb.cc\n"
    "\n# A gate on branches too.\n"
    "# fail-under-branches = 60\n"
    "\n# A page that shows the change, with the lines that did not run.\n"
    "# html = coverage.html\n";

static void write_command(const struct build_system *system, const char *margin,
                          struct buffer *out) {
    ARRAY_EACH (step, &system->steps) {
        bool is_first = step == system->steps.items, is_last = !step[1];
        buffer_printf(out, "%s%s%s%s\n", margin, is_first ? "command = " : "          ", *step,
                      is_last ? "" : " && \\");
    }
}

static void write_commands(const struct build_systems *systems, struct buffer *out) {
    buffer_add_text(out, "\n# What builds the project and runs its tests");
    if (!systems->count) {
        buffer_add_text(out, ". No build system was found, so write it.\n"
                             "# command = ./build.sh && ./run-tests.sh\n");
        return;
    }
    buffer_printf(out, ", with %s.\n", systems->items[0].name);
    if (!systems->items[0].has_tests)
        buffer_add_text(out, "# No tests were found in the build files. Add what runs them.\n");
    write_command(&systems->items[0], "", out);
    for (size_t i = 1; i < systems->count; i++) {
        buffer_printf(out, "\n# Or, with %s:\n", systems->items[i].name);
        write_command(&systems->items[i], "# ", out);
    }
}

static void write_excludes(const struct excludes *excludes, struct buffer *out) {
    static const char *const titles[EXCLUDE_KIND_COUNT] = {
        [EXCLUDE_VENDORED] = "Other projects' code.",
        [EXCLUDE_TESTS] = "The tests themselves.",
        [EXCLUDE_SAMPLES] = "Examples, benchmarks and fuzzers, which tests seldom run.",
    };
    for (enum exclude_kind kind = 0; kind < EXCLUDE_KIND_COUNT; kind++) {
        if (!excludes->patterns[kind].count)
            continue;
        // A gate that judges no file would pass every change.
        buffer_printf(out, "\n# %s%s\n", titles[kind],
                      excludes->sources_left ? "" : " Left in, since there is no other source.");
        ARRAY_EACH (pattern, &excludes->patterns[kind])
            buffer_printf(out, "%sexclude = %s\n", excludes->sources_left ? "" : "# ", *pattern);
    }
}

void first_config_write(const char *base, const struct build_systems *systems,
                        const struct excludes *excludes, struct buffer *out) {
    buffer_add_text(out, heading);
    const char *quote = *base == '#' ? "\"" : "";
    buffer_printf(out,
                  "\n# A change is what the work tree has and this branch does not.\n"
                  "base = %s%s%s\n",
                  quote, base, quote);
    write_commands(systems, out);
    buffer_add_text(out, gate);
    write_excludes(excludes, out);
    buffer_add_text(out, examples);
}
