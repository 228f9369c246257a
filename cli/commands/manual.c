// Manual pages, in roff.
#include "cli/commands/commands.h"
#include "cli/commands/help.h"

#include <ctype.h>
#include <stdio.h>

static void print_escaped(const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (*at == '-')
            fputs("\\-", stdout);
        else if (*at == '\\')
            fputs("\\e", stdout);
        else if (*at == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*at);
    }
}

// `before` and `after` are roff.
static void print_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

static void print_title(const char *command_name) {
    printf(".TH PROFCTL%s", *command_name ? "-" : "");
    for (const char *at = command_name; *at; at++)
        putchar(toupper((unsigned char)*at));
    puts(" 1 \"\" \"profctl " PROFCTL_VERSION "\" \"profctl manual\"");
}

static void print_main_page(void) {
    print_title("");
    puts(".SH NAME\nprofctl \\- coverage and PGO for only the code you care about\n"
         ".SH SYNOPSIS\n.B profctl\nCOMMAND [OPTIONS]");
    print_between(".SH DESCRIPTION\n", help_introduction, "\n.SH COMMANDS\n");
    for (const struct command *const *command = all_commands(); *command; command++) {
        printf(".TP\n.BR profctl\\-%s (1)\n", (*command)->name);
        print_between("", (*command)->summary, "\n");
    }
    print_between(".SH EXAMPLES\n.EX\n", help_example, "\n.EE\n");
    print_between(".SH EXIT STATUS\n", help_exit_statuses, "\n");
}

void print_manual(const struct command *command) {
    if (!command) {
        print_main_page();
        return;
    }
    print_title(command->name);
    printf(".SH NAME\nprofctl\\-%s \\- ", command->name);
    print_escaped(command->summary);
    printf("\n.SH SYNOPSIS\n.B profctl %s\n", command->name);
    print_escaped(command->usage);
    print_between("\n.SH DESCRIPTION\n", command->description, "\n.SH OPTIONS\n");
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)); i++) {
        print_between(".TP\n\\fB\\-\\-", spec->name, "\\fR");
        if (spec->value)
            print_between(" \\fI", spec->value, "\\fR");
        print_between("\n", spec->help, "\n");
    }
    print_between(".SH EXAMPLES\n.EX\n", command->examples, "\n.EE\n");
    puts(".SH SEE ALSO\n.BR profctl (1)");
}
