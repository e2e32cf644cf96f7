// Data types, and the units of intervals.
#include "compiler/syntax/parse/grammar.h"

typedef struct TypeName {
    const char *phrase;
    SqlKind kind;
    int parameter_count;
    bool is_unbounded;
} TypeName;

// A longer phrase comes before its prefix.
static const TypeName TYPE_NAMES[] = {
    {"STRING", SQL_VARCHAR, 0, true},
    {"BYTES", SQL_VARBINARY, 0, true},
    {"BOOLEAN", SQL_BOOLEAN},
    {"TINYINT", SQL_TINYINT},
    {"SMALLINT", SQL_SMALLINT},
    {"INT", SQL_INT},
    {"INTEGER", SQL_INT},
    {"BIGINT", SQL_BIGINT},
    {"DECIMAL", SQL_DECIMAL, 2},
    {"DEC", SQL_DECIMAL, 2},
    {"NUMERIC", SQL_DECIMAL, 2},
    {"FLOAT", SQL_FLOAT},
    {"REAL", SQL_FLOAT},
    {"DOUBLE PRECISION", SQL_DOUBLE},
    {"DOUBLE", SQL_DOUBLE},
    {"VARCHAR", SQL_VARCHAR, 1},
    {"CHAR VARYING", SQL_VARCHAR, 1},
    {"CHARACTER VARYING", SQL_VARCHAR, 1},
    {"CHAR", SQL_CHAR, 1},
    {"CHARACTER", SQL_CHAR, 1},
    {"VARBINARY", SQL_VARBINARY, 1},
    {"BINARY VARYING", SQL_VARBINARY, 1},
    {"BINARY", SQL_BINARY, 1},
    {"DATE", SQL_DATE},
    {"TIME", SQL_TIME, 1},
    {"TIMESTAMP", SQL_TIMESTAMP, 1},
    {"TIMESTAMP_LTZ", SQL_TIMESTAMP_LTZ, 1},
    {"INTERVAL", SQL_INTERVAL_MILLIS},
    {"ARRAY", SQL_ARRAY},
    {"MULTISET", SQL_MULTISET},
    {"MAP", SQL_MAP},
    {"ROW", SQL_ROW},
};

// In the order of AstUnit, singular and then plural.
static const char *const UNITS[] = {
    "YEAR",  "QUARTER",  "MONTH",  "WEEK",  "DAY",  "HOUR",  "MINUTE",  "SECOND",
    "YEARS", "QUARTERS", "MONTHS", "WEEKS", "DAYS", "HOURS", "MINUTES", "SECONDS",
};

bool parser_at_interval_unit(const Parser *p) {
    for (int i = 0; i < STD_COUNT(UNITS); i++) {
        if (parser_at(p, UNITS[i])) {
            return true;
        }
    }
    return false;
}

static AstUnit parse_unit(Parser *p) {
    int index = PARSER_ACCEPT_ANY(p, UNITS);
    if (index < 0) {
        parser_expected(p, "YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE or SECOND");
        return AST_UNIT_SECOND;
    }
    return (AstUnit)(index % (STD_COUNT(UNITS) / 2));
}

// An optional (first), or (first, second) if `second` is not NULL.
static void parse_parameters(Parser *p, int32_t *first, int32_t *second) {
    if (parser_accept(p, "(")) {
        *first = parse_count(p);
        if (second && parser_accept(p, ",")) {
            *second = parse_count(p);
        }
        parser_expect(p, ")");
    }
}

AstIntervalRange parse_interval_range(Parser *p) {
    const Token *start = p->token;
    AstUnit first = parse_unit(p);
    AstIntervalRange range = {first, first, AST_UNSPECIFIED, AST_UNSPECIFIED};
    parse_parameters(p, &range.precision,
                     first == AST_UNIT_SECOND ? &range.fraction_precision : NULL);
    if (!parser_accept(p, "TO")) {
        return range;
    }
    range.last = parse_unit(p);
    bool is_valid = first == AST_UNIT_YEAR ? range.last == AST_UNIT_MONTH
                                           : first >= AST_UNIT_DAY && range.last > first;
    if (!is_valid) {
        parser_error(p, parser_span(p, start), "an interval cannot run from %s to %s", UNITS[first],
                     UNITS[range.last]);
    }
    if (range.last == AST_UNIT_SECOND) {
        parse_parameters(p, &range.fraction_precision, NULL);
    }
    return range;
}

static void parse_time_zone(Parser *p, AstType *type) {
    parser_refuse(p, "WITH TIME ZONE");
    if (type->kind == SQL_TIME) {
        parser_refuse(p, "WITH LOCAL TIME ZONE");
    }
    if (parser_accept(p, "WITH LOCAL TIME ZONE")) {
        type->kind = SQL_TIMESTAMP_LTZ;
    } else {
        parser_accept(p, "WITHOUT TIME ZONE");
    }
}

// SHOW CREATE prints Flink's name for the only set there is: all of Unicode.
static void parse_character_set(Parser *p) {
    if (parser_accept(p, "CHARACTER SET")) {
        AstName name = parse_name(p);
        if (name.text && strcmp(name.text, "UTF-16LE") != 0) {
            parser_error(p, name.span, "the character set '%s' is not supported", name.text);
        }
    }
}

static void parse_fields(Parser *p, AstType *type) {
    static const char *const OPENERS[] = {"<", "(", "<>"};
    static const char *const CLOSERS[] = {">", ")", NULL};
    const char *closer = CLOSERS[PARSER_EXPECT_ANY(p, OPENERS)];
    if (!closer) {
        return;
    }
    do {
        AstField field = {.name = parse_name(p)};
        field.type = parse_type(p);
        field.comment = p->token->kind == TOKEN_STRING ? parse_string(p) : NULL;
        LIST_PUSH(p->arena, &type->fields, field);
    } while (parser_accept(p, ","));
    parser_expect(p, closer);
}

static void parse_element_types(Parser *p, AstType *type) {
    parser_expect(p, "<");
    if (type->kind == SQL_MAP) {
        type->key = parse_type(p);
        parser_expect(p, ",");
    }
    type->element = parse_type(p);
    parser_expect(p, ">");
}

bool parser_at_type(const Parser *p) {
    for (int i = 0; i < STD_COUNT(TYPE_NAMES); i++) {
        if (parser_at(p, TYPE_NAMES[i].phrase)) {
            return true;
        }
    }
    return false;
}

static const TypeName *parse_type_name(Parser *p) {
    for (int i = 0; i < STD_COUNT(TYPE_NAMES); i++) {
        if (parser_accept(p, TYPE_NAMES[i].phrase)) {
            return &TYPE_NAMES[i];
        }
    }
    parser_refuse(p, "RAW");
    parser_refuse(p, "STRUCTURED");
    parser_refuse(p, "VARIANT");
    parser_expected(p, "a type");
    return &TYPE_NAMES[0];
}

static AstType *new_type(Parser *p, SqlKind kind) {
    AstType *type = ARENA_NEW(p->arena, AstType);
    *type = (AstType){.kind = kind, .precision = AST_UNSPECIFIED, .scale = AST_UNSPECIFIED};
    return type;
}

static AstType *parse_plain_type(Parser *p) {
    const TypeName *name = parse_type_name(p);
    AstType *type = new_type(p, name->kind);
    if (name->is_unbounded) {
        type->precision = SQL_MAX_LENGTH;
    } else if (name->parameter_count > 0) {
        parse_parameters(p, &type->precision, name->parameter_count > 1 ? &type->scale : NULL);
    }
    if (type->kind == SQL_CHAR || type->kind == SQL_VARCHAR) {
        parse_character_set(p);
    } else if (type->kind == SQL_TIME || type->kind == SQL_TIMESTAMP) {
        parse_time_zone(p, type);
    } else if (type->kind == SQL_INTERVAL_MILLIS) {
        type->interval = parse_interval_range(p);
        type->kind = type->interval.first <= AST_UNIT_MONTH ? SQL_INTERVAL_MONTHS : type->kind;
    } else if (type->kind == SQL_ARRAY || type->kind == SQL_MULTISET || type->kind == SQL_MAP) {
        parse_element_types(p, type);
    } else if (type->kind == SQL_ROW) {
        parse_fields(p, type);
    }
    return type;
}

const AstType *parse_type(Parser *p) {
    static const char *const SUFFIXES[] = {"ARRAY", "MULTISET"};
    const Token *start = p->token;
    int outer = parser_descend(p);
    AstType *type = parse_plain_type(p);
    while (true) {
        type->is_not_null = !parser_accept(p, "NULL") && parser_accept(p, "NOT NULL");
        type->span = parser_span(p, start);
        int suffix = PARSER_ACCEPT_ANY(p, SUFFIXES);
        if (suffix < 0) {
            break;
        }
        parser_wrap(p);
        const AstType *element = type;
        type = new_type(p, suffix == 0 ? SQL_ARRAY : SQL_MULTISET);
        type->element = element;
    }
    parser_ascend(p, outer);
    return type;
}

const AstType *parse_jdbc_type(Parser *p) {
    static const char PREFIX[] = "SQL_";
    const char *word = p->token->word;
    bool has_prefix = strncmp(word, PREFIX, strlen(PREFIX)) == 0;
    for (int i = 0; has_prefix && i < STD_COUNT(TYPE_NAMES); i++) {
        const TypeName *name = &TYPE_NAMES[i];
        if (name->kind == SQL_INTERVAL_MILLIS) {
            break; // It and those after it are more than a name.
        }
        if (strcmp(word + strlen(PREFIX), name->phrase) == 0) {
            AstType *type = new_type(p, name->kind);
            bool varies = name->kind == SQL_VARCHAR || name->kind == SQL_VARBINARY;
            type->precision = varies ? SQL_MAX_LENGTH : AST_UNSPECIFIED;
            type->span = parser_advance(p)->span;
            return type;
        }
    }
    return parse_type(p);
}
