// Each side is bound in a scope of its own, and the right one's tables then join the left one's.
//     a JOIN b USING (k)  =>  a JOIN b ON a.k = b.k, where a bare k is COALESCE(a.k, b.k)
#include "compiler/binder/from/join.h"

#include "compiler/binder/from/from.h"
#include "compiler/binder/from/join_subquery.h"
#include "compiler/binder/from/temporal_join.h"
#include "compiler/binder/query/calls.h"
#include "compiler/binder/query/names.h"
#include "compiler/binder/query/state_ttl.h"
#include "compiler/plan/build.h"
#include "compiler/plan/correlation.h"

static JoinKind kind_of(AstJoinKind kind) {
    switch (kind) {
    case AST_JOIN_COMMA:
    case AST_JOIN_CROSS:
    case AST_JOIN_INNER: return JOIN_INNER;
    case AST_JOIN_LEFT: return JOIN_LEFT;
    case AST_JOIN_RIGHT: return JOIN_RIGHT;
    case AST_JOIN_FULL: return JOIN_FULL;
    }
    UNREACHABLE();
}

// ---- Scopes

static const char *short_name(const ScopeTable *table) {
    return table->path.count > 0 ? LIST_LAST(table->path) : NULL;
}

static bool check_names_differ(Compiler *c, Span span, const Scope *left, const Scope *right) {
    LIST_EACH (table, right->tables) {
        LIST_EACH (earlier, left->tables) {
            const char *name = short_name(table);
            if (name && short_name(earlier) && strcmp(name, short_name(earlier)) == 0) {
                diag_error(c, span, "duplicate table name '%s' in FROM", name);
                diag_hint(c, "give each table an alias of its own");
                return false;
            }
        }
    }
    return true;
}

static void append_scope(Compiler *c, Scope *scope, const Scope *right, int offset) {
    LIST_EACH (table, right->tables) {
        ScopeTable moved = *table;
        moved.first_column += offset;
        LIST_PUSH(c->arena, &scope->tables, moved);
    }
    LIST_EACH (column, right->columns) {
        ScopeColumn moved = {.name = column->name, .is_omitted = column->is_omitted};
        LIST_EACH (source, column->sources) {
            LIST_PUSH(c->arena, &moved.sources, *source + offset);
        }
        LIST_PUSH(c->arena, &scope->columns, moved);
    }
}

// After the join, the columns of a padded side can be NULL.
static void take_types(Scope *scope, const Plan *join) {
    LIST_EACH (table, scope->tables) {
        table->columns.items = join->columns.items + table->first_column;
    }
}

// ---- USING and NATURAL

static AstNameList common_names(Compiler *c, Span span, const Scope *left, const Scope *right) {
    NameIndex index = {0};
    LIST_EACH (column, right->columns) {
        name_index_put(c->arena, &index, column->name, 0);
    }
    AstNameList names = {0};
    LIST_EACH (column, left->columns) {
        if (name_index_find(&index, column->name) != NAME_ABSENT) {
            LIST_PUSH(c->arena, &names, (AstName){.text = column->name, .span = span});
        }
    }
    return names;
}

// The position of the name in scope->columns, between `start` and `end`; NO_COLUMN after an error.
static int find_common_column(Compiler *c, const Scope *scope, AstName name, int start, int end) {
    const char *side = start == 0 ? "left" : "right";
    NameList candidates = {0};
    int found = NO_COLUMN;
    for (int i = start; i < end; i++) {
        LIST_PUSH(c->arena, &candidates, scope->columns.items[i].name);
        if (strcmp(scope->columns.items[i].name, name.text) != 0) {
            continue;
        }
        if (found != NO_COLUMN) {
            diag_error(c, name.span, "column '%s' is ambiguous on the %s side of the join",
                       name.text, side);
            return NO_COLUMN;
        }
        found = i;
    }
    if (found == NO_COLUMN) {
        diag_error(c, name.span, "unknown column '%s' on the %s side of the join", name.text, side);
        diag_suggest(c, name.text, candidates);
    }
    return found;
}

// Where the left column is never padding, it alone gives the value, and so stays a key or a time.
static ScopeColumn merge_columns(Compiler *c, ScopeColumn left, ScopeColumn right,
                                 bool left_suffices) {
    ScopeColumn merged = {.name = left.name};
    LIST_APPEND(c->arena, &merged.sources, left.sources);
    for (int i = 0; !left_suffices && i < right.sources.count; i++) {
        LIST_PUSH(c->arena, &merged.sources, right.sources.items[i]);
    }
    return merged;
}

// Gives the condition, and puts one column for each pair in front of the scope's other columns.
static const Expr *bind_using(Compiler *c, Scope *scope, const AstFrom *from, AstNameList names,
                              int left_count) {
    ScopeColumnList all = scope->columns;
    ScopeColumnList columns = {0};
    ExprList equalities = {0};
    bool *is_merged = ARENA_ARRAY(c->arena, bool, all.count);
    bool pads_left = join_preserves(kind_of(from->join.kind), SIDE_RIGHT);
    LIST_EACH (name, names) {
        int left = find_common_column(c, scope, *name, 0, left_count);
        int right = left == NO_COLUMN ? NO_COLUMN
                                      : find_common_column(c, scope, *name, left_count, all.count);
        if (right == NO_COLUMN) {
            return NULL;
        }
        const Expr *one = scope_column_value(c, scope, name->span, &all.items[left]);
        const Expr *other = scope_column_value(c, scope, name->span, &all.items[right]);
        const Expr *equality =
            one && other ? bind_call(c, name->span, BUILTIN_EQUAL, EXPR_LIST(c, one, other)) : NULL;
        if (!equality) {
            return NULL;
        }
        LIST_PUSH(c->arena, &equalities, equality);
        if (!is_merged[left]) {
            bool left_suffices = !pads_left && type_equal_but_for_null(one->type, other->type);
            LIST_PUSH(c->arena, &columns,
                      merge_columns(c, all.items[left], all.items[right], left_suffices));
        }
        is_merged[left] = is_merged[right] = true;
    }
    for (int i = 0; i < all.count; i++) {
        if (!is_merged[i]) {
            LIST_PUSH(c->arena, &columns, all.items[i]);
        }
    }
    scope->columns = columns;
    return expr_conjunction(c, from->join.keyword_span, equalities);
}

// ---- The join

// Enters the right side's tables in the scope on the way. An ON with a subquery is left for later.
static const Expr *bind_condition(Compiler *c, Scope *scope, const Scope *right,
                                  const AstFrom *from, int offset) {
    AstNameList names = from->join.is_natural
                            ? common_names(c, from->join.keyword_span, scope, right)
                            : from->join.using_columns;
    int left_count = scope->columns.count;
    append_scope(c, scope, right, offset);
    if (has_subquery(c, from->join.condition)) {
        return expr_boolean(c, from->join.keyword_span, true);
    }
    return from->join.condition ? scope_bind_predicate(c, scope, from->join.condition, "ON")
                                : bind_using(c, scope, from, names, left_count);
}

Plan *bind_join(Compiler *c, Environment environment, Scope *scope, const AstFrom *from) {
    Scope right_scope = *scope; // It has no tables yet.
    Plan *left = bind_from(c, environment, scope, from->join.left);
    bool is_lateral = from->join.right->is_lateral && from->join.right->kind == AST_FROM_QUERY;
    Environment inside = is_lateral ? scope_nested_environment(scope) : environment;
    AstFrom right_item = *from->join.right;
    right_item.system_time = NULL; // It belongs to the join.
    Plan *right = left ? bind_from(c, inside, &right_scope, &right_item) : NULL;
    if (!right || !check_names_differ(c, from->join.right->span, scope, &right_scope)) {
        return NULL;
    }
    const Expr *condition = bind_condition(c, scope, &right_scope, from, left->columns.count);
    if (!condition) {
        return NULL;
    }
    Plan *join = plan_lateral_join(c, from->join.keyword_span, kind_of(from->join.kind), left,
                                   right, condition, is_lateral ? inside.depth : 0);
    if (from->join.right->system_time && !bind_system_time(c, scope, from, join)) {
        return NULL;
    }
    take_types(scope, join);
    int64_t *time_to_live_ms = join->join.time_to_live_ms;
    if (!state_ttl_read(c, scope, from->join.left, &time_to_live_ms[SIDE_LEFT]) ||
        !state_ttl_read(c, scope, from->join.right, &time_to_live_ms[SIDE_RIGHT])) {
        return NULL;
    }
    return has_subquery(c, from->join.condition)
               ? bind_join_with_subquery(c, scope, join, from->join.condition)
               : join;
}
