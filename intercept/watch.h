// The files in warm/ of the results directory, through which `build` tells the interposer what
// times the build tools should see. cli/warm/warm.h explains them. They never leave the machine,
// and use its byte order.
#ifndef PROFCTL_INTERCEPT_WATCH_H
#define PROFCTL_INTERCEPT_WATCH_H

#include <stdint.h>

#define WATCH_TABLE "warm/table"
#define WATCH_VERSION 1

// warm/since/KEY-TREE has the time from which outputs in TREE, a hash of a build tool's working
// directory, can have been made under KEY. Both are 16 hex digits.
#define SINCE_FOLDER "warm/since"

// A backdated output has a time in this range of seconds, early in 1970. warm/stamps/SECONDS.NANOS
// has its true time, and holds its new path if it was moved. A build tool that meets it renews its
// change time.
#define BACKDATE_FOLDER "warm/stamps"
#define BACKDATE_NAME_FORMAT "%lld.%09ld"
enum { BACKDATE_FIRST_SECOND = 1 << 20, BACKDATE_SECONDS = 1 << 22 };

// The absolute paths that `ar` and `ranlib` were given, each ended by a NUL.
#define ARCHIVE_LIST "warm/archives"

// Followed by the entries, sorted by inode.
struct watch_header {
    uint64_t version;
    int64_t seconds, nanoseconds; // when the build began
    uint64_t objects_key;         // unless 0, every object made before this key is out of date
    uint64_t modules_key;         // the same for programs and shared libraries
};

// A source file that looks no older than its key.
struct watch_entry {
    uint64_t inode, device, key;
};

#endif
