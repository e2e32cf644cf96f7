#include "runtime/state/budget.h"

#include "runtime/error.h"

#include <stdio.h>

enum { WARNING_PERCENT = 80 };

static const char REMEDY[] = "bound its state with a window or 'table.exec.state.ttl', or raise";

static double mebibytes(size_t size) {
    return (double)size / (1 << 20);
}

static const RtAccount *largest_account(const RtBudget *budget) {
    const RtAccount *largest = budget->accounts;
    for (const RtAccount *account = largest; account; account = account->next) {
        largest = account->used_bytes > largest->used_bytes ? account : largest;
    }
    return largest;
}

static void describe(const RtBudget *budget, const char *start, char message[STD_MESSAGE_SIZE]) {
    const RtAccount *largest = largest_account(budget);
    snprintf(message, STD_MESSAGE_SIZE,
             "%s memory limit of %.0f MiB, of which %.0f MiB are held by the %s %.200s; %s %s",
             start, mebibytes(budget->limit_bytes), mebibytes(largest->used_bytes), largest->name,
             largest->description, REMEDY, budget->setting ? budget->setting : "--memory-limit");
}

void rt_account_charge(RtAccount *account, size_t size, StdFailure *failure) {
    if (!account) {
        return;
    }
    RtBudget *budget = account->budget;
    char message[STD_MESSAGE_SIZE];
    size_t used_bytes = atomic_fetch_add(&budget->used_bytes, size) + size;
    account->used_bytes += size;
    if (used_bytes > budget->limit_bytes / 100 * WARNING_PERCENT &&
        !atomic_exchange(&budget->has_warned, true)) {
        describe(budget, "warning: the job is near its", message);
        rt_notice(budget->host, "%s", message);
    }
    if (used_bytes > budget->limit_bytes) {
        describe(budget, "the job has reached its", message);
        rt_account_refund(account, size);
        std_failure_raise(failure, "%s", message);
    }
}

void rt_account_refund(RtAccount *account, size_t size) {
    if (account) {
        account->used_bytes -= size;
        account->budget->used_bytes -= size;
    }
}
