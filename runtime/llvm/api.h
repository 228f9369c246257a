// The functions of compiler-rt that one member of the runtime calls in another.
#ifndef PROFCTL_RUNTIME_LLVM_API_H
#define PROFCTL_RUNTIME_LLVM_API_H

#include <stdint.h>

uint64_t __llvm_profile_get_magic(void);
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_check_compatibility(const char *profile, uint64_t size);

#endif
