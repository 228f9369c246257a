#include <stdlib.h>

volatile int sink;

static void leave(int now) {
    if (now)
        exit(0);
}

static void parse(int token) {
    sink = 1; // ran
#line 500 "parser.c"
    if (token > 5)
        sink = 2;
    leave(0);
#line 3 "grammar.y"
    sink = 3;
    leave(token);
    sink = 4;
#line 21 "parser.c"
    sink = 5; // missed
}

int main(int count, char **arguments) {
    (void)arguments;
    parse(count);
}
