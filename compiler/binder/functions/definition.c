#include "compiler/binder/functions/definition.h"

#include "compiler/base/name_index.h"
#include "compiler/binder/expr.h"
#include "compiler/binder/options.h"
#include "compiler/catalog/functions.h"

// ---- The language

static bool is_language(const AstFunction *written, const char *language) {
    return written->language.text && strcmp(written->language.text, language) == 0;
}

static bool refuse_language(Compiler *c, Span span, const char *language) {
    diag_error(c, span, "a function in %s is not supported: stc runs functions in C and SQL",
               language);
    diag_hint(c, "the porting guide, docs/porting-functions.md, shows how to rewrite it");
    return false;
}

// Flink takes AS 'com.example.Name' without a language for a Java class.
bool check_function_language(Compiler *c, const AstFunction *written) {
    AstName language = written->language;
    if (language.text && !is_language(written, "C") && !is_language(written, "SQL")) {
        return refuse_language(c, language.span, language.text);
    }
    if (written->has_jar || (!language.text && written->symbol.text && written->files.count == 0)) {
        return refuse_language(
            c, written->has_jar ? written->files.items[0].span : written->symbol.span, "JAVA");
    }
    bool has_c = written->code.text || written->symbol.text || written->files.count > 0;
    if (has_c && is_language(written, "SQL")) {
        return diag_error(c, language.span, "a function in SQL is written RETURN expression");
    }
    if (written->expression && (has_c || is_language(written, "C"))) {
        diag_error(c, written->expression->span, "RETURN gives a body in SQL, and not in C");
        diag_hint(c, "write C as LANGUAGE C AS $$ return ...; $$");
        return false;
    }
    return true;
}

static bool check_c_is_allowed(Compiler *c, Span span) {
    if (c->forbids_c) {
        diag_error(c, span, "functions in C are forbidden");
        diag_hint(c, "--forbid-c leaves only functions in SQL: RETURN expression");
    }
    return !c->forbids_c;
}

// ---- The signature

static bool bind_fields(Compiler *c, AstFieldList written, const char *noun, FieldList *fields) {
    NameIndex index = {0};
    LIST_EACH (field, written) {
        const SqlType *type = bind_type(c, field->type);
        if (!type) {
            return false;
        }
        if (name_index_put(c->arena, &index, field->name.text, 0) != NAME_ABSENT) {
            return diag_error(c, field->name.span, "duplicate %s '%s'", noun, field->name.text);
        }
        LIST_PUSH(c->arena, fields, (Field){field->name.text, type});
    }
    return true;
}

static bool bind_kind(Compiler *c, const AstFunction *written, UserFunction *function) {
    bool returns_table = !written->result;
    switch (written->form) {
    case AST_PLAIN: function->kind = returns_table ? FUNCTION_TABLE : FUNCTION_SCALAR; return true;
    case AST_AGGREGATE:
        function->kind = returns_table ? FUNCTION_TABLE_AGGREGATE : FUNCTION_AGGREGATE;
        return true;
    case AST_TABLE_AGGREGATE:
        function->kind = FUNCTION_TABLE_AGGREGATE;
        return returns_table ||
               diag_error(c, written->result->span,
                          "a table aggregate function needs RETURNS TABLE (name TYPE, ...)");
    }
    UNREACHABLE();
}

static bool bind_signature(Compiler *c, const AstFunction *written, UserFunction *function) {
    if (!written->has_signature) {
        diag_error(c, function->span, "function '%s' needs a signature", function->name);
        diag_hint(c, "write it after the name, as in %s(x BIGINT) RETURNS BIGINT", function->name);
        return false;
    }
    function->result = written->result ? bind_type(c, written->result) : NULL;
    return (function->result || !written->result) && bind_kind(c, written, function) &&
           bind_fields(c, written->parameters, "parameter", &function->arguments) &&
           bind_fields(c, written->columns, "column", &function->columns);
}

// ---- The body

static bool bind_sql_body(Compiler *c, const AstFunction *written, UserFunction *function) {
    function->origin = FUNCTION_IN_SQL;
    function->symbol = NULL; // These two may be left from the body that this one replaces.
    function->parameters = (OptionList){0};
    function->expression = written->expression;
    function->expression_depth = written->expression_depth;
    return function->kind == FUNCTION_SCALAR ||
           diag_error(c, written->expression->span, "%s in SQL is not supported; write it in C",
                      function_kind_phrase(function->kind));
}

static bool bind_inline_body(Compiler *c, const AstFunction *written, UserFunction *function) {
    if (written->files.count > 0) {
        return diag_error(c, written->files.items[0].span,
                          "a function has either code between $$ and $$, or a file");
    }
    if (!written->language.text && function->origin != FUNCTION_INLINE) {
        diag_error(c, function->span, "function '%s' needs a language", function->name);
        diag_hint(c, "write LANGUAGE C before AS, or give a body in SQL as RETURN expression");
        return false;
    }
    function->origin = FUNCTION_INLINE;
    function->symbol = NULL; // It may be left from the body that this one replaces.
    function->source = written->code.text;
    function->source_span = written->code.span;
    return true;
}

static bool bind_file_body(Compiler *c, const AstFunction *written, UserFunction *function) {
    if (written->files.count > 1) {
        return diag_error(c, written->files.items[1].span,
                          "several files for one function are not supported");
    }
    if (written->files.count == 0 && !user_function_has_file(function)) {
        diag_error(c, written->symbol.span, "the symbol needs USING FILE, to say where it is");
        diag_hint(c, "write AS 'symbol' USING FILE 'name.c', or put the code between $$ and $$");
        return false;
    }
    if (written->files.count > 0) {
        function->path = written->files.items[0].text;
        function->path_span = written->files.items[0].span;
        function->origin = user_function_origin_of(function->path);
    }
    if (written->symbol.text) {
        function->symbol = written->symbol.text;
    }
    return true;
}

static bool bind_body(Compiler *c, const AstFunction *written, UserFunction *function) {
    if (written->expression) {
        return bind_sql_body(c, written, function);
    }
    return check_c_is_allowed(c, function->span) &&
           (written->code.text ? bind_inline_body(c, written, function)
                               : bind_file_body(c, written, function));
}

static bool chosen(AstChoice choice, bool fallback) {
    return choice == AST_UNSTATED ? fallback : choice == AST_YES;
}

static bool bind_traits(Compiler *c, const AstFunction *written, UserFunction *function) {
    function->is_deterministic = chosen(written->is_deterministic, function->is_deterministic);
    function->is_called_on_null = chosen(written->takes_null, function->is_called_on_null);
    function->parameters = bind_options(c, function->parameters, written->options);
    if (written->comment) {
        function->comment = written->comment;
    }
    return function->origin != FUNCTION_IN_SQL || written->options.count == 0 ||
           diag_error(c, written->options.items[0].key_span,
                      "a function in SQL cannot read the parameters of WITH");
}

// SQL knows what to do with a NULL, and C must ask for one.
bool bind_function_definition(Compiler *c, const AstFunction *written, const HostFunction *host,
                              UserFunction *function) {
    if (!check_function_language(c, written) || !bind_signature(c, written, function)) {
        return false;
    }
    if (host) {
        function->origin = FUNCTION_IN_HOST;
        function->host = *host;
    } else if (!ast_function_has_body(written)) {
        diag_error(c, function->span, "function '%s' needs a body", function->name);
        diag_hint(c, "write RETURN expression, or LANGUAGE C AS $$ code $$");
        return false;
    } else if (!bind_body(c, written, function)) {
        return false;
    }
    function->is_deterministic = true;
    function->is_called_on_null = function->origin == FUNCTION_IN_SQL;
    return bind_traits(c, written, function);
}

bool bind_function_change(Compiler *c, const AstFunction *written, UserFunction *function) {
    if (ast_function_has_body(written) && !bind_body(c, written, function)) {
        return false;
    }
    function->native = (NativeCode){0};
    bool is_compiled = function->origin != FUNCTION_IN_SQL && function->origin != FUNCTION_IN_HOST;
    return (!is_compiled || check_c_is_allowed(c, function->span)) &&
           bind_traits(c, written, function);
}
