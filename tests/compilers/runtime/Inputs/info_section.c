// info_section CALLS [named]: prints the units that -fprofile-info-section=units collected.
#include <stdio.h>
#include <stdlib.h>

#if __has_include(<gcov.h>)
#include <gcov.h>
#else
struct gcov_info;
void __gcov_info_to_gcda(const struct gcov_info *, void (*)(const char *, void *),
                         void (*)(const void *, unsigned, void *), void *, void *);
#endif

extern const struct gcov_info *const __start_units[], *const __stop_units[];
void work(void);

static void dump(const void *data, unsigned size, void *context) {
    (void)context;
    fwrite(data, 1, size, stdout);
}

static void name(const char *path, void *named) {
    fprintf(stderr, "%s\n", path);
#if __GNUC__ >= 13
    if (named)
        __gcov_filename_to_gcfn(path, dump, NULL);
#else
    (void)named;
#endif
}

int main(int count, char **arguments) {
    for (int i = atoi(arguments[1]); i; i--)
        work();
    for (const struct gcov_info *const *unit = __start_units; unit < __stop_units; unit++)
        __gcov_info_to_gcda(*unit, name, dump, NULL, count > 2 ? arguments[2] : NULL);
    return 0;
}
