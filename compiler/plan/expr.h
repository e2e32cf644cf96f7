// Typed scalar expressions. They are immutable, so plans share them freely.
#pragma once
#include "compiler/base/type.h"
#include "compiler/plan/builtin.h"

typedef enum { EXPR_LITERAL, EXPR_COLUMN, EXPR_CALL } ExprKind;

// A constant, in the form that compiler/lower/value.h gives for its type.
typedef struct Literal {
    bool is_null;
    int64_t integer; // The first part of whatever is not a real or bytes.
    int64_t extra;   // The high word of a wide DECIMAL, or a timestamp's nanoseconds.
    double real;
    const char *bytes; // Followed by a NUL.
    int32_t length;
} Literal;

typedef struct Expr Expr;
typedef LIST(const Expr *) ExprList;

struct Expr {
    ExprKind kind;
    Span span;
    bool is_cast; // Written in a CAST to its own type. See Field; equality ignores it.
    const SqlType *type;
    int32_t descendant_count; // A shared one counts each time it is used; at most INT32_MAX.
    uint32_t hash;            // The same for equal expressions.
    union {
        Literal literal;
        int column; // A position in the plan's inputs, laid end to end.
        // Operators, CASE and CAST are calls too. The arguments have the types the function takes.
        struct {
            const Builtin *function;
            ExprList arguments;
        } call;
    };
};

const Expr *expr_literal(Compiler *c, Span span, const SqlType *type, Literal literal);
const Expr *expr_null(Compiler *c, Span span, const SqlType *type);
const Expr *expr_boolean(Compiler *c, Span span, bool value);
const Expr *expr_integer(Compiler *c, Span span, SqlKind kind, int64_t value);
const Expr *expr_text(Compiler *c, Span span, const char *text); // STRING NOT NULL.
const Expr *expr_column(Compiler *c, Span span, int column, const SqlType *type);

// Checks nothing: bind_call (compiler/binder/expr.h) derives the type and adds the casts.
const Expr *expr_call(Compiler *c, Span span, const SqlType *type, BuiltinId function,
                      ExprList arguments);

// The same call, with other arguments of the same types.
const Expr *expr_with_arguments(Compiler *c, const Expr *call, ExprList arguments);

// Calls of a user's function in C, and in SQL. The columns of `body` are the arguments.
const Expr *expr_native_call(Compiler *c, Span span, const SqlType *type,
                             const struct UserFunction *function, ExprList arguments);
const Expr *expr_expansion(Compiler *c, Span span, const struct UserFunction *function,
                           const Expr *body, ExprList arguments);

// The same expression, with a type that admits NULL.
const Expr *expr_as_nullable(Compiler *c, const Expr *expr);
const Expr *expr_as_cast(Compiler *c, const Expr *expr); // The same, with `is_cast`.

ExprList expr_list(Compiler *c, const Expr *const *items, int count);
#define EXPR_LIST(c, ...)                                                                          \
    expr_list(c, (const Expr *[]){__VA_ARGS__}, STD_COUNT(((const Expr *[]){__VA_ARGS__})))

bool expr_any_nullable(ExprList exprs);
bool expr_is_known(const Expr *expr); // A literal other than NULL.
bool expr_is_call(const Expr *expr, BuiltinId function);
bool expr_equal(const Expr *left, const Expr *right);
int expr_compare_literals(const Expr *left, const Expr *right); // Of one form, and not NULL.
bool expr_is_deterministic(const Expr *expr);
bool expr_is_constant(const Expr *expr); // Deterministic, and reads no column.
bool expr_reads_columns(const Expr *expr);
bool expr_contains_call(const Expr *expr, BuiltinId function);
bool expr_runs_native_code(const Expr *expr); // It calls a function in C, however indirectly.
bool expr_constructs_json(const Expr *expr);  // A call of JSON_OBJECT, JSON_ARRAY or JSON.

// The expression inside any casts that only widen it, which tells values apart just as well.
const Expr *expr_without_widening(const Expr *expr);

// Whether it reads a column for which is_marked[column] is set.
bool expr_reads_marked(const Expr *expr, const bool *is_marked);

// Sets is_used[column] for every column that the expression reads.
void expr_mark_columns(const Expr *expr, bool *is_used);
void expr_count_columns(const Expr *expr, int *use_counts); // Adds one for each use.

// Replaces each column by replacements[column], or by the column new_positions[column].
const Expr *expr_substitute(Compiler *c, const Expr *expr, const Expr *const *replacements);
ExprList exprs_substitute(Compiler *c, ExprList exprs, ExprList replacements);
const Expr *expr_renumber(Compiler *c, const Expr *expr, const int *new_positions);

// The operands of nested ANDs, less any literal TRUE, and back. No conjuncts at all give TRUE.
ExprList expr_conjuncts(Compiler *c, const Expr *predicate);
const Expr *expr_conjunction(Compiler *c, Span span, ExprList conjuncts);

// The conjuncts that every operand of a deterministic OR has. Any other expression has none.
ExprList expr_common_conjuncts(Compiler *c, const Expr *expr);

// Those of `exprs` that are, or are not, equal to one of `set`.
ExprList exprs_select(Compiler *c, ExprList exprs, ExprList set, bool is_member);

// As SQL, for plans and messages.
const char *expr_describe(Compiler *c, const Expr *expr, FieldList columns);
