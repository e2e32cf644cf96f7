// Hands scans and sinks to their connectors, and describes their tables to the job.
#include "compiler/lower/connectors/connector.h"

#include "compiler/catalog/connector.h"
#include "compiler/lower/cluster_job.h"
#include "compiler/lower/static_job.h"

#include <inttypes.h>

void lower_scan(Pipeline *p, const Plan *scan, IrValue chunk) {
    scan->scan.source->connector->source.lower(p, scan, chunk);
}

bool connector_takes_records(const Connector *connector) {
    return connector->sink.type != NULL;
}

bool connector_can_look_up(const Connector *connector) {
    return connector->lookup.type != NULL;
}

bool connector_selects_rows(const Connector *connector) {
    return connector->source.can_test != NULL;
}

bool connector_can_test(const Connector *connector, const Table *table, const Expr *test) {
    return connector_selects_rows(connector) && connector->source.can_test(table, test);
}

void lower_sink(Pipeline *p, const Plan *sink, const Row *row) {
    sink->sink.binding->connector->sink.lower(p, sink, row);
}

void connector_add_property(const Declaration *d, const char *key, const char *value) {
    IrValue key_text = ir_string(d->ir, key);
    IR_CALL(d->ir, rt_endpoint_add_property, d->endpoint, key_text, ir_string(d->ir, value));
}

void connector_add_number(const Declaration *d, const char *key, int64_t number) {
    connector_add_property(d, key, std_arena_format(d->c->arena, "%" PRId64, number));
}

static void declare_table(const Declaration *d, const Table *table, OptionRuleList rules) {
    IrValue full_name =
        ir_string(d->ir, std_arena_format(d->c->arena, "%s.%s.%s", table->catalog_name,
                                          table->database_name, table->name));
    IR_CALL(d->ir, rt_endpoint_set_table, d->endpoint, full_name,
            ir_data(d->ir, rules.items, (size_t)rules.count * sizeof *rules.items),
            ir_i32(rules.count));
    LIST_EACH (option, table->options) {
        IrValue key = ir_string(d->ir, option->key);
        const char *value = d->c->hides_secrets
                                ? rt_option_shown(d->c->arena, option->key, option->value)
                                : option->value;
        IR_CALL(d->ir, rt_endpoint_add_option, d->endpoint, key, ir_string(d->ir, value));
    }
}

IrValue declare_endpoint(Compiler *c, Ir *ir, IrValue job, const Plan *scan_or_sink) {
    const Plan *plan = scan_or_sink;
    bool is_scan = plan->kind == PLAN_SCAN;
    const Table *table = is_scan ? plan->scan.table : plan->sink.table;
    const Connector *connector =
        is_scan ? plan->scan.source->connector : plan->sink.binding->connector;

    cluster_job_check_endpoint(c, plan);
    IrValue name = ir_string(ir, table ? table->name : connector->name);
    IrValue type =
        ir_call_helper(ir, is_scan ? connector->source.type : connector->sink.type, NULL, 0);
    Declaration d = {c, ir,
                     is_scan ? IR_CALL(ir, rt_job_add_source, job, name, type)
                             : IR_CALL(ir, rt_job_add_sink, job, name, type)};
    if (table) {
        declare_table(&d, table, connector_option_rules(c, connector, table));
        FormatUseList uses = connector_format_uses(c, plan->span, connector, table);
        LIST_EACH (use, uses) {
            if (use->format->declare) {
                use->format->declare(c, ir, d.endpoint, use, !is_scan);
            }
        }
    }
    void (*declare)(const Declaration *, const Plan *) =
        is_scan ? connector->source.declare : connector->sink.declare;
    if (declare) {
        declare(&d, plan);
    }
    if (table) {
        static_job_check_table(c, ir_module_of(ir), plan->span, table, connector->name);
    }
    return d.endpoint;
}

IrValue declare_lookup_endpoint(Compiler *c, Ir *ir, IrValue job, const Plan *plan) {
    const PlanLookup *lookup = &plan->lookup;
    const Connector *connector = lookup->source->connector;
    IrValue name = ir_string(ir, lookup->table->name);
    IrValue type = ir_call_helper(ir, connector->lookup.type, NULL, 0);
    Declaration d = {c, ir, IR_CALL(ir, rt_job_add_lookup, job, name, type)};
    declare_table(&d, lookup->table, connector_option_rules(c, connector, lookup->table));
    connector->lookup.declare(&d, plan);
    static_job_check_table(c, ir_module_of(ir), plan->span, lookup->table, connector->name);
    return d.endpoint;
}
