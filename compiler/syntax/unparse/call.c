// Prints calls of functions, those with a syntax of their own among them.
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/unparse/printer.h"

// Flink prints the functions that it defines outside Calcite as names, the rest as keywords.
// clang-format off
static const char *const PRINTED_AS_NAMES[] = {
    "ARRAY_APPEND", "ARRAY_CONCAT", "ARRAY_CONTAINS", "ARRAY_DISTINCT", "ARRAY_EXCEPT",
    "ARRAY_INTERSECT", "ARRAY_JOIN", "ARRAY_MAX", "ARRAY_MIN", "ARRAY_POSITION", "ARRAY_PREPEND",
    "ARRAY_REMOVE", "ARRAY_REVERSE", "ARRAY_SLICE", "ARRAY_SORT", "ARRAY_UNION", "BTRIM",
    "CURRENT_WATERMARK", "ELT", "ENDSWITH", "GREATEST", "IFNULL", "JSON", "JSON_QUOTE",
    "JSON_STRING", "JSON_UNQUOTE", "LEAST", "MAP_ENTRIES", "MAP_FROM_ARRAYS", "MAP_KEYS",
    "MAP_UNION", "MAP_VALUES", "OBJECT_OF", "OBJECT_UPDATE", "PARSE_JSON", "PERCENTILE", "PRINTF",
    "REGEXP_COUNT", "REGEXP_EXTRACT_ALL", "REGEXP_INSTR", "REGEXP_SUBSTR", "SOURCE_WATERMARK",
    "SPLIT", "STARTSWITH", "TO_TIMESTAMP_LTZ", "TYPEOF", "UNHEX", "URL_DECODE", "URL_ENCODE",
};
// clang-format on

// The words between the arguments of a special call, where they are not commas.
static const struct {
    const char *name;
    const char *separators[3];
} SEPARATED[] = {
    {"TRIM", {" ", " FROM "}},
    {"POSITION", {" IN ", " FROM "}},
    {"OVERLAY", {" PLACING ", " FROM ", " FOR "}},
    {"EXTRACT", {" FROM "}},
    {"FLOOR", {" TO "}},
    {"CEIL", {" TO "}},
};

static bool is_named(const AstCall *call, const char *name) {
    return strcmp(call->name, name) == 0;
}

static void put_after(Printer *out, const char *before, const AstExpr *expr) {
    printer_put(out, before);
    printer_expr(out, expr);
}

static void put_case(Printer *out, AstExprList arguments) {
    printer_put(out, "CASE");
    for (int i = 0; i + 1 < arguments.count; i += 2) {
        put_after(out, " WHEN ", arguments.items[i]);
        put_after(out, " THEN ", arguments.items[i + 1]);
    }
    put_after(out, " ELSE ", LIST_LAST(arguments));
    printer_put(out, " END");
}

// `clause` points at the behaviour's symbol, which its value follows.
static void put_value_behavior(Printer *out, const AstExpr **clause, const char *event) {
    if (strcmp(clause[0]->symbol, "DEFAULT") == 0) {
        put_after(out, " DEFAULT ", clause[1]);
        printer_format(out, " ON %s", event);
    } else if (strcmp(clause[0]->symbol, "ERROR") == 0) {
        printer_format(out, " ERROR ON %s", event);
    }
}

static void put_json_search(Printer *out, const AstCall *call) {
    const AstExpr **items = call->arguments.items;
    printer_exprs(out, (AstExprList){items, 2, 2}, 0);
    if (call->returning) {
        printer_put(out, " RETURNING ");
        printer_type(out, call->returning);
    }
    if (is_named(call, "JSON_VALUE")) {
        put_value_behavior(out, items + 2, "EMPTY");
        put_value_behavior(out, items + 4, "ERROR");
    } else if (is_named(call, "JSON_QUERY")) {
        const char *wrapper = items[2]->symbol;
        printer_format(out, " %s%s ARRAY WRAPPER %s ON EMPTY %s ON ERROR",
                       strcmp(wrapper, "WITHOUT") == 0 ? "" : "WITH ", wrapper, items[3]->symbol,
                       items[4]->symbol);
    } else if (strcmp(items[2]->symbol, "FALSE") != 0) {
        printer_format(out, " %s ON ERROR", items[2]->symbol);
    }
}

static void put_json_constructor(Printer *out, AstExprList arguments, bool has_keys) {
    if (has_keys) {
        for (int i = 1; i < arguments.count; i += 2) {
            put_after(out, i > 1 ? ", KEY " : "KEY ", arguments.items[i]);
            put_after(out, " VALUE ", arguments.items[i + 1]);
        }
    } else {
        printer_exprs(out, arguments, 1);
    }
    put_after(out, arguments.count > 1 ? " " : "", arguments.items[0]);
}

static void put_special_arguments(Printer *out, const AstCall *call) {
    for (int form = 0; form < STD_COUNT(SEPARATED); form++) {
        if (is_named(call, SEPARATED[form].name)) {
            (is_named(call, "POSITION") ? printer_value : printer_expr)(out,
                                                                        call->arguments.items[0]);
            for (int i = 1; i < call->arguments.count; i++) {
                put_after(out, SEPARATED[form].separators[i - 1], call->arguments.items[i]);
            }
            return;
        }
    }
    bool is_object = is_named(call, "JSON_OBJECT") || is_named(call, "JSON_OBJECTAGG");
    if (is_object || is_named(call, "JSON_ARRAY") || is_named(call, "JSON_ARRAYAGG")) {
        put_json_constructor(out, call->arguments, is_object);
    } else if (strncmp(call->name, "JSON_", strlen("JSON_")) == 0) {
        put_json_search(out, call);
    } else {
        printer_exprs(out, call->arguments, 0);
    }
}

static void put_unified(Printer *out, const AstCall *call) {
    bool may_cast = out->member_casts && !is_named(call, "MULTISET");
    NameList casts = may_cast ? out->member_casts(out->c, out->casts_state, call) : (NameList){0};
    for (int i = 0; i < call->arguments.count; i++) {
        const char *type = may_cast ? casts.items[i] : NULL;
        printer_format(out, "%s%s", i > 0 ? ", " : "", type ? "CAST(" : "");
        printer_exprs(out, (AstExprList){&call->arguments.items[i], 1}, 0);
        if (type) {
            printer_format(out, " AS %s)", type);
        }
    }
}

static void put_special(Printer *out, const AstCall *call) {
    if (is_named(call, "CASE")) {
        put_case(out, call->arguments);
        return;
    }
    printer_put(out, call->name);
    if (is_named(call, "ARRAY") || is_named(call, "MAP") || is_named(call, "MULTISET")) {
        printer_put(out, "[");
        put_unified(out, call);
        printer_put(out, "]");
    } else if (call->arguments.count > 0 || is_named(call, "DESCRIPTOR")) {
        printer_put(out, "(");
        put_special_arguments(out, call);
        printer_put(out, ")");
    }
}

static bool is_printed_as_name(const AstCall *call) {
    const char *name = call->name;
    bool is_word =
        name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] == '\0' && *name > '9';
    bool starts_a_setting = is_named(call, "SET") || is_named(call, "RESET"); // To the lexer.
    return call->is_quoted || call->path.parts.count > 1 || !is_word || starts_a_setting ||
           keyword_is_structural(name) ||
           keyword_is_among(name, PRINTED_AS_NAMES, STD_COUNT(PRINTED_AS_NAMES));
}

// One value and no modifier, which is all that EXTRACT can take.
static bool has_only_a_value(const AstCall *call) {
    if (call->arguments.count != 1 || call->is_distinct || call->filter || call->over ||
        call->within_group.count > 0 || call->null_treatment != AST_NULLS_UNSTATED) {
        return false;
    }
    const AstExpr *value = call->arguments.items[0];
    return value->kind != AST_STAR && value->kind != AST_NAMED_ARGUMENT &&
           value->kind != AST_TABLE_ARGUMENT && !ast_is_special(value, "DEFAULT");
}

static bool is_printed_as_extract(const AstCall *call) {
    static const char *const UNITS[] = {"HOUR",   "MINUTE", "MONTH", "QUARTER",
                                        "SECOND", "WEEK",   "YEAR"};
    return has_only_a_value(call) && keyword_is_among(call->name, UNITS, STD_COUNT(UNITS));
}

// Flink's validator turns NULLIF into a CASE before it prints a column's expression.
static void put_nullif(Printer *out, const AstCall *call) {
    AstExpr equality = {.kind = AST_CALL,
                        .call = {.name = "=", .is_special = true, .arguments = call->arguments}};
    put_after(out, "CASE WHEN ", &equality);
    put_after(out, " THEN NULL ELSE ", call->arguments.items[0]);
    printer_put(out, " END");
}

static void put_ordinary(Printer *out, const AstCall *call) {
    if (out->member_casts && is_named(call, "NULLIF")) {
        put_nullif(out, call);
        return;
    }
    if (is_printed_as_name(call)) {
        printer_path(out, call->path);
        printer_put(out, "(");
    } else {
        printer_format(out, is_printed_as_extract(call) ? "EXTRACT(%s FROM " : "%s(", call->name);
    }
    printer_put(out, call->is_distinct ? "DISTINCT " : "");
    if (is_named(call, "COALESCE") || is_named(call, "IFNULL")) {
        put_unified(out, call);
    } else {
        printer_exprs(out, call->arguments, 0);
    }
    printer_put(out, ")");
}

static void put_order_by(Printer *out, AstSortKeyList keys) {
    static const char *const NULLS[] = {[AST_NULLS_DEFAULT] = "",
                                        [AST_NULLS_FIRST] = " NULLS FIRST",
                                        [AST_NULLS_LAST] = " NULLS LAST"};
    LIST_EACH (key, keys) {
        put_after(out, key == keys.items ? "ORDER BY " : ", ", key->expr);
        printer_format(out, "%s%s", key->is_descending ? " DESC" : "", NULLS[key->nulls]);
    }
}

static void put_bound(Printer *out, const AstBound *bound) {
    static const char *const WORDS[] = {
        [AST_UNBOUNDED_PRECEDING] = "UNBOUNDED PRECEDING",
        [AST_PRECEDING] = " PRECEDING",
        [AST_CURRENT_ROW] = "CURRENT ROW",
        [AST_FOLLOWING] = " FOLLOWING",
        [AST_UNBOUNDED_FOLLOWING] = "UNBOUNDED FOLLOWING",
    };
    if (bound->offset) {
        printer_value(out, bound->offset);
    }
    printer_put(out, WORDS[bound->kind]);
}

// Starts a clause of a window, with a space unless it is the first.
static void start_clause(Printer *out) {
    printer_put(out, LIST_LAST(out->bytes) == '(' ? "" : " ");
}

static void put_window(Printer *out, const AstWindow *window) {
    printer_put(out, " OVER (");
    if (window->base.text) {
        printer_name(out, window->base.text);
    }
    if (window->partition_by.count > 0) {
        start_clause(out);
        printer_put(out, "PARTITION BY ");
        printer_exprs(out, window->partition_by, 0);
    }
    if (window->order_by.count > 0) {
        start_clause(out);
        put_order_by(out, window->order_by);
    }
    if (window->frame != AST_FRAME_NONE) {
        start_clause(out);
        printer_put(out, window->frame == AST_FRAME_ROWS ? "ROWS BETWEEN " : "RANGE BETWEEN ");
        put_bound(out, &window->lower);
        printer_put(out, " AND ");
        put_bound(out, &window->upper);
    }
    printer_put(out, ")");
}

void printer_call(Printer *out, const AstCall *call) {
    (call->is_special ? put_special : put_ordinary)(out, call);
    if (call->null_treatment != AST_NULLS_UNSTATED) {
        printer_put(out,
                    call->null_treatment == AST_IGNORE_NULLS ? " IGNORE NULLS" : " RESPECT NULLS");
    }
    if (call->within_group.count > 0) {
        printer_put(out, " WITHIN GROUP (");
        put_order_by(out, call->within_group);
        printer_put(out, ")");
    }
    if (call->filter) {
        put_after(out, " FILTER (WHERE ", call->filter);
        printer_put(out, ")");
    }
    if (call->over) {
        put_window(out, call->over);
    }
}
