#include "compiler/optimizer/sink_spread.h"

#include "compiler/catalog/options.h"

// Where the primary key holds an upsert key, each of its values already comes from one subtask.
static bool needs_one_writer_a_key(Compiler *c, const Plan *sink) {
    KeyedShuffle choice = c->settings->keyed_shuffle;
    if (sink_primary_key(c, sink).count == 0 || choice == KEYED_SHUFFLE_NONE) {
        return false;
    }
    return choice == KEYED_SHUFFLE_FORCE ||
           (sink->sink.binding->accepted != CHANGES_INSERT && !sink_key_holds_upsert_key(c, sink));
}

// Columns that keep a retraction behind its row, and the rows of one key in order.
static IntList identifying_columns(Compiler *c, const Plan *sink) {
    IntList primary_key = sink_primary_key(c, sink);
    if (primary_key.count > 0) {
        return primary_key;
    }
    IntList message_key = sink_message_key(c, sink);
    if (message_key.count > 0) {
        return message_key;
    }
    const Plan *input = plan_input(sink);
    return input->upsert_keys.count > 0 ? input->upsert_keys.items[0]
                                        : positions_first(c, input->columns.count);
}

SinkSpread sink_spread(Compiler *c, const Plan *sink) {
    if (!c->is_distributed || !sink->sink.table) {
        return (SinkSpread){RT_SPREAD_NEVER};
    }
    IntList keys = identifying_columns(c, sink);
    if (needs_one_writer_a_key(c, sink)) {
        return (SinkSpread){RT_SPREAD_ALWAYS, keys};
    }
    const char *parallelism = option_text(sink->sink.table->options, "sink.parallelism", "1");
    return strcmp(parallelism, "1") != 0 && keys.count > 0
               ? (SinkSpread){RT_SPREAD_IF_RESCALED, keys}
               : (SinkSpread){RT_SPREAD_NEVER};
}
