#include "compiler/infer/infer.h"

#include "compiler/base/limits.h"
#include "compiler/infer/formats.h"
#include "compiler/infer/location.h"
#include "stdlib/scanner.h"

typedef struct Work {
    Inference in;
    Table table;
    IntList spoilt_columns;
    bool is_inferred;
} Work;

// Below a stray first line too, which the job then names.
static bool seems_json(StdBytes text) {
    StdBytes rest = text;
    std_skip(&rest,
             (int32_t)((const char *)memchr(text.data, '\n', (size_t)text.length) - text.data));
    return sample_starts_as_json(text) || std_take_word(&rest, "\n{\"");
}

static bool infer_format(Inference *in, Guess *row) {
    const SampleFile *first = in->sample.files.items;
    const char *format = location_format(first->name);
    if (!format) {
        format = seems_json(first->text) ? "json" : "csv";
    }
    inference_default(in, "format", format);
    const Option *option = option_find(in->options, "format");
    if (strcmp(option->value, "csv") == 0) {
        return infer_csv(in, row);
    }
    if (strcmp(option->value, "json") == 0) {
        return infer_json(in, row);
    }
    diag_error(in->c, option->span, "inferring columns is not supported for format '%s'",
               option->value);
    diag_hint(in->c, "declare the table with CREATE TABLE");
    return false;
}

// The printed result of a stream has the kind of each row as its first column.
static void warn_of_changelog(Inference *in) {
    static const char *const marks[] = {"\n-U,", "\n-D,", "{\"op\":\"-U\"", "{\"op\":\"-D\""};
    StdBytes text = in->sample.files.items->text;
    for (int i = 0; i < STD_COUNT(marks); i++) {
        if (memmem(text.data, (size_t)text.length, marks[i], strlen(marks[i]))) {
            LIST_PUSH(in->c->arena, &in->warnings,
                      FORMAT(in->c,
                             "'%s' is a changelog, whose -U and -D are read as rows like any "
                             "other; write it in batch mode for its final rows",
                             in->path));
            return;
        }
    }
}

static void infer(void *argument) {
    Work *work = argument;
    Inference *in = &work->in;
    Compiler *c = in->c;
    LIST_DETACH(c->arena, &in->options);
    Guess row = {0};
    if (!location_bind(in) || !sample_read(in) || !infer_format(in, &row)) {
        return;
    }
    if (strcmp(row.members.items[0]->name, "op") == 0) {
        warn_of_changelog(in);
    }
    work->table.partition_keys = location_add_partitions(in, &row);
    if (!limits_check_columns(c, in->span, row.members.count)) {
        return;
    }
    LIST_EACH (member, row.members) {
        if (guess_has_strays(*member)) {
            LIST_PUSH(c->arena, &work->spoilt_columns, work->table.columns.count);
        }
        LIST_PUSH(c->arena, &work->table.columns, guess_column(in, *member));
        if (!limits_check_type(c, in->span, LIST_LAST(work->table.columns).type)) {
            return;
        }
    }
    work->is_inferred = true;
}

// ---- What outlasts the sample

static const char *keep_text(Compiler *c, const char *text) {
    return text ? FORMAT(c, "%s", text) : NULL;
}

static const Table *keep_table(Compiler *c, const Work *work, ObjectPath path) {
    Table *table = ARENA_NEW(c->arena, Table);
    *table = (Table){work->in.span, path.database.catalog, path.database.name, path.name};
    LIST_APPEND(c->arena, &table->partition_keys, work->table.partition_keys);
    LIST_EACH (column, work->table.columns) {
        Field field = *fields_copy(c, (FieldList){&(Field){column->name, column->type}, 1}).items;
        LIST_PUSH(c->arena, &table->columns,
                  (Column){column->kind, column->span, field.name, field.type,
                           keep_text(c, column->comment)});
    }
    LIST_EACH (option, work->in.options) {
        LIST_PUSH(c->arena, &table->options,
                  (Option){option->key, keep_text(c, option->value), option->span});
    }
    return table;
}

static const InferredTable *keep(Compiler *c, const Work *work, bool has_options) {
    const Inference *in = &work->in;
    ObjectPath path = {catalog_current(c->catalog), location_table_name(c, in->path)};
    InferredTable *inferred = ARENA_NEW(c->arena, InferredTable);
    *inferred = (InferredTable){
        {path, .table = keep_table(c, work, path)}, in->path, has_options, in->sample.is_live};
    LIST_APPEND(c->arena, &inferred->spoilt_columns, work->spoilt_columns);
    LIST_EACH (warning, in->warnings) {
        LIST_PUSH(c->arena, &inferred->warnings, keep_text(c, *warning));
    }
    return inferred;
}

const InferredTable *infer_table(Compiler *c, StdArena *arena, Span span, const char *path,
                                 OptionList options) {
    StdContext context;
    StdArena cleanups = {0};
    std_context_init(&context, &cleanups);
    Compiler scratch = *c;
    scratch.arena = &context.arena;
    Work work = {{&scratch, &context, span, path, options}};

    const InferredTable *inferred = NULL;
    if (!std_failure_catch(&context.failure, infer, &work)) {
        diag_error(c, span, "%s", context.failure.message);
    } else if (work.is_inferred) {
        scratch.arena = arena;
        inferred = keep(&scratch, &work, options.count > 0);
    } else {
        diag_error(c, scratch.error.span, "%s", scratch.error.message);
        c->error.hint = keep_text(c, scratch.error.hint);
        c->error.is_excused = scratch.error.is_excused;
    }
    std_context_destroy(&context);
    std_arena_destroy(&cleanups);
    return inferred;
}
