#include "compiler/binder/query/state_ttl.h"

#include "compiler/binder/options.h"
#include "compiler/catalog/options.h"

static OptionList hinted_times(Compiler *c, const Scope *scope) {
    OptionList options = {0};
    LIST_EACH (hint, scope->hints) {
        if (strcmp(hint->name.text, "STATE_TTL") == 0) {
            options = bind_options(c, options, hint->options);
        }
    }
    return options;
}

// The name by which a hint means the item, or NULL.
static const char *hint_name(const AstFrom *from) {
    if (from->alias.text || from->kind != AST_FROM_TABLE) {
        return from->alias.text;
    }
    return ast_last_name(from->table.path);
}

bool state_ttl_read(Compiler *c, const Scope *scope, const AstFrom *item,
                    int64_t *time_to_live_ms) {
    OptionList options = hinted_times(c, scope);
    LIST_EACH (option, options) {
        if (hint_name(item) && hint_means(option->key, hint_name(item))) {
            return option_duration_ms(c, options, option->key, time_to_live_ms);
        }
    }
    return true;
}

static void add_joined_names(Compiler *c, const AstFrom *from, NameList *names) {
    if (from->kind == AST_FROM_JOIN) {
        add_joined_names(c, from->join.left, names);
        add_joined_names(c, from->join.right, names);
    } else if (hint_name(from)) {
        LIST_PUSH(c->arena, names, hint_name(from));
    }
}

static bool means_any(const char *text, NameList names) {
    LIST_EACH (name, names) {
        if (hint_means(text, *name)) {
            return true;
        }
    }
    return false;
}

bool state_ttl_check_names(Compiler *c, const Scope *scope, const AstFrom *from) {
    NameList names = {0};
    add_joined_names(c, from, &names);
    OptionList options = hinted_times(c, scope);
    LIST_EACH (option, options) {
        if (!means_any(option->key, names)) {
            diag_error(c, option->span, "unknown table '%s' in the STATE_TTL hint", option->key);
            diag_suggest(c, option->key, names);
            return false;
        }
    }
    return true;
}

bool state_ttl_apply(Compiler *c, const Scope *scope, const AstFrom *from, Plan *aggregate) {
    if (!from || aggregate->kind != PLAN_AGGREGATE) {
        return true;
    }
    return state_ttl_check_names(c, scope, from) &&
           state_ttl_read(c, scope, from, &aggregate->aggregate.time_to_live_ms);
}
