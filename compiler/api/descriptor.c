#include "compiler/api/descriptor.h"

#include "compiler/api/schema.h"
#include "compiler/binder/statement/statement.h"

StcDescriptor *stc_descriptor(StcEnvironment *env, const char *connector) {
    ENV_ENTER(env, NULL);
    StcDescriptor *descriptor = ARENA_NEW(&env->arena, StcDescriptor);
    *descriptor = (StcDescriptor){
        env, {.subject.object = AST_TABLE}, env_copy(env, connector, "the connector")};
    return descriptor->connector ? descriptor : NULL;
}

static StcDescriptor *add_option(StcDescriptor *descriptor, AstOptionList *options, const char *key,
                                 const char *value) {
    StcEnvironment *env = descriptor->env;
    AstOption option = {.key = env_copy(env, key, "the key")};
    option.value = env_copy(env, value, "the value");
    if (!option.key || !option.value) {
        return NULL;
    }
    LIST_PUSH(&env->arena, options, option);
    return descriptor;
}

StcDescriptor *stc_descriptor_option(StcDescriptor *descriptor, const char *key,
                                     const char *value) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    if (key && strcmp(key, "format") == 0) {
        return stc_descriptor_format(descriptor, value);
    }
    return add_option(descriptor, &descriptor->create.options, key, value);
}

StcDescriptor *stc_descriptor_format(StcDescriptor *descriptor, const char *format) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    format = env_copy(descriptor->env, format, "the format");
    descriptor->format = format ? format : descriptor->format;
    return format ? descriptor : NULL;
}

StcDescriptor *stc_descriptor_format_option(StcDescriptor *descriptor, const char *key,
                                            const char *value) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    return add_option(descriptor, &descriptor->format_options, key, value);
}

StcDescriptor *stc_descriptor_schema(StcDescriptor *descriptor, StcSchema *schema) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    if (!env_owns(descriptor->env, ENV_OF(schema), "the schema")) {
        return NULL;
    }
    descriptor->create.schema = schema->elements;
    return descriptor;
}

StcDescriptor *stc_descriptor_partitioned_by(StcDescriptor *descriptor, const char *columns) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    AstNameList keys;
    if (!env_read_names(descriptor->env, columns, "the list of columns", &keys)) {
        return NULL;
    }
    descriptor->create.partition_keys = keys;
    return descriptor;
}

StcDescriptor *stc_descriptor_comment(StcDescriptor *descriptor, const char *comment) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    comment = env_copy(descriptor->env, comment, "the comment");
    descriptor->create.comment = comment ? comment : descriptor->create.comment;
    return comment ? descriptor : NULL;
}

// ---- Declaring

static bool gather_options(const StcDescriptor *descriptor, AstOptionList *options) {
    Compiler *c = &descriptor->env->compiler;
    *options = (AstOptionList){0};
    LIST_PUSH(c->arena, options, (AstOption){"connector", descriptor->connector});
    LIST_APPEND(c->arena, options, descriptor->create.options);
    if (descriptor->format) {
        LIST_PUSH(c->arena, options, (AstOption){"format", descriptor->format});
    }
    LIST_EACH (option, descriptor->format_options) {
        if (!descriptor->format) {
            return diag_error(c, (Span){0},
                              "the descriptor has the format option '%s', but no format",
                              option->key);
        }
        const char *key = FORMAT(c, "%s.%s", descriptor->format, option->key);
        LIST_PUSH(c->arena, options, (AstOption){key, option->value});
    }
    return true;
}

static bool has_physical_column(const AstSchema *schema) {
    LIST_EACH (column, schema->columns) {
        if (column->kind == AST_COLUMN_PHYSICAL) {
            return true;
        }
    }
    return false;
}

static bool make_statement(const StcDescriptor *descriptor, FieldList columns, AstCreate *create) {
    StcEnvironment *env = descriptor->env;
    *create = descriptor->create;
    if (create->schema.columns.count == 0 && columns.count == 0) {
        diag_error(&env->compiler, (Span){0}, "the descriptor has no columns");
        diag_hint(&env->compiler, "give it some with stc_descriptor_schema");
        return false;
    }
    return gather_options(descriptor, &create->options);
}

const CatalogEntry *descriptor_declare(StcDescriptor *descriptor, FieldList columns) {
    AstCreate create;
    columns = has_physical_column(&descriptor->create.schema) ? (FieldList){0} : columns;
    return make_statement(descriptor, columns, &create)
               ? table_declare_unnamed(descriptor->env, descriptor->connector, create, columns)
               : NULL;
}

StcTable *stc_from_descriptor(StcDescriptor *descriptor) {
    ENV_ENTER(ENV_OF(descriptor), NULL);
    const CatalogEntry *entry = descriptor_declare(descriptor, (FieldList){0});
    return entry ? table_of_entry(descriptor->env, entry) : NULL;
}

static bool create_table(StcEnvironment *env, const char *path, const StcDescriptor *descriptor,
                         bool is_temporary) {
    AstCreate create;
    if (!env_owns(env, ENV_OF(descriptor), "the descriptor") ||
        !make_statement(descriptor, (FieldList){0}, &create) ||
        !env_read_path(env, path, &create.subject.path)) {
        return false;
    }
    create.subject.is_temporary = is_temporary;
    env_edit_catalog(env);
    return bind_create(&env->compiler, &create, &(PlanList){0});
}

bool stc_create_table(StcEnvironment *env, const char *path, StcDescriptor *descriptor) {
    ENV_ENTER(env, false);
    return create_table(env, path, descriptor, false);
}

bool stc_create_temporary_table(StcEnvironment *env, const char *path, StcDescriptor *descriptor) {
    ENV_ENTER(env, false);
    return create_table(env, path, descriptor, true);
}
