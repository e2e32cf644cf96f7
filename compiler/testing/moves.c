#include "compiler/testing/moves.h"

#include "runtime/connectors/playback.h"
#include "stdlib/time/text.h"

#define USUAL_START_MS INT64_C(1704067200000) // 2024-01-01 00:00:00 UTC.
#define LAST_TIME_MS INT64_C(253402300799999) // The end of the year 9999.

typedef struct Preparation {
    Tester *t;
    const Subject *subject;
    Rehearsal *rehearsal;
    bool updates;
    int64_t now_ms;
    bool has_begun;         // The clock can no longer be set back.
    const Action **endings; // For each source, the step that ended it.
    bool *is_checked;       // For each sink.
    bool has_expectation;
    const Action *unchecked; // The first step after the last expectation.
} Preparation;

static bool prepare_rows(Preparation *p, Move *move) {
    move->port = subject_find_source(p->t, p->subject, move->action);
    if (move->port < 0) {
        return false;
    }
    const Action *ending = p->endings[move->port];
    const Port *port = &p->subject->sources.items[move->port];
    if (ending) {
        return test_error(p->t, move->action->line.place, NULL,
                          "the input of '%s' has ended, on line %d", port->name,
                          ending->line.place.line);
    }
    p->rehearsal->is_given[move->port] = true;
    p->has_begun |= port->is_scanned;
    return listing_read_given(p->t, move->action, port, &move->listing);
}

static const char *spell_time(Tester *t, StdZone *zone, int64_t time_ms) {
    StdText text = {0};
    std_text_append_timestamp(&t->context, &text, std_zone_to_local(zone, time_ms), 0,
                              STD_PRECISION_SHORTEST, ' ');
    return test_string(t, std_text_bytes(text));
}

// Set before any row, the clock starts at that time. Afterwards it runs on to it.
static bool prepare_clock(Preparation *p, const Action *action) {
    StdTimestamp time = {0};
    if (!std_parse_instant(action->subject, (int32_t)strlen(action->subject), 3, p->subject->zone,
                           &time)) {
        return test_error(p->t, action->subject_place, "write it as in 2024-02-29 13:45:00",
                          "'%s' is not a date and a time", action->subject);
    }
    if (p->has_begun && time.ms < p->now_ms) {
        return test_error(p->t, action->subject_place, "to start it earlier, set it before any row",
                          "the clock cannot go back from %s",
                          spell_time(p->t, p->subject->zone, p->now_ms));
    }
    p->now_ms = time.ms;
    if (!p->has_begun) {
        p->rehearsal->start_ms = time.ms;
        LIST_EACH (earlier, p->rehearsal->moves) {
            earlier->time_ms = time.ms;
        }
    }
    return true;
}

static bool prepare_advance(Preparation *p, const Action *action) {
    p->has_begun = true;
    p->now_ms = rt_time_after(p->now_ms, action->duration_ms);
    return p->now_ms <= LAST_TIME_MS ||
           test_error(p->t, action->subject_place, NULL, "the clock cannot pass the year 9999");
}

static bool prepare_end(Preparation *p, Move *move) {
    const Action *action = move->action;
    move->port = action->subject ? subject_find_source(p->t, p->subject, action) : RT_EVERY_TABLE;
    for (int i = 0; i < p->subject->sources.count; i++) {
        if (!p->endings[i] && (i == move->port || !action->subject)) {
            p->endings[i] = action;
        }
    }
    p->has_begun = true;
    return !p->t->error;
}

static bool prepare_sink(Preparation *p, Move *move) {
    move->port = subject_find_sink(p->t, p->subject, move->action);
    if (move->port < 0) {
        return false;
    }
    p->is_checked[move->port] = true;
    return move->action->kind == ACTION_IGNORE ||
           listing_read_expected(p->t, move->action, &p->subject->sinks.items[move->port],
                                 p->updates, &move->listing);
}

static bool prepare_move(Preparation *p, Move *move) {
    switch (move->action->kind) {
    case ACTION_GIVE: return prepare_rows(p, move);
    case ACTION_ADVANCE: return prepare_advance(p, move->action);
    case ACTION_SET_CLOCK: return prepare_clock(p, move->action);
    case ACTION_END: return prepare_end(p, move);
    case ACTION_IGNORE:
    case ACTION_EXPECT_TABLE:
    case ACTION_EXPECT_CHANGELOG: return prepare_sink(p, move);
    case ACTION_EXPECT_ERROR:
        memset(p->is_checked, true, (size_t)p->subject->sinks.count);
        return true;
    }
    UNREACHABLE();
}

static bool check_sources(const Preparation *p, const TestCase *test) {
    for (int i = 0; i < p->subject->sources.count; i++) {
        const Port *port = &p->subject->sources.items[i];
        if ((port->is_scanned || port->is_looked_up) && !p->rehearsal->is_given[i] &&
            subject_find_feeder(p->subject, port) < 0) {
            return test_error(p->t, test->place,
                              TEST_FORMAT(p->t, "add 'given %s', with its rows or with none",
                                          port_spelling(p->t, port)),
                              "the job reads '%s', but this case does not give it", port->name);
        }
    }
    return true;
}

// What the job goes on to read is checked by what comes of that.
static bool feeds_job(const Preparation *p, int sink) {
    for (int i = 0; i < p->subject->sources.count; i++) {
        if (!p->rehearsal->is_given[i] &&
            subject_find_feeder(p->subject, &p->subject->sources.items[i]) == sink) {
            return true;
        }
    }
    return false;
}

static bool check_sinks(const Preparation *p, const TestCase *test) {
    for (int i = 0; i < p->subject->sinks.count; i++) {
        const Port *port = &p->subject->sinks.items[i];
        const char *name = port_spelling(p->t, port);
        if (!p->is_checked[i] && !feeds_job(p, i)) {
            return test_error(
                p->t, test->place, TEST_FORMAT(p->t, "add 'expect %s', or 'ignore %s'", name, name),
                "the job writes '%s', but this case expects nothing of it", port->name);
        }
    }
    if (!p->has_expectation) {
        return test_error(p->t, test->place, NULL, "this case expects nothing");
    }
    return !p->unchecked || test_error(p->t, p->unchecked->line.place, "add an 'expect' after it",
                                       "nothing checks what this step does");
}

bool moves_prepare(Tester *t, const Subject *subject, const TestCase *test, bool updates,
                   Rehearsal *rehearsal) {
    *rehearsal = (Rehearsal){subject, USUAL_START_MS,
                             .is_given = TEST_ARRAY(t, bool, subject->sources.count)};
    Preparation p = {t,
                     subject,
                     rehearsal,
                     updates,
                     USUAL_START_MS,
                     .endings = TEST_ARRAY(t, const Action *, subject->sources.count),
                     .is_checked = TEST_ARRAY(t, bool, subject->sinks.count)};
    LIST_EACH (action, test->actions) {
        Move move = {action};
        if (!prepare_move(&p, &move)) {
            return false;
        }
        move.time_ms = p.now_ms;
        TEST_PUSH(t, &rehearsal->moves, move);
        if (action_expects(action)) {
            p.has_expectation = true;
            p.unchecked = NULL;
        } else if (!p.unchecked && action_drives_job(action)) {
            p.unchecked = action;
        }
    }
    return check_sources(&p, test) && check_sinks(&p, test);
}
