#include "gcc-plugin/witness_cost.h"

#include "gcc-plugin/passes.h"
#include "gcc-plugin/witness_guards.h"
#include "gcc-plugin/witness_loops.h"
#include "gcc-plugin/witnesses.h"

namespace profctl {
namespace {

struct WitnessPass : gimple_opt_pass {
    void (*step)();

    WitnessPass(const char *name, void (*step)())
        : gimple_opt_pass(pass_named(GIMPLE_PASS, name), g), step(step) {}

    bool gate(function *) override {
        return witness_variable() || in_lto_p;
    }

    unsigned execute(function *) override {
        step();
        return 0;
    }
};

} // namespace

void add_witness_passes(const char *name) {
    add_pass(name, new WitnessPass("*profctl_loops", clean_loops), PASS_POS_INSERT_BEFORE,
             "laddress");
    add_pass(name, new WitnessPass("*profctl_guard", guard_witnesses), PASS_POS_INSERT_BEFORE,
             "optimized");
    register_callback(name, PLUGIN_OVERRIDE_GATE, skip_slow_passes, nullptr);
}

} // namespace profctl
