// Which compiler a program is, and where its plugin and runtime are.
#ifndef PROFCTL_CLI_TOOLCHAIN_TOOLCHAIN_H
#define PROFCTL_CLI_TOOLCHAIN_TOOLCHAIN_H

#include "cli/base/error.h"
#include "cli/base/text.h"

enum family { FAMILY_GCC, FAMILY_CLANG, FAMILY_COUNT };
extern const char *const family_names[FAMILY_COUNT];

struct toolchain {
    struct strings command; // the compiler, then the options that choose its target
    enum family family;
    unsigned major;
    char *version, *triple;
    char *id;      // <family>-<version>-<triple>
    char *machine; // that code is made for: with -m32, not the start of GCC's triple
    bool is_bare_metal;
    uint64_t configuration; // a hash of clang's configuration files; 0 if it reads none
    // Set by toolchain_locate and toolchain_provide.
    char *plugin;  // profctl.so
    char *runtime; // the archive
};

// `command` is a compiler, then any options that choose its target. The answer is remembered in the
// folder `cache`, unless that is NULL.
bool toolchain_identify(char *const *command, const char *cache, struct toolchain *toolchain,
                        struct error *error);

// The same for a path, or for what a Makefile could have in CC: "ccache clang --target=TRIPLE".
bool toolchain_from_text(const char *text, struct toolchain *toolchain, struct error *error);

// Runs the command with one more word, and appends all that it prints, in English.
bool compiler_ask(char *const *command, const char *last, struct buffer *answer,
                  struct error *error);

// Whether its programs are for this machine.
bool toolchain_is_native(const struct toolchain *toolchain);

// Finds the plugin and the runtime beside profctl or in the user's cache. For bare metal, only the
// plugin.
bool toolchain_locate(struct toolchain *toolchain);
// The same, but builds them into the cache if need be. Fails with what to install.
bool toolchain_provide(struct toolchain *toolchain, struct error *error);
// The same for a mode that needs no runtime, and so works for any target.
bool toolchain_provide_plugin(struct toolchain *toolchain, struct error *error);

// The program that belongs to this compiler ("llvm-profdata", "gcov"), or NULL.
char *toolchain_tool(const struct toolchain *toolchain, const char *name);

void toolchain_free(struct toolchain *toolchain);

// The running profctl, and a path below the prefix that it is installed in.
char *own_program(void);
char *installed_path(const char *below_prefix);
// A path below the user's cache for this version of profctl; NULL if the user has no home.
char *user_cache_path(const char *name);

#endif
