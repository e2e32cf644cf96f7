#include "compiler/plan/operators/join.h"

#include "compiler/base/spelling.h"
#include "compiler/catalog/settings.h"
#include "compiler/plan/plan.h"

enum { PAIR_KEY_LIMIT = 16 }; // A chain of joins would multiply them.

static void add_side(Compiler *c, FieldList *columns, const Plan *input, bool is_padded) {
    LIST_EACH (column, input->columns) {
        const SqlType *type = is_padded ? type_with_nullable(c, column->type, true) : column->type;
        LIST_PUSH(c->arena, columns, (Field){column->name, type, column->time, column->is_cast});
    }
}

Plan *plan_join(Compiler *c, Span span, JoinKind kind, Plan *left, Plan *right,
                const Expr *condition) {
    int64_t ttl_ms = c->settings->state_ttl_ms;
    Plan *plan = plan_new(c, PLAN_JOIN, span, left);
    plan->join =
        (PlanJoin){.kind = kind, .condition = condition, .time_to_live_ms = {ttl_ms, ttl_ms}};
    plan_add_input(c, plan, right);
    add_side(c, &plan->columns, left, join_preserves(kind, SIDE_RIGHT));
    if (!join_is_filtering(kind)) {
        add_side(c, &plan->columns, right, join_preserves(kind, SIDE_LEFT));
    }
    return plan;
}

// ---- Sides

int join_offset(const Plan *join, int side) {
    return side == SIDE_LEFT ? 0 : plan_input(join)->columns.count;
}

FieldList join_input_columns(Compiler *c, const Plan *join) {
    FieldList columns = {0};
    LIST_EACH (input, join->inputs) {
        add_side(c, &columns, *input, false);
    }
    return columns;
}

IntList join_key_columns(Compiler *c, const Plan *join, int side) {
    IntList columns = {0};
    LIST_EACH (key, join->join.keys) {
        LIST_PUSH(c->arena, &columns, key->columns[side] - join_offset(join, side));
    }
    return columns;
}

IntList join_payload_columns(Compiler *c, const Plan *join, int side) {
    int count = join->inputs.items[side]->columns.count;
    bool *is_key = ARENA_ARRAY(c->arena, bool, count);
    LIST_EACH (key, join->join.keys) {
        is_key[key->columns[side] - join_offset(join, side)] = true;
    }
    IntList columns = {0};
    for (int column = 0; column < count; column++) {
        if (!is_key[column]) {
            LIST_PUSH(c->arena, &columns, column);
        }
    }
    return columns;
}

unsigned join_sides_read(const Plan *join, const Expr *expr) {
    if (expr->kind == EXPR_COLUMN) {
        return expr->column < join_offset(join, SIDE_RIGHT) ? READS_LEFT : READS_RIGHT;
    }
    unsigned sides = 0;
    if (expr->kind == EXPR_CALL) {
        LIST_EACH (argument, expr->call.arguments) {
            sides |= join_sides_read(join, *argument);
        }
    }
    return sides;
}

const Expr *join_expr_over_side(Compiler *c, const Plan *join, int side, const Expr *expr) {
    FieldList columns = join->inputs.items[side]->columns;
    int offset = join_offset(join, side);
    const Expr **replacements = ARENA_ARRAY(c->arena, const Expr *, offset + columns.count);
    for (int i = 0; i < columns.count; i++) {
        replacements[offset + i] = expr_column(c, expr->span, i, columns.items[i].type);
    }
    return expr_substitute(c, expr, replacements);
}

// ---- Changelog

bool join_side_is_unique(Compiler *c, const Plan *join, int side) {
    IntList columns = join_key_columns(c, join, side);
    LIST_EACH (key, join->inputs.items[side]->upsert_keys) {
        if (positions_contain_all(columns, *key)) {
            return true;
        }
    }
    return false;
}

// Those of the side's upsert keys that hold the join key, so that no update changes a row's key.
// They are positions in the join's columns.
static KeyList stable_keys(Compiler *c, const Plan *join, int side) {
    IntList join_key = join_key_columns(c, join, side);
    KeyList keys = {0};
    LIST_EACH (key, join->inputs.items[side]->upsert_keys) {
        if (positions_contain_all(*key, join_key)) {
            LIST_PUSH(c->arena, &keys, (IntList){0});
            LIST_EACH (column, *key) {
                LIST_PUSH(c->arena, &keys.items[keys.count - 1], *column + join_offset(join, side));
            }
        }
    }
    return keys;
}

// In a full join, each side can have an unmatched row whose key is all NULL, like its padding.
static void add_pair_key(Compiler *c, const Plan *join, IntList left, IntList right,
                         KeyList *keys) {
    FieldList columns = join_input_columns(c, join);
    IntList pair = {0};
    bool is_distinct = join->join.kind != JOIN_FULL;
    for (int i = 0; i < left.count + right.count; i++) {
        int column = i < left.count ? left.items[i] : right.items[i - left.count];
        LIST_PUSH(c->arena, &pair, column);
        is_distinct |= !columns.items[column].type->is_nullable;
    }
    if (is_distinct && keys->count < PAIR_KEY_LIMIT) {
        LIST_PUSH(c->arena, keys, pair);
    }
}

KeyList join_upsert_keys(Compiler *c, const Plan *join) {
    JoinKind kind = join->join.kind;
    if (join_is_filtering(kind)) {
        return plan_input(join)->upsert_keys;
    }
    KeyList sides[] = {stable_keys(c, join, SIDE_LEFT), stable_keys(c, join, SIDE_RIGHT)};
    KeyList keys = {0};
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (join_side_is_unique(c, join, !side) && !join_preserves(kind, !side)) {
            LIST_APPEND(c->arena, &keys, sides[side]);
        }
    }
    LIST_EACH (left, sides[SIDE_LEFT]) {
        LIST_EACH (right, sides[SIDE_RIGHT]) {
            add_pair_key(c, join, *left, *right, &keys);
        }
    }
    return keys;
}

bool join_is_insert_only(const Plan *join) {
    return join->join.strategy == JOIN_INTERVAL || join->join.strategy == JOIN_WINDOW;
}

// As in Flink, a join that can take back a row counts as updating.
ChangelogMode join_changes(Compiler *c, const Plan *join, bool sends_before) {
    if (join->join.strategy != JOIN_REGULAR) {
        return plan_input(join)->changes;
    }
    ChangelogMode changes =
        join->inputs.items[SIDE_LEFT]->changes | join->inputs.items[SIDE_RIGHT]->changes;
    JoinKind kind = join->join.kind;
    if (c->settings->is_batch || kind == JOIN_INNER || kind == JOIN_SEMI) {
        return changes;
    }
    return changes | (sends_before ? CHANGES_ALL : CHANGES_UPSERT);
}

// A +U can do without its -U only if it has the same matches as the row that it replaces.
bool join_needs_before(Compiler *c, const Plan *join, int side, bool sends_before) {
    if (join->join.strategy == JOIN_TEMPORAL && side == SIDE_RIGHT) {
        return false; // Each +U is a new version.
    }
    return sends_before || stable_keys(c, join, side).count == 0 ||
           expr_conjuncts(c, join->join.condition).count > 0;
}

// ---- Description

const char *join_describe(Compiler *c, const Plan *join) {
    static const char *const names[] = {
        [JOIN_INNER] = "Inner", [JOIN_LEFT] = "Left", [JOIN_RIGHT] = "Right",
        [JOIN_FULL] = "Full",   [JOIN_SEMI] = "Semi", [JOIN_ANTI] = "Anti"};
    FieldList columns = join_input_columns(c, join);
    NameList keys = {0};
    LIST_EACH (key, join->join.keys) {
        LIST_PUSH(c->arena, &keys,
                  FORMAT(c, "%s %s %s", columns.items[key->columns[SIDE_LEFT]].name,
                         key->is_null_safe ? "IS NOT DISTINCT FROM" : "=",
                         columns.items[key->columns[SIDE_RIGHT]].name));
    }
    const Expr *condition = join->join.condition;
    const char *residual = expr_conjuncts(c, condition).count == 0
                               ? ""
                               : FORMAT(c, ", condition=%s", expr_describe(c, condition, columns));
    return FORMAT(c, "%sJoin(keys=[%s]%s%s)", names[join->join.kind],
                  spelling_joined(c, keys, ", "), join_describe_timing(c, join), residual);
}
