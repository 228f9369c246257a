// Runs the case of one letter: its argument, or $LETTER, or what the file ./letter starts with.
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int letter(int argc, char **argv) {
    if (argc > 1)
        return *argv[1];
    const char *named = getenv("LETTER");
    if (named)
        return *named;
    return freopen("letter", "r", stdin) ? getchar() : 0;
}

int main(int argc, char **argv) { // NOLINTNEXTLINE(bugprone-switch-missing-default-case)
    switch (letter(argc, argv)) { // clang-format off
    case 'a': return puts("1..1\nok 1 a") < 0;
    case 'b': return puts("1..1\nok 1 b") < 0;
    case 'c': return puts("1..1\nok 1 c") < 0;
    case 'd': return puts("1..1\nok 1 d") < 0;
    case 'e': return puts("1..1\nok 1 e") < 0;
    case 'f': return puts("1..1\nok 1 f") < 0;
    case 'g': return puts("1..1\nok 1 g") < 0;
    case 'k': abort();
    case 'x': return puts("    Start 1: impostor") < 0 || 1;
    }
    if (fork() == 0)
        exit(puts("1..1\nok 1 child") < 0); // case 'z'
    return wait(NULL) < 0;
}
