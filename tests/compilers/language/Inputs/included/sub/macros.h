// clang-format off
#define SWAP_IF(condition, a, b) \
    do { \
        if (condition) { \
            int kept = (a); /* ran: clang */ \
            (a) = (b); \
            (b) = kept; \
        } else { \
            (a) = 0; /* missed: clang */ \
        } \
    } while (0)
