// For stock clang builds. compiler-rt registers its writer after the program's static objects have
// registered their destructors, and so misses the work of those.
#ifdef __cplusplus
extern "C"
#endif
    int
    __llvm_profile_register_write_file_atexit(void);

__attribute__((constructor(101))) static void write_profile_last(void) {
    __llvm_profile_register_write_file_atexit();
}
