// Meson tells a test nothing of its name either, and may print it after the start. But it starts
// each from SingleTestRunner._run_subprocess, whose frame the forked child still has. So the
// interposer asks Python for that frame's self.test.name. What it leaks goes with the exec.
#include "intercept/names.h"
#include "intercept/preload/per_test.h"
#include "intercept/preload/preload.h"

#include <pthread.h>

enum { FRAME_LIMIT = 32 };

// Of Python's C API, which the interpreter exports for its modules. A `void *` is an object.
static struct {
    int (*holds_lock)(void);
    void *(*frame)(void);
    void *(*attribute)(void *object, const char *name);
    void *(*item)(void *mapping, const char *key);
    const char *(*text)(void *string);
    void (*clear_error)(void);
} python;
static bool is_forked_meson; // a child of vfork must leave its parent's objects alone

static void note_fork(void) {
    is_forked_meson = true;
}

#define FIND(field, name) (python.field = (__typeof__(python.field))dlsym(RTLD_DEFAULT, name))

// As `python3 [OPTION] /usr/bin/meson`, or `python3 -m mesonbuild.mesonmain`.
void meson_start(char *const *argv) {
    bool is_named = false;
    for (size_t i = 1; i <= 3 && argv[i]; i++)
        is_named |= starts_with(name_of(argv[i]), "meson");
    if (is_named && starts_with(name_of(argv[0]), "python") &&
        FIND(holds_lock, "PyGILState_Check") && FIND(frame, "PyEval_GetFrame") &&
        FIND(attribute, "PyObject_GetAttrString") && FIND(item, "PyMapping_GetItemString") &&
        FIND(text, "PyUnicode_AsUTF8") && FIND(clear_error, "PyErr_Clear"))
        pthread_atfork(NULL, NULL, note_fork);
}

static void *attribute(void *object, const char *name) {
    return object ? python.attribute(object, name) : NULL;
}

static const char *text_of(void *string) {
    return string ? python.text(string) : NULL;
}

// The outermost frame's caller is None, which has no code.
static void *find_frame(const char *wanted) {
    void *frame = python.frame();
    for (int i = 0; i < FRAME_LIMIT; i++, frame = attribute(frame, "f_back")) {
        const char *function = text_of(attribute(attribute(frame, "f_code"), "co_name"));
        if (!function || strcmp(function, wanted) == 0)
            return function ? frame : NULL;
    }
    return NULL;
}

const char *meson_test(void) {
    if (!is_forked_meson || !python.holds_lock())
        return NULL;
    void *locals = attribute(find_frame("_run_subprocess"), "f_locals");
    void *runner = locals ? python.item(locals, "self") : NULL;
    const char *name = text_of(attribute(attribute(runner, "test"), "name"));
    python.clear_error();
    return name;
}
