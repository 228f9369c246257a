#include "cli/setup/build_system.h"

#include "cli/base/file.h"
#include "cli/setup/build_files.h"

#include <unistd.h>

#define JOBS "-j \"$(nproc)\""
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

// The first of the names that is a file there, or NULL.
static const char *first_file(const char *directory, const char *const *names) {
    for (; *names; names++) {
        char *path = path_join(directory, *names);
        bool exists = file_is_regular(path);
        free(path);
        if (exists)
            break;
    }
    return *names;
}

// Frees the argument, which may be NULL.
static void add_step_with(struct build_system *system, const char *step, char *argument) {
    strings_adopt(&system->steps, concat(step, argument ? " " : "", argument, NULL));
    free(argument);
}

// A checkout may have lost the script's mode.
static const char *script_prefix(const char *directory, const char *name) {
    char *path = path_join(directory, name);
    bool is_executable = access(path, X_OK) == 0;
    free(path);
    return is_executable ? "./" : "sh ./";
}

static void add_make_steps(struct build_system *system, const char *test_target) {
    strings_add(&system->steps, "make " JOBS);
    if (test_target)
        strings_adopt(&system->steps, concat("make ", test_target, NULL));
    system->has_tests = test_target;
}

static bool find_cmake(const struct project *project, const char *directory,
                       struct build_system *system) {
    if (!first_file(directory, NAMES("CMakeLists.txt")))
        return false;
    *system = (struct build_system){"CMake", "cmake", SETUP_BUILD_FOLDER "/", {0}, false};
    add_step_with(system, "cmake -B " SETUP_BUILD_FOLDER, cmake_test_switch(directory));
    strings_add(&system->steps, "cmake --build " SETUP_BUILD_FOLDER " " JOBS);
    strings_add(&system->steps,
                "ctest --test-dir " SETUP_BUILD_FOLDER " --output-on-failure --no-tests=error");
    system->has_tests = build_files_call(project, "CMakeLists.txt",
                                         "enable_testing|add_test|[a-z]+_discover_tests");
    return true;
}

static bool find_meson(const struct project *project, const char *directory,
                       struct build_system *system) {
    if (!first_file(directory, NAMES("meson.build")))
        return false;
    *system = (struct build_system){.name = "Meson", .program = "meson"};
    add_step_with(system, "meson setup " SETUP_BUILD_FOLDER, meson_test_switch(directory));
    // `meson test` alone builds only what the tests need, and the rest would pass as unbuilt.
    strings_add(&system->steps, "meson compile -C " SETUP_BUILD_FOLDER);
    strings_add(&system->steps, "meson test -C " SETUP_BUILD_FOLDER " --print-errorlogs");
    system->has_tests = build_files_call(project, "meson.build", "test");
    return true;
}

static bool find_autotools(const char *directory, struct build_system *system) {
    if (!first_file(directory, NAMES("configure.ac", "configure.in")))
        return false;
    *system = (struct build_system){.name = "Autotools", .program = "make"};
    const char *script =
        first_file(directory, NAMES("autogen.sh", "bootstrap", "bootstrap.sh", "buildconf"));
    strings_adopt(&system->steps, script ? xasprintf("{ test -f configure || %s%s; }",
                                                     script_prefix(directory, script), script)
                                         : xstrdup("{ test -f configure || autoreconf -i; }"));
    strings_add(&system->steps, "{ test -f config.status || ./configure; }");
    add_make_steps(system, first_file(directory, NAMES("Makefile.am"))
                               ? "check"
                               : makefile_test_target(directory, "Makefile.in"));
    return true;
}

static bool find_make(const char *directory, struct build_system *system) {
    const char *script = first_file(directory, NAMES("configure", "configure.sh"));
    const char *makefile = first_file(directory, NAMES("GNUmakefile", "makefile", "Makefile"));
    if (!script && !makefile)
        return false;
    *system =
        (struct build_system){.name = script ? "configure and Make" : "Make", .program = "make"};
    if (script)
        strings_adopt(&system->steps, concat(script_prefix(directory, script), script, NULL));
    const char *target = script ? makefile_test_target(directory, "Makefile.in") : NULL;
    add_make_steps(system,
                   target || !makefile ? target : makefile_test_target(directory, makefile));
    return true;
}

void build_systems_find(const struct project *project, const char *directory,
                        struct build_systems *systems) {
    struct build_system system;
    if (find_cmake(project, directory, &system))
        ARRAY_ADD(systems, system);
    if (find_meson(project, directory, &system))
        ARRAY_ADD(systems, system);
    if (find_autotools(directory, &system) || find_make(directory, &system))
        ARRAY_ADD(systems, system);
    ARRAY_EACH (other, systems) {
        if (other->has_tests && !systems->items[0].has_tests) {
            system = systems->items[0];
            systems->items[0] = *other;
            *other = system;
        }
    }
}

void build_systems_free(struct build_systems *systems) {
    ARRAY_EACH (system, systems)
        strings_free(&system->steps);
    ARRAY_FREE(systems);
}
