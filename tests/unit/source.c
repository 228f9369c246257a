#include "check.h"
#include "cli/source/pieces.h"

static void scan_bytes(struct source *source, const char *path, const char *bytes, size_t size) {
    struct buffer text = {0};
    buffer_add(&text, bytes, size);
    source_scan(source, path, &text);
}

static void scan_text(struct source *source, const char *path, const char *text) {
    scan_bytes(source, path, text, strlen(text));
}

// '!' for each line with code, '?' where only a compiler can tell, and '.' for the others.
static char *code_lines(const struct source *source) {
    struct pieces pieces;
    pieces_find(&pieces, source, NULL);
    char *letters = memset(xcalloc(source->lines.count + 1, 1), '.', source->lines.count);
    for (size_t i = 0; i < source->tokens.count; i++) {
        const struct token *token = &source->tokens.items[i];
        if (pieces.owners[i] == NO_PIECE || !token_is_code(token))
            continue;
        const struct piece *piece = &pieces.items[piece_statement(&pieces, pieces.owners[i])];
        for (uint32_t line = token->first_line; line <= token->last_line; line++)
            if (piece_may_be_code(piece) && letters[line - 1] != '!')
                letters[line - 1] = piece->flags & PIECE_MAY_BE_IDLE ? '?' : '!';
    }
    pieces_free(&pieces);
    return letters;
}

// Each line of a sample starts with its letter and a space.
static void check_sample(const char *path, const char *sample) {
    for (int crlf = 0; crlf < 2; crlf++) {
        struct buffer text = {0}, expected = {0};
        for (const char *line = sample; *line; line = strchr(line, '\n') + 1) {
            buffer_add_byte(&expected, line[0]);
            buffer_printf(&text, "%.*s%s", (int)strcspn(line + 2, "\n"), line + 2,
                          crlf ? "\r\n" : "\n");
        }
        // Text that is cut off anywhere is still text.
        for (size_t size = 1; size <= text.size; size++) {
            struct source source;
            scan_bytes(&source, path, text.data, size);
            char *letters = code_lines(&source);
            CHECK(source.lines.count && source.lines.count <= expected.size);
            if (size == text.size)
                CHECK_TEXT(letters, expected.data);
            free(letters);
            source_free(&source);
        }
        buffer_free(&text);
        buffer_free(&expected);
    }
}

static void test_c(void) {
    check_sample("a.c", ". /* a { comment\n"
                        ". */ // that goes \\\n"
                        ". on();\n"
                        ". struct __attribute__((packed)) s { int a : 3; };\n"
                        "! struct s *make(int a,\n"
                        "!                int b)\n"
                        ". {\n"
                        "?     static int calls = 1'000;\n"
                        "!     puts(\"}\\\"\");\n"
                        ". \n"
                        "!     if (a) b++;\n"
                        ".     else {\n"
                        "!         return\n"
                        "!             0;\n"
                        ".     }\n"
                        ". }\n"
                        "! int old(a)\n"
                        "!     int a;\n"
                        "! { a++; }\n");
}

static void test_cxx(void) {
    check_sample("a.hpp",
                 ". namespace n __attribute__((visibility(\"default\"))) { extern \"C\" {\n"
                 ". template <class T> class API(x) A : public B<decltype(g())> {\n"
                 ".   public:\n"
                 "!     A() : x{1}, y(2)\n"
                 "!     { run(R\"x(\n"
                 "!       })\" )x\"); }\n"
                 "?     A &operator=(const A &) = delete;\n"
                 "!     bool operator<(const A &) const { return true; }\n"
                 ".     enum class E : int { one = f(1) };\n"
                 ". };\n"
                 ". }}\n"
                 "! TEST(suite, name) {\n"
                 "!     [] { go(); }();\n"
                 ". }\n");
}

static void test_conditionals(void) {
    struct source source;
    scan_text(&source, "a.c",
              "#if 0\nprose(it) { // that never ends\n#endif\n"
              "#ifdef A\nint f(int a) {\n  # if B\n    a = 1;\n  # endif\n"
              "#else\nint f(void) {\n#endif\n    return 0;\n}\n");
    struct buffer groups = {0};
    ARRAY_EACH (line, &source.lines)
        buffer_printf(&groups, "%u", line->group);
    CHECK_TEXT(groups.data, "0100223204000");
    CHECK(source.groups.items[2].parent == 2 && source.groups.items[1].last_line == 8);
    char *letters = code_lines(&source);
    CHECK_TEXT(letters + 11, "!.");
    free(letters);
    buffer_free(&groups);
    source_free(&source);
}

static void test_macros(void) {
    check_sample("a.h", ". #define max(a, b) \\\n"
                        "!     ((a) > (b) ? (a) : (b))\n"
                        "! #define jump goto out\n"
                        ". #define constant (1 << 3)\n"
                        ". #define empty(x)\n");
}

static uint32_t function_marker(const struct source *source) {
    uint32_t sum = 0;
    ARRAY_EACH (exclusion, &source->exclusions)
        sum += exclusion->is_function ? exclusion->line : 0;
    return sum;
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
    CHECK_TEXT(found.data, "x.bxx.b.....");
    CHECK(function_marker(&source) == 9);
    CHECK(source.stray_markers.count == 1 && source.stray_markers.items[0].line == 11);
    CHECK_TEXT(source.stray_markers.items[0].name, "LCOV_EXCL_START");
    buffer_free(&found);
    source_free(&source);
}

static void test_fortran(void) {
    check_sample("a.F90", ". module m\n"
                          ". #include \"x.h\"\n"
                          ".   interface\n"
                          ".     subroutine outside()\n"
                          ".     end subroutine\n"
                          ".   end interface\n"
                          ". contains\n"
                          "!   pure integer function f(x) ! note\n"
                          ".     integer :: x, y = 1\n"
                          ".     ! print *, x\n"
                          "!     if (x == 1) then\n"
                          "!       print *, 'no! function f', &\n"
                          "!         x\n"
                          ".     end if\n"
                          "!     real = 2\n"
                          ".   end function\n"
                          ". end module\n");
    check_sample("a.f", ". C A COMMENT\n"
                        "!       SUBROUTINE S(A,\n"
                        "!      +  B)\n"
                        ".       REAL A\n"
                        "!    10 CALL T\n"
                        ".       END\n");
}

int main(void) {
    test_c();
    test_cxx();
    test_conditionals();
    test_macros();
    test_markers();
    test_fortran();
}
