// Completion scripts for bash and zsh.
#include "cli/commands/commands.h"
#include "cli/commands/help.h"

#include <stdio.h>

#define LIST_REVISIONS "git for-each-ref --format='%(refname:short)' 2>/dev/null"

// The words that an option's value can be, as shell text for double quotes; NULL for a file name.
static char *value_words(const char *value) {
    if (equal(value, "REV"))
        return xstrdup("$(" LIST_REVISIONS ")");
    if (!strchr(value, '|'))
        return NULL;
    char *words = xstrdup(value);
    for (char *bar = words; (bar = strchr(bar, '|'));)
        *bar = ' ';
    return words;
}

static void print_bash_case(const struct command *command) {
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        char *words = spec->value ? value_words(spec->value) : NULL;
        if (words)
            printf("    %s:--%s:*) words=\"%s\" ;;\n", command->name, spec->name, words);
        free(words);
    }
    printf("    %s:*:-*) words='", command->name);
    for (size_t i = 0; (spec = command_option(command, i)); i++)
        printf(" --%s", spec->name);
    puts("' ;;");
}

void print_bash_completion(void) {
    puts("_profctl() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
         "    local command=${COMP_WORDS[1]}\n"
         "    [[ $COMP_CWORD == 1 ]] && command=help before=help\n"
         "    case $command:$before:$word in");
    for (const struct command *const *command = all_commands(); *command; command++)
        print_bash_case(*command);
    fputs("    help:*) words='", stdout);
    for (const struct command *const *command = all_commands(); *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;\n"
         "    esac\n"
         "    # Not compgen -W, which would expand what a branch name holds.\n"
         "    local candidate candidates\n"
         "    read -r -d '' -a candidates <<<\"$words\"\n"
         "    COMPREPLY=()\n"
         "    for candidate in \"${candidates[@]}\"; do\n"
         "        [[ $candidate == \"$word\"* ]] && COMPREPLY+=(\"$(printf %q \"$candidate\")\")\n"
         "    done\n"
         "    return 0\n"
         "}\n"
         "complete -o default -F _profctl profctl");
}

static void print_word(const char *text) {
    struct buffer word = {0};
    buffer_add_shell_word(&word, text);
    printf(" \\\n        %s", word.data);
    buffer_free(&word);
}

static void print_zsh_option(const struct option_spec *spec) {
    struct buffer text = {0};
    buffer_printf(&text, "*--%s%s[", spec->name, spec->value ? "=" : "");
    for (const char *at = spec->help; *at; at++) {
        if (strchr("[]:\\", *at))
            buffer_add_byte(&text, '\\');
        buffer_add_byte(&text, *at);
    }
    buffer_add_byte(&text, ']');
    char *words = spec->value ? value_words(spec->value) : NULL;
    if (words)
        buffer_printf(&text, ":value:{compadd -- %s}", words);
    else if (spec->value)
        buffer_add_text(&text, equal(spec->value, "DIR") ? ":directory:_files -/" : ":file:_files");
    print_word(text.data);
    buffer_free(&text);
    free(words);
}

void print_zsh_completion(void) {
    fputs("#compdef profctl\n"
          "if ((CURRENT == 2)); then\n"
          "    local -a subcommands=(",
          stdout);
    for (const struct command *const *command = all_commands(); *command; command++) {
        char *entry = concat((*command)->name, ":", (*command)->summary, NULL);
        print_word(entry);
        free(entry);
    }
    puts(")\n"
         "    _describe command subcommands\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (const struct command *const *command = all_commands(); *command; command++) {
        printf("%s)\n    _arguments -S", (*command)->name);
        const struct option_spec *spec;
        for (size_t i = 0; (spec = command_option(*command, i)); i++)
            print_zsh_option(spec);
        if ((*command)->operands != OPERANDS_NONE)
            print_word((*command)->operands == OPERANDS_FILES ? "*:file:_files"
                                                              : "*::command:_normal");
        puts(" ;;");
    }
    puts("esac");
}
