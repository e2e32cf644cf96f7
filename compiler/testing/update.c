#include "compiler/testing/update.h"

#include "compiler/base/spelling.h"
#include "compiler/testing/spell.h"
#include "runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The rows of one step, as they are being rewritten.
typedef struct Rewrite {
    Tester *t;
    const Diff *diff;
    const Sheet *sheet;
    const Document *document;
    EditList *edits;
    const char *indent;
    int *widths;          // Between bars.
    int32_t offset;       // Where the next new line goes.
    bool is_at_open_line; // The file ends there, without a line break.
} Rewrite;

// ---- Lines

static NameList plain_titles(const Rewrite *r) {
    NameList titles = {0};
    if (r->diff->shows_kinds) {
        TEST_PUSH(r->t, &titles, spelt_string(r->t, std_bytes_of(row_kind_title(r->diff->port))));
    }
    LIST_EACH (column, r->diff->listing->columns) {
        const char *name = r->diff->port->columns.items[*column].name;
        TEST_PUSH(r->t, &titles, spelt_string(r->t, std_bytes_of(name)));
    }
    return titles;
}

static NameList plain_values(const Rewrite *r, const TestRow *row) {
    NameList values = {0};
    if (r->diff->shows_kinds) {
        TEST_PUSH(r->t, &values, TEST_FORMAT(r->t, "\"%s\"", row_kind_name(row->kind)));
    }
    LIST_APPEND(&r->t->context.arena, &values, row->values);
    return values;
}

// A record of empty fields would be taken for a blank line.
static const char *draw_csv(const Rewrite *r, NameList values) {
    const char delimiter[] = {r->sheet->delimiter, '\0'};
    NameList fields = {0};
    bool is_blank = true;
    LIST_EACH (value, values) {
        bool is_null = strcmp(*value, SPELT_NULL) == 0;
        StdBytes bytes = spelt_text(r->t, *value);
        const char *text = test_string(r->t, bytes);
        bool needs_quotes = strpbrk(text, ",;\t|\"\r\n") || sheet_csv_spells_null(bytes) ||
                            std_bytes_trim(bytes.data, bytes.length).length == 0;
        is_blank &= is_null;
        TEST_PUSH(r->t, &fields,
                  is_null        ? ""
                  : needs_quotes ? spelling_quoted(r->t->c, text, '"')
                                 : text);
    }
    return TEST_FORMAT(r->t, "%s%s", is_blank ? "NULL" : "",
                       spelling_joined(r->t->c, fields, delimiter));
}

static const char *draw_json(const Rewrite *r, NameList values) {
    NameList members = plain_titles(r);
    for (int i = 0; i < members.count; i++) {
        members.items[i] = TEST_FORMAT(r->t, "%s: %s", members.items[i], values.items[i]);
    }
    return TEST_FORMAT(r->t, "{%s}", spelling_joined(r->t->c, members, ", "));
}

static const char *draw_row(const Rewrite *r, const TestRow *row) {
    switch (r->sheet->form) {
    case SHEET_BARS: return bars_draw(r->t, diff_cells(r->t, r->diff, row), r->widths);
    case SHEET_JSON: return draw_json(r, plain_values(r, row));
    case SHEET_CSV: return draw_csv(r, plain_values(r, row));
    }
    UNREACHABLE();
}

static const char *draw_rule(const Rewrite *r, char corner, int column_count) {
    StdText line = {0};
    for (int i = 0; i < column_count; i++) {
        std_text_append_byte(&r->t->context, &line, corner);
        std_text_append_repeated(&r->t->context, &line, '-', r->widths[i] + 2);
    }
    std_text_append_byte(&r->t->context, &line, corner);
    return test_string(r->t, std_text_bytes(line));
}

bool update_can_write(Tester *t, const Diff *diff, const TestRow *row) {
    const Port *port = diff->port;
    for (int i = 0; i < row->values.count; i++) {
        StdBytes text = spelt_text(t, row->values.items[i]);
        const Field *column = &port->columns.items[diff->listing->columns.items[i]];
        bool is_read = spell_cell(&(Speller){t, port->zone}, &(SheetCell){CELL_TEXT, text}, column);
        t->error = NULL;
        if (!is_read || (diff->listing->sheet.form == SHEET_CSV &&
                         memchr(text.data, '\0', (size_t)text.length))) {
            return false;
        }
    }
    return true;
}

// ---- Edits

static void move_past(Rewrite *r, Line line) {
    r->offset = line.whole.end;
    r->is_at_open_line = !strchr("\r\n", r->document->text[line.whole.end - 1]);
}

// Without a text the row goes, and only its comment stays.
static void replace_line(Rewrite *r, Line line, const char *text, const char *comment) {
    Edit edit = {r->document, line.place.span, text ? text : comment};
    if (!edit.text) {
        edit = (Edit){r->document, line.whole, ""};
    } else if (text && comment) {
        edit.text = TEST_FORMAT(r->t, "%s %s", text, comment);
    }
    TEST_PUSH(r->t, r->edits, edit);
    move_past(r, line);
    r->is_at_open_line &= text || comment;
}

static void insert_line(Rewrite *r, const char *text) {
    const char *line_break = document_line_break(r->document);
    text = TEST_FORMAT(r->t, "%s%s%s%s", r->is_at_open_line ? line_break : "", r->indent, text,
                       line_break);
    TEST_PUSH(r->t, r->edits, (Edit){r->document, {r->offset, r->offset}, text});
    r->is_at_open_line = false;
}

static void rewrite_header(Rewrite *r) {
    const SheetRow *header = &r->sheet->header;
    NameList titles = diff_titles(r->t, r->diff);
    const char *text = r->sheet->form == SHEET_CSV ? draw_csv(r, plain_titles(r))
                                                   : bars_draw(r->t, titles, r->widths);
    if (header->line.place.document) {
        replace_line(r, header->line, text, header->comment);
    } else {
        insert_line(r, text);
    }
    Rewrite after_header = *r;
    int32_t rows_start =
        r->sheet->rows.count > 0 ? r->sheet->rows.items->line.whole.start : INT_MAX;
    LIST_EACH (rule, r->sheet->rules) {
        replace_line(r, *rule, draw_rule(r, *place_bytes(rule->place).data, titles.count), NULL);
        if (rule->whole.start >= after_header.offset && rule->whole.start < rows_start) {
            after_header = *r;
            rows_start = rule->whole.start;
        }
    }
    *r = after_header;
}

static const char *indent_of(Tester *t, Line line, const char *more) {
    const char *start = line.place.document->text + line.whole.start;
    return TEST_FORMAT(t, "%.*s%s", line.place.span.start - line.whole.start, start, more);
}

static Rewrite begin_rewrite(Tester *t, EditList *edits, const Action *action, const Diff *diff) {
    const Sheet *sheet = &diff->listing->sheet;
    const Document *own = diff->listing->document;
    Rewrite r = {t, diff, sheet, own ? own : action->line.place.document, edits, .indent = ""};
    if (own) {
        r.offset = own->start;
    } else {
        move_past(&r, action->line);
        r.indent = sheet->rows.count > 0               ? indent_of(t, sheet->rows.items->line, "")
                   : sheet->header.line.place.document ? indent_of(t, sheet->header.line, "")
                                                       : indent_of(t, action->line, "  ");
    }
    NameList titles = diff_titles(t, diff);
    r.widths = TEST_ARRAY(t, int, titles.count);
    bars_widen(titles, r.widths);
    LIST_EACH (pair, diff->pairs) {
        if (pair->actual) {
            bars_widen(diff_cells(t, diff, pair->actual), r.widths);
        }
    }
    return r;
}

// Each row takes the line of the one that it was paired with, and so keeps the comments around it.
void update_add(Tester *t, EditList *edits, const Action *action, const Diff *diff) {
    Rewrite r = begin_rewrite(t, edits, action, diff);
    if (r.sheet->form != SHEET_JSON) {
        rewrite_header(&r);
    }
    LIST_EACH (pair, diff->pairs) {
        const char *text = pair->actual ? draw_row(&r, pair->actual) : NULL;
        if (pair->expected) {
            replace_line(&r, pair->expected->origin->line, text, pair->expected->origin->comment);
        } else {
            insert_line(&r, text);
        }
    }
}

// ---- Files

// By place, and at one place in the order in which they were made.
static int compare_edits(const void *left, const void *right) {
    const Edit *one = *(const Edit *const *)left;
    const Edit *other = *(const Edit *const *)right;
    int order = one->span.start != other->span.start ? one->span.start - other->span.start
                                                     : one->span.end - other->span.end;
    return order ? order : (int)(one - other);
}

static StdText edited_text(Tester *t, const Document *document, EditList edits) {
    LIST(const Edit *) own = {0};
    LIST_EACH (edit, edits) {
        if (edit->document == document) {
            TEST_PUSH(t, &own, edit);
        }
    }
    qsort((void *)own.items, (size_t)own.count, sizeof *own.items, compare_edits);
    StdText text = {0};
    int32_t offset = 0;
    LIST_EACH (edit, own) {
        std_text_append(&t->context, &text, document->text + offset, (*edit)->span.start - offset);
        std_text_append_string(&t->context, &text, (*edit)->text);
        offset = (*edit)->span.end;
    }
    std_text_append(&t->context, &text, document->text + offset, document->length - offset);
    return text;
}

// A link stays a link, and the file keeps its permissions. On failure errno is set.
static bool replace_file(const char *path, StdText text) {
    RtHost host = rt_host_system();
    RtPath target;
    RtPath draft;
    struct stat status;
    bool exists = realpath(path, target.text) && stat(target.text, &status) == 0;
    if ((exists ? access(path, W_OK) != 0 : !rt_path_format(&target, "%s", path)) ||
        !rt_path_format(&draft, "%s.%08x.tmp", target.text, arc4random())) {
        return false;
    }
    RtOutBuffer bytes = {text.data, (size_t)text.length};
    if (rt_file_write(&host, draft.text, O_CREAT | O_EXCL, &bytes, true) &&
        (!exists || chmod(draft.text, status.st_mode & ALLPERMS) == 0) &&
        rename(draft.text, target.text) == 0) {
        return true;
    }
    int cause = errno;
    unlink(draft.text);
    errno = cause;
    return false;
}

static bool apply_to(Tester *t, const Document *document, EditList edits) {
    const char *path = document->path;
    const Document *now = access(path, F_OK) == 0 ? document_read(t, path, (Place){0}) : document;
    if (!now || strcmp(now->text, document->text) != 0) {
        return test_error(t, (Place){0}, NULL,
                          "%s changed while it was tested, so it is not updated", path);
    }
    return replace_file(path, edited_text(t, document, edits)) ||
           test_error(t, (Place){0}, NULL, "cannot write %s: %s", path, strerror(errno));
}

bool update_apply(Tester *t, EditList edits) {
    NameIndex applied = {0};
    LIST_EACH (edit, edits) {
        if (name_index_put(&t->context.arena, &applied, edit->document->path, 0) == NAME_ABSENT &&
            !apply_to(t, edit->document, edits)) {
            return false;
        }
    }
    return true;
}
