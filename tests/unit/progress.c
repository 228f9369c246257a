#include "cli/base/progress.h"

#include "check.h"

#include <fcntl.h>
#include <unistd.h>

// What slow work writes to `stream`, as `reader` gets it.
static const char *shown_on(int stream, int reader) {
    static char shown[256];
    int saved = dup(STDERR_FILENO);
    CHECK(stream >= 0 && saved >= 0);
    dup2(stream, STDERR_FILENO);
    progress_begin("counting", 2);
    usleep(350000);
    progress_advance();
    progress_end();
    fputc('.', stderr);
    dup2(saved, STDERR_FILENO);

    size_t size = 0;
    while (size + 1 < sizeof shown && read(reader, &shown[size], 1) == 1 && shown[size] != '.')
        size++;
    shown[size] = '\0';
    return shown;
}

int main(void) {
    setenv("TERM", "xterm", 1);
    int ends[2], terminal = posix_openpt(O_RDWR | O_NOCTTY);
    CHECK(terminal >= 0 && unlockpt(terminal) == 0);
    CHECK(pipe(ends) == 0);
    CHECK(strcmp(shown_on(open(ptsname(terminal), O_WRONLY | O_NOCTTY), terminal),
                 "\rprofctl: counting: 1 of 2\033[K\r\033[K") == 0);
    CHECK(strcmp(shown_on(ends[1], ends[0]), "") == 0);
}
