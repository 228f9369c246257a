/* The C API of profctl's runtime, the same for GCC and clang.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef PROFCTL_H
#define PROFCTL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes what each loaded module has counted since its last dump to its ordinary profile, and
 * keeps those counts from a later reset. Returns 0, or -1 if any module failed. */
int profctl_dump(void);

/* Discards what each loaded module has counted in this process since its last dump. */
void profctl_reset(void);

/* For hook=never: does for the calling module what the hook would have done. */
void profctl_start(void);

/* Returns 0, or anything else to end the stream. */
typedef int profctl_write_function(const void *data, size_t size, void *context);

/* Passes the calling module's profile to `write`, piece by piece. Needs no C library. Save the
 * bytes as a .profraw (clang) or .journal (GCC) file for `profctl collect`, which counts files with
 * the same `run` once. Returns 0, or the value with which `write` ended the stream.
 *
 * A compiler for a bare-metal target has only this and profctl_reset. Its stream is always a
 * .journal, and two of them count once only if all their bytes are equal. */
int profctl_stream(profctl_write_function *write, void *context, uint64_t run);

#ifdef __cplusplus
}
#endif

#endif
