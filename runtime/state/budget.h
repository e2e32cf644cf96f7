// The memory limit of a dataflow, against which each stage keeps an account. Thread-safe.
#pragma once
#include "runtime/abi.h"
#include "runtime/host.h"

#include <stdatomic.h>
#include <stddef.h>

typedef struct RtBudget {
    RtHost *host;
    size_t limit_bytes;
    atomic_size_t used_bytes;
    atomic_bool has_warned;
    const char *setting; // What raises the limit, if not --memory-limit.
    RtAccount *accounts; // Linked before anything is charged.
} RtBudget;

struct RtAccount {
    RtBudget *budget;
    RtAccount *next;
    const char *name; // Of the stage.
    const char *description;
    atomic_size_t used_bytes;
};

// Warns once when the limit is near, and raises the failure, charging nothing, past it. The account
// may be NULL, for no limit.
void rt_account_charge(RtAccount *account, size_t size, StdFailure *failure);
void rt_account_refund(RtAccount *account, size_t size);
