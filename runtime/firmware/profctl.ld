/* Lets profctl_stream find the instrumented units. A dump of the RAM needs none of this.
 * Put "INCLUDE profctl.ld" into the output section for constants, before any *(.rodata*).
 * In a build without profctl, it adds nothing.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
. = ALIGN(DEFINED(__profctl_has_units) ? 4 : 1);
PROVIDE(__profctl_units_need_INCLUDE_profctl_ld = .);
__profctl_units_begin = .;
KEEP(*(.rodata.profctl.units))
__profctl_units_end = .;
ASSERT(DEFINED(__profctl_has_units) ? __profctl_units_end > __profctl_units_begin : 1,
       "profctl: INCLUDE profctl.ld must come before the first pattern for .rodata");
