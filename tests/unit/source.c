#include "cli/source/source.h"
#include "check.h"

// Each line of a sample starts with what is expected of it: its kind, with '!' for code that acts.
static const char kind_letters[] = " /#MdpC";

static void scan_text(struct source *source, const char *path, const char *text) {
    source_scan(source, path, (struct span){(const uint8_t *)text, strlen(text)});
}

static void scan_sample(struct source *source, const char *path, const char *sample,
                        const char *line_end) {
    struct buffer text = {0}, expected = {0}, actual = {0};
    for (const char *line = sample; *line; line = strchr(line, '\n') + 1) {
        buffer_add_byte(&expected, line[0]);
        buffer_printf(&text, "%.*s%s", (int)strcspn(line + 2, "\n"), line + 2, line_end);
    }
    scan_text(source, path, text.data);
    ARRAY_EACH (line, &source->lines)
        buffer_add_byte(&actual, line->acts ? '!' : kind_letters[line->kind]);
    CHECK_TEXT(actual.data, expected.data);

    // Text that is cut off anywhere is still text.
    for (size_t size = 1; size < text.size; size++) {
        struct source cut;
        uint8_t *copy = xmemdup(text.data, size, size);
        source_scan(&cut, path, (struct span){copy, size});
        CHECK(cut.lines.count && cut.lines.count <= source->lines.count);
        source_free(&cut);
        free(copy);
    }
    buffer_free(&text);
    buffer_free(&expected);
    buffer_free(&actual);
}

static void check_sample(const char *path, const char *sample, const char *extents) {
    for (int crlf = 0; crlf < 2; crlf++) {
        struct source source;
        scan_sample(&source, path, sample, crlf ? "\r\n" : "\n");
        struct buffer found = {0};
        ARRAY_EACH (function, &source.functions)
            buffer_printf(&found, "%s%u-%u", found.size ? " " : "", function->first_line,
                          function->last_line);
        CHECK_TEXT(found.data, extents);
        buffer_free(&found);
        source_free(&source);
    }
}

static void test_c(void) {
    check_sample("a.c",
                 "/ /* a { comment\n"
                 "/ */ // that goes \\\n"
                 "/ on();\n"
                 "d static struct point table[] = {\n"
                 "d     [0] = {f(1), '{'}, [1].x = {2},\n"
                 "d };\n"
                 "d struct __attribute__((packed)) s { int a : 3; };\n"
                 "d struct s *make(int a,\n"
                 "d                int b)\n"
                 "p {\n"
                 "C     static int calls = 1'000;\n"
                 "C     (void)sizeof(a), \"}\\\"\";\n"
                 "  \n"
                 "!     if (a) b;\n"
                 "p     else {\n"
                 "!         return 0;\n"
                 "p     }\n"
                 "p }\n"
                 "d int old(a)\n"
                 "d     int a;\n"
                 "! { a++; }\n",
                 "8-18 19-21");
}

static void test_cxx(void) {
    check_sample("a.hpp",
                 "d namespace n __attribute__((visibility(\"default\"))) { extern \"C\" {\n"
                 "d template <class T = int> class API(x) A : public B<decltype(g())> {\n"
                 "d   public:\n"
                 "d     A() : x{1}, y(2)\n"
                 "!     { run(R\"x(\n"
                 "C       })\" )x\"); }\n"
                 "d     std::function<void(int)> callback{nullptr};\n"
                 "d     A &operator=(const A &) = default;\n"
                 "!     bool operator<(const A &) const { return true; }\n"
                 "d     enum class E : int { one = f(1) };\n"
                 "d };\n"
                 "p auto handler = wrap(1, [&](int a, int b = 2) mutable -> int {\n"
                 "!     return a;\n"
                 "p }, \n"
                 "d Options{3});\n"
                 "d }}\n"
                 "p TEST(suite, name) {\n"
                 "!     [] { go(); }();\n"
                 "p }\n",
                 "4-6 9-9 12-14 17-19");
}

static void test_conditionals(void) {
    static const char sample[] = "# #if 0\n"
                                 "p prose(it) { // that never ends\n"
                                 "# #endif\n"
                                 "# #ifdef A\n"
                                 "p int f(int a) {\n"
                                 "#   # if B\n"
                                 "!     a = 1;\n"
                                 "#   # endif\n"
                                 "# #else\n"
                                 "p int f(void) {\n"
                                 "# #endif\n"
                                 "!     return 0;\n"
                                 "p }\n"
                                 "d int data = 3;\n";
    struct source source;
    scan_sample(&source, "a.c", sample, "\n");
    struct buffer groups = {0};
    ARRAY_EACH (line, &source.lines)
        buffer_printf(&groups, "%u", line->group);
    CHECK_TEXT(groups.data, "01002232040000");
    CHECK(source.groups.items[2].parent == 2 && source.groups.items[1].last_line == 8);
    CHECK(source_line(&source, 12)->function && !source_line(&source, 14)->function);
    buffer_free(&groups);
    source_free(&source);
}

static void test_macros(void) {
    struct source source;
    scan_text(&source, "a.h",
              "#define code_max(a, b) \\\n ((a) > (b) ? (a) : (b))\n"
              "#define code_jump goto out\n"
              "#define code_errno (*location())\n"
              "#define code_forward(x) OTHER(x)\n"
              "#define constant (1 << 3) | BIT(4)\n"
              "#define unused(x) (void)(x)\n"
              "#define export(type) __attribute__((visibility(\"default\"))) type\n");
    CHECK(source.macros.count == 7 && source_line(&source, 2)->macro == 1);
    CHECK(source.macros.items[0].takes_arguments && !source.macros.items[4].takes_arguments);
    ARRAY_EACH (macro, &source.macros)
        CHECK(macro->has_code == (after_prefix(macro->name, "code_") != NULL));
    source_free(&source);
}

static void test_markers(void) {
    struct source source;
    scan_text(&source, "a.c",
              "a; // LCOV_EXCL_LINE\n"
              "\"LCOV_EXCL_LINE\"; // LCOV_EXCL_LINES\n"
              "a; /* GCOVR_EXCL_BR_LINE\n"
              "      GCOVR_EXCL_START */\n"
              "a;\n"
              "a; // GCOVR_EXCL_STOP\n"
              "// LCOV_EXCL_BR_START\n"
              "// LCOV_EXCL_BR_STOP\n"
              "void f() { // GCOVR_EXCL_FUNCTION\n"
              "}\n"
              "// LCOV_EXCL_START\n"
              "a;\n");
    struct buffer found = {0};
    ARRAY_EACH (line, &source.lines)
        buffer_add_byte(&found, line->excluded ? 'x' : line->branches_excluded ? 'b' : '.');
    CHECK_TEXT(found.data, "x.bxx.b.xx..");
    CHECK(source.stray_markers.count == 1 && source.stray_markers.items[0].line == 11);
    CHECK_TEXT(source.stray_markers.items[0].name, "LCOV_EXCL_START");
    buffer_free(&found);
    source_free(&source);
}

static void test_fortran(void) {
    check_sample("a.F90",
                 "d module m\n"
                 "# #include \"x.h\"\n"
                 "d   interface\n"
                 "d     subroutine outside()\n"
                 "d     end subroutine\n"
                 "d   end interface\n"
                 "d contains\n"
                 "d   pure integer function f(x) ! note\n"
                 "d     integer :: x, y = 1\n"
                 "/     ! print *, x\n"
                 "!     if (x == 1) then\n"
                 "!       print *, 'no! function f', &\n"
                 "C         x\n"
                 "p     end if\n"
                 "!     real = 2\n"
                 "p   end function\n"
                 "d end module\n",
                 "8-16");
    check_sample("a.f",
                 "/ C A COMMENT\n"
                 "d       SUBROUTINE S(A,\n"
                 "d      +  B)\n"
                 "d       REAL A\n"
                 "!    10 CALL T\n"
                 "p       END\n",
                 "2-6");
}

int main(void) {
    test_c();
    test_cxx();
    test_conditionals();
    test_macros();
    test_markers();
    test_fortran();
}
