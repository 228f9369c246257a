#include "intercept/archive.h"

#include "intercept/backdate.h"

#include <ar.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int64_t number_in(const char *field, size_t size) {
    char digits[sizeof(struct ar_hdr)] = {0};
    return strtoll(memcpy(digits, field, size), NULL, 10);
}

// "f.o/" is a name, and "/12" is the place of a longer one in the member "//".
static void read_name(const struct ar_hdr *header, int64_t long_names,
                      struct archive_member *member) {
    if (header->ar_name[0] != '/')
        memcpy(member->name, header->ar_name, sizeof header->ar_name);
    else
        (void)!pread(member->fd, member->name, NAME_MAX,
                     long_names + number_in(header->ar_name + 1, sizeof header->ar_name - 1));
    member->name[strcspn(member->name, "/")] = 0;
}

static bool is_table(const struct ar_hdr *header) {
    return header->ar_name[0] == '/' && (header->ar_name[1] < '0' || header->ar_name[1] > '9');
}

// Opens the file for each date, since most archives have none to remove.
static void remove_date(const char *path, int64_t header_start) {
    static const char zero[] = "0           ";
    struct timespec time;
    int fd = time_on_disk(path, &time) ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    if (pwrite(fd, zero, strlen(zero), header_start + offsetof(struct ar_hdr, ar_date)) > 0)
        futimens(fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, time});
    close(fd);
}

void archive_undate_members(const char *path,
                            bool (*is_chosen)(const struct archive_member *member, void *context),
                            void *context) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return;
    char magic[SARMAG];
    struct ar_hdr header;
    bool is_archive = pread(fd, magic, SARMAG, 0) == SARMAG && memcmp(magic, ARMAG, SARMAG) == 0;
    for (int64_t at = SARMAG, long_names = 0;
         is_archive && pread(fd, &header, sizeof header, at) == sizeof header &&
         memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) == 0;) {
        struct archive_member member = {.fd = fd,
                                        .start = at + (int64_t)sizeof header,
                                        .size = number_in(header.ar_size, sizeof header.ar_size)};
        if (member.size < 0)
            break;
        if (memcmp(header.ar_name, "//", 2) == 0)
            long_names = member.start;
        if (!is_table(&header) && number_in(header.ar_date, sizeof header.ar_date)) {
            read_name(&header, long_names, &member);
            if (is_chosen(&member, context))
                remove_date(path, at);
        }
        at = member.start + member.size + member.size % 2;
    }
    close(fd);
}
