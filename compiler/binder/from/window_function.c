#include "compiler/binder/from/window_function.h"

#include "compiler/binder/from/relation.h"
#include "compiler/binder/query/columns.h"
#include "compiler/binder/query/scope.h"
#include "compiler/binder/query/window_shape.h"

#include <strings.h>

enum { DATA, TIME_COLUMN, FIRST_LENGTH, MOST_PARAMETERS = 5 };

typedef struct WindowSignature {
    WindowKind kind;
    const char *parameters[MOST_PARAMETERS + 1];
    const char *usage;
} WindowSignature;

static const WindowSignature signatures[] = {
    {WINDOW_TUMBLE,
     {"DATA", "TIMECOL", "SIZE", "OFFSET"},
     "TUMBLE(TABLE t, DESCRIPTOR(time), size [, offset])"},
    {WINDOW_HOP,
     {"DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET"},
     "HOP(TABLE t, DESCRIPTOR(time), slide, size [, offset])"},
    {WINDOW_CUMULATE,
     {"DATA", "TIMECOL", "STEP", "SIZE", "OFFSET"},
     "CUMULATE(TABLE t, DESCRIPTOR(time), step, size [, offset])"},
    {WINDOW_SESSION,
     {"DATA", "TIMECOL", "GAP"},
     "SESSION(TABLE t [PARTITION BY key], DESCRIPTOR(time), gap)"},
};

typedef struct WindowCall {
    const WindowSignature *signature;
    const char *name;
    const AstExpr *arguments[MOST_PARAMETERS]; // By parameter; NULL for an absent offset.
} WindowCall;

static const WindowSignature *find_signature(const AstExpr *call) {
    for (int i = 0; i < STD_COUNT(signatures); i++) {
        if (ast_is_call(call, window_name(signatures[i].kind))) {
            return &signatures[i];
        }
    }
    return NULL;
}

bool is_window_function(const AstExpr *call) {
    return find_signature(call) != NULL;
}

static bool misused(Compiler *c, const WindowCall *call, Span span, const char *problem) {
    diag_error(c, span, "%s %s", call->name, problem);
    diag_hint(c, "write %s", call->signature->usage);
    return false;
}

static bool place_named(Compiler *c, WindowCall *call, const AstExpr *node) {
    AstName name = node->named.name;
    NameList known = {0};
    for (int i = 0; call->signature->parameters[i]; i++) {
        LIST_PUSH(c->arena, &known, call->signature->parameters[i]);
        if (strcasecmp(known.items[i], name.text) != 0) {
            continue;
        }
        if (call->arguments[i]) {
            return diag_error(c, name.span, "the argument %s is given twice", known.items[i]);
        }
        call->arguments[i] = node->named.value;
        return true;
    }
    diag_error(c, name.span, "%s has no parameter '%s'", call->name, name.text);
    diag_suggest(c, name.text, known);
    return false;
}

static bool place_arguments(Compiler *c, WindowCall *call, const AstExpr *node) {
    AstExprList written = node->call.arguments;
    for (int i = 0; i < written.count; i++) {
        const AstExpr *argument = written.items[i];
        if (!call->signature->parameters[i]) {
            return misused(c, call, argument->span, "has too many arguments");
        }
        if ((argument->kind == AST_NAMED_ARGUMENT) !=
            (written.items[0]->kind == AST_NAMED_ARGUMENT)) {
            return misused(c, call, argument->span, "takes names for all its arguments or none");
        }
        if (argument->kind != AST_NAMED_ARGUMENT) {
            call->arguments[i] = argument;
        } else if (!place_named(c, call, argument)) {
            return false;
        }
    }
    int required_count = FIRST_LENGTH + window_length_count(call->signature->kind);
    for (int i = 0; i < MOST_PARAMETERS; i++) {
        if (call->arguments[i] && ast_is_call(call->arguments[i], "DEFAULT")) {
            call->arguments[i] = NULL;
        }
        if (!call->arguments[i] && i < required_count) {
            const char *name = call->signature->parameters[i];
            return misused(c, call, node->span, FORMAT(c, "lacks the argument %s", name));
        }
    }
    return true;
}

// The column that DESCRIPTOR names, or NULL if it is malformed.
static const char *time_column_name(const WindowCall *call) {
    const AstExpr *descriptor = call->arguments[TIME_COLUMN];
    return ast_is_special(descriptor, "DESCRIPTOR") && descriptor->call.arguments.count == 1
               ? ast_last_name(descriptor->call.arguments.items[0]->name)
               : NULL;
}

static bool is_bare_table(const AstQuery *query) {
    return query->kind == AST_QUERY_TABLE && query->order_by.count == 0 && !query->limit &&
           !query->offset;
}

static Plan *bind_data(Compiler *c, Environment environment, const WindowCall *call) {
    const AstExpr *node = call->arguments[DATA];
    if (node->kind == AST_SUBQUERY && node->subquery.kind == AST_SUBQUERY_SCALAR) {
        return bind_query(c, environment, node->subquery.query);
    }
    if (node->kind != AST_TABLE_ARGUMENT) {
        misused(c, call, node->span, "needs a TABLE or a query as its first argument");
    } else if (node->table.order_by.count > 0) {
        misused(c, call, node->span, "does not take ORDER BY");
    } else if (node->table.partition_by.count > 0 && call->signature->kind != WINDOW_SESSION) {
        misused(c, call, node->span, "does not take PARTITION BY");
    } else if (is_bare_table(node->table.query)) {
        return bind_whole_relation(c, environment, node->table.query->table,
                                   time_column_name(call));
    } else {
        return bind_query(c, environment, node->table.query);
    }
    return NULL;
}

static bool bind_columns(Compiler *c, const WindowCall *call, const Plan *input, AstExprList nodes,
                         IntList *positions) {
    AstNameList names = {0};
    LIST_EACH (node, nodes) {
        if ((*node)->kind != AST_NAME) {
            return misused(c, call, (*node)->span, "needs the name of a column here");
        }
        AstNameList parts = (*node)->name.parts;
        LIST_PUSH(c->arena, &names, LIST_LAST(parts));
    }
    return find_columns(c, names_of_fields(c, input->columns), call->name, names, positions);
}

static bool bind_shape(Compiler *c, const WindowCall *call, const Plan *input, PlanWindow *window) {
    const AstExpr *descriptor = call->arguments[TIME_COLUMN];
    if (!ast_is_call(descriptor, "DESCRIPTOR") || descriptor->call.arguments.count != 1) {
        return misused(c, call, descriptor->span, "needs a DESCRIPTOR of one time column");
    }
    AstExprList nodes = {0};
    for (int i = FIRST_LENGTH; i < MOST_PARAMETERS && call->arguments[i]; i++) {
        LIST_PUSH(c->arena, &nodes, call->arguments[i]);
    }
    IntList time = {0};
    ExprList lengths;
    Scope nothing = scope_create();
    if (!bind_columns(c, call, input, descriptor->call.arguments, &time) ||
        !scope_bind_list(c, &nothing, nodes, call->name, &lengths)) {
        return false;
    }
    window->time_column = time.items[0];
    return bind_window_shape(c, call->name, call->signature->kind, input->columns,
                             column_of(c, descriptor->span, input, window->time_column), lengths,
                             &window->shape);
}

Plan *bind_window_function(Compiler *c, Environment environment, const AstExpr *node) {
    WindowCall call = {find_signature(node), node->call.name};
    if (!check_call_is_plain(c, node, call.name) || !place_arguments(c, &call, node)) {
        return NULL;
    }
    Plan *input = bind_data(c, environment, &call);
    PlanWindow window = {0};
    if (!input || !bind_shape(c, &call, input, &window)) {
        return NULL;
    }
    const AstExpr *data = call.arguments[DATA];
    if (data->kind == AST_TABLE_ARGUMENT &&
        !bind_columns(c, &call, input, data->table.partition_by, &window.keys)) {
        return NULL;
    }
    return plan_window(c, node->span, input, window);
}
