#include "compiler/binder/functions/user_overload.h"

#include "compiler/base/spelling.h"

#include <stdlib.h>

// From the best conversion to the worst.
typedef enum {
    RANK_EXACT,
    RANK_SAME_KIND,
    RANK_WIDER_INTEGER,
    RANK_LOSSLESS,
    RANK_TO_DOUBLE,
    RANK_SMALL_LITERAL,
    RANK_CUT,
    RANK_LOSSY,
} Rank;

enum { NO_MATCH = -1, RANK_SHIFT = 36 };

// Within a rank, the nearer type costs less.
static int64_t cost_of(Rank rank, int64_t distance) {
    return ((int64_t)rank << RANK_SHIFT) + llabs(distance);
}

static int64_t exact_number_cost(const SqlType *from, const SqlType *to) {
    int32_t spare_scale = to->scale - from->scale;
    int32_t spare_digits = type_digits(to) - type_digits(from);
    bool fits = spare_scale >= 0 && spare_digits >= spare_scale;
    Rank rank = from->kind == to->kind ? RANK_SAME_KIND : RANK_LOSSLESS;
    return cost_of(fits ? rank : RANK_CUT, abs(spare_scale) + abs(spare_digits));
}

static int64_t number_cost(const SqlType *from, const SqlType *to) {
    if (type_is_integer(to)) {
        return cost_of(RANK_WIDER_INTEGER, (int)to->kind - (int)from->kind);
    }
    if (to->kind == SQL_DECIMAL && !type_is_real(from)) {
        return exact_number_cost(from, to);
    }
    return cost_of(to->kind == SQL_DOUBLE ? RANK_TO_DOUBLE : RANK_LOSSY, 0);
}

// The types are assignable.
static int64_t type_cost(const SqlType *from, const SqlType *to) {
    if (from->kind == SQL_NULL || type_equal_but_for_null(from, to)) {
        return cost_of(RANK_EXACT, 0);
    }
    if (type_is_composite(to)) {
        int64_t total = 0;
        for (int i = 0; i < type_member_count(to); i++) {
            total += type_cost(type_member(from, i), type_member(to, i));
        }
        return total;
    }
    if (type_is_numeric(to)) {
        return number_cost(from, to);
    }
    int64_t spare = (int64_t)to->precision - from->precision;
    if (from->kind == to->kind || to->kind == SQL_VARCHAR || to->kind == SQL_VARBINARY) {
        return cost_of(spare >= 0 ? RANK_SAME_KIND : RANK_CUT, spare);
    }
    return cost_of(type_is_timestamp(to) && spare >= 0 ? RANK_LOSSLESS : RANK_LOSSY, spare);
}

// SQL has no literals of these two types.
static bool is_small_literal(const Expr *argument, const SqlType *to) {
    if (argument->kind != EXPR_LITERAL || argument->type->kind != SQL_INT) {
        return false;
    }
    int64_t value = argument->literal.integer;
    return (to->kind == SQL_TINYINT && value == (int8_t)value) ||
           (to->kind == SQL_SMALLINT && value == (int16_t)value);
}

static int64_t argument_cost(const Expr *argument, const SqlType *to) {
    const SqlType *from = argument->type;
    if (is_small_literal(argument, to)) {
        return cost_of(RANK_SMALL_LITERAL, (int)to->kind - (int)from->kind);
    }
    bool converts =
        type_is_assignable(from, to) || (from->kind == SQL_DATE && type_is_timestamp(to));
    return converts ? type_cost(from, to) : NO_MATCH;
}

// ---- Named arguments

static const char *written_name(const AstExpr *argument) {
    return argument->kind == AST_NAMED_ARGUMENT ? argument->named.name.text : NULL;
}

static bool check_named_come_last(Compiler *c, AstExprList written) {
    for (int i = 1; i < written.count; i++) {
        if (written_name(written.items[i - 1]) && !written_name(written.items[i])) {
            return diag_error(c, written.items[i]->span,
                              "an argument after a named one needs a name too");
        }
    }
    return true;
}

// Fails unless each parameter gets exactly one argument.
static bool arrange(Compiler *c, const UserFunction *function, AstExprList written, ExprList given,
                    ExprList *arranged) {
    if (given.count != function->arguments.count) {
        return false;
    }
    *arranged = expr_list(c, ARENA_ARRAY(c->arena, const Expr *, given.count), given.count);
    for (int i = 0; i < given.count; i++) {
        const char *name = i < written.count ? written_name(written.items[i]) : NULL;
        int position = name ? fields_find(function->arguments, name) : i;
        if (position == NAME_ABSENT || arranged->items[position]) {
            return false;
        }
        arranged->items[position] = given.items[i];
    }
    return true;
}

// ---- The choice

static int64_t overload_cost(const UserFunction *function, ExprList arguments) {
    int64_t total = 0;
    for (int i = 0; i < arguments.count; i++) {
        int64_t cost = argument_cost(arguments.items[i], function->arguments.items[i].type);
        if (cost == NO_MATCH) {
            return NO_MATCH;
        }
        total += cost;
    }
    return total;
}

static const char *given_types(Compiler *c, AstExprList written, ExprList arguments) {
    NameList types = {0};
    for (int i = 0; i < arguments.count; i++) {
        const char *name = i < written.count ? written_name(written.items[i]) : NULL;
        const char *type = type_short_name(c, arguments.items[i]->type);
        LIST_PUSH(c->arena, &types, name ? FORMAT(c, "%s => %s", name, type) : type);
    }
    return spelling_joined(c, types, ", ");
}

void hint_overloads(Compiler *c, const FunctionEntry *entry) {
    NameList forms = {0};
    LIST_EACH (function, entry->overloads) {
        LIST_PUSH(c->arena, &forms, function_fields_text(c, (*function)->arguments));
    }
    diag_hint(c, "it takes %s", spelling_joined(c, forms, " or "));
}

const UserFunction *choose_overload(Compiler *c, const AstExpr *node, const FunctionEntry *entry,
                                    ExprList *arguments) {
    AstExprList written = node->call.arguments;
    if (!check_named_come_last(c, written)) {
        return NULL;
    }
    ExprList given = *arguments;
    const UserFunction *best = NULL;
    const UserFunction *rival = NULL;
    int64_t best_cost = INT64_MAX;
    LIST_EACH (function, entry->overloads) {
        ExprList arranged = {0};
        int64_t cost = arrange(c, *function, written, given, &arranged)
                           ? overload_cost(*function, arranged)
                           : NO_MATCH;
        if (cost == best_cost) {
            rival = *function;
        } else if (cost != NO_MATCH && cost < best_cost) {
            best = *function;
            best_cost = cost;
            rival = NULL;
            *arguments = arranged;
        }
    }
    if (!best) {
        diag_error(c, node->span, "cannot apply %s to (%s)", entry->overloads.items[0]->name,
                   given_types(c, written, given));
        diag_about(c, entry->path.name);
        hint_overloads(c, entry);
    } else if (rival) {
        diag_error(c, node->span, "%s(%s) is ambiguous", best->name,
                   given_types(c, written, given));
        diag_hint(c, "it fits both %s and %s; CAST an argument to choose",
                  function_fields_text(c, best->arguments),
                  function_fields_text(c, rival->arguments));
    }
    return rival ? NULL : best;
}
