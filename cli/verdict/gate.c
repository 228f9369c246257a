#include "cli/verdict/gate.h"

void gate_apply(struct verdict *verdict, const char *subject, struct ratio ratio,
                const struct threshold *threshold) {
    if (!threshold->given)
        return;
    bool met = verdict_status(verdict) != STATUS_DATA &&
               ratio.covered * 100 * MILLION >= ratio.total * threshold->millionths;
    ARRAY_ADD(&verdict->gates, {subject, threshold->text, met});
}

void gate_apply_missed(struct verdict *verdict, const struct threshold *threshold) {
    struct ratio lines = verdict->totals.lines;
    if (threshold->given)
        ARRAY_ADD(&verdict->gates, {"missed", threshold->text,
                                    verdict_status(verdict) != STATUS_DATA &&
                                        lines.total - lines.covered <= threshold->count});
}
