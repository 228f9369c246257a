// Units refer to these only to say which kinds of counter they have. They are apart from the rest,
// so that a unit built with -fprofile-info-section needs no C library.
void __gcov_merge_add(void) {}
void __gcov_merge_ior(void) {}
