#include "runtime/flink/outbox.h"

#include "runtime/stage/stage.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FULL_PARCEL_BYTES = 64 << 10, LARGEST_KEPT_BYTES = 16 * FULL_PARCEL_BYTES };

// The way to one subtask.
typedef struct Lane {
    RtParcelDraft draft;
    int64_t watermark_ms; // The last one sent.
} Lane;

typedef struct Route {
    const RtExchangePlan *exchange;
    RtSpread spread;
    Lane *lanes;
    uint16_t *destinations; // Of each key group.
    const char *next;       // What is left of the batch at hand.
    const char *end;
    int64_t watermark_ms;
    int unflushed_count; // The lanes that a flush has yet to visit.
} Route;

struct RtOutbox {
    bool keeps_marks;
    Lane *sealed; // The last parcel's.
    int route_count;
    Route routes[];
};

static bool open_route(Route *route, const RtExchangePlan *exchange, RtSpread spread) {
    *route =
        (Route){exchange, spread, calloc((size_t)spread.destination_count, sizeof(Lane)),
                calloc(spread.key_group_count + 1, sizeof(uint16_t)), .watermark_ms = RT_TIME_MIN};
    if (!route->lanes || !route->destinations) {
        return false;
    }
    for (int i = 0; i < spread.destination_count; i++) {
        route->lanes[i].watermark_ms = RT_TIME_MIN;
    }
    route->destinations[0] =
        (uint16_t)spread.destination; // With no groups, each row is in group 0.
    for (uint32_t group = 0; group < spread.key_group_count; group++) {
        route->destinations[group] =
            (uint16_t)rt_group_subtask(group, spread.key_group_count, spread.destination_count);
    }
    return true;
}

RtOutbox *rt_outbox_create(const RtStagePlan *stage, const RtSpread *spreads, bool keeps_marks) {
    RtOutbox *outbox = calloc(1, sizeof *outbox + (size_t)stage->outputs.count * sizeof(Route));
    if (!outbox) {
        return NULL;
    }
    outbox->keeps_marks = keeps_marks;
    outbox->route_count = stage->outputs.count;
    for (int i = 0; i < stage->outputs.count; i++) {
        if (!open_route(&outbox->routes[i], stage->outputs.items[i], spreads[i])) {
            rt_outbox_destroy(outbox);
            return NULL;
        }
    }
    return outbox;
}

void rt_outbox_destroy(RtOutbox *outbox) {
    for (int i = 0; outbox && i < outbox->route_count; i++) {
        Route *route = &outbox->routes[i];
        for (int lane = 0; route->lanes && lane < route->spread.destination_count; lane++) {
            rt_parcel_destroy(&route->lanes[lane].draft);
        }
        free(route->lanes);
        free(route->destinations);
    }
    free(outbox);
}

void rt_outbox_put(RtOutbox *outbox, const RtOutput *output) {
    for (int i = 0; i < outbox->route_count; i++) {
        outbox->routes[i].next = output->batches[i].slots;
        outbox->routes[i].end = output->batches[i].next;
    }
}

void rt_outbox_flush(RtOutbox *outbox) {
    for (int i = 0; i < outbox->route_count; i++) {
        outbox->routes[i].unflushed_count = outbox->routes[i].spread.destination_count;
    }
}

static void catch_up(Lane *lane, const Route *route) {
    if (lane->watermark_ms < route->watermark_ms) {
        lane->watermark_ms = route->watermark_ms;
        rt_parcel_add_mark(&lane->draft, route->exchange, route->watermark_ms);
    }
}

// Sorts rows until a lane is full, and returns that; or NULL at the end of the batch. A lane that
// a -U fills takes one more row, so that no barrier, and no row of another sender, comes between
// the halves of an update.
static Lane *fill_lane(Route *route, bool keeps_marks) {
    const RtExchangePlan *exchange = route->exchange;
    while (route->next != route->end) {
        const RtSlot *slot = (const RtSlot *)route->next;
        route->next += exchange->slot_size;
        if (slot->kind == RT_WATERMARK && keeps_marks) {
            route->watermark_ms = MAX(route->watermark_ms, slot->watermark_ms);
        }
        if (slot->kind >= RT_WATERMARK) {
            continue;
        }
        uint32_t group = rt_key_group(slot->hash, route->spread.key_group_count);
        Lane *lane = &route->lanes[route->destinations[group]];
        bool awaits_half =
            slot->kind == RT_UPDATE_BEFORE && rt_parcel_size(&lane->draft) < FULL_PARCEL_BYTES;
        catch_up(lane, route);
        rt_parcel_add_row(&lane->draft, exchange, slot);
        bool is_full = rt_parcel_size(&lane->draft) >= FULL_PARCEL_BYTES;
        if ((is_full && !awaits_half) || lane->draft.bytes.is_exhausted) {
            return lane;
        }
    }
    return NULL;
}

static Lane *flush_lane(Route *route) {
    while (route->unflushed_count > 0) {
        Lane *lane = &route->lanes[--route->unflushed_count];
        if (rt_parcel_size(&lane->draft) > 0) {
            catch_up(lane, route); // Flink's own watermark may wait for other subtasks.
            return lane;
        }
    }
    return NULL;
}

bool rt_outbox_next(RtOutbox *outbox, StdBytes *parcel, RtError *error) {
    if (outbox->sealed && outbox->sealed->draft.bytes.capacity > LARGEST_KEPT_BYTES) {
        rt_parcel_destroy(&outbox->sealed->draft); // It held a long row.
    }
    outbox->sealed = NULL;
    *parcel = (StdBytes){0};
    for (int output = 0; output < outbox->route_count; output++) {
        Route *route = &outbox->routes[output];
        Lane *lane = fill_lane(route, outbox->keeps_marks);
        lane = lane ? lane : flush_lane(route);
        if (lane) {
            RtParcelHead head = {output, (int32_t)(lane - route->lanes), route->spread.port};
            outbox->sealed = lane;
            *parcel = rt_parcel_seal(&lane->draft, head);
            return parcel->data || rt_out_of_memory(error);
        }
    }
    return true;
}
