#include "runtime/flink/task.h"

#include <malloc.h>
#include <stdlib.h>

typedef struct SlotBudget {
    RtBudget budget;
    RtHost host;
    RtAccount accounts[]; // A slot runs one subtask of each stage at most.
} SlotBudget;

RtBudget *rt_slot_budget_create(size_t limit_bytes, int stage_count) {
    SlotBudget *slot = calloc(1, sizeof *slot + (size_t)stage_count * sizeof(RtAccount));
    if (!slot) {
        return NULL;
    }
    slot->host = rt_host_system();
    RtBudget *budget = &slot->budget;
    *budget = (RtBudget){&slot->host, limit_bytes, .setting = "'taskmanager.memory.managed.size'"};
    for (RtAccount *account = slot->accounts; account < slot->accounts + stage_count; account++) {
        *account = (RtAccount){budget, budget->accounts, "", ""};
        budget->accounts = account;
    }
    return budget;
}

void rt_slot_budget_destroy(RtBudget *budget) {
    free(budget);
    malloc_trim(0); // Flink now counts the memory as free, and may give it to another allocator.
}

// The names are constants of the generated code, and so outlive the stage.
RtAccount *rt_slot_budget_account(RtBudget *budget, const RtStagePlan *stage) {
    if (!budget) {
        return NULL;
    }
    RtAccount *account = &((SlotBudget *)budget)->accounts[stage->index];
    account->name = stage->name;
    account->description = stage->description;
    return account;
}
