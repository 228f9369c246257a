// The formats, on verdicts that a real build would take long to give.
#include "cli/formats/formats.h"

#include "check.h"
#include "cli/base/demangle.h"
#include "cli/base/file.h"

#include <unistd.h>

#define HEAD "2222222222222222222222222222222222222222"

typedef void writer(const struct verdict *verdict, FILE *out);
static writer *const for_people[] = {write_text, write_markdown, write_html, write_github};
static char root[] = "/tmp/profctl-formats-XXXXXX";

// Valid until the next call.
static const char *written(writer *write, struct verdict *verdict) {
    static char *text;
    size_t size;
    free(text);
    FILE *out = open_memstream(&text, &size);
    verdict_sum(verdict);
    write(verdict, out);
    CHECK(fclose(out) == 0);
    return text;
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

// Line N of the file reads "line N". Each letter is a line: r ran, m was missed, . is not selected.
static struct verdict_file *add_file(struct verdict *verdict, const char *name, const char *lines) {
    struct verdict_file file = {.path = path_join(root, name)};
    file.name = name_in_report(file.path, root);
    struct buffer text = {0};
    for (uint32_t i = 0; lines[i]; i++) {
        buffer_printf(&text, "line %u\n", i + 1);
        if (lines[i] != '.')
            ARRAY_ADD(&file.lines, {.number = i + 1,
                                    .state = lines[i] == 'r' ? LINE_RAN : LINE_NOT_RUN,
                                    .count = lines[i] == 'r'});
    }
    CHECK(file_replace(file.path, buffer_span(&text), NULL));
    buffer_free(&text);
    return ARRAY_ADD(&verdict->files, file);
}

static struct verdict new_verdict(void) {
    return (struct verdict){.origin = SELECTION_CHANGE,
                            .mode = MODE_HIT,
                            .root = xstrdup(root),
                            .base = xstrdup("1111111111111111111111111111111111111111"),
                            .head = xstrdup(HEAD)};
}

static void a_failed_command_never_looks_like_a_pass(void) {
    struct verdict verdict = new_verdict();
    add_file(&verdict, "a.c", "rr");
    ARRAY_ADD(&verdict.gates, {"lines", "80", true});
    CHECK(strstr(written(write_markdown, &verdict), "\u2705"));
    for (size_t i = 0; i < LENGTH(for_people); i++) {
        CHECK(!strstr(written(for_people[i], &verdict), "failed"));
        CHECK(strstr(written(for_people[i], &verdict), "base 111111111111 with head 222222222222"));
    }
    verdict.command_status = 8;
    for (size_t i = 0; i < LENGTH(for_people); i++)
        CHECK(strstr(written(for_people[i], &verdict), "the command failed with status 8"));
    CHECK(strstr(written(write_cobertura, &verdict), "<!-- the command failed with status 8"));
    CHECK(strstr(written(write_json, &verdict), "\"command_status\": 8,"));
    CHECK(!strstr(written(write_markdown, &verdict), "\u2705"));
    CHECK(starts_with(written(write_github, &verdict), "::error "));
    CHECK(strstr(written(write_html, &verdict), "id=\"score\" class=\"bad\""));
    verdict_free(&verdict);
}

static void a_gate_with_a_stand_in_is_no_failure(void) {
    struct verdict verdict = new_verdict();
    add_file(&verdict, "a.c", "rm");
    ARRAY_ADD(&verdict.gates, {"lines", "80", false});
    ARRAY_ADD(&verdict.gates, {"missed", "1", true});
    CHECK(strstr(written(write_text, &verdict), "gate of at most 1 missed line: met\n"));
    for (int fails = 0; fails < 2; fails++) {
        verdict.gates.items[1].met = !fails;
        CHECK(!!strstr(written(write_text, &verdict), "not met") == fails);
        CHECK(!!strstr(written(write_markdown, &verdict), "\u274c") == fails);
        CHECK(!!strstr(written(write_github, &verdict), "::error") == fails);
        CHECK(!!strstr(written(write_html, &verdict), "notice bad") == fails);
    }
    verdict_free(&verdict);
}

static void new_waivers_stand_out_among_hundreds(void) {
    struct verdict verdict = new_verdict();
    for (uint32_t i = 1; i <= 600; i++)
        ARRAY_ADD(&verdict.waivers,
                  {WAIVER_UNCHANGED, xstrdup("a.c"), 3 * i, 3 * i + 1, 2, NULL, false});
    ARRAY_ADD(&verdict.waivers,
              {WAIVER_DISABLED, xstrdup("b.c"), 1, 4, 3, xstrdup("#ifdef WIN"), false});
    ARRAY_ADD(&verdict.waivers, {WAIVER_COMMENT, xstrdup("z.c"), 7, 7, 1, xstrdup("<rare>"), true});
    strings_add(&verdict.new_settings, "exclude = src/new.c");
    for (size_t i = 0; i < LENGTH(for_people); i++) {
        const char *text = written(for_people[i], &verdict);
        CHECK(strstr(text, "#ifdef WIN") && strstr(text, "exclude = src/new.c"));
        CHECK(strstr(text, for_people[i] == write_html ? "&lt;rare&gt;" : "<rare>"));
        CHECK(strstr(text, " more places: "));
    }
    const char *text = written(write_text, &verdict);
    CHECK(strstr(text, "  and 590 more places: 1180 lines unchanged\n\n"
                       "exclusions and settings that this change adds:\n"
                       "  .profctl.conf: new setting: exclude = src/new.c\n"
                       "  z.c:7: 1 line excluded by a comment: <rare>\n"));
    CHECK(occurrences(written(write_json, &verdict), "\"kind\": \"unchanged\"") == 600);
    verdict_free(&verdict);
}

static void jobs_are_named_where_they_differ(void) {
    struct verdict verdict = new_verdict();
    strings_add(&verdict.jobs, "linux");
    strings_add(&verdict.jobs, "mac");
    struct verdict_file *file = add_file(&verdict, "a.c", "rrr");
    ARRAY_ADD(&file->line_jobs, 0);
    ARRAY_ADD(&file->line_jobs, 1);
    ARRAY_EACH (line, &file->lines) {
        line->first_job = line->number > 1;
        line->job_count = line->number > 1 ? 1 : 2;
    }
    CHECK(strstr(written(write_text, &verdict), "  1 line ran in this job, 0 in no other: linux\n"
                                                "  3 lines ran in this job, 2 in no other: mac\n"
                                                "  a.c:2-3: ran only in: mac\n\n"));
    CHECK(occurrences(written(write_html, &verdict), ">only in mac<") == 2);
    CHECK(strstr(written(write_json, &verdict), "\"count\": 1, \"jobs\": [\"linux\", \"mac\"]}"));
    verdict_free(&verdict);
}

static void removed_lines_stand_where_they_were(void) {
    struct verdict verdict = new_verdict();
    struct verdict_file *file = add_file(&verdict, "a.c", "............");
    ARRAY_ADD(&file->removals, {2, 2, xstrdup("old <1>\r\n\n")});
    ARRAY_ADD(&file->removals, {13, 1, xstrdup("old end\n")});
    verdict.removed_lines = 3;
    for (size_t i = 0; i < LENGTH(for_people); i++)
        CHECK(strstr(written(for_people[i], &verdict), "only deletes code: 3 lines removed"));
    struct buffer rows = {0};
    for (const char *at = written(write_html, &verdict); (at = strstr(at, "</b><code>"));) {
        at += strlen("</b><code>");
        buffer_printf(&rows, "%.*s,", (int)strcspn(at, "<"), at);
    }
    CHECK_TEXT(rows.data,
               "line 1,old &lt;1&gt;,,line 2,line 3,line 4,line 10,line 11,line 12,old end,");
    buffer_free(&rows);
    add_file(&verdict, "b.c", "r");
    CHECK(!strstr(written(write_text, &verdict), "only deletes"));
    verdict_free(&verdict);
}

static void markdown_shows_and_links_each_miss(void) {
    struct verdict verdict = new_verdict();
    add_file(&verdict, "a (1).c", "..rmm......");
    CHECK(strstr(written(write_markdown, &verdict), "\n`a (1).c:4-5`\n\n```text\n"
                                                    "     2              | line 2\n"
                                                    "     3  ran         | line 3\n"
                                                    ">    4  did not run | line 4\n"
                                                    ">    5  did not run | line 5\n"
                                                    "     6              | line 6\n"
                                                    "     7              | line 7\n```\n"));
    setenv("CI_PROJECT_URL", "https://user:secret@lab.example/a/b", true);
    CHECK(!strstr(written(write_markdown, &verdict), "]("));
    setenv("CI_PROJECT_URL", "https://lab.example/a/b", true);
    CHECK(strstr(written(write_markdown, &verdict),
                 "[`a (1).c:4-5`](https://lab.example/a/b/-/blob/" HEAD "/a%20%281%29.c#L4-5)"));
    setenv("GITHUB_SERVER_URL", "https://hub.example", true);
    setenv("GITHUB_REPOSITORY", "a/b", true);
    CHECK(strstr(written(write_markdown, &verdict),
                 "](https://hub.example/a/b/blob/" HEAD "/a%20%281%29.c#L4-L5)"));
    verdict.has_uncommitted_changes = true;
    CHECK(!strstr(written(write_markdown, &verdict), "]("));
    verdict_free(&verdict);
}

static void links_start_at_the_repository_and_skip_submodules(void) {
    struct verdict verdict = new_verdict();
    add_file(&verdict, ".git/x", "");
    add_file(&verdict, "part/module/.git", "");
    add_file(&verdict, "part/module/b.c", "m")->name += strlen("part/");
    add_file(&verdict, "part/a.c", "m")->name += strlen("part/");
    free(verdict.root);
    verdict.root = path_join(root, "part");
    const char *text = written(write_markdown, &verdict);
    CHECK(strstr(text, HEAD "/part/a.c#L1)") && occurrences(text, "](") == 1);
    verdict_free(&verdict);
}

static void a_huge_verdict_fits_github(void) {
    struct verdict verdict = new_verdict();
    char lines[3001] = "", wide[1000] = "";
    for (size_t i = 0; i + 1 < sizeof lines; i++)
        lines[i] = i % 3 == 0 || (i >= 2000 && i < 2010) ? 'm' : 'r';
    memset(wide, '\1', sizeof wide - 1);
    add_file(&verdict, "a.c", lines);
    const char *text = written(write_markdown, &verdict);
    CHECK(occurrences(text, "did not run |") == 1007 && !strstr(text, "do not fit"));
    for (int i = 0; i < 300; i++) {
        if (i < 9)
            add_file(&verdict, (char[]){'b', '0' + i, 0}, lines);
        ARRAY_ADD(&verdict.waivers,
                  {i % WAIVER_KIND_COUNT, xstrdup(wide), 1, 1, 1, xstrdup(wide), i % 2});
        verdict_add_problem(&verdict, i % 3, "kind", NULL, "%s\n%s", wide, wide);
        strings_add(&verdict.jobs, wide);
        strings_add(&verdict.new_settings, wide);
    }
    text = written(write_markdown, &verdict);
    CHECK(strlen(text) < 65536 && strstr(text, "more lines do not fit"));
    CHECK(strstr(text, "more new settings") && strstr(text, "more jobs"));
    CHECK(occurrences(text, "```") % 2 == 0);

    text = written(write_github, &verdict);
    CHECK(occurrences(text, "::notice ") == 10 && occurrences(text, "::warning ") == 10 &&
          occurrences(text, "::error ") == 10);
    CHECK(occurrences(text, ",line=2001,endLine=2011,") == 6);
    CHECK(strstr(text, "::error title=Coverage::91 more do not fit"));
    verdict_free(&verdict);
}

static void check_short_name(const char *symbol, const char *expected) {
    char *name = symbol_short_name(symbol);
    CHECK_TEXT(name, expected);
    free(name);
}

static void names_are_short(void) {
    check_short_name("main", "main");
    check_short_name("_Z1aRKSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt6vector"
                     "IiSaIiEESt4lessIS5_ESaISt4pairIKS5_S8_EEESt10unique_ptrI3BoxSt14default_de"
                     "leteISJ_EE",
                     "a(std::map<std::string, std::vector<int>> const&, std::unique_ptr<Box>)");
    check_short_name("_Z1biSaIcE", "b(int, std::allocator<char>)");
    check_short_name(
        "_ZNK4TreeISt4pairISt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIc"
        "EEESt6vectorIS7_SaIS7_EESt4lessIS7_ESaIS0_IKS7_SA_EEESG_EEgtERKSH_",
        "Tree<std::pair<...>>::operator>(std::pair<std::map<...>, std::map<...>> const&) const");
    check_short_name("_ZlsI3BoxERSoS1_RKSt6vectorIT_SaIS3_EE",
                     "operator<< <Box>(std::ostream&, std::vector<Box> const&)");
}

int main(void) {
    CHECK(mkdtemp(root));
    unsetenv("GITHUB_SERVER_URL");
    unsetenv("CI_PROJECT_URL");
    a_failed_command_never_looks_like_a_pass();
    a_gate_with_a_stand_in_is_no_failure();
    new_waivers_stand_out_among_hundreds();
    jobs_are_named_where_they_differ();
    removed_lines_stand_where_they_were();
    markdown_shows_and_links_each_miss();
    links_start_at_the_repository_and_skip_submodules();
    a_huge_verdict_fits_github();
    names_are_short();
    CHECK(tree_remove(root, NULL));
}
