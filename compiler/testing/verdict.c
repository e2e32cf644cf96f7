#include "compiler/testing/verdict.h"

#include "compiler/testing/moves.h"

#include <limits.h>
#include <unistd.h>

typedef struct Judge {
    Tester *t;
    const TestFile *file;
    Rehearsal rehearsal;
    int *checked_moments; // For each sink, up to which its changelog has been compared.
    bool updates;
    EditList edits;
    StdText report;
    bool has_failed;
} Judge;

static void begin_entry(Judge *j, Place place) {
    test_append(j->t, &j->report, "%s:%d: ", place.document->path, place.line);
}

// ---- Rows

// What the step compares, if it stood at this moment.
static Diff compare_at(const Judge *j, const Move *move, int moment) {
    const Port *port = &j->rehearsal.subject->sinks.items[move->port];
    bool is_changelog = move->action->kind == ACTION_EXPECT_CHANGELOG;
    int first = is_changelog ? j->checked_moments[move->port] : 0;
    TestRows rows = {0};
    LIST_EACH (row, j->rehearsal.written[move->port]) {
        if (row->moment >= first && row->moment <= moment) {
            TEST_PUSH(j->t, &rows, *row);
        }
    }
    rows = is_changelog ? rows : rows_fold(j->t, port, rows);
    return diff_make(j->t, port, &move->listing, rows_project(j->t, rows, move->listing.columns),
                     is_changelog);
}

static int count_missing(const Diff *diff) {
    int count = 0;
    LIST_EACH (pair, diff->pairs) {
        count += pair->expected && !pair->is_equal;
    }
    return count;
}

// The commonest surprise is a window that has not fired yet.
static void note_later_rows(Judge *j, const Move *move, const Diff *diff) {
    Diff at_end = compare_at(j, move, INT_MAX);
    if (count_missing(&at_end) < count_missing(diff)) {
        test_append(
            j->t, &j->report,
            "note: expected rows come later. A window waits for its watermark or the clock, "
            "and a batch for 'end'\n");
    }
}

static bool shares_file(const Judge *j, const Action *action) {
    LIST_EACH (test, j->file->cases) {
        LIST_EACH (other, test->actions) {
            if (action->path && other->path && other->line.place.line != action->line.place.line &&
                test_is_same_file(action->path, other->path)) {
                return true;
            }
        }
    }
    return false;
}

// Why an update could not make the step pass, or would spoil another; or NULL.
static const char *obstacle_to_update(const Judge *j, const Action *action, const Diff *diff) {
    LIST_EACH (pair, diff->pairs) {
        if (pair->actual && pair->actual->kind != RT_INSERT &&
            action->kind == ACTION_EXPECT_TABLE) {
            return "the job retracts a row that it never wrote, which only a changelog can expect";
        }
        if (pair->actual && j->updates && !update_can_write(j->t, diff, pair->actual)) {
            return "a value would not read back as it is, so leave its column out";
        }
    }
    return j->updates && shares_file(j, action)
               ? "another step names its file, so it is not updated"
               : NULL;
}

static void judge_rows(Judge *j, const Move *move, int moment) {
    const Action *action = move->action;
    Diff diff = compare_at(j, move, moment);
    bool is_changelog = action->kind == ACTION_EXPECT_CHANGELOG;
    if (diff.difference_count > 0) {
        begin_entry(j, action->line.place);
        test_append(j->t, &j->report, "%s'%s': ", is_changelog ? "the changelog of " : "",
                    diff.port->name);
        diff_show(j->t, &diff, &j->report);
        note_later_rows(j, move, &diff);
    }
    if (diff.difference_count > 0 || (action->path && access(action->path, F_OK) != 0)) {
        const char *obstacle = obstacle_to_update(j, action, &diff);
        if (obstacle) {
            test_append(j->t, &j->report, "note: %s\n", obstacle);
        }
        j->has_failed |= obstacle || !j->updates;
        update_add(j->t, &j->edits, action, &diff);
    }
    if (is_changelog) {
        j->checked_moments[move->port] = moment + 1;
    }
}

// A case may mean to leave out what the end of its input adds, but hardly what its own steps cause,
// or every row.
static void note_unseen_rows(Judge *j, int sink) {
    const Move *moves = j->rehearsal.moves.items;
    int last = -1;
    for (int i = 0; i < j->rehearsal.moves.count; i++) {
        last = action_expects_rows(moves[i].action) && moves[i].port == sink ? i : last;
    }
    TestRows written = j->rehearsal.written[sink];
    int seen_count = 0;
    bool is_caused = false;
    LIST_EACH (row, written) {
        seen_count += row->moment <= last;
        is_caused |= row->moment > last && row->moment <= j->rehearsal.moves.count;
    }
    if (last >= 0 && seen_count < written.count && (seen_count == 0 || is_caused)) {
        begin_entry(j, moves[last].action->line.place);
        test_append(j->t, &j->report,
                    "note: %s rows of '%s' come after this step; to check them, add %s\n",
                    seen_count == 0 ? "all" : "more", j->rehearsal.subject->sinks.items[sink].name,
                    is_caused ? "an 'expect'" : "'end' and an 'expect'");
    }
}

// ---- Errors

// A case that checks rows and then goes on says that the job was still running at that point.
static const Action *first_step_missed(const Rehearsal *rehearsal) {
    bool has_checked = false;
    for (int i = rehearsal->failure_moment; i < rehearsal->moves.count; i++) {
        const Action *action = rehearsal->moves.items[i].action;
        if (has_checked && action_drives_job(action)) {
            return action;
        }
        has_checked |= action_expects_rows(action);
    }
    return NULL;
}

// Returns whether the job failed or not as the case says, so that its rows mean something.
static bool judge_ending(Judge *j, const TestCase *test) {
    const Rehearsal *rehearsal = &j->rehearsal;
    const Action *last = &LIST_LAST(test->actions);
    const char *expected = last->kind == ACTION_EXPECT_ERROR ? last->subject : NULL;
    bool is_as_expected =
        rehearsal->failure ? expected && strstr(rehearsal->failure, expected) : !expected;
    const Action *missed = is_as_expected && expected ? first_step_missed(rehearsal) : NULL;
    if (is_as_expected && !missed) {
        return true;
    }
    if (rehearsal->failure) {
        bool has_place = rehearsal->failure_place.document != NULL;
        begin_entry(j, has_place ? rehearsal->failure_place : test->place);
        test_append(j->t, &j->report, "the job failed%s: %s\n", has_place ? " here" : "",
                    rehearsal->failure);
    }
    if (missed) {
        begin_entry(j, missed->line.place);
        test_append(j->t, &j->report, "expected that error no sooner than this step\n");
    } else if (expected) {
        begin_entry(j, last->line.place);
        test_append(j->t, &j->report, "expected an error with '%s'%s\n", expected,
                    rehearsal->failure ? "" : ", but the job did not fail");
    }
    j->has_failed = true;
    return false;
}

Verdict verdict_on(Tester *t, const TestFile *file, const Subject *subject, const TestCase *test,
                   EditList *edits) {
    Judge j = {t, file, .checked_moments = TEST_ARRAY(t, int, subject->sinks.count),
               .updates = edits != NULL};
    if (!moves_prepare(t, subject, test, j.updates, &j.rehearsal)) {
        Verdict verdict = {STC_TEST_BROKEN, t->error};
        t->error = NULL;
        return verdict;
    }
    rehearsal_run(t, &j.rehearsal);
    bool has_rows = judge_ending(&j, test);
    for (int i = 0; has_rows && i < j.rehearsal.moves.count; i++) {
        if (action_expects_rows(j.rehearsal.moves.items[i].action)) {
            judge_rows(&j, &j.rehearsal.moves.items[i], i);
        }
    }
    for (int sink = 0; !j.has_failed && sink < subject->sinks.count; sink++) {
        note_unseen_rows(&j, sink);
    }
    if (j.has_failed) {
        test_append(t, &j.report, "%s", test_string(t, std_text_bytes(j.rehearsal.notices)));
    } else if (edits) {
        LIST_APPEND(&t->context.arena, edits, j.edits);
    }
    j.report.length -= j.report.length > 0; // Its last line break.
    return (Verdict){j.has_failed        ? STC_TEST_FAILED
                     : j.edits.count > 0 ? STC_TEST_UPDATED
                                         : STC_TEST_PASSED,
                     test_string(t, std_text_bytes(j.report))};
}
