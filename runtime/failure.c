// Says that something could not be written: on stderr, and through the channel of format/slot.h.
#include "format/slot.h"
#include "runtime/file.h"
#include "runtime/place.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define INTRODUCTION "profctl: cannot write "

// A message needs no memory, whatever the path, and always has its cause.
enum { LONGEST_CAUSE = 120, LONGEST_NAME = 362 };
_Static_assert(sizeof INTRODUCTION + LONGEST_NAME + sizeof ": " + LONGEST_CAUSE <= PATH_ROOM &&
                   PATH_ROOM - LOSS_ENTRY_SIZE <= 0,
               "a message fits a path's room and an entry of the loss file");

static int open_loss_file(void) {
    struct path path;
    path_init_copy(&path, &place.file, place.results_dir_size);
    path_add(&path, "/" LOSS_FILE);
    int file = open_file(&path, O_RDWR);
    path_release(&path);
    return file;
}

static bool add_to_loss_file(const char *line, size_t size) {
    const size_t file_size = (size_t)LOSS_ENTRY_SIZE * LOSS_ENTRY_COUNT;
    int file = open_loss_file();
    // A mapping, unlike a write, is not subject to RLIMIT_FSIZE.
    char *entries = NULL;
    struct stat status;
    if (file >= 0 && !file_status(file, &status) && status.st_size == (off_t)file_size)
        entries = map_memory(NULL, file_size, MAP_SHARED, file, 0);
    close_file(file);
    if (!entries)
        return false;
    for (char *entry = entries; entry < entries + file_size; entry += LOSS_ENTRY_SIZE) {
        if (__sync_bool_compare_and_swap(entry, 0, line[0])) {
            for (size_t i = 1; i < size; i++)
                entry[i] = line[i];
            break;
        }
    }
    unmap_memory(entries, file_size);
    return true;
}

static void send_to_loss_socket(const char *line, size_t size) {
    const char *name = environment_value(LOSS_SOCKET_VARIABLE);
    if (!name)
        return;
    // An abstract address is a NUL and the name.
    struct sockaddr_un address;
    address.sun_family = AF_UNIX;
    address.sun_path[0] = 0;
    size_t used = 1;
    while (*name && used < sizeof address.sun_path)
        address.sun_path[used++] = *name++;
    int channel = (int)system_call(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    system_call(SYS_sendto, channel, line, size, MSG_DONTWAIT, &address,
                offsetof(struct sockaddr_un, sun_path) + used);
    close_file(channel);
}

static const char *cause_of(int error) {
    int program_errno = errno;
    const char *cause = error == NOT_A_REGULAR_FILE ? "Not a regular file" : strerror(-error);
    errno = program_errno;
    return cause;
}

void report_failure(const char *path, int error, bool is_loss) {
    struct path message;
    path_init(&message);
    path_add(&message, INTRODUCTION);
    size_t introduction_size = message.size;
    path_add_start(&message, path, LONGEST_NAME);
    path_add(&message, ": ");
    path_add_start(&message, cause_of(error), LONGEST_CAUSE);
    path_add_byte(&message, '\n');

    const char *line = message.text + introduction_size;
    size_t size = message.size - introduction_size;
    if (is_loss && !add_to_loss_file(line, size))
        send_to_loss_socket(line, size);

    static bool has_printed;
    if (!has_printed) {
        struct quiet quiet;
        quiet_begin(&quiet);
        quiet_end(&quiet, write_all(2, message.text, message.size));
    }
    has_printed = true;
}
