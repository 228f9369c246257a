// The compilers whose formats profctl knows. It refuses any other, since a layout that is only near
// gives wrong counts in silence. cmake/Toolchains.cmake reads these numbers too.
#ifndef PROFCTL_FORMAT_COMPILERS_H
#define PROFCTL_FORMAT_COMPILERS_H

#define OLDEST_GCC 11
#define OLDEST_GCC_NOTES 8 // for --no-plugin
#define NEWEST_GCC 16
#define OLDEST_CLANG 14
#define NEWEST_CLANG 23

// The version of the raw profiles that a clang writes; 0 if it is not known.
#define RAW_VERSION_OF_CLANG(major)                                                                \
    ((major) > NEWEST_CLANG    ? 0                                                                 \
     : (major) >= 23           ? 11                                                                \
     : (major) >= 19           ? 10                                                                \
     : (major) >= 18           ? 9                                                                 \
     : (major) >= OLDEST_CLANG ? 8                                                                 \
                               : 0)

#endif
