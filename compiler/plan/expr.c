#include "compiler/plan/expr.h"

#include "compiler/base/coercion.h"
#include "compiler/catalog/user_function.h"
#include "stdlib/numbers/decimal.h"
#include "stdlib/text.h"

#include <math.h>
#include <xxhash.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    return XXH3_64bits_withSeed(&word, sizeof word, hash);
}

static uint64_t hash_of(const Expr *expr) {
    const Literal *literal = &expr->literal;
    switch (expr->kind) {
    case EXPR_LITERAL: {
        uint64_t seed = XXH3_64bits_withSeed(&literal->real, sizeof literal->real,
                                             (uint64_t)(literal->integer ^ literal->extra));
        return XXH3_64bits_withSeed(literal->bytes, (size_t)literal->length, seed);
    }
    case EXPR_COLUMN: return (uint64_t)expr->column;
    case EXPR_CALL: {
        uint64_t hash = expr->call.function->id;
        LIST_EACH (argument, expr->call.arguments) {
            hash = mix(hash, (*argument)->hash);
        }
        return hash;
    }
    }
    UNREACHABLE();
}

static const Expr *expr_new(Compiler *c, Expr expr) {
    Expr *copy = ARENA_NEW(c->arena, Expr);
    *copy = expr;
    copy->hash = (uint32_t)hash_of(&expr);
    return copy;
}

const Expr *expr_literal(Compiler *c, Span span, const SqlType *type, Literal literal) {
    if (literal.bytes) { // A parser of numbers or times reads into the arena's padding.
        literal.bytes = std_arena_copy(c->arena, literal.bytes, (size_t)literal.length);
    }
    return expr_new(c,
                    (Expr){.kind = EXPR_LITERAL, .span = span, .type = type, .literal = literal});
}

const Expr *expr_null(Compiler *c, Span span, const SqlType *type) {
    return expr_literal(c, span, type_with_nullable(c, type, true), (Literal){.is_null = true});
}

const Expr *expr_boolean(Compiler *c, Span span, bool value) {
    return expr_integer(c, span, SQL_BOOLEAN, value);
}

const Expr *expr_integer(Compiler *c, Span span, SqlKind kind, int64_t value) {
    return expr_literal(c, span, type_not_null(c, kind), (Literal){.integer = value});
}

const Expr *expr_text(Compiler *c, Span span, const char *text) {
    return expr_literal(c, span, type_not_null(c, SQL_VARCHAR),
                        (Literal){.bytes = text, .length = (int32_t)strlen(text)});
}

const Expr *expr_column(Compiler *c, Span span, int column, const SqlType *type) {
    return expr_new(c, (Expr){.kind = EXPR_COLUMN, .span = span, .type = type, .column = column});
}

static const Expr *call_of_row(Compiler *c, Span span, const SqlType *type, const Builtin *function,
                               ExprList arguments) {
    int64_t count = function->body ? function->body->descendant_count : 0;
    LIST_EACH (argument, arguments) {
        count += 1 + (int64_t)(*argument)->descendant_count;
    }
    return expr_new(c, (Expr){.kind = EXPR_CALL,
                              .span = span,
                              .type = type,
                              .descendant_count = count < INT32_MAX ? (int32_t)count : INT32_MAX,
                              .call = {function, arguments}});
}

const Expr *expr_call(Compiler *c, Span span, const SqlType *type, BuiltinId function,
                      ExprList arguments) {
    return call_of_row(c, span, type, builtin_get(function), arguments);
}

const Expr *expr_with_arguments(Compiler *c, const Expr *call, ExprList arguments) {
    return call_of_row(c, call->span, call->type, call->call.function, arguments);
}

static Builtin *user_row(Compiler *c, BuiltinId id, const UserFunction *function) {
    Builtin *row = ARENA_NEW(c->arena, Builtin);
    *row = *builtin_get(id);
    row->name = function->name;
    row->is_volatile = !function->is_deterministic;
    row->user = function;
    return row;
}

const Expr *expr_native_call(Compiler *c, Span span, const SqlType *type,
                             const UserFunction *function, ExprList arguments) {
    Builtin *row = user_row(c, BUILTIN_NATIVE, function);
    if (!function->is_called_on_null) {
        row->parameters = "arguments ANY...";
    }
    return call_of_row(c, span, type, row, arguments);
}

const Expr *expr_expansion(Compiler *c, Span span, const UserFunction *function, const Expr *body,
                           ExprList arguments) {
    Builtin *row = user_row(c, BUILTIN_EXPANSION, function);
    row->is_volatile |= !expr_is_deterministic(body);
    row->body = body;
    return call_of_row(c, span, body->type, row, arguments);
}

const Expr *expr_as_nullable(Compiler *c, const Expr *expr) {
    Expr copy = *expr;
    copy.type = type_with_nullable(c, expr->type, true);
    return expr_new(c, copy);
}

const Expr *expr_as_cast(Compiler *c, const Expr *expr) {
    Expr copy = *expr;
    copy.is_cast = true;
    return expr_new(c, copy);
}

ExprList expr_list(Compiler *c, const Expr *const *items, int count) {
    ExprList list = {0};
    for (int i = 0; i < count; i++) {
        LIST_PUSH(c->arena, &list, items[i]);
    }
    return list;
}

bool expr_is_known(const Expr *expr) {
    return expr->kind == EXPR_LITERAL && !expr->literal.is_null;
}

bool expr_is_call(const Expr *expr, BuiltinId function) {
    return expr->kind == EXPR_CALL && expr->call.function->id == function;
}

static ExprList operands_of(const Expr *expr) {
    return expr->kind == EXPR_CALL ? expr->call.arguments : (ExprList){0};
}

static bool literals_equal(const Literal *left, const Literal *right) {
    return left->is_null == right->is_null && left->integer == right->integer &&
           left->extra == right->extra && left->real == right->real &&
           signbit(left->real) == signbit(right->real) && left->length == right->length &&
           (left->length == 0 || memcmp(left->bytes, right->bytes, (size_t)left->length) == 0);
}

static bool lists_equal(ExprList left, ExprList right) {
    for (int i = 0; i < left.count && i < right.count; i++) {
        if (!expr_equal(left.items[i], right.items[i])) {
            return false;
        }
    }
    return left.count == right.count;
}

static bool functions_equal(const Builtin *left, const Builtin *right) {
    return left == right || (left->user && left->user == right->user &&
                             (!left->body || expr_equal(left->body, right->body)));
}

bool expr_equal(const Expr *left, const Expr *right) {
    if (left == right) {
        return true;
    }
    if (left->hash != right->hash || left->kind != right->kind ||
        !type_equal_but_for_null(left->type, right->type)) {
        return false;
    }
    switch (left->kind) {
    case EXPR_LITERAL: return literals_equal(&left->literal, &right->literal);
    case EXPR_COLUMN: return left->column == right->column;
    case EXPR_CALL:
        return functions_equal(left->call.function, right->call.function) &&
               lists_equal(left->call.arguments, right->call.arguments);
    }
    UNREACHABLE();
}

#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

int expr_compare_literals(const Expr *left, const Expr *right) {
    const Literal *one = &left->literal;
    const Literal *other = &right->literal;
    if (type_is_text(left->type) || type_is_binary(left->type)) {
        return std_bytes_compare(one->bytes, one->length, other->bytes, other->length);
    }
    if (type_is_real(left->type)) {
        return left->type->kind == SQL_FLOAT ? COMPARE((float)one->real, (float)other->real)
                                             : COMPARE(one->real, other->real);
    }
    if (left->type->kind == SQL_DECIMAL && left->type->precision > STD_DECIMAL_NARROW_PRECISION) {
        return one->extra != other->extra
                   ? COMPARE(one->extra, other->extra)
                   : COMPARE((uint64_t)one->integer, (uint64_t)other->integer);
    }
    return one->integer != other->integer ? COMPARE(one->integer, other->integer)
                                          : COMPARE(one->extra, other->extra);
}

static bool every_node(const Expr *expr, bool (*holds)(const Expr *)) {
    if (!holds(expr)) {
        return false;
    }
    ExprList operands = operands_of(expr);
    LIST_EACH (operand, operands) {
        if (!every_node(*operand, holds)) {
            return false;
        }
    }
    return true;
}

static bool node_is_deterministic(const Expr *expr) {
    return expr->kind != EXPR_CALL || !expr->call.function->is_volatile;
}

static bool node_is_constant(const Expr *expr) {
    return expr->kind != EXPR_COLUMN && node_is_deterministic(expr);
}

static bool node_is_no_column(const Expr *expr) {
    return expr->kind != EXPR_COLUMN;
}

static bool node_is_not_native(const Expr *expr) {
    return expr_is_call(expr, BUILTIN_EXPANSION) ? !expr_runs_native_code(expr->call.function->body)
                                                 : !expr_is_call(expr, BUILTIN_NATIVE);
}

bool expr_runs_native_code(const Expr *expr) {
    return !every_node(expr, node_is_not_native);
}

bool expr_reads_columns(const Expr *expr) {
    return !every_node(expr, node_is_no_column);
}

bool expr_is_deterministic(const Expr *expr) {
    return every_node(expr, node_is_deterministic);
}

bool expr_is_constant(const Expr *expr) {
    return every_node(expr, node_is_constant);
}

bool expr_constructs_json(const Expr *expr) {
    return expr_is_call(expr, BUILTIN_JSON_OBJECT_OF) ||
           expr_is_call(expr, BUILTIN_JSON_ARRAY_OF) || expr_is_call(expr, BUILTIN_JSON);
}

bool expr_contains_call(const Expr *expr, BuiltinId function) {
    ExprList operands = operands_of(expr);
    LIST_EACH (operand, operands) {
        if (expr_contains_call(*operand, function)) {
            return true;
        }
    }
    return expr_is_call(expr, function);
}

const Expr *expr_without_widening(const Expr *expr) {
    while (expr_is_call(expr, BUILTIN_CAST) &&
           type_widens(expr->call.arguments.items[0]->type, expr->type)) {
        expr = expr->call.arguments.items[0];
    }
    return expr;
}

bool expr_reads_marked(const Expr *expr, const bool *is_marked) {
    ExprList operands = operands_of(expr);
    LIST_EACH (operand, operands) {
        if (expr_reads_marked(*operand, is_marked)) {
            return true;
        }
    }
    return expr->kind == EXPR_COLUMN && is_marked[expr->column];
}

void expr_mark_columns(const Expr *expr, bool *is_used) {
    if (expr->kind == EXPR_COLUMN) {
        is_used[expr->column] = true;
    }
    ExprList operands = operands_of(expr);
    LIST_EACH (operand, operands) {
        expr_mark_columns(*operand, is_used);
    }
}

void expr_count_columns(const Expr *expr, int *use_counts) {
    if (expr->kind == EXPR_COLUMN) {
        use_counts[expr->column]++;
    }
    ExprList operands = operands_of(expr);
    LIST_EACH (operand, operands) {
        expr_count_columns(*operand, use_counts);
    }
}

typedef const Expr *ColumnMapper(Compiler *c, const Expr *column, const void *table);

static const Expr *map_columns(Compiler *c, const Expr *expr, ColumnMapper *map,
                               const void *table) {
    if (expr->kind != EXPR_CALL) {
        return expr->kind == EXPR_COLUMN ? map(c, expr, table) : expr;
    }
    ExprList arguments = {0};
    LIST_EACH (argument, expr->call.arguments) {
        LIST_PUSH(c->arena, &arguments, map_columns(c, *argument, map, table));
    }
    return expr_with_arguments(c, expr, arguments);
}

static const Expr *replace_column(Compiler *c, const Expr *column, const void *replacements) {
    (void)c;
    return ((const Expr *const *)replacements)[column->column];
}

static const Expr *move_column(Compiler *c, const Expr *column, const void *new_positions) {
    return expr_column(c, column->span, ((const int *)new_positions)[column->column], column->type);
}

const Expr *expr_substitute(Compiler *c, const Expr *expr, const Expr *const *replacements) {
    return map_columns(c, expr, replace_column, (const void *)replacements);
}

ExprList exprs_substitute(Compiler *c, ExprList exprs, ExprList replacements) {
    ExprList substituted = {0};
    LIST_EACH (expr, exprs) {
        LIST_PUSH(c->arena, &substituted, expr_substitute(c, *expr, replacements.items));
    }
    return substituted;
}

const Expr *expr_renumber(Compiler *c, const Expr *expr, const int *new_positions) {
    return map_columns(c, expr, move_column, new_positions);
}

static void collect_conjuncts(Compiler *c, const Expr *predicate, ExprList *conjuncts) {
    if (expr_is_call(predicate, BUILTIN_AND)) {
        LIST_EACH (operand, predicate->call.arguments) {
            collect_conjuncts(c, *operand, conjuncts);
        }
    } else if (predicate->kind != EXPR_LITERAL || !predicate->literal.integer) {
        LIST_PUSH(c->arena, conjuncts, predicate);
    }
}

ExprList expr_conjuncts(Compiler *c, const Expr *predicate) {
    ExprList conjuncts = {0};
    collect_conjuncts(c, predicate, &conjuncts);
    return conjuncts;
}

bool expr_any_nullable(ExprList exprs) {
    LIST_EACH (expr, exprs) {
        if ((*expr)->type->is_nullable) {
            return true;
        }
    }
    return false;
}

const Expr *expr_conjunction(Compiler *c, Span span, ExprList conjuncts) {
    if (conjuncts.count <= 1) {
        return conjuncts.count == 0 ? expr_boolean(c, span, true) : conjuncts.items[0];
    }
    const SqlType *type =
        type_with_nullable(c, type_of(c, SQL_BOOLEAN), expr_any_nullable(conjuncts));
    return expr_call(c, span, type, BUILTIN_AND, conjuncts);
}

static bool contains(ExprList exprs, const Expr *wanted) {
    LIST_EACH (expr, exprs) {
        if (expr_equal(*expr, wanted)) {
            return true;
        }
    }
    return false;
}

ExprList exprs_select(Compiler *c, ExprList exprs, ExprList set, bool is_member) {
    ExprList selected = {0};
    LIST_EACH (expr, exprs) {
        if (contains(set, *expr) == is_member) {
            LIST_PUSH(c->arena, &selected, *expr);
        }
    }
    return selected;
}

ExprList expr_common_conjuncts(Compiler *c, const Expr *expr) {
    if (!expr_is_call(expr, BUILTIN_OR) || !expr_is_deterministic(expr)) {
        return (ExprList){0};
    }
    ExprList common = expr_conjuncts(c, expr->call.arguments.items[0]);
    LIST_EACH (operand, expr->call.arguments) {
        common = exprs_select(c, common, expr_conjuncts(c, *operand), true);
    }
    return common;
}
