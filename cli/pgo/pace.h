// How fast the machine is just now. A neighbour on the same core, or a change of clock speed, slows
// a fixed piece of work much as it slows the user's command.
#ifndef PROFCTL_CLI_PGO_PACE_H
#define PROFCTL_CLI_PGO_PACE_H

enum time_kind { TIME_CPU, TIME_ELAPSED, TIME_KIND_COUNT };

struct times {
    double seconds[TIME_KIND_COUNT];
};

// The clocks, with the CPU time of this process and of those that it has waited for.
struct times times_now(void);
struct times times_since(struct times start);

// Does the fixed work, which takes some 30 ms, and returns its times.
struct times pace_measure(void);

#endif
