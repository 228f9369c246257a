// clang's driver asks for this symbol in order to link compiler-rt's initializer. Defined alone,
// hidden and absolute, it keeps that out and adds no byte to the program.
__asm__(".globl __llvm_profile_runtime\n"
        ".hidden __llvm_profile_runtime\n"
        ".set __llvm_profile_runtime, 0");
