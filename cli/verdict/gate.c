#include "cli/verdict/gate.h"

void gate_apply(struct verdict *verdict, const char *subject, struct ratio ratio,
                const struct threshold *threshold) {
    if (!threshold->given)
        return;
    bool met = verdict_status(verdict) != STATUS_DATA &&
               ratio.covered * 100 * MILLION >= ratio.total * threshold->millionths;
    ARRAY_ADD(&verdict->gates, {subject, threshold->text, met});
}
