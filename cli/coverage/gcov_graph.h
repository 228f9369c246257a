// The control flow graphs in one unit's .gcno, and the counts that follow from their counters.
#ifndef PROFCTL_CLI_COVERAGE_GCOV_GRAPH_H
#define PROFCTL_CLI_COVERAGE_GCOV_GRAPH_H

#include "cli/coverage/coverage.h"
#include "format/gcno.h"

#define GCOV_NO_FILE UINT32_MAX

// Counts are signed: after a fork or a crash, what flows into a block need not flow out.
struct gcov_arc {
    uint32_t from, to, flags;
    int64_t count;
};

struct gcov_block {
    uint32_t first_out, out_count; // in `arcs`
    uint32_t first_in, in_count;   // in `incoming`
    int64_t count;
};

// A block has code on a line.
struct gcov_place {
    uint32_t block, file, line;
    bool owns_block; // the block's branches belong to this line
};

struct gcov_decision {
    uint32_t block, term_count;
};

struct gcov_graph {
    struct gcno_function function;
    uint32_t file; // files are numbered as in the record, or GCOV_NO_FILE
    uint32_t block_count;
    struct gcov_block *blocks;
    ARRAY(struct gcov_arc) arcs; // once solved, sorted by their ends
    uint32_t *incoming;          // indexes of arcs, sorted by destination
    ARRAY(struct gcov_place) places;
    ARRAY(struct gcov_decision) decisions;
};

struct gcov_graphs {
    ARRAY_FIELDS(struct gcov_graph);
};

// The graphs point into the record. They must be freed after a failure too.
bool gcov_graphs_read(const struct record *unit, struct gcov_graphs *graphs, struct error *error);
void gcov_graphs_free(struct gcov_graphs *graphs);

// Gives each arc and block its count. NULL stands for zeros. False if the counters do not fit.
bool gcov_graph_solve(struct gcov_graph *graph, const struct tally_values *counters);

// How often control came to a line that owns these blocks, which are sorted and may repeat: once
// for each entry from elsewhere, and once for each turn of a loop among them.
int64_t gcov_line_count(const struct gcov_graph *graph, const uint32_t *blocks, size_t count);

// Damaged counters must not overflow.
static inline int64_t gcov_sum(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

#endif
