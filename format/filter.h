// An object from which filter mode took some instrumentation has this section, which is never
// loaded. Linking, archiving and stripping keep it, so such a file can be told from a plain one.
#ifndef PROFCTL_FORMAT_FILTER_H
#define PROFCTL_FORMAT_FILTER_H

#define FILTERED_SECTION ".profctl.filtered"

// For any ELF target.
#define FILTERED_SECTION_ASSEMBLY                                                                  \
    ".pushsection " FILTERED_SECTION ",\"\",%progbits\n.byte 1\n.popsection\n"

#endif
