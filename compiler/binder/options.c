#include "compiler/binder/options.h"

OptionList bind_options(Compiler *c, OptionList options, AstOptionList written) {
    OptionList merged = {0};
    NameIndex index = {0};
    LIST_EACH (option, options) {
        name_index_put(c->arena, &index, option->key, merged.count);
        LIST_PUSH(c->arena, &merged, *option);
    }
    LIST_EACH (node, written) {
        Option option = {node->key, node->value ? node->value : "", node->key_span};
        int position = name_index_find(&index, option.key);
        if (position == NAME_ABSENT) {
            name_index_put(c->arena, &index, option.key, merged.count);
            LIST_PUSH(c->arena, &merged, option);
        } else {
            merged.items[position] = option;
        }
    }
    return merged;
}

bool bind_option_change(Compiler *c, const AstAlter *alter, const char *required_key,
                        OptionList *options) {
    if (alter->kind == AST_ALTER_SET) {
        *options = bind_options(c, *options, alter->options);
        return true;
    }
    LIST_EACH (option, alter->options) {
        if (strcmp(option->key, required_key) == 0) {
            return diag_error(c, option->key_span, "option '%s' cannot be reset", option->key);
        }
        *options = options_without(c, *options, option->key);
    }
    return true;
}

// The other hints only advise Flink's optimizer.
static bool is_options_hint(const AstHint *hint) {
    return strcmp(hint->name.text, "OPTIONS") == 0;
}

const Table *table_with_hints(Compiler *c, const Table *table, AstHintList hints) {
    LIST_EACH (hint, hints) {
        if (is_options_hint(hint) && c->settings->forbids_options_hints) {
            return diag_error(
                c, hint->name.span,
                "an OPTIONS hint needs 'table.dynamic-table-options.enabled' = 'true'");
        }
        if (is_options_hint(hint)) {
            Table *copy = ARENA_NEW(c->arena, Table);
            *copy = *table;
            copy->options = bind_options(c, table->options, hint->options);
            table = copy;
        }
    }
    return table;
}

bool hint_means(const char *text, const char *name) {
    const char *dot = strrchr(text, '.');
    return strcmp(text, name) == 0 || (dot && strcmp(dot + 1, name) == 0);
}

bool check_no_options_hint(Compiler *c, AstHintList hints) {
    LIST_EACH (hint, hints) {
        if (is_options_hint(hint)) {
            return diag_error(c, hint->name.span, "an OPTIONS hint needs a table, not a view");
        }
    }
    return true;
}
