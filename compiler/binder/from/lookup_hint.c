#include "compiler/binder/from/lookup_hint.h"

#include "compiler/binder/options.h"
#include "compiler/catalog/options.h"

static const char *const retry_keys[] = {"retry-predicate", "retry-strategy", "fixed-delay",
                                         "max-attempts", NULL};

static bool is_lookup_hint(const AstHint *hint) {
    return strcmp(hint->name.text, "LOOKUP") == 0;
}

// By its alias, or by its own name with or without the path before that.
static bool names_item(const char *name, const AstFrom *item) {
    if (item->alias.text && strcmp(name, item->alias.text) == 0) {
        return true;
    }
    return item->kind == AST_FROM_TABLE && hint_means(name, ast_last_name(item->table.path));
}

static bool names_any_item(const char *name, const AstFrom *from) {
    return from->kind == AST_FROM_JOIN
               ? names_any_item(name, from->join.left) || names_any_item(name, from->join.right)
               : names_item(name, from);
}

// These choose among ways to get the same rows, and every lookup here is ordered.
static bool check_advice(Compiler *c, OptionList options) {
    static const char *const modes[] = {"ordered", "allow_unordered", NULL};
    bool truth = false;
    int mode = 0;
    int64_t number = 0;
    return option_boolean(c, options, "async", &truth) &&
           option_boolean(c, options, "shuffle", &truth) &&
           option_choice(c, options, "output-mode", modes, &mode) &&
           option_integer(c, options, "capacity", 1, INT32_MAX, &number) &&
           option_duration_ms(c, options, "timeout", &number);
}

static bool read_retry(Compiler *c, Span span, OptionList options, LookupRetry *retry) {
    const char *missing = NULL;
    bool has_any = false;
    for (const char *const *key = retry_keys; *key; key++) {
        has_any |= option_find(options, *key) != NULL;
        missing = missing || option_find(options, *key) ? missing : *key;
    }
    if (has_any && missing) {
        return diag_error(c, span, "a LOOKUP hint that retries needs the option '%s'", missing);
    }
    int choice = 0;
    return option_choice(c, options, "retry-predicate", (const char *[]){"lookup_miss", NULL},
                         &choice) &&
           option_choice(c, options, "retry-strategy", (const char *[]){"fixed_delay", NULL},
                         &choice) &&
           option_duration_ms(c, options, "fixed-delay", &retry->delay_ms) &&
           option_integer(c, options, "max-attempts", 1, INT32_MAX, &retry->count);
}

static bool check_hint(Compiler *c, const AstHint *hint, const AstFrom *from) {
    OptionList options = bind_options(c, (OptionList){0}, hint->options);
    NameList keys = {0};
    option_keys_add(c, &keys, retry_keys);
    option_keys_add(
        c, &keys,
        (const char *[]){"table", "async", "shuffle", "output-mode", "capacity", "timeout", NULL});
    if (!options_check_known(c, options, "", keys, "the LOOKUP hint")) {
        return false;
    }
    const Option *table = option_find(options, "table");
    if (!table) {
        return diag_error(c, hint->name.span, "a LOOKUP hint needs the option 'table'");
    }
    if (!names_any_item(table->value, from)) {
        return diag_error(c, table->span, "unknown table '%s' in the LOOKUP hint", table->value);
    }
    return check_advice(c, options) && read_retry(c, hint->name.span, options, &(LookupRetry){0});
}

bool lookup_hints_check(Compiler *c, const Scope *scope, const AstFrom *from) {
    LIST_EACH (hint, scope->hints) {
        if (is_lookup_hint(hint) && !check_hint(c, hint, from)) {
            return false;
        }
    }
    return true;
}

bool lookup_hint_read(Compiler *c, const Scope *scope, const AstFrom *item, LookupRetry *retry) {
    LIST_EACH (hint, scope->hints) {
        OptionList options = bind_options(c, (OptionList){0}, hint->options);
        if (is_lookup_hint(hint) && names_item(option_text(options, "table", ""), item)) {
            return read_retry(c, hint->name.span, options, retry);
        }
    }
    return true;
}
