// file_object PATH MODE MERGE CALLS [then-default]: half of the calls come before an explicit
// write.
#include <stdio.h>
#include <stdlib.h>

int __llvm_profile_set_file_object(FILE *, int), __llvm_profile_write_file(void);
void __llvm_profile_reset_counters(void), work(void);

// It stays open for the write at exit.
static FILE *file;

int main(int count, char **arguments) {
    if (count < 5)
        return 2;
    file = arguments[1][0] == '-' ? stdout : fopen(arguments[1], arguments[2]);
    if (!file || __llvm_profile_set_file_object(file, atoi(arguments[3])))
        return 2;
    for (int i = 0; i < atoi(arguments[4]); i++) {
        if (2 * i == atoi(arguments[4])) {
            if (__llvm_profile_write_file())
                return 1;
            __llvm_profile_reset_counters();
        }
        work();
    }
    if (count > 5)
        __llvm_profile_set_file_object(NULL, 0);
    return 0;
}
