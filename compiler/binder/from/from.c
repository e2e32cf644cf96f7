#include "compiler/binder/from/from.h"

#include "compiler/binder/from/join.h"
#include "compiler/binder/from/match.h"
#include "compiler/binder/from/relation.h"
#include "compiler/binder/from/unnest.h"
#include "compiler/binder/from/unpivot.h"
#include "compiler/binder/from/window_function.h"
#include "compiler/plan/build.h"

static Plan *enter(Compiler *c, Scope *scope, const AstFrom *from, Relation relation) {
    if (relation.plan && from->alias.text) {
        relation.plan = bind_column_list(c, relation.plan, from->alias.text, from->column_aliases);
        relation.path = (NameList){0};
        LIST_PUSH(c->arena, &relation.path, from->alias.text);
    }
    if (relation.plan) {
        scope_add_table(c, scope, relation.path, relation.plan->columns);
    }
    if (relation.plan && from->column_aliases.count == 0) {
        scope_omit_from_star(scope, relation.omitted);
    }
    return relation.plan;
}

Plan *bind_from(Compiler *c, Environment environment, Scope *scope, const AstFrom *from) {
    if (from->system_time) {
        return diag_error(
            c, from->system_time->span,
            "FOR SYSTEM_TIME AS OF is not supported outside the right side of a join");
    }
    if (from->kind == AST_FROM_JOIN && is_unnest_join(c, from)) {
        return bind_unnest_join(c, environment, scope, from);
    }
    switch (from->kind) {
    case AST_FROM_TABLE:
        return enter(c, scope, from,
                     bind_relation(c, environment, from->table.path, from->table.hints));
    case AST_FROM_QUERY:
        return enter(c, scope, from, (Relation){bind_query(c, environment, from->query)});
    case AST_FROM_FUNCTION:
        if (is_unnested(c, from)) {
            return bind_lone_unnest(c, scope, from);
        }
        return enter(c, scope, from,
                     (Relation){bind_window_function(c, environment, from->function)});
    case AST_FROM_UNNEST: return bind_lone_unnest(c, scope, from);
    case AST_FROM_JOIN: return bind_join(c, environment, scope, from);
    case AST_FROM_MATCH:
        return enter(c, scope, from, (Relation){bind_match(c, environment, from->match)});
    case AST_FROM_UNPIVOT:
        return enter(c, scope, from, (Relation){bind_unpivot(c, environment, from->unpivot)});
    }
    UNREACHABLE();
}
