// What every Kafka sink does first: admits each message, and holds upserts back if the table asks.
#pragma once
#include "runtime/connectors/kafka/admission.h"
#include "runtime/connectors/kafka/reducer.h"

typedef struct RtIntake {
    RtHost *host;
    RtOutgoingTaker *pass_on;
    void *sink; // The argument of that.
    RtAdmission admission;
    RtReducer reducer;
    int64_t most_held_rows; // 0 if none are held.
    int64_t holding_ms;
    int64_t release_at_ms; // RT_TIME_MAX while nothing is held.
} RtIntake;

// It comes zeroed but for its first three fields, and must not move. Destroy it even if this fails.
bool rt_intake_open(RtIntake *intake, const RtEndpoint *endpoint, RtError *error);
void rt_intake_destroy(RtIntake *intake);

bool rt_intake_take(RtIntake *intake, RtOutgoing message, RtError *error);

// Passes on all that is held.
bool rt_intake_release(RtIntake *intake, RtError *error);
