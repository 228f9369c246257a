// `init`: looks at the checkout, and writes its first configuration.
#include "cli/base/file.h"
#include "cli/base/process.h"
#include "cli/commands/options.h"
#include "cli/config/config.h"
#include "cli/setup/first_config.h"
#include "select/path.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const struct option_spec init_options[] = {
    {"print", NULL, "print the configuration, and write no file"},
    {0},
};

// The outermost directory from the top of the checkout down to this one that has a build system,
// since the build files of a subdirectory seldom work alone. If there is none, the top.
static char *find_directory(const struct project *project, struct build_systems *systems) {
    const char *top = project->repository.top;
    char *here = path_canonical(".", NULL), *directory = xstrdup(top);
    build_systems_find(project, directory, systems);
    while (!systems->count && !equal(here, directory) && path_below(here, directory)) {
        const char *rest = path_below(here, directory);
        free(directory);
        directory = xstrndup(here, rest - here + strcspn(rest, "/"));
        build_systems_find(project, directory, systems);
    }
    free(here);
    if (systems->count)
        return directory;
    free(directory);
    return xstrdup(top);
}

static bool create_file(const char *path, const char *text, struct error *error) {
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return fail(error, STATUS_USAGE,
                    "%s exists already\n'profctl init --print' shows what init would write", path);
    if (!file)
        return fail(error, STATUS_DATA, "cannot create %s: %s", path, strerror(errno));
    bool is_written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && is_written)
        return true;
    error_set(error, STATUS_DATA, "cannot write %s: %s", path, strerror(errno));
    unlink(path);
    return false;
}

static void say_what_is_left(const struct project *project, const char *directory,
                             const struct build_system *system) {
    char *program = program_find(system->program);
    char *folder = system->left_over ? path_join(directory, system->left_over) : NULL;
    if (!system->has_tests)
        notify("warning: found no tests in the build files\nadd what runs them to 'command'");
    if (!program)
        notify("warning: the command needs %s, which is not on PATH", system->program);
    if (folder && !project_ignores(project, folder))
        printf("Add %s to .gitignore.\n", system->left_over);
    puts("Read the file, check it in, and run 'profctl cover'.");
    free(folder);
    free(program);
}

static void save(const struct project *project, const char *directory,
                 const struct build_systems *systems, const char *text, struct error *error) {
    char *path = path_join(directory, CONFIG_FILE_NAME);
    bool is_created = create_file(path, text, error);
    if (is_created && systems->count) {
        printf("Wrote %s for %s.\n", path, systems->items[0].name);
        fflush(stdout);
        say_what_is_left(project, directory, &systems->items[0]);
    } else if (is_created) {
        printf("Wrote %s without a command.\n", path);
        fflush(stdout);
        notify(
            "warning: found no CMakeLists.txt, meson.build, configure.ac, configure or Makefile\n"
            "set 'command' to what builds and tests the project; or, if the build files\n"
            "are in a subdirectory, remove the file and run init there");
    }
    free(path);
}

static void configure(const struct project *project, bool only_prints, struct error *error) {
    struct build_systems systems = {0};
    struct excludes excludes;
    struct buffer text = {0};
    char *directory = find_directory(project, &systems), *base = project_main_branch(project);
    excludes_find(project, directory, &excludes);
    first_config_write(base, &systems, &excludes, &text);
    if (only_prints)
        fputs(text.data, stdout);
    else
        save(project, directory, &systems, text.data, error);
    buffer_free(&text);
    excludes_free(&excludes);
    build_systems_free(&systems);
    free(base);
    free(directory);
}

static int run_init(const struct arguments *arguments, struct error *error) {
    struct project project;
    if (project_read(&project, error))
        configure(&project, option_value(arguments, "print"), error);
    project_free(&project);
    return (int)error->status;
}

const struct command init_command = {
    .name = "init",
    .summary = "write a " CONFIG_FILE_NAME " for this project",
    .usage = "[--print]",
    .description =
        "Writes a commented " CONFIG_FILE_NAME ", after which 'profctl cover' needs no\n"
        "arguments. It has the main branch as the base, a command for CMake, Meson,\n"
        "Autotools, configure or Make, a gate, and excludes for tests and vendored code.\n"
        "\n"
        "init reads the build files and runs none of them, so check the command. It\n"
        "needs a git checkout, and exits 2 if the file exists.\n",
    .examples = "profctl init && profctl cover\n"
                "profctl init --print | diff " CONFIG_FILE_NAME " -\n",
    .options = {init_options},
    .run = run_init,
};
