#include "compiler/testing/rehearsal.h"

#include "compiler/testing/overwrite.h"
#include "compiler/testing/spell.h"
#include "runtime/connectors/playback.h"
#include "runtime/job/job.h"
#include "stdlib/json/document.h"

typedef struct CueOrigin {
    int moment;
    Place place;
} CueOrigin;

typedef struct Timeline {
    Tester *t;
    Rehearsal *rehearsal;
    int flow;
    LIST(RtCue) cues;
    LIST(CueOrigin) origins; // One for each cue.
    int preloaded_count;     // Of the cues that have been played before the job starts.
    NameIndex *partitions;   // For each source, the index of each value of its partition column.
    NameIndex *holders;      // For each source, the cue that has each key, if it is looked up.
    IntList older_holders;   // For each of those cues, the one that had its key before.
    bool *is_fed;            // For each source that the job fills.
} Timeline;

// ---- Cues

static void add_cue(Timeline *line, RtCue cue, CueOrigin origin) {
    TEST_PUSH(line->t, &line->cues, cue);
    TEST_PUSH(line->t, &line->origins, origin);
}

static int partition_of(Timeline *line, int source, const TestRow *row) {
    int column = line->rehearsal->subject->sources.items[source].partition_column;
    if (column == NO_COLUMN) {
        return 0;
    }
    NameIndex *partitions = &line->partitions[source];
    const char *value = row->values.items[column];
    value = strcmp(value, SPELT_NULL) == 0 ? "0" : value;
    if (name_index_find(partitions, value) == NAME_ABSENT) {
        name_index_put(&line->t->context.arena, partitions, value, partitions->count);
    }
    return name_index_find(partitions, value);
}

// For lookups, a row replaces the one with its key. Without a key, a retraction takes one equal
// row.
static void replace_holder(Timeline *line, int source, const TestRow *row) {
    const Port *port = &line->rehearsal->subject->sources.items[source];
    const char *identity = row_identity(line->t, row, port->key);
    int holder = name_index_find(&line->holders[source], identity);
    bool retracts = rt_retracts((int32_t)row->kind);
    if (holder != NAME_ABSENT && (port->key.count > 0 || retracts)) {
        line->cues.items[holder].replaced_by = line->cues.count;
        holder = line->older_holders.items[holder];
    }
    while (line->older_holders.count <= line->cues.count) {
        TEST_PUSH(line->t, &line->older_holders, holder);
    }
    name_index_put(&line->t->context.arena, &line->holders[source], identity,
                   retracts ? holder : line->cues.count);
}

static void add_rows(Timeline *line, int source, TestRows rows, int moment) {
    LIST_EACH (row, rows) {
        if (line->rehearsal->subject->sources.items[source].is_looked_up) {
            replace_holder(line, source, row);
        }
        RtCue cue = {RT_CUE_ROW, source, .row_kind = row->kind,
                     .partition = partition_of(line, source, row), .values = row->values};
        add_cue(line, cue, (CueOrigin){moment, row->origin ? row->origin->line.place : (Place){0}});
    }
}

// The table that earlier dataflows have left, as rows of the source.
static TestRows rows_left_for(const Timeline *line, const Port *source, int feeder) {
    Tester *t = line->t;
    const Port *sink = &line->rehearsal->subject->sinks.items[feeder];
    TestRows rows = rows_fold(t, sink, line->rehearsal->written[feeder]);
    LIST_EACH (row, rows) {
        NameList values = {0};
        LIST_EACH (column, source->columns) {
            int stored = fields_find(sink->columns, column->name);
            TEST_PUSH(t, &values, stored == NAME_ABSENT ? SPELT_NULL : row->values.items[stored]);
        }
        row->values = values;
        row->kind = source->changes & CHANGES_INSERT ? RT_INSERT : RT_UPDATE_AFTER;
    }
    return rows;
}

static void feed(Timeline *line, int source, int moment) {
    const Subject *subject = line->rehearsal->subject;
    const Port *port = &subject->sources.items[source];
    int feeder = subject_find_feeder(subject, port);
    if (feeder >= 0 && !line->rehearsal->is_given[source] && !line->is_fed[source] &&
        port->flow <= line->flow) {
        line->is_fed[source] = true;
        add_rows(line, source, rows_left_for(line, port, feeder), moment);
    }
}

static void add_end(Timeline *line, int ending, CueOrigin origin) {
    for (int source = 0; source < line->rehearsal->subject->sources.count; source++) {
        if (ending == source || ending == RT_EVERY_TABLE) {
            feed(line, source, origin.moment);
        }
    }
    add_cue(line, (RtCue){RT_CUE_END, ending}, origin);
}

// The first rows that a case gives a lookup table, before it expects or waits for anything, are
// there from the start. Returns the moves that have been played so.
static bool *preload(Timeline *line) {
    const Rehearsal *rehearsal = line->rehearsal;
    PortList sources = rehearsal->subject->sources;
    bool *is_played = TEST_ARRAY(line->t, bool, rehearsal->moves.count);
    bool *has_rows = TEST_ARRAY(line->t, bool, sources.count);
    for (int i = 0; i < rehearsal->moves.count; i++) {
        const Move *move = &rehearsal->moves.items[i];
        if (action_expects_rows(move->action) || move->time_ms > rehearsal->start_ms) {
            break;
        }
        if (move->action->kind == ACTION_GIVE && !sources.items[move->port].is_scanned &&
            !has_rows[move->port]) {
            is_played[i] = has_rows[move->port] = true;
            add_rows(line, move->port, move->listing.rows, 0);
        }
    }
    for (int source = 0; source < sources.count; source++) {
        if (sources.items[source].is_looked_up) {
            feed(line, source, 0);
        }
    }
    line->preloaded_count = line->cues.count;
    return is_played;
}

static void add_move(Timeline *line, const Move *move, int moment) {
    CueOrigin origin = {moment, move->action->line.place};
    switch (move->action->kind) {
    case ACTION_GIVE: add_rows(line, move->port, move->listing.rows, moment); break;
    case ACTION_ADVANCE:
    case ACTION_SET_CLOCK:
        add_cue(line, (RtCue){RT_CUE_CLOCK, RT_EVERY_TABLE, move->time_ms}, origin);
        break;
    case ACTION_END: add_end(line, move->port, origin); break;
    case ACTION_IGNORE:
    case ACTION_EXPECT_TABLE:
    case ACTION_EXPECT_CHANGELOG:
    case ACTION_EXPECT_ERROR: break;
    }
}

static Timeline make_timeline(Tester *t, Rehearsal *rehearsal, int flow) {
    int source_count = rehearsal->subject->sources.count;
    Timeline line = {t,
                     rehearsal,
                     flow,
                     .partitions = TEST_ARRAY(t, NameIndex, source_count),
                     .holders = TEST_ARRAY(t, NameIndex, source_count),
                     .is_fed = TEST_ARRAY(t, bool, source_count)};
    const bool *is_played = preload(&line);
    for (int i = 0; i < rehearsal->moves.count; i++) {
        if (!is_played[i]) {
            add_move(&line, &rehearsal->moves.items[i], i + 1);
        }
    }
    add_end(&line, RT_EVERY_TABLE, (CueOrigin){rehearsal->moves.count + 1});
    return line;
}

// ---- Running

static CueOrigin origin_after(const Timeline *line, int played_count) {
    return played_count > line->preloaded_count ? line->origins.items[played_count - 1]
                                                : (CueOrigin){0};
}

static NameList spell_written(Tester *t, const Port *port, const char *json, int32_t length) {
    const char *array = std_json_root(&t->context, json, length);
    if (!array) {
        std_fail(&t->context, "a row of '%s' is nested too deeply for a test", port->name);
    }
    NameList values = {0};
    for (const char *value = std_json_first_element(array); value;
         value = std_json_next_element(value)) {
        SheetCell cell = {CELL_JSON, std_json_source(value)};
        const char *spelt =
            spell_cell(&(Speller){t, port->zone}, &cell, &port->columns.items[values.count]);
        t->error = NULL; // What cannot be read back, such as the year 10000, stays as it is.
        TEST_PUSH(t, &values, spelt ? spelt : test_string(t, cell.text));
    }
    return values;
}

typedef struct Harvest {
    const Timeline *line;
    const RtPlayback *playback;
} Harvest;

static void harvest(void *argument) {
    const Timeline *line = ((Harvest *)argument)->line;
    const RtPlayback *playback = ((Harvest *)argument)->playback;
    Tester *t = line->t;
    Rehearsal *rehearsal = line->rehearsal;
    for (size_t offset = 0; offset < playback->written.size && !playback->written.is_exhausted;) {
        RtPlayedRow played;
        const char *json = rt_playback_take(playback, &offset, &played);
        const Port *port = &rehearsal->subject->sinks.items[played.table];
        TEST_PUSH(t, &rehearsal->written[played.table],
                  (TestRow){played.kind, spell_written(t, port, json, played.length),
                            .moment = origin_after(line, played.played_count).moment});
    }
    if (playback->notices.size > 0) {
        std_text_append(&t->context, &rehearsal->notices, playback->notices.data,
                        (int32_t)playback->notices.size);
    }
}

static const int *count_partitions(const Timeline *line) {
    int source_count = line->rehearsal->subject->sources.count;
    int *counts = TEST_ARRAY(line->t, int, source_count);
    for (int i = 0; i < source_count; i++) {
        counts[i] = line->partitions[i].count > 0 ? line->partitions[i].count : 1;
    }
    return counts;
}

static void play(const Timeline *line) {
    Tester *t = line->t;
    Rehearsal *rehearsal = line->rehearsal;
    RtPlayback playback = {.cues = line->cues.items,
                           .cue_count = line->cues.count,
                           .partition_counts = count_partitions(line),
                           .played_count = line->preloaded_count,
                           .now_ms = rehearsal->start_ms};
    rt_playback_begin(&playback);
    RtFlags flags = rt_flags_default();
    flags.threads = 1;
    RtError error = {0};
    CodegenCode *code = rehearsal->subject->flows.items[line->flow];
    bool is_done = rt_job_run((RtDeclareCode *)codegen_find(code, JOB_ENTRY_POINT), &flags,
                              &playback.host, &error);
    bool is_harvested =
        rt_attempt(&t->context.failure, harvest, &(Harvest){line, &playback}, &error);
    rt_out_destroy(&playback.written);
    rt_out_destroy(&playback.notices);
    if (!is_harvested) {
        std_fail(&t->context, "%s", error.message);
    }
    if (!is_done) {
        rehearsal->failure = test_string(t, std_bytes_of(error.message));
        CueOrigin origin = origin_after(line, playback.played_count);
        rehearsal->failure_place = origin.place;
        rehearsal->failure_moment = origin.moment;
    }
}

static void run_flow(Tester *t, Rehearsal *rehearsal, int flow) {
    PortList sinks = rehearsal->subject->sinks;
    TestRows *written = rehearsal->written;
    int *earlier_counts = TEST_ARRAY(t, int, sinks.count);
    for (int i = 0; i < sinks.count; i++) {
        earlier_counts[i] = written[i].count;
    }
    Timeline line = make_timeline(t, rehearsal, flow);
    play(&line);
    for (int i = 0; i < sinks.count && !rehearsal->failure; i++) {
        written[i] = overwrite_apply(t, &sinks.items[i], flow, written[i], earlier_counts[i]);
    }
}

void rehearsal_run(Tester *t, Rehearsal *rehearsal) {
    rehearsal->written = TEST_ARRAY(t, TestRows, rehearsal->subject->sinks.count);
    for (int flow = 0; flow < rehearsal->subject->flows.count && !rehearsal->failure; flow++) {
        run_flow(t, rehearsal, flow);
    }
}
