// Tells the statements of Fortran apart by their first words. Each line becomes one token.
#include "cli/source/scan.h"

#include <ctype.h>

enum statement_kind { DECLARATION, PUNCTUATION, CODE };

struct fortran {
    struct scan *scan;
    bool fixed_form;
    unsigned interfaces; // how many are open
    bool in_type;
    bool continues;           // the last line ended in '&'
    enum statement_kind kind; // of the last statement
};

// What a line holds besides its comment: lower case, and with its strings emptied.
static void read_statement(struct fortran *fortran, const char *at, const char *end, uint32_t line,
                           struct buffer *statement) {
    for (char quote = 0; at < end && (quote || *at != '!'); at++) {
        if (*at == quote || (!quote && (*at == '"' || *at == '\'')))
            quote = quote ? 0 : *at;
        else if (quote && *at != '&')
            continue;
        buffer_add_byte(statement, (unsigned char)*at <= ' ' ? ' ' : tolower((unsigned char)*at));
    }
    while (statement->size && statement->data[statement->size - 1] == ' ')
        statement->data[--statement->size] = 0;
    if (at < end)
        scan_comment(fortran->scan, &(struct token){at, end - at, line, line, 0, TOKEN_COMMENT});
}

struct words {
    struct token first, second;
    bool starts_procedure, assigns, has_double_colon;
};

static struct words read_words(const struct buffer *statement) {
    struct lexer lexer = {statement->data, statement->data + statement->size, statement->data, 1};
    struct words words = {0};
    struct token previous = {0};
    int depth = 0;
    for (struct token token; (token = lexer_next(&lexer)).type != TOKEN_END; previous = token) {
        if (!words.first.type && token.type != TOKEN_LITERAL)
            words.first = token;
        else if (words.first.type && !words.second.type)
            words.second = token;
        depth += is_sign(&token, '(') - is_sign(&token, ')');
        words.assigns |= depth == 0 && is_sign(&token, '=');
        words.has_double_colon |= depth == 0 && token_is(&token, "::");
        words.starts_procedure |= depth == 0 && token.type == TOKEN_WORD &&
                                  token_is(&previous, "subroutine function program");
    }
    return words;
}

static bool ends(const struct words *words, const char *things, const char *joined) {
    return token_is(&words->first, joined) ||
           (token_is(&words->first, "end") && token_is(&words->second, things));
}

// Returns whether the statement only opens or closes something that holds declarations.
static bool track_declarations(struct fortran *fortran, const struct words *words) {
    if (ends(words, "interface", "endinterface"))
        fortran->interfaces -= fortran->interfaces > 0;
    else if (token_is(&words->first, "interface abstract"))
        fortran->interfaces++;
    else if (ends(words, "type enum", "endtype endenum"))
        fortran->in_type = false;
    else if (token_is(&words->first, "type enum") && !token_is(&words->second, "( is"))
        fortran->in_type = true;
    else
        return false;
    return true;
}

static enum statement_kind classify(struct fortran *fortran, const struct words *words) {
    if ((!words->assigns && track_declarations(fortran, words)) || fortran->interfaces ||
        fortran->in_type || words->has_double_colon)
        return DECLARATION;
    if (words->assigns)
        return CODE;
    if (ends(words, "subroutine function program procedure",
             "endsubroutine endfunction endprogram endprocedure") ||
        (token_is(&words->first, "end") && !words->second.type))
        return PUNCTUATION;
    if (words->starts_procedure ||
        (token_is(&words->first, "module") && token_is(&words->second, "procedure")))
        return CODE;
    if (token_is(&words->first,
                 "use import implicit integer real double complex logical character "
                 "type class dimension parameter common data equivalence external "
                 "intrinsic save namelist format include module submodule endmodule "
                 "contains private public optional intent allocatable pointer target") ||
        ends(words, "module submodule", ""))
        return DECLARATION;
    bool is_bare = token_is(&words->first, "end endif enddo endselect continue block") ||
                   (token_is(&words->first, "else") && !words->second.type);
    return is_bare ? PUNCTUATION : CODE;
}

static void read_line(struct fortran *fortran, const char *at, const char *end, uint32_t line) {
    bool continued = fortran->continues;
    if (fortran->fixed_form && at < end && strchr("cC*", *at)) {
        scan_comment(fortran->scan, &(struct token){at, end - at, line, line, 0, TOKEN_COMMENT});
        return;
    }
    if (fortran->fixed_form && end - at > 5 && memcmp(at, "     ", 5) == 0 &&
        !strchr(" 0", at[5])) {
        continued = true;
        at += 6;
    }
    struct buffer statement = {0};
    read_statement(fortran, at, end, line, &statement);
    if (statement.size) {
        struct words words = read_words(&statement);
        if (!continued)
            fortran->kind = classify(fortran, &words);
        fortran->continues = statement.data[statement.size - 1] == '&';
        // Column 1 starts a statement, and column 2 continues one.
        scan_add_token(fortran->scan,
                       &(struct token){at, end - at, line, line, 1 + continued,
                                       fortran->kind == CODE ? TOKEN_WORD : TOKEN_SIGN});
    }
    buffer_free(&statement);
}

void scan_fortran(struct scan *scan, bool fixed_form) {
    struct lexer *lexer = &scan->lexer;
    struct fortran fortran = {.scan = scan, .fixed_form = fixed_form};
    while (lexer->at < lexer->end) {
        if (*lexer->at == '#') {
            lexer->at++;
            scan_directive(scan);
            continue;
        }
        const char *end = memchr(lexer->at, '\n', lexer->end - lexer->at);
        read_line(&fortran, lexer->at, end ? end : lexer->end, lexer->line++);
        lexer->at = end ? end + 1 : lexer->end;
    }
}
