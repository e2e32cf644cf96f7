//     table  =>  Watermark(Project(computed columns, Scan))
#include "compiler/binder/from/relation.h"

#include "compiler/binder/expr.h"
#include "compiler/binder/options.h"
#include "compiler/binder/paths.h"
#include "compiler/binder/query/names.h"
#include "compiler/binder/table_expressions.h"
#include "compiler/catalog/connector.h"
#include "compiler/plan/build.h"

enum { MAX_VIEW_DEPTH = 200, MAX_OPERATION_DEPTH = 1000 };

static bool needs_normalizing(Compiler *c, const SourceBinding *source) {
    bool has_upserts =
        (source->changes & (CHANGES_UPDATE_BEFORE | CHANGES_UPDATE_AFTER)) == CHANGES_UPDATE_AFTER;
    return has_upserts ||
           (c->settings->has_duplicate_cdc_events && source->changes != CHANGES_INSERT);
}

static void *report_missing_key(Compiler *c, Span use, const Table *table) {
    diag_error(c, use, "table '%s' needs a PRIMARY KEY, as %s", table->name,
               c->settings->has_duplicate_cdc_events
                   ? "'table.exec.source.cdc-events-duplicate' is set"
                   : "it holds upserts");
    diag_hint(c, "add PRIMARY KEY (column) NOT ENFORCED to its columns");
    return NULL;
}

static IntList scanned_primary_key(Compiler *c, const Table *table, ExprList values) {
    IntList positions = {0};
    LIST_EACH (column, table->primary_key) {
        LIST_PUSH(c->arena, &positions, values.items[*column]->column);
    }
    return positions;
}

static Plan *scan_table(Compiler *c, Span use, const Table *table) {
    if (table->columns.count == 0) {
        return diag_error(c, use, "table '%s' has no columns to read", table->name);
    }
    PlanScan scan = {table, connector_bind_source(c, use, table)};
    ExprList values;
    if (!scan.source || !bind_table_columns(c, use, table, &values)) {
        return NULL;
    }
    NameList names = {0};
    for (int i = 0; i < table->columns.count; i++) {
        LIST_PUSH(c->arena, &names, table->columns.items[i].name);
        if (table->columns.items[i].kind != COLUMN_COMPUTED) {
            LIST_PUSH(c->arena, &scan.columns, i);
        }
    }
    Plan *plan = plan_scan(c, use, scan);
    bool has_watermark = table->watermark && !c->settings->is_batch;
    bool normalizes = needs_normalizing(c, scan.source);
    if (normalizes && table->primary_key.count == 0) {
        return report_missing_key(c, use, table);
    }
    if (normalizes && !has_watermark) {
        plan = plan_normalize(c, use, plan, scanned_primary_key(c, table, values));
    }
    if (scan.columns.count < table->columns.count) {
        plan = plan_project(c, use, plan, values, names);
    }
    if (!has_watermark) {
        return plan;
    }
    PlanWatermark watermark = {table->time_column, bind_table_watermark(c, table)};
    if (!watermark.value) {
        return NULL;
    }
    plan = plan_watermark(c, use, plan, watermark); // Only a source's stage can compute it.
    return normalizes ? plan_normalize(c, use, plan, table->primary_key) : plan;
}

static Plan *bind_operation(Compiler *c, Environment inside, const View *view) {
    if (++inside.operation_depth > MAX_OPERATION_DEPTH) {
        return diag_error(c, (Span){0}, "a table is a chain of more than %d operations",
                          MAX_OPERATION_DEPTH);
    }
    Catalog *current = c->catalog;
    c->catalog = view->catalog;
    Plan *plan = bind_query(c, inside, view->query);
    c->catalog = current;
    return plan;
}

// What a view reads may have changed since it was defined, but its own columns stay as they were.
static Plan *as_defined(Compiler *c, Span use, const CatalogEntry *entry, Plan *plan) {
    NameIndex index = name_index_of(c->arena, names_of_fields(c, plan->columns));
    ExprList values = {0};
    LIST_EACH (column, entry->view->query_columns) {
        int position = name_index_find(&index, column->name);
        if (position == NAME_ABSENT) {
            return diag_error(c, use, "view '%s' has lost its column '%s'", entry->path.name,
                              column->name);
        }
        const Expr *value = bind_cast(c, use, column_of(c, use, plan, position), column->type);
        if (!value) {
            diag_hint(c, "column '%s' has changed its type since view '%s' was defined",
                      column->name, entry->path.name);
            return NULL;
        }
        LIST_PUSH(c->arena, &values, value);
    }
    return plan_project(c, use, plan, values, entry->view->column_names);
}

static Plan *bind_view(Compiler *c, Environment environment, Span use, const CatalogEntry *entry) {
    const View *view = entry->view;
    Environment inside = {.home = view->home,
                          .star_omissions = view->star_omissions,
                          .keeps_order = true,
                          .relations = environment.relations,
                          .view_depth = environment.view_depth,
                          .operation_depth = environment.operation_depth};
    if (view->rows || view->catalog) {
        return view->rows ? view->rows : bind_operation(c, inside, view);
    }
    if (++inside.view_depth > MAX_VIEW_DEPTH) {
        return diag_error(c, use, "views are nested more than %d deep", MAX_VIEW_DEPTH);
    }
    Plan *plan = bind_query(c, inside, view->query);
    return plan ? as_defined(c, use, entry, plan) : NULL;
}

static Plan *bind_shared(Compiler *c, Environment environment, Span use,
                         const CatalogEntry *entry) {
    SharedRelationList *relations = environment.relations;
    const Catalog *catalog = entry->view && !entry->view->catalog ? c->catalog : NULL;
    LIST_EACH (shared, *relations) {
        if (shared->entry == entry && shared->catalog == catalog) {
            return shared->plan ? shared->plan
                                : diag_error(c, use, "view '%s' is defined in terms of itself",
                                             entry->path.name);
        }
    }
    int position = relations->count;
    LIST_PUSH(c->arena, relations, (SharedRelation){entry, catalog});
    Plan *plan =
        entry->table ? scan_table(c, use, entry->table) : bind_view(c, environment, use, entry);
    relations->items[position].plan = plan;
    return plan;
}

static IntList omitted_columns(Compiler *c, const Table *table, StarOmissions omissions) {
    IntList omitted = {0};
    for (int i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        if (column->is_virtual &&
            (column->has_own_key ? omissions.with_key : omissions.without_key)) {
            LIST_PUSH(c->arena, &omitted, i);
        }
    }
    return omitted;
}

Relation bind_relation(Compiler *c, Environment environment, AstPath path, AstHintList hints) {
    Plan *common = find_common_table(environment, path);
    if (common) {
        return (Relation){check_no_options_hint(c, hints) ? common : NULL,
                          ast_name_texts(c, path.parts)};
    }
    Relation relation = {0};
    const CatalogEntry *entry = bind_entry(c, environment.home, path);
    if (!entry || (entry->view && !check_no_options_hint(c, hints))) {
        return relation;
    }
    const Table *hinted = table_with_hints(c, entry->table, hints);
    if (entry->table && !hinted) {
        return relation;
    }
    relation.plan = hinted == entry->table ? bind_shared(c, environment, path.span, entry)
                                           : scan_table(c, path.span, hinted);
    LIST_PUSH(c->arena, &relation.path, entry->path.database.catalog);
    LIST_PUSH(c->arena, &relation.path, entry->path.database.name);
    LIST_PUSH(c->arena, &relation.path, entry->path.name);
    if (entry->table && !path.entry) { // An operation of the Table API passes on all columns.
        relation.omitted = omitted_columns(c, entry->table, environment.star_omissions);
    }
    return relation;
}

Plan *bind_whole_relation(Compiler *c, Environment environment, AstPath path, const char *needed) {
    Relation relation = bind_relation(c, environment, path, (AstHintList){0});
    if (!relation.plan || relation.omitted.count == 0) {
        return relation.plan;
    }
    IntList kept = {0};
    for (int i = 0; i < relation.plan->columns.count; i++) {
        if (!positions_contain(relation.omitted, i) ||
            (needed && strcmp(relation.plan->columns.items[i].name, needed) == 0)) {
            LIST_PUSH(c->arena, &kept, i);
        }
    }
    return kept.count > 0 ? plan_select(c, path.span, relation.plan, kept)
                          : report_empty_star(c, path.span);
}
