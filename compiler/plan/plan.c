// The constructors of the simple nodes, each of which derives its node's columns.
#include "compiler/plan/plan.h"

Plan *plan_new(Compiler *c, PlanKind kind, Span span, Plan *input) {
    Plan *plan = ARENA_NEW(c->arena, Plan);
    plan->kind = kind;
    plan->span = span;
    if (input) {
        plan_add_input(c, plan, input);
    }
    return plan;
}

void plan_add_input(Compiler *c, Plan *plan, Plan *input) {
    LIST_PUSH(c->arena, &plan->inputs, input);
    plan->height = input->height < plan->height ? plan->height : input->height + 1;
}

void plan_add_column(Compiler *c, Plan *plan, Field column) {
    LIST_PUSH(c->arena, &plan->columns, column);
}

void plan_add_columns(Compiler *c, Plan *plan, FieldList columns) {
    LIST_APPEND(c->arena, &plan->columns, columns);
}

void plan_add_call_columns(Compiler *c, Plan *plan, AggregateCallList calls) {
    LIST_EACH (call, calls) {
        plan_add_column(c, plan, (Field){call->name, call->type, TIME_NONE});
    }
}

TimeAttribute plan_time_of(const Expr *expr, FieldList columns) {
    if (expr->kind == EXPR_COLUMN) {
        return columns.items[expr->column].time;
    }
    return expr_is_call(expr, BUILTIN_PROCTIME) ? TIME_PROCESSING : TIME_NONE;
}

Plan *plan_scan(Compiler *c, Span span, PlanScan scan) {
    Plan *plan = plan_new(c, PLAN_SCAN, span, NULL);
    plan->scan = scan;
    LIST_EACH (position, scan.columns) {
        const Column *column = &scan.table->columns.items[*position];
        plan_add_column(c, plan, (Field){column->name, column->type, TIME_NONE});
    }
    return plan;
}

Plan *plan_values(Compiler *c, Span span, FieldList columns, ExprRows rows) {
    Plan *plan = plan_new(c, PLAN_VALUES, span, NULL);
    plan->values = rows;
    plan_add_columns(c, plan, columns);
    return plan;
}

Plan *plan_filter(Compiler *c, Span span, Plan *input, const Expr *predicate) {
    Plan *plan = plan_new(c, PLAN_FILTER, span, input);
    plan->predicate = predicate;
    plan_add_columns(c, plan, input->columns);
    return plan;
}

Plan *plan_project(Compiler *c, Span span, Plan *input, ExprList projections, NameList names) {
    Plan *plan = plan_new(c, PLAN_PROJECT, span, input);
    plan->projections = projections;
    for (int i = 0; i < projections.count; i++) {
        const Expr *expr = projections.items[i];
        TimeAttribute time = plan_time_of(expr, input->columns);
        bool is_cast =
            time == TIME_EVENT && (expr->is_cast || input->columns.items[expr->column].is_cast);
        plan_add_column(c, plan, (Field){names.items[i], expr->type, time, is_cast});
    }
    return plan;
}

Plan *plan_select(Compiler *c, Span span, Plan *input, IntList columns) {
    ExprList projections = {0};
    NameList names = {0};
    LIST_EACH (position, columns) {
        Field column = input->columns.items[*position];
        LIST_PUSH(c->arena, &projections, expr_column(c, span, *position, column.type));
        LIST_PUSH(c->arena, &names, column.name);
    }
    return plan_project(c, span, input, projections, names);
}

Plan *plan_watermark(Compiler *c, Span span, Plan *input, PlanWatermark watermark) {
    Plan *plan = plan_new(c, PLAN_WATERMARK, span, input);
    plan->watermark = watermark;
    plan_add_columns(c, plan, input->columns);
    plan->columns.items[watermark.time_column].time = TIME_EVENT;
    return plan;
}

static void unite_column(Compiler *c, Field *united, Field column) {
    if (column.type->is_nullable && !united->type->is_nullable) {
        united->type = type_with_nullable(c, united->type, true);
    }
    if (column.time != united->time) {
        united->time = TIME_NONE;
    }
    united->is_cast |= column.is_cast;
}

Plan *plan_union(Compiler *c, Span span, PlanList inputs) {
    Plan *plan = plan_new(c, PLAN_UNION, span, NULL);
    plan_add_columns(c, plan, inputs.items[0]->columns);
    LIST_EACH (input, inputs) {
        plan_add_input(c, plan, *input);
        for (int i = 0; i < plan->columns.count; i++) {
            unite_column(c, &plan->columns.items[i], (*input)->columns.items[i]);
        }
    }
    return plan;
}

Plan *plan_sink(Compiler *c, Span span, Plan *input, PlanSink sink) {
    Plan *plan = plan_new(c, PLAN_SINK, span, input);
    plan->sink = sink;
    plan_add_columns(c, plan, input->columns);
    return plan;
}

Plan *plan_copy(Compiler *c, const Plan *plan, Plan *const *inputs) {
    Plan *copy = ARENA_NEW(c->arena, Plan);
    *copy = *plan;
    copy->inputs = (PlanList){0};
    for (int i = 0; i < plan->inputs.count; i++) {
        LIST_PUSH(c->arena, &copy->inputs, inputs[i]);
    }
    return copy;
}

const Plan *plan_below_filters_and_projections(const Plan *plan) {
    while (plan_filters_or_projects(plan)) {
        plan = plan_input(plan);
    }
    return plan;
}
