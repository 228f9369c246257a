#include "check.h"
#include "cli/toolchain/call.h"
#include "cli/toolchain/depfile.h"
#include "intercept/interception.h"
#include "intercept/names.h"

static void check_call(const char *line, enum stage stage, size_t sources, const char *output) {
    char **argv = buildargv(line);
    struct call call;
    call_parse(argv, &call);
    fprintf(stderr, "%s\n", line);
    CHECK(call.stage == stage);
    if (output) {
        char *found = call_output(&call);
        CHECK(call.source_count == sources);
        CHECK_TEXT(found, output);
        free(found);
    }
    call_free(&call);
    freeargv(argv);
}

static void check_calls(void) {
    check_call("gcc -c dir.d/a.b.c", STAGE_OBJECT, 1, "a.b.o");
    check_call("ccache distcc g++ -S -c a.cc", STAGE_ASSEMBLY, 1, "a.s");
    check_call("distcc -c a.c", STAGE_OBJECT, 1, "a.o");
    check_call("clang -emit-llvm -c -- -a.c", STAGE_OBJECT, 1, "-a.bc");
    check_call("gcc -MT b.c -include c.c -Xlinker -E -D -M a.c -oout", STAGE_LINK, 1, "out");
    check_call("gcc -x c a.txt -x none b.o -x assembler c.c", STAGE_LINK, 1, "a.out");
    check_call("gcc -r a.o b.o --output=c.o", STAGE_PARTIAL_LINK, 0, "c.o");
    check_call("gcc -shared -Wl,--whole-archive,lib.a -o lib.so", STAGE_LINK, 0, "lib.so");
    check_call("ccache max_size=1G base_dir=/a/b /x=y/gcc -c a.c", STAGE_OBJECT, 1, "a.o");
    check_call("gcc --std c11 --compile a.c --for-linker -E", STAGE_OBJECT, 1, "a.o");
    check_call("clang -c a.c -object-file-name=b.o", STAGE_OBJECT, 1, "a.o");
    static const char *const without_code[] = {"gcc",
                                               "gcc -v",
                                               "ccache",
                                               "ccache -s",
                                               "gcc a.o -o",
                                               "clang a.c -Xclang",
                                               "ccache -o a.c",
                                               "gcc -c a.c -E",
                                               "gcc a.h",
                                               "gcc -x c++-header a.cc -o a.gch",
                                               "gcc -print-file-name=a.c",
                                               "gcc -c a.c -o /dev/null"};
    for (size_t i = 0; i < LENGTH(without_code); i++)
        check_call(without_code[i], STAGE_NONE, 0, NULL);
}

static void check_depfile(const char *text, const char *expected) {
    struct strings found = {0};
    struct buffer joined = {0};
    depfile_parse(text, &found);
    buffer_add_text(&joined, "");
    ARRAY_EACH (name, &found)
        buffer_printf(&joined, "[%s]", *name);
    CHECK_TEXT(joined.data, expected);
    buffer_free(&joined);
    strings_free(&found);
}

static void check_depfiles(void) {
    check_depfile("a.o b.o: a.c \\\n b.h\nb.h:\n", "[a.c][b.h]");
    check_depfile("a.o : a.c\\\r\n\tb.h \r\n\r\nc.o: c.c", "[a.c][b.h][c.c]");
    check_depfile("a\\ b.o: a\\ b.c c\\#.h d$$.h e\\f.h g:h.h",
                  "[a b.c][c#.h][d$.h][e\\f.h][g:h.h]");
    check_depfile("a.o: b\\\\\\ c d\\\\ e f\\", "[b\\ c][d\\][e][f\\]");
    check_depfile("", "");
}

static void check_names(void) {
    CHECK(names_compiler("/usr/bin/x86_64-linux-gnu-g++-12") && names_compiler("clang-19.1"));
    CHECK(!names_compiler("distcc") && !names_compiler("gcc-ar-12") && !names_compiler("cc1plus"));
    CHECK(!names_compiler("clang-tidy") && !names_compiler("12") && !names_compiler("gcc/cc1"));
    CHECK(names_build_tool("python3.11") && names_build_tool("llvm-ar-19"));
}

static void check_interception(void) {
    char *text =
        interception_encode(&(struct interception){"/a,1:b", "", "\n", "/r", "/bin:/usr/bin", "s"});
    struct interception interception;
    for (size_t length = 0; length < strlen(text); length++) {
        char *cut = xstrndup(text, length);
        CHECK(!interception_decode(cut, &interception));
        free(cut);
    }
    CHECK(interception_decode(text, &interception));
    CHECK_TEXT(interception.dir, "/a,1:b");
    CHECK_TEXT(interception.path, "/bin:/usr/bin");
    free(text);
}

int main(void) {
    check_calls();
    check_depfiles();
    check_names();
    check_interception();
}
