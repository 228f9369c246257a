// The loss channel: how a program that cannot store its counts gets word to `run`, `check` and
// `report`, though test runners swallow its stderr and the disk may take nothing new.
//
// The ledger (format/slot.h) has its blocks before any test starts. If it cannot be written either,
// a program tells the socket of `run`, which then finds a place: the ledger, or a spare one in
// /tmp.
#ifndef PROFCTL_CLI_STORE_LOSSES_H
#define PROFCTL_CLI_STORE_LOSSES_H

#include "cli/base/error.h"
#include "cli/base/text.h"

// A loss is one line, "PATH: CAUSE".

// Adds those of one ledger, which may be missing.
bool losses_read_ledger(const char *path, struct strings *losses, struct error *error);
// Adds those of the directory's own ledger and of its spare one.
bool losses_read(const char *dir, uint64_t generation, struct strings *losses, struct error *error);
void losses_encode(const struct strings *losses, struct buffer *ledger);

// Makes the ledger unless it exists.
bool ledger_prepare(const char *dir, struct error *error);
// Stores the loss wherever it can. False if there is no such place.
bool ledger_add(const char *dir, const char *loss);
bool ledger_clear(const char *dir, struct error *error);

// Returns the socket and sets its name, for the caller to free; -1 if none can be had.
int loss_socket_open(char **name);
void loss_socket_drain(int fd, struct strings *losses);

#endif
