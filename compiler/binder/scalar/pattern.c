// The binding rules of LIKE, SIMILAR TO and the REGEXP functions.
#include "compiler/binder/scalar/rules.h"

static const Expr *text_of(Compiler *c, Span span, const char *bytes, int32_t length) {
    Literal literal = {.bytes = bytes, .length = length};
    return expr_literal(c, span, type_not_null(c, SQL_VARCHAR), literal);
}

// The checked ESCAPE clause, or NULL without one.
static const Expr *written_escape(Compiler *c, const Call *call) {
    return call->arguments.count < 3
               ? NULL
               : BIND_CALL(c, call->span, BUILTIN_ESCAPE_CHARACTER, call->arguments.items[2]);
}

// For a pattern whose only special character is the percent sign:
//     'ab' => =     'ab%' => STARTSWITH     '%ab' => ENDSWITH     '%ab%' => CONTAINS_TEXT
static const Expr *bind_plain_like(Compiler *c, Span span, const Expr *text, const Expr *pattern) {
    const char *start = pattern->literal.bytes;
    const char *end = start + pattern->literal.length;
    bool is_open_at_start = start < end && *start == '%';
    start += is_open_at_start;
    bool is_open_at_end = start < end && end[-1] == '%';
    end -= is_open_at_end;
    if (memchr(start, '%', (size_t)(end - start))) {
        return BIND_CALL(c, span, BUILTIN_MATCHES_LIKE, text, pattern, expr_text(c, span, ""));
    }
    static const BuiltinId tests[2][2] = {{BUILTIN_EQUAL, BUILTIN_STARTSWITH},
                                          {BUILTIN_ENDSWITH, BUILTIN_CONTAINS_TEXT}};
    return BIND_CALL(c, span, tests[is_open_at_start][is_open_at_end], text,
                     text_of(c, pattern->span, start, (int32_t)(end - start)));
}

// Without an ESCAPE clause Flink escapes by a backslash, unless the pattern is a literal with no
// `_`.
const Expr *bind_like(Compiler *c, const Call *call) {
    const Expr *text = call->arguments.items[0];
    const Expr *pattern = call->arguments.items[1];
    const Expr *escape = written_escape(c, call);
    if (!escape && expr_is_known(pattern) &&
        !memchr(pattern->literal.bytes, '_', (size_t)pattern->literal.length)) {
        return bind_plain_like(c, call->span, text, pattern);
    }
    return BIND_CALL(c, call->span, BUILTIN_MATCHES_LIKE, text, pattern,
                     escape ? escape : expr_text(c, call->span, "\\"));
}

// What is prepared is one string, so the escape goes in front of the pattern.
const Expr *bind_similar(Compiler *c, const Call *call) {
    const Expr *escape = written_escape(c, call);
    const Expr *pattern =
        BIND_CALL(c, call->span, BUILTIN_CONCAT, escape ? escape : text_of(c, call->span, "", 1),
                  call->arguments.items[1]);
    return BIND_CALL(c, call->span, BUILTIN_MATCHES_SIMILAR, call->arguments.items[0], pattern);
}

const Expr *bind_regexp_substr(Compiler *c, const Call *call) {
    return bind_call(c, call->span, BUILTIN_REGEXP_EXTRACT, call->arguments);
}

const Expr *bind_regexp_extract_all(Compiler *c, const Call *call) {
    return call_typed(c, call, type_array(c, type_of(c, SQL_VARCHAR)));
}
