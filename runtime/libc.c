// glibc has __register_atfork, and musl has pthread_atfork. Both references are weak, so that
// either library will do, and so will a shared library that is linked with none.
//
// A weak reference takes nothing out of a static library. glibc's function comes with
// __cxa_finalize. For musl's, this file is compiled again with FOR_STATIC_LINKS, into an archive
// that static links get in place of the usual one.
#include "runtime/libc.h"

#include <pthread.h>

__attribute__((weak)) int __register_atfork(void (*prepare)(void), void (*parent)(void),
                                            void (*child)(void), void *dso);
void __cxa_finalize(void *dso);

// Before glibc 2.28, pthread_atfork needs -pthread.
#if defined(__GLIBC__) && (!defined(FOR_STATIC_LINKS) || __GLIBC_MINOR__ < 28)
#pragma weak pthread_atfork
#endif

bool is_glibc(void) {
    return __register_atfork;
}

void on_fork(void (*handler)(void), void *owner) {
    int (*const volatile standard)(void (*)(void), void (*)(void), void (*)(void)) = pthread_atfork;
    if (is_glibc())
        __register_atfork(NULL, NULL, handler, owner);
    else if (standard)
        standard(NULL, NULL, handler);
}

void forget_fork_handlers(void *owner) {
    if (is_glibc())
        __cxa_finalize(owner);
}
