// Prints the most frequent word of standard input.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { WORD_LIMIT = 32, TABLE_SIZE = 1 << 16 };

struct entry {
    char word[WORD_LIMIT];
    unsigned long count;
};

static struct entry table[TABLE_SIZE];

// NULL once the table is full.
static struct entry *find(const char *word) {
    unsigned hash = 0;
    for (const char *at = word; *at; at++)
        hash = hash * 31 + (unsigned char)*at;
    for (unsigned probe = 0; probe < TABLE_SIZE; probe++) {
        struct entry *entry = &table[(hash + probe) % TABLE_SIZE];
        if (!entry->count || strcmp(entry->word, word) == 0)
            return entry;
    }
    return NULL;
}

// Longer words are cut. Returns 0 at the end of the input.
static size_t read_word(char word[WORD_LIMIT], int ignore_case) {
    size_t size = 0;
    for (int c; (c = getchar()) != EOF && (isalpha(c) || !size);)
        if (isalpha(c) && size < WORD_LIMIT - 1)
            word[size++] = (char)(ignore_case ? tolower(c) : c);
    word[size] = 0;
    return size;
}

int main(int argc, char **argv) {
    int ignore_case = argc > 1 && strcmp(argv[1], "--ignore-case") == 0;
    const struct entry *best = table;
    char word[WORD_LIMIT];
    for (size_t size; (size = read_word(word, ignore_case));) {
        struct entry *entry = find(word);
        if (!entry) {
            fputs("wordfreq: too many different words\n", stderr);
            return 1;
        }
        memcpy(entry->word, word, size + 1);
        if (++entry->count > best->count)
            best = entry;
    }
    printf("%lu %s\n", best->count, best->word);
    return 0;
}
