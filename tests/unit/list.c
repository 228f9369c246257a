#include "select/list.h"
#include "check.h"
#include "cli/base/array.h"
#include "select/path.h"
#include "select/settings.h"

static const char root[] = "/no/such/root";

static struct list *parse(const char *text) {
    char *message = NULL;
    struct list *list = list_parse("x.list", text, strlen(text), root, &message);
    if (!list)
        check_failed(__FILE__, __LINE__, message);
    return list;
}

static enum list_action decide(const char *text, struct list_function function) {
    struct list *list = parse(text);
    enum list_action action = list_decide(list, LIST_FRONTEND, &function).action;
    list_free(list);
    return action;
}

static bool selects_name(const char *text, const char *mangled, const char *demangled) {
    return decide(text, (struct list_function){.mangled = mangled, .demangled = demangled}) ==
           LIST_ALLOW;
}

static bool selects_lines(const char *text, const char *name, unsigned first, unsigned last) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return decide(text, (struct list_function){"f", NULL, "../as/spelled.c", path, first, last}) ==
           LIST_ALLOW;
}

static void test_demangled_names(void) {
    static const char *const matches[][2] = {
        {"fun:_Zmangled", "ns::f(int)"},
        {"fun:ns::f(int)", "ns::f(int)"},
        {"fun:ns::f", "ns::f(void (*)(int)) const &"},
        {"fun:ns::f<*>", "std::pair<int, long> const& ns::f<int, 3>(int)"},
        {"fun:(anonymous namespace)::f", "(anonymous namespace)::f()"},
        {"fun:A::operator()", "A::operator()(int) const"},
        {"fun:A::operator bool", "A::operator bool() const"},
        {"fun:A::operator==(*", "A::operator==(A const&) const"},
        {"function:A::operator\\==allow\ndefault:skip", "A::operator=(A const&)"},
        {"fun:operator<< <int>", "void operator<< <int>(S&, int)"},
    };
    for (size_t i = 0; i < LENGTH(matches); i++)
        CHECK(selects_name(matches[i][0], "_Zmangled", matches[i][1]));
    CHECK(!selects_name("fun:f", "_Zmangled", "ns::f(int)"));
    CHECK(!selects_name("fun:ns::f(long)", "_Zmangled", "ns::f(int)"));
    CHECK(!selects_name("fun:*\n!fun:ns::f", "_Zmangled", "ns::f(int)"));
}

static void test_paths(void) {
    static const char *const rules[] = {
        "src:../as/spelled.c",       "src:src/a.c",
        "src:/no/such/root/src/a.c", "src:./src/*.c",
        "src:lib/../src/a.c",        "src:{x,./src}/a.c",
        "line:./src//a.c:5",         "line:\"src/\\141.c\":5",
    };
    for (size_t i = 0; i < LENGTH(rules); i++) {
        CHECK(selects_lines(rules[i], "src/a.c", 1, 9));
        CHECK(i == 0 || !selects_lines(rules[i], "other/src/a.c", 1, 9));
    }
    CHECK(selects_lines("line:a:b,[c]*=skip.c:5", "a:b,[c]*=skip.c", 5, 5));
    CHECK(selects_lines("line:\"new\\nline\\351.c\":5", "new\nline\351.c", 5, 5));
    CHECK(selects_lines("src:key=value.c", "key=value.c", 1, 1));
    CHECK(selects_lines("line:./{a,b}/*.c:5", "b/a.c", 5, 5));
    CHECK(selects_lines("line:a\\[1].c:5", "a[1].c", 5, 5));
    CHECK(selects_lines("line:a[.c:5", "a[.c", 5, 5));
    CHECK(!selects_lines("line:*.c:5\nline:\"*.c\":6", "a.c", 6, 6));
}

// /proc/self is a symbolic link on every Linux.
static void test_links_are_resolved(void) {
    static const char *const paths[] = {"self/missing.c", "/proc/self", "sys/no/such.c", "sys/",
                                        "no/../self",     "/dev/null",  "sys//fs",       "..."};
    for (size_t i = 0; i < LENGTH(paths); i++) {
        char *quick = path_canonical_from(paths[i], "/proc");
        char *thorough = path_canonical(paths[i], "/proc");
        CHECK_TEXT(quick, thorough);
        CHECK(!strstr(quick, "self"));
        free(quick);
        free(thorough);
    }
}

static void test_lines(void) {
    const char *list = "line:a.c:31, 10-20\nline:a.c:12-13\nline:b.c:1-4294967295";
    for (unsigned first = 1; first < 35; first++)
        for (unsigned last = first; last < 35; last++)
            CHECK(selects_lines(list, "a.c", first, last) ==
                  ((first <= 20 && last >= 10) || (first <= 31 && last >= 31)));
    CHECK(!selects_lines(list, "c.c", 1, 99));
    CHECK(selects_lines("line:a.c:5\n!src:a.c", "a.c", 5, 5));
    CHECK(!selects_lines("line:a.c:5\n!fun:f", "a.c", 5, 5));
    CHECK(!selects_lines("line:a.c:5=skip\nsrc:a.c", "a.c", 5, 5));
    CHECK(selects_lines("line:a.c:5=skip", "a.c", 6, 6));
    CHECK(!selects_lines("[llvm]\nline:a.c:5", "a.c", 5, 5));
}

static void test_as_people_save_them(void) {
    static const char *const lists[] = {
        "fun:foo\r\n",       "\357\273\277fun:foo",
        "  fun:foo \t\n\n",  "# note\rfun:foo\r",
        "  # note\nfun:foo", "\357\273\277#!special-case-list-v1 \r\nfun:f(o)+\r\n",
    };
    for (size_t i = 0; i < LENGTH(lists); i++)
        CHECK(selects_name(lists[i], "foo", NULL) && !selects_name(lists[i], "bar", NULL));
    CHECK(!selects_name("", "foo", NULL));
    CHECK(!selects_name("# only this\n[clang]\n", "foo", NULL));
}

static void check_refused(const char *text, size_t size, const char *expected) {
    char *message = NULL;
    CHECK(!list_parse("x.list", text, size, root, &message));
    if (strncmp(message, expected, strlen(expected)) != 0)
        CHECK_TEXT(message, expected);
    free(message);
}

#define V1 "#!special-case-list-v1\n"

static void test_errors(void) {
    static const char *const cases[][2] = {
        {"\r\n#\nfunc:f", "x.list:3: unknown prefix 'func'"},
        {"main", "x.list:1: 'main' is not a rule"},
        {"fun:", "x.list:1: the pattern is empty"},
        {"[clang", "x.list:1: the section name '[clang' has no closing ']'"},
        {"[other]\nfun:a[", "x.list:2: bad pattern 'a[': '[' is never closed"},
        {"fun:[z-a]", "x.list:1: bad pattern '[z-a]': a range"},
        {"src:{a}", "x.list:1: bad pattern '{a}': braces need two"},
        {"src:a\\", "x.list:1: bad pattern 'a\\': it ends in a backslash"},
        {"default:skpi", "x.list:1: the default must be allow, skip or forbid, not 'skpi'"},
        {"line:a.c", "x.list:1: a line rule needs a path and lines"},
        {"line::3", "x.list:1: a line rule needs a path and lines"},
        {"line:\"a.c:3", "x.list:1: the quoted path is never closed"},
        {"line:a.c:0", "x.list:1: '0' is not a line"},
        {"line:a.c:1,", "x.list:1: '' is not a line"},
        {"line:a.c:1,2-x,3", "x.list:1: '2-x' is not a line"},
        {"line:a.c:4294967296", "x.list:1: '4294967296' is not a line"},
        {"line:a.c:9-3", "x.list:1: the range 9-3 runs backwards"},
        {"line:a.c:9=maybe", "x.list:1: the action after '=' must be"},
        {V1 "fun:(a", "x.list:2: bad pattern '(a': "},
        {V1 "fun:(a)\\2", "x.list:2: bad pattern '(a)\\2': back-references"},
        {V1 "fun:((a{255}){255}){255}", "x.list:2: bad pattern '((a{255}){255}){255}': it is too"},
        {V1 "fun:(a|b|){20}+", "x.list:2: bad pattern '(a|b|){20}+': it repeats a part that"},
        {V1 "fun:(a?b?){2,}c{40}", "x.list:2: bad pattern '(a?b?){2,}c{40}': it repeats a part"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        check_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    CHECK(selects_name(V1 "fun:(a?|b)+", "ab", NULL));
    CHECK(selects_name(V1 "fun:(a?[|]|\\(?b+)+(c|){0,40}", "a|bc", NULL));
    check_refused("fun:a\0b", 7, "x.list:1: this is not a text file");
    char *message = NULL;
    CHECK(!list_load("/dev/zero", root, &message));
    CHECK_TEXT(message, "/dev/zero is larger than the limit of 64 MiB");
    free(message);
}

// A matcher that backtracks, or that tries every rule, would not finish.
static void test_large_and_pathological(void) {
    struct buffer text = {0};
    for (int i = 0; i < 100000; i++)
        buffer_printf(
            &text, i % 2 ? "fun:*long_common_prefix_%d_*\n" : "fun:long_common_prefix_%d_x\n", i);
    buffer_add_text(&text, "fun:*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b\n");
    struct list *list = parse(text.data);
    char name[4000] = "";
    struct list_function function = {.mangled = name};
    for (unsigned i = 0; i < 110000; i += 3) {
        snprintf(name, sizeof name, "long_common_prefix_%u_x", i);
        CHECK(list_decide(list, LIST_IR, &function).line == (i < 100000 ? i + 1 : 0));
    }
    memset(name, 'a', sizeof name - 1);
    CHECK(list_decide(list, LIST_IR, &function).action == LIST_FORBID);
    list_free(list);
    buffer_free(&text);
}

static const char *const random_rules[] = {
    "fun:f",          "!fun:g",     "function:h=skip", "src:a.c",
    "!src:b.c",       "src:*",      "source:?.c=skip", "source:c.c=allow",
    "line:a.c:2-3,9", "line:a.c:4", "line:b.c:5",      "line:b.c:5-6=forbid",
    "[llvm]",         "[*]",        "default:skip",    "default:allow",
    "src:a.c=skip",   "line:*.c:7",
};

static void check_reduction(const struct list *list, const char *path) {
    char *text = list_reduce(list, &(struct list_file){NULL, path}, 1);
    struct list *reduced = parse(text);
    bool may_select = list_may_select_file(list, NULL, path);
    for (unsigned i = 0; i < 3 * 4 * 10; i++) {
        const char name[] = {"fghi"[i / 3 % 4], 0};
        struct list_function function = {name, NULL, NULL, path, i / 12 + 1, i / 12 + 1 + i % 2};
        enum list_action action = list_decide(list, i % 3, &function).action;
        CHECK(list_decide(reduced, i % 3, &function).action == action);
        CHECK(may_select || action != LIST_ALLOW);
    }
    list_free(reduced);
    free(text);
}

static void test_reduction(void) {
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct buffer text = {0};
        buffer_add_text(&text, round % 5 ? "" : V1);
        for (int count = rand_r(&seed) % 8; count; count--) {
            const char *rule = random_rules[rand_r(&seed) % LENGTH(random_rules)];
            buffer_printf(&text, "%s\n", round % 5 || !strchr(rule, '?') ? rule : "src:(a|b).c");
        }
        struct list *list = parse(text.data);
        check_reduction(list, "/no/such/root/a.c");
        check_reduction(list, "/no/such/root/b.c");
        list_free(list);
        buffer_free(&text);
    }

    struct list *list =
        parse("line:b.c:7\n# note\nline:./a.c:9,4\nsrc:c.c\nline:a.c:2-3\nfun:f\nfun:f");
    char *text = list_reduce(list, &(struct list_file){"a.c", "/no/such/root/a.c"}, 1);
    CHECK_TEXT(text, "default:forbid\nfun:f\nline:a.c:2-4,9\n");
    free(text);
    list_free(list);
    list = parse("default:skip\nline:a.c:3\nsrc:b.c\n");
    CHECK(!list_may_select_file(list, "c.c", "/no/such/root/c.c"));
    list_free(list);
}

static void test_marking(void) {
    struct list *list = parse("fun:f\nfun:typo\nsrc:a.c\nline:a.c:99\nfun:f=skip\n");
    bool matched[5] = {0};
    list_mark_matches(list, &(struct list_function){"f", NULL, "a.c", "/a.c", 1, 2}, matched);
    CHECK(list_rule_count(list) == 5 && matched[0] && !matched[1] && matched[2] && !matched[3]);
    CHECK(!list_rule(list, 0)->why_ignored && list_rule(list, 4)->why_ignored);
    list_free(list);
}

static void test_settings(void) {
    static struct settings settings;
    setenv("PROFCTL_HOOK", "never", 1);
    setenv("PROFCTL_MODE", "pgo", 1);
    CHECK(!settings_set(&settings, "mode", "hit") && !settings_set(&settings, "explain", NULL));
    CHECK(!settings_finish(&settings));
    CHECK(settings.mode == MODE_HIT && settings.hook == HOOK_NEVER && settings.hook_given);
    CHECK(settings.explain && !settings.list);
    setenv("PROFCTL_HOOK", "often", 1);
    char *fault = settings_finish(&settings);
    CHECK_TEXT(fault, "PROFCTL_HOOK: hook must be auto, always or never, not 'often'");
    free(fault);
}

int main(void) {
    test_demangled_names();
    test_paths();
    test_links_are_resolved();
    test_lines();
    test_as_people_save_them();
    test_errors();
    test_large_and_pathological();
    test_reduction();
    test_marking();
    test_settings();
}
