// Says that something could not be written: on stderr, and through the channel of format/slot.h.
#include "format/slot.h"
#include "runtime/output.h"
#include "runtime/place.h"
#include "runtime/system.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#define INTRODUCTION "profctl: cannot write "

static bool add_to_loss_file(struct path *scratch, const char *line, size_t size) {
    const size_t file_size = (size_t)LOSS_ENTRY_SIZE * LOSS_ENTRY_COUNT;
    path_set(scratch, place.folder.text);
    scratch->size = place.results_dir_size;
    path_add(scratch, "/" LOSS_FILE);
    int file = open_file(scratch->text, O_RDWR);
    // A mapping, unlike a write, is not subject to RLIMIT_FSIZE.
    char *entries = NULL;
    if (!file_status(file) && last_status.st_size == (off_t)file_size)
        entries = map_memory(NULL, file_size, MAP_SHARED, file, 0);
    close_file(file);
    if (!entries)
        return false;
    for (char *entry = entries; entry < entries + file_size; entry += LOSS_ENTRY_SIZE) {
        if (__sync_bool_compare_and_swap(entry, 0, *line)) {
            while (--size)
                entry[size] = line[size];
            break;
        }
    }
    unmap_memory(entries, file_size);
    return true;
}

static void send_to_loss_socket(struct path *scratch, const char *line, size_t size) {
    const char *name = environment_value(LOSS_SOCKET_VARIABLE "=");
    if (!name)
        return;
    // The address is the family, a NUL and the name.
    const unsigned name_offset = offsetof(struct sockaddr_un, sun_path) + 1;
    *(sa_family_t *)scratch->text = AF_UNIX;
    scratch->text[name_offset - 1] = 0;
    scratch->size = name_offset;
    path_add(scratch, name);
    int channel = (int)system_call(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    system_call(SYS_sendto, channel, line, size, MSG_DONTWAIT, scratch->text, scratch->size);
    close_file(channel);
}

void report_failure(const struct path *path, int error, bool is_loss) {
    static bool reported;
    static struct path texts[2];
    struct path *message = IN_REGISTER(texts[0]), *scratch = message + 1;
    int *program_errno = &errno;
    int saved_errno = *program_errno;
    path_set(message, INTRODUCTION);
    path_add(message, path->text);
    // The cause must fit an entry, whatever the path.
    if (message->size > LOSS_ENTRY_SIZE - 128)
        message->size = LOSS_ENTRY_SIZE - 128;
    path_add(message, ": ");
    path_add(message, error == NOT_A_REGULAR_FILE ? "Not a regular file" : strerror(-error));
    path_add_byte(message, '\n');
    *program_errno = saved_errno;

    const char *line = message->text + sizeof INTRODUCTION - 1;
    size_t size = message->size - (sizeof INTRODUCTION - 1);
    if (is_loss && !add_to_loss_file(scratch, line, size))
        send_to_loss_socket(scratch, line, size);
    if (!reported)
        write_quietly(2, message->text, message->size);
    reported = true;
}
