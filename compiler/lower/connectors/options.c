#include "compiler/lower/connectors/options.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

// Flink takes these with any connector. They concern only sources that make their own watermarks.
static const char *const common_keys[] = {
    "connector",
    "property-version",
    "scan.watermark.alignment.group",
    "scan.watermark.alignment.max-drift",
    "scan.watermark.alignment.update-interval",
    "scan.watermark.emit.strategy",
    "scan.watermark.idle-timeout",
    NULL,
};

void connector_report_missing(Compiler *c, Span use, const Table *table, const char *key) {
    diag_error(c, use, "table '%s' lacks the required option '%s'", table->name, key);
    diag_about(c, table->name);
}

bool connector_option_is_deferred(const Option *option) {
    return strstr(option->value, RT_OPTION_VARIABLE) != NULL;
}

bool connector_has_letters(const Table *table, RtLetterKind kind) {
    return option_find(table->options, rt_letters_option(kind)) != NULL;
}

static bool check_value(Compiler *c, const Option *option, RtOptionKind kind) {
    if (kind == RT_OPTION_UNSUPPORTED) {
        return diag_error(c, option->span, "option '%s' is not supported", option->key);
    }
    const char *expected = rt_option_expectation(kind, option->value);
    return !expected || connector_option_is_deferred(option) || option_invalid(c, option, expected);
}

static void add_rule(Compiler *c, OptionRuleList *rules, ConnectorOption option) {
    RtOptionRule rule = {.kind = option.kind, .role = option.role};
    assert(strlen(option.key) < sizeof rule.key);
    snprintf(rule.key, sizeof rule.key, "%s", option.key);
    LIST_PUSH(c->arena, rules, rule);
}

bool connector_has_option(const Connector *connector, const char *key) {
    for (const ConnectorOption *known = connector->options; known->key; known++) {
        if (strcmp(known->key, key) == 0) {
            return true;
        }
    }
    return false;
}

FormatOptionList connector_format_options(Compiler *c, const Connector *connector,
                                          const Table *table) {
    static const char *const prefixes[] = {"", "value.", "key."};
    FormatOptionList found = {0};
    for (int i = 0; i < STD_COUNT(prefixes); i++) {
        const char *key = std_arena_format(c->arena, "%sformat", prefixes[i]);
        const Option *option = option_find(table->options, key);
        if (option && connector_has_option(connector, key)) {
            LIST_PUSH(c->arena, &found,
                      (FormatOption){option, prefixes[i], format_named(option->value)});
        }
    }
    if (found.count == 0 && connector->default_format) {
        LIST_PUSH(c->arena, &found, (FormatOption){NULL, "", connector->default_format});
    }
    return found;
}

// The first rule that matches a key is the one that counts.
static void add_format_rules(Compiler *c, OptionRuleList *rules, const FormatOption *named) {
    for (const char *const *key = named->format->late_option_keys; key && *key; key++) {
        add_rule(c, rules,
                 (ConnectorOption){std_arena_format(c->arena, "%s%s", named->prefix, *key)});
    }
    const char *others = std_arena_format(c->arena, "%s%s.*", named->prefix, named->format->name);
    add_rule(c, rules, (ConnectorOption){others, .role = RT_VALUE_SHAPES_CODE});
}

OptionRuleList connector_option_rules(Compiler *c, const Connector *connector, const Table *table) {
    OptionRuleList rules = {0};
    for (const char *const *key = common_keys; *key; key++) {
        add_rule(c, &rules, (ConnectorOption){*key, .role = RT_VALUE_SHAPES_CODE});
    }
    FormatOptionList formats = connector_format_options(c, connector, table);
    LIST_EACH (named, formats) {
        if (named->format) {
            add_format_rules(c, &rules, named);
        }
    }
    if (formats.count > 0) {
        for (RtLetterKind kind = RT_LETTERS_BAD; kind <= RT_LETTERS_LATE; kind++) {
            add_rule(c, &rules,
                     (ConnectorOption){rt_letters_option(kind), .role = RT_PRESENCE_SHAPES_CODE});
        }
    }
    for (const ConnectorOption *known = connector->options; known->key; known++) {
        add_rule(c, &rules, *known);
    }
    return rules;
}

static bool shapes_code(OptionRuleList rules, const char *key) {
    LIST_EACH (rule, rules) {
        if (rt_option_key_matches(rule->key, key)) {
            return rule->role == RT_VALUE_SHAPES_CODE;
        }
    }
    return false;
}

static bool check_variables(Compiler *c, const Table *table, OptionRuleList rules) {
    LIST_EACH (option, table->options) {
        if (connector_option_is_deferred(option) && shapes_code(rules, option->key)) {
            return diag_error(c, option->span,
                              "option '%s' shapes the job's code, so it cannot come from the "
                              "environment",
                              option->key);
        }
        for (const char *rest = option->value; (rest = strstr(rest, RT_OPTION_VARIABLE));) {
            rest += strlen(RT_OPTION_VARIABLE);
            size_t length = strcspn(rest, "}$");
            if (length == 0 || rest[length] != '}') {
                return diag_error(c, option->span,
                                  "option '%s' must name a variable as in ${env:NAME}",
                                  option->key);
            }
        }
    }
    return true;
}

static bool check_keys(Compiler *c, const Table *table, const Connector *connector,
                       FormatOptionList formats) {
    NameList keys = {0};
    option_keys_add(c, &keys, common_keys);
    for (const ConnectorOption *known = connector->options; known->key; known++) {
        LIST_PUSH(c->arena, &keys, known->key);
    }
    LIST_EACH (named, formats) {
        for (const char *const *key = named->format->option_keys; *key; key++) {
            LIST_PUSH(c->arena, &keys, std_arena_format(c->arena, "%s%s", named->prefix, *key));
        }
    }
    if (formats.count > 0) {
        LIST_PUSH(c->arena, &keys, rt_letters_option(RT_LETTERS_BAD));
        LIST_PUSH(c->arena, &keys, rt_letters_option(RT_LETTERS_LATE));
    }
    bool takes_format = connector_has_option(connector, "format") || connector->has_messages;
    OptionList own = {0};
    LIST_EACH (option, table->options) {
        // Without a format, it is that which is missing, not its options that are unknown.
        bool is_for_format =
            formats.count == 0
                ? takes_format && strchr(option->key, '.')
                : !*formats.items->prefix && format_owns_option(formats.items->format, option->key);
        if (!is_for_format) {
            LIST_PUSH(c->arena, &own, *option);
        }
    }
    const char *owner = std_arena_format(c->arena, "the %s connector", connector->name);
    return options_check_known(c, own, "", keys, owner);
}

bool connector_check_options(Compiler *c, Span use, const Table *table, const Connector *connector,
                             const Format **format) {
    if (!check_variables(c, table, connector_option_rules(c, connector, table))) {
        return false;
    }
    FormatOptionList formats = connector_format_options(c, connector, table);
    LIST_EACH (named, formats) {
        if (named->option && !format_find(c, named->option)) {
            return false;
        }
    }
    *format = formats.count > 0 ? formats.items->format : NULL;
    if (!check_keys(c, table, connector, formats)) {
        return false;
    }
    for (const ConnectorOption *known = connector->options; known->key; known++) {
        const Option *option = option_find(table->options, known->key);
        if (!option && known->is_required) {
            connector_report_missing(c, use, table, known->key);
            return false;
        }
        if (option && !check_value(c, option, known->kind)) {
            return false;
        }
    }
    return true;
}
