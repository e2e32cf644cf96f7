// Gathers actions into bulk requests, and sends each until the server has taken all of it.
//
// One request is under way at a time, so the changes to a document arrive in their order.
#include "runtime/connectors/search/sink.h"

#include "runtime/connectors/search/cluster.h"
#include "runtime/options.h"
#include "stdlib/scanner.h"

#include <stdlib.h>

enum { MOST_DROP_WARNINGS = 10 };

typedef struct Sink {
    const RtEndpoint *endpoint;
    RtHost *host;
    RtSearchSettings settings;
    RtSearchCluster *cluster;
    RtSearchBulk bulk;
    bool has_ids;
    int64_t due_ms; // Of the bulk, unless it is empty.
    int64_t dropped_count;
    int drop_warning_count;
} Sink;

// ---- Delivery

static void note_dropped(Sink *sink, const RtSearchDropped *dropped) {
    sink->dropped_count += dropped->count;
    if (dropped->count > 0 && sink->drop_warning_count < MOST_DROP_WARNINGS) {
        sink->drop_warning_count++;
        rt_endpoint_warn(sink->endpoint, sink->host, "%s; it is dropped", dropped->first.message);
    }
}

static RtSearchOutcome attempt(Sink *sink, bool is_last, RtError *error) {
    const RtOutBuffer *reply = NULL;
    RtSearchOutcome outcome = rt_search_post(sink->cluster, &sink->bulk.text, &reply, error);
    if (outcome != RT_SEARCH_OK) {
        return outcome;
    }
    RtSearchDropping dropping = RT_DROP_NOTHING;
    if (sink->settings.failure_handler == RT_SEARCH_IGNORE) {
        dropping = is_last ? RT_DROP_ALL_FAILED : RT_DROP_HOPELESS;
    }
    RtSearchDropped dropped = {0};
    outcome = rt_search_bulk_settle(&sink->bulk, reply, dropping, &dropped, error);
    note_dropped(sink, &dropped);
    if (outcome != RT_SEARCH_OK) {
        rt_error(error, "%s: %s", rt_search_origin(sink->cluster), error->message);
    }
    return outcome;
}

static void back_off(const Sink *sink, int64_t retries, const RtError *cause) {
    int64_t delay_ms = rt_search_backoff_ms(&sink->settings.backoff, retries);
    rt_endpoint_warn(sink->endpoint, sink->host, "%s; retrying in %lld ms", cause->message,
                     (long long)delay_ms);
    sink->host->poll(sink->host, NULL, 0, delay_ms < INT32_MAX ? (int)delay_ms : INT32_MAX);
}

static bool deliver(Sink *sink, RtError *error) {
    int64_t max_retries = sink->settings.backoff.max_retries;
    bool outwaits_rejections = sink->settings.failure_handler == RT_SEARCH_RETRY_REJECTED;
    for (int64_t retries = 0, spent = 0;; retries++) {
        int64_t count = sink->bulk.count;
        RtSearchOutcome outcome = attempt(sink, spent >= max_retries, error);
        if (outcome == RT_SEARCH_OK || outcome == RT_SEARCH_FAILED) {
            return outcome == RT_SEARCH_OK;
        }
        if (sink->bulk.count < count) { // A server that takes some is slow, and not stuck.
            retries = spent = 0;
        }
        bool is_free = outcome == RT_SEARCH_BUSY && outwaits_rejections;
        if (!is_free && spent++ >= max_retries) {
            return rt_error(error, "%s; gave up after %lld %s", error->message, (long long)retries,
                            retries == 1 ? "retry" : "retries");
        }
        back_off(sink, retries, error);
    }
}

// ---- The sink

static bool sink_flush(void *state, RtError *error) {
    Sink *sink = state;
    if (sink->bulk.text.is_exhausted) {
        return rt_out_of_memory(error);
    }
    return sink->bulk.count == 0 || deliver(sink, error) ||
           rt_endpoint_error(sink->endpoint, error, "%s", error->message);
}

static RtSearchVerb verb_of(const Sink *sink, const RtRecord *record) {
    if (record->slot.kind == RT_DELETE) {
        return RT_SEARCH_DELETE;
    }
    return sink->has_ids ? RT_SEARCH_UPSERT : RT_SEARCH_APPEND;
}

static bool sink_write(void *state, const RtRecord *records, size_t count, RtError *error) {
    Sink *sink = state;
    RtSearchBulk *bulk = &sink->bulk;
    const RtSearchSettings *settings = &sink->settings;
    for (const RtRecord *record = records; record < records + count; record++) {
        if (bulk->count == 0) {
            sink->due_ms = rt_time_after(sink->host->now_ms(sink->host), settings->interval_ms);
        }
        rt_search_bulk_add(bulk, verb_of(sink, record), record->route, record->payload);
        bool is_full =
            bulk->count >= settings->max_actions || (int64_t)bulk->text.size >= settings->max_size;
        if (is_full && !sink_flush(sink, error)) {
            return false;
        }
    }
    return true;
}

static int64_t sink_flush_at_ms(const void *state) {
    const Sink *sink = state;
    return sink->bulk.count > 0 ? sink->due_ms : RT_TIME_MAX;
}

static void sink_close(void *state) {
    Sink *sink = state;
    if (sink->dropped_count > 0) {
        rt_endpoint_warn(sink->endpoint, sink->host, "%lld failed %s dropped",
                         (long long)sink->dropped_count,
                         sink->dropped_count == 1 ? "action was" : "actions were");
    }
    rt_search_disconnect(sink->cluster);
    rt_search_bulk_destroy(&sink->bulk);
    free(sink);
}

static bool start(Sink *sink, RtError *error) {
    const RtEndpoint *endpoint = sink->endpoint;
    RtSearchSettings *settings = &sink->settings;
    if (!rt_search_read_settings(endpoint, settings, error)) {
        return false;
    }
    if (!std_is_word(settings->index.placeholder,
                     rt_endpoint_property(endpoint, RT_SEARCH_PLACEHOLDER, ""))) {
        return rt_endpoint_error(endpoint, error,
                                 "the {placeholder} in option 'index' shapes the job's code, so it "
                                 "must be as in the script");
    }
    if (!rt_search_bulk_init(&sink->bulk, settings->index, settings->document_type)) {
        return rt_out_of_memory(error);
    }
    sink->has_ids = rt_endpoint_property(endpoint, RT_SEARCH_HAS_IDS, NULL) != NULL;
    sink->cluster = rt_search_connect(endpoint, settings, sink->host, error);
    return sink->cluster != NULL;
}

static void *sink_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Sink *sink = rt_allocate(sizeof *sink, error);
    if (!sink) {
        return NULL;
    }
    *sink = (Sink){endpoint, host};
    if (!start(sink, error)) {
        sink_close(sink);
        return NULL;
    }
    return sink;
}

const RtSinkType *rt_search_sink(void) {
    static const RtSinkType type = {.open = sink_open,
                                    .write = sink_write,
                                    .flush = sink_flush,
                                    .flush_at_ms = sink_flush_at_ms,
                                    .has_own_schedule = true,
                                    .finish = sink_flush,
                                    .close = sink_close};
    return &type;
}
