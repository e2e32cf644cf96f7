#include "runtime/exec/demand.h"

bool rt_demand_can_end(const RtRun *run) {
    LIST_EACH (stage, run->step->stages) {
        if ((*stage)->has_row_limit) {
            return true;
        }
    }
    return false;
}

static void sate(RtRun *run, RtNode *node) {
    if (node->is_sated) {
        return;
    }
    node->is_sated = true;
    for (int i = 0; i < run->sources.count; i++) {
        if (run->sources.items[i].plan == node->plan) {
            run->sources.items[i].is_needless = true;
        }
    }
    LIST_EACH (input, node->plan->inputs) {
        RtNode *producer = &run->nodes[(*input)->from->index];
        if (++producer->sated_output_count == producer->plan->outputs.count) {
            sate(run, producer);
        }
    }
}

void rt_demand_review(RtRun *run, RtNode *node) {
    if (node->plan->has_row_limit && node->copies->measure.rows >= node->plan->row_limit) {
        sate(run, node);
    }
}
