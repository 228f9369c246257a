// prove's command for a test may hold the test's file anywhere, and its plugins start other
// programs. But it starts each test from TAP::Harness::make_parser, whose arguments the forked
// child still has. So the interposer asks Perl for them.
#include "intercept/names.h"
#include "intercept/preload/per_test.h"
#include "intercept/preload/preload.h"

// Only code in the package DB gets a caller's arguments.
static const char find_job[] = "package DB; my $name = q();"
                               "for (my $i = 0; my @frame = caller $i; $i++) {"
                               "    next if $frame[3] ne q(TAP::Harness::make_parser);"
                               "    $name = $DB::args[1]->description; last"
                               "} qq($name)";

// Of Perl's C API, which the interpreter exports for its modules.
static struct {
    void *eval, *text_of;
    void **interpreter;      // NULL in any other program
    bool passes_interpreter; // as a first argument, which a perl for threads does
} perl;

void prove_start(char *const *argv) {
    if (!strstr(name_of(argv[0]), "perl"))
        return;
    perl.eval = dlsym(RTLD_DEFAULT, "Perl_eval_pv");
    perl.text_of = dlsym(RTLD_DEFAULT, "Perl_sv_2pv_flags");
    perl.passes_interpreter = !dlsym(RTLD_DEFAULT, "PL_stack_sp");
    perl.interpreter = perl.eval && perl.text_of ? dlsym(RTLD_DEFAULT, "PL_curinterp") : NULL;
    dlerror();
}

static const char *evaluate(const char *code) {
    size_t length;
    if (!perl.passes_interpreter) {
        void *result = ((void *(*)(const char *, int))perl.eval)(code, 0);
        return ((char *(*)(void *, size_t *, unsigned))perl.text_of)(result, &length, 0);
    }
    void *self = *perl.interpreter;
    void *result = ((void *(*)(void *, const char *, int))perl.eval)(self, code, 0);
    return ((char *(*)(void *, void *, size_t *, unsigned))perl.text_of)(self, result, &length, 0);
}

const char *prove_test(char *const *environment) {
    if (!perl.interpreter || !*perl.interpreter || !value_in(environment, "HARNESS_ACTIVE="))
        return NULL;
    const char *name = evaluate(find_job);
    return name && *name ? name : NULL;
}
