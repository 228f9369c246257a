// Whether the LLVM that loaded the pass is the one it was built for.
#include "llvm-pass/shim.h"
#include "llvm-pass/versions.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

// 0 if it cannot be told.
static unsigned host_major(void) {
    void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
    if (get_version) {
        unsigned major, minor, patch;
        get_version(&major, &minor, &patch);
        return major;
    }
    // Before 16, a version is known by the newest function in its C API.
    if (dlsym(RTLD_DEFAULT, "LLVMPointerTypeInContext"))
        return 15;
    if (dlsym(RTLD_DEFAULT, "LLVMAddAlias2"))
        return 14;
    return 0;
}

void pass_check_host(void) {
    unsigned major = host_major();
    if (major == LLVM_VERSION_MAJOR)
        return;
    Dl_info self = {.dli_fname = "profctl.so"};
    dladdr((void *)pass_check_host, &self);
    fprintf(stderr, "profctl: %s was built for clang %d, but ", self.dli_fname, LLVM_VERSION_MAJOR);
    if (major)
        fprintf(stderr, "clang %u loaded it\n", major);
    else
        fprintf(stderr, "was loaded by a compiler that is older than 14 or hides LLVM's C API\n");
    fprintf(stderr, "         'profctl flags --cc COMPILER --compile' names the right plugin\n");
    _Exit(1);
}
