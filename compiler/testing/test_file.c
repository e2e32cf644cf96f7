#include "compiler/testing/test_file.h"

#include "stdlib/quantity.h"

#include <strings.h>
#include <unistd.h>

typedef struct Reader {
    Tester *t;
    TestFile *file;
    ActionList shared; // The steps before the first case.
    Line line;
    const char *at; // What is left of the line.
    const char *end;
} Reader;

// ---- Words

static Place rest_of_line(const Reader *r) {
    return place_part(r->line.place, r->at, r->end);
}

static void pass(Reader *r, const char *to) {
    r->at = to + strspn(to, " \t");
}

// A step may end with a colon or a semicolon, and with a comment.
static bool is_at_end(const Reader *r) {
    const char *at = r->at + strspn(r->at, ":; \t");
    return at >= r->end || *at == '#' || strncmp(at, "--", 2) == 0;
}

static size_t word_length(const Reader *r) {
    return strcspn(r->at, " \t\r\n:;");
}

static bool take_keyword(Reader *r, const char *keyword) {
    bool is_there =
        word_length(r) == strlen(keyword) && strncasecmp(r->at, keyword, strlen(keyword)) == 0;
    if (is_there) {
        pass(r, r->at + strlen(keyword));
    }
    return is_there;
}

static const char *take_backticked(Reader *r, StdBytes *text) {
    const char *last = memchr(r->at + 1, '`', (size_t)(r->end - r->at - 1));
    *text = (StdBytes){r->at + 1, last ? (int32_t)(last - r->at - 1) : 0};
    return last ? last + 1 : NULL;
}

// A word, or any text in quotes.
static bool take_name(Reader *r, const char *what, const char **name, Place *place) {
    if (is_at_end(r)) {
        return test_error(r->t, r->line.place, NULL, "this line lacks %s", what);
    }
    StdBytes text = {r->at, (int32_t)word_length(r)};
    const char *end = *r->at == '`'           ? take_backticked(r, &text)
                      : strchr("'\"", *r->at) ? sheet_unquote(r->t, r->at, r->end, &text)
                                              : r->at + text.length;
    if (!end) {
        return test_error(r->t, rest_of_line(r), NULL, "this quote is not closed");
    }
    *name = test_string(r->t, text);
    *place = place_part(r->line.place, r->at, end);
    pass(r, end);
    return true;
}

// All that is left, less any quotes around it.
static bool take_text(Reader *r, const char *what, bool allows_comment, Action *action) {
    pass(r, r->at + (*r->at == ':'));
    const char *comment = memmem(r->at - 1, (size_t)(r->end - r->at) + 1, " --", 3);
    const char *end = allows_comment && comment && comment >= r->at ? comment : r->end;
    action->subject_place = place_part(r->line.place, r->at, end);
    StdBytes text = place_bytes(action->subject_place);
    StdBytes unquoted = {0};
    end = text.data + text.length;
    if (text.length > 0 && strchr("'\"", *text.data) &&
        sheet_unquote(r->t, text.data, end, &unquoted) == end) {
        text = unquoted;
    }
    action->subject = test_string(r->t, text);
    r->at = r->end;
    return text.length > 0 || test_error(r->t, r->line.place, NULL, "this line lacks %s", what);
}

static bool finish_line(const Reader *r) {
    return is_at_end(r) || test_error(r->t, rest_of_line(r),
                                      "rows go on the lines below, or in a file that 'from' names",
                                      "this text is not part of the step");
}

// ---- Steps

static bool take_table(Reader *r, Action *action) {
    return take_name(r, "the name of a table", &action->subject, &action->subject_place);
}

static bool take_table_and_file(Reader *r, Action *action) {
    if (!take_table(r, action)) {
        return false;
    }
    if (take_keyword(r, "from") &&
        take_name(r, "the name of a file", &action->path, &action->path_place)) {
        action->path = document_resolve(r->t, r->file->document, action->path);
    }
    return !r->t->error;
}

static bool take_duration(Reader *r, Action *action) {
    if (!take_text(r, "a duration", true, action)) {
        return false;
    }
    const char *text = action->subject;
    bool has_unit = text[strspn(text, "0123456789")] != '\0';
    return (has_unit && std_parse_duration_ms(text, &action->duration_ms)) ||
           test_error(r->t, action->subject_place, "write it as in 500 ms, 10 s, 5 min, 2 h or 1 d",
                      "'%s' is not a duration", text);
}

static bool take_expectation(Reader *r, Action *action) {
    if (take_keyword(r, "error")) {
        action->kind = ACTION_EXPECT_ERROR;
        return take_text(r, "some of the error's text", false, action);
    }
    action->kind = take_keyword(r, "changelog") ? ACTION_EXPECT_CHANGELOG : ACTION_EXPECT_TABLE;
    if (action->kind == ACTION_EXPECT_CHANGELOG) {
        take_keyword(r, "of");
    }
    return take_table_and_file(r, action);
}

static bool refuse_line(const Reader *r) {
    static const char *words[] = {"job",   "test", "given",  "advance",
                                  "clock", "end",  "expect", "ignore"};
    StdBytes word = {r->at, (int32_t)word_length(r)};
    const char *text = test_string(r->t, word);
    const char *hint = test_suggest(r->t, text, (NameList){words, STD_COUNT(words)},
                                    "a row starts with '|' or '{', and any other line with one of");
    return test_error(r->t, place_part(r->line.place, r->at, r->at + word.length), hint,
                      "unknown step '%s'", text);
}

static bool take_action(Reader *r, Action *action) {
    if (take_keyword(r, "given")) {
        action->kind = ACTION_GIVE;
        return take_table_and_file(r, action);
    }
    if (take_keyword(r, "advance")) {
        action->kind = ACTION_ADVANCE;
        return take_duration(r, action);
    }
    if (take_keyword(r, "clock")) {
        action->kind = ACTION_SET_CLOCK;
        return take_text(r, "a date and a time", true, action);
    }
    if (take_keyword(r, "end")) {
        action->kind = ACTION_END;
        return is_at_end(r) || take_table(r, action);
    }
    if (take_keyword(r, "ignore")) {
        action->kind = ACTION_IGNORE;
        return take_table(r, action);
    }
    return take_keyword(r, "expect") ? take_expectation(r, action) : refuse_line(r);
}

static ActionList *open_actions(Reader *r) {
    return r->file->cases.count > 0 ? &LIST_LAST(r->file->cases).actions : &r->shared;
}

static bool read_action(Reader *r) {
    Action action = {.line = r->line};
    if (!take_action(r, &action) || !finish_line(r)) {
        return false;
    }
    ActionList *actions = open_actions(r);
    if (actions == &r->shared && action_expects(&action)) {
        return test_error(r->t, r->line.place, "start one above, with a line 'test NAME'",
                          "an expectation must be part of a case");
    }
    if (actions->count > 0 && LIST_LAST(*actions).kind == ACTION_EXPECT_ERROR) {
        return test_error(r->t, r->line.place, NULL, "no step can follow 'expect error'");
    }
    TEST_PUSH(r->t, actions, action);
    return true;
}

static bool read_row(Reader *r) {
    ActionList *actions = open_actions(r);
    bool has_own_step = actions->count > (actions == &r->shared ? 0 : r->shared.count);
    Action *action = has_own_step ? &LIST_LAST(*actions) : NULL;
    if (!action || (action->kind != ACTION_GIVE && !action_expects_rows(action)) || action->path) {
        return test_error(r->t, r->line.place,
                          "rows follow a line 'given TABLE' or 'expect TABLE' that names no file",
                          "this row belongs to no step");
    }
    return sheet_add_line(r->t, &action->sheet, r->line);
}

// ---- Cases

static bool read_case(Reader *r) {
    Action title = {0};
    if (!take_text(r, "the name of the case", false, &title)) {
        return false;
    }
    LIST_EACH (other, r->file->cases) {
        if (strcmp(other->name, title.subject) == 0) {
            return test_error(r->t, title.subject_place, NULL,
                              "the case on line %d has this name too", other->place.line);
        }
    }
    TestCase added = {title.subject, r->line.place};
    LIST_APPEND(&r->t->context.arena, &added.actions, r->shared);
    TEST_PUSH(r->t, &r->file->cases, added);
    return true;
}

static bool read_job(Reader *r) {
    TestFile *file = r->file;
    if (file->job_place.document || file->cases.count > 0) {
        return test_error(r->t, r->line.place, NULL, "a file names one job, before its first case");
    }
    Action job = {0};
    if (!take_text(r, "the path of the job", true, &job)) {
        return false;
    }
    file->job_path = document_resolve(r->t, file->document, job.subject);
    file->job_place = job.subject_place;
    return true;
}

// The line with which `stc run` ends a table.
static bool is_row_count(const char *text) {
    const char *rest = text + strspn(text, "0123456789");
    return rest > text && (strncmp(rest, " row in set", strlen(" row in set")) == 0 ||
                           strncmp(rest, " rows in set", strlen(" rows in set")) == 0);
}

static bool read_line(Reader *r, Line line) {
    StdBytes text = place_bytes(line.place);
    r->line = line;
    r->at = text.data;
    r->end = text.data + text.length;
    if (line_is_comment(line) || is_row_count(text.data)) {
        return true;
    }
    if (line_is_of_sheet(line)) {
        return read_row(r);
    }
    return take_keyword(r, "test")  ? read_case(r)
           : take_keyword(r, "job") ? read_job(r)
                                    : read_action(r);
}

// Both job.test and job.late.test are tests of job.sql.
static const char *job_of_name(Tester *t, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *first = NULL;
    for (size_t length = strlen(name); length-- > 0;) {
        const char *job = TEST_FORMAT(t, "%.*s.sql", (int)(name + length - path), path);
        if (name[length] == '.' && access(job, F_OK) == 0) {
            return job;
        }
        first = name[length] == '.' && !first ? job : first;
    }
    return first ? first : TEST_FORMAT(t, "%s.sql", path);
}

bool test_file_read(Tester *t, const char *path, TestFile *file) {
    *file = (TestFile){document_read(t, path, (Place){0}), job_of_name(t, path)};
    if (!file->document || !document_check_encoding(t, file->document)) {
        return false;
    }
    Reader reader = {t, file};
    LineList lines = document_lines(t, file->document);
    LIST_EACH (line, lines) {
        if (!read_line(&reader, *line)) {
            return false;
        }
    }
    return file->cases.count > 0 ||
           test_error(t, (Place){file->document}, "start each with a line 'test NAME'",
                      "the file has no case");
}
