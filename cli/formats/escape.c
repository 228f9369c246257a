#include "cli/formats/escape.h"

#include "cli/base/utf8.h"

#include <stdbool.h>

static bool is_harmless(uint32_t character) {
    bool control =
        (character < ' ' && character != '\t') || (character >= 0x7f && character < 0xa0);
    bool rearranges = (character >= 0x2028 && character <= 0x202e) ||
                      (character >= 0x2066 && character <= 0x2069);
    bool banned_in_xml = character == 0xfffe || character == 0xffff;
    return !control && !rearranges && !banned_in_xml;
}

static const char *replacement_for(char character, const struct replacement *replacements) {
    for (; replacements && replacements->character; replacements++)
        if (replacements->character == character)
            return replacements->text;
    return NULL;
}

void put_escaped(FILE *out, const char *text, const struct replacement *replacements) {
    while (*text) {
        uint32_t character;
        size_t length = utf8_decode(text, &character);
        const char *replacement = replacement_for(*text, replacements);
        if (replacement) {
            fputs(replacement, out);
            text++;
        } else if (length && is_harmless(character)) {
            while (length--)
                putc_unlocked(*text++, out);
        } else {
            fprintf(out, "\\x%02x", (uint8_t)*text++);
        }
    }
}

void put_plain(FILE *out, const char *text) {
    put_escaped(out, text, NULL);
}

void put_markup(FILE *out, const char *text) {
    static const struct replacement entities[] = {
        {'&', "&amp;"},  {'<', "&lt;"},  {'>', "&gt;"}, {'"', "&quot;"},
        {'\'', "&#39;"}, {'\t', "&#9;"}, {0},
    };
    put_escaped(out, text, entities);
}
