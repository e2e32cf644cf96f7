#include "compiler/binder/files.h"

#include "compiler/base/spelling.h"
#include "compiler/binder/options.h"
#include "compiler/infer/infer.h"
#include "compiler/infer/location.h"
#include "stdlib/scanner.h"

// The uses of a path in one statement share a scan, so that a pipe can be joined with itself.
static const InferredTable *find_shared(const Compiler *c, const char *path) {
    LIST_EACH (inferred, c->inferred) {
        if (!(*inferred)->has_options && strcmp((*inferred)->path, path) == 0) {
            return *inferred;
        }
    }
    return NULL;
}

static const InferredTable *infer_file(Compiler *c, AstPath written, AstOptionList declared) {
    const char *path = ast_last_name(written);
    const Table plain = {0};
    const Table *hinted = table_with_hints(c, &plain, written.file->hints);
    if (!hinted) {
        return NULL;
    }
    OptionList options = bind_options(c, hinted->options, declared);
    const InferredTable *shared = options.count == 0 ? find_shared(c, path) : NULL;
    return shared ? shared : infer_table(c, written.file->arena, written.span, path, options);
}

const CatalogEntry *bind_file(Compiler *c, AstPath written) {
    AstFile *file = written.file;
    if (!file->table && !(file->table = infer_file(c, written, (AstOptionList){0}))) {
        return NULL;
    }
    if (!files_include(c, file->table->entry.table)) {
        LIST_PUSH(file->arena, &c->inferred, file->table);
        LIST_EACH (warning, file->table->warnings) {
            diag_warning(c, written.span, "%s", *warning);
        }
    }
    return &file->table->entry;
}

bool files_infer_like(Compiler *c, AstPath written, AstOptionList declared) {
    AstFile *file = written.file;
    if (!file || file->table) {
        return true;
    }
    LIST_EACH (option, declared) {
        if (strcmp(option->key, "path") == 0 || strcmp(option->key, "connector") == 0) {
            return true;
        }
    }
    file->table = infer_file(c, written, declared);
    return file->table != NULL;
}

void files_forget(Compiler *c) {
    memset(&c->inferred, 0, sizeof c->inferred);
}

void files_suggest_path(Compiler *c, AstPath written) {
    const char *path = spelling_joined(c, ast_name_texts(c, written.parts), ".");
    if (location_format(path)) {
        diag_hint(c, "to read a file, put its path in single quotes: '%s'", path);
    }
}

bool files_include(const Compiler *c, const Table *table) {
    LIST_EACH (inferred, c->inferred) {
        if ((*inferred)->entry.table == table) {
            return true;
        }
    }
    return false;
}

const char *files_live_pipe(const Compiler *c) {
    LIST_EACH (inferred, c->inferred) {
        if ((*inferred)->is_live) {
            return (*inferred)->path;
        }
    }
    return NULL;
}

static bool continues_name(char byte) {
    return std_is_letter(byte) || std_is_digit(byte) || byte == '_';
}

static bool is_word_at(const Compiler *c, Span span) {
    return !continues_name(c->text[span.end]) &&
           (span.start == 0 || !continues_name(c->text[span.start - 1]));
}

// The name's first place among those bytes of SQL, or an empty span.
static Span find_mention(const Compiler *c, Span within, const char *name) {
    int32_t length = (int32_t)strlen(name);
    for (int32_t start = within.start; length > 0 && start + length <= within.end; start++) {
        Span span = {start, start + length};
        if (memcmp(c->text + start, name, (size_t)length) == 0 && is_word_at(c, span)) {
            return span;
        }
    }
    return (Span){0};
}

static const char *why_text(Compiler *c, const InferredTable *inferred, const Column *column) {
    return FORMAT(c, "column '%s' of '%s' is %s", column->name, inferred->path, column->comment);
}

static bool explain_column_in(Compiler *c, Span span) {
    LIST_EACH (inferred, c->inferred) {
        LIST_EACH (column, (*inferred)->entry.table->columns) {
            if (column->comment && find_mention(c, span, column->name).end > 0) {
                c->error.message =
                    FORMAT(c, "%s; %s", c->error.message, why_text(c, *inferred, column));
                return true;
            }
        }
    }
    return false;
}

void files_explain_error(Compiler *c, Span statement) {
    if (c->error.message && strstr(c->error.message, "STRING") &&
        !explain_column_in(c, c->error.span)) {
        explain_column_in(c, statement);
    }
}

void files_warn_of_text(Compiler *c, Span statement) {
    LIST_EACH (inferred, c->inferred) {
        LIST_EACH (position, (*inferred)->spoilt_columns) {
            const Column *column = &(*inferred)->entry.table->columns.items[*position];
            Span mention = find_mention(c, statement, column->name);
            if (mention.end > 0) {
                diag_warning(c, mention, "%s", why_text(c, *inferred, column));
            }
        }
    }
}
