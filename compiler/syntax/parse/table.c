// The bodies of CREATE TABLE and ALTER TABLE: columns, constraints, watermarks and LIKE.
#include "compiler/syntax/parse/grammar.h"

static bool at_constraint(const Parser *p) {
    return parser_at(p, "CONSTRAINT") || parser_at(p, "PRIMARY KEY") || parser_at(p, "UNIQUE");
}

// A constraint on the column named, or on the table if that is NULL.
static void parse_constraint(Parser *p, AstSchema *schema, const AstName *column) {
    static const char *const KINDS[] = {"PRIMARY KEY", "UNIQUE"};
    const Token *start = p->token;
    AstConstraint constraint = {0};
    if (parser_accept(p, "CONSTRAINT")) {
        constraint.name = parse_name(p);
    }
    constraint.is_unique = PARSER_EXPECT_ANY(p, KINDS) == 1;
    if (column) {
        LIST_PUSH(p->arena, &constraint.columns, *column);
    } else {
        constraint.columns = parse_name_list(p);
    }
    constraint.is_enforced = parser_accept(p, "ENFORCED") || !parser_accept(p, "NOT ENFORCED");
    constraint.span = parser_span(p, start);
    LIST_PUSH(p->arena, &schema->constraints, constraint);
}

static void parse_watermark(Parser *p, AstSchema *schema) {
    const Token *start = p->token;
    AstWatermark *watermark = ARENA_NEW(p->arena, AstWatermark);
    parser_expect(p, "WATERMARK FOR");
    watermark->column = parse_path(p);
    parser_expect(p, "AS");
    watermark->expression = parse_expr(p);
    watermark->span = parser_span(p, start);
    if (schema->watermark) {
        parser_error(p, watermark->span, "more than one WATERMARK is not supported");
    }
    schema->watermark = watermark;
}

static void parse_column_body(Parser *p, AstSchema *schema, AstColumn *column) {
    if (parser_accept(p, "AS")) {
        column->kind = AST_COLUMN_COMPUTED;
        column->expression = parse_expr(p);
        return;
    }
    column->type = parse_type(p);
    if (parser_accept(p, "METADATA")) {
        column->kind = AST_COLUMN_METADATA;
        column->metadata_key = parser_accept(p, "FROM") ? parse_string(p) : NULL;
        column->is_virtual = parser_accept(p, "VIRTUAL");
    } else if (at_constraint(p)) {
        parse_constraint(p, schema, &column->name);
    }
    parser_refuse(p, "DEFAULT");
}

static void parse_column(Parser *p, AstSchema *schema, bool can_be_placed) {
    const Token *start = p->token;
    AstColumn column = {.kind = AST_COLUMN_PHYSICAL, .name = parse_name(p)};
    if (can_be_placed && parser_at(p, ".")) {
        parser_error(p, start->span, "altering a field of a column is not supported");
    }
    parse_column_body(p, schema, &column);
    column.comment = parse_optional_comment(p);
    if (can_be_placed) {
        column.is_first = parser_accept(p, "FIRST");
        if (!column.is_first && parser_accept(p, "AFTER")) {
            column.after = parse_name(p);
        }
    }
    column.span = parser_span(p, start);
    LIST_PUSH(p->arena, &schema->columns, column);
}

static void parse_element(Parser *p, AstSchema *schema, bool can_be_placed) {
    if (at_constraint(p)) {
        parse_constraint(p, schema, NULL);
    } else if (parser_at(p, "WATERMARK FOR")) {
        parse_watermark(p, schema);
    } else {
        parse_column(p, schema, can_be_placed);
    }
}

static void parse_elements(Parser *p, AstSchema *schema, bool can_be_placed) {
    parser_expect(p, "(");
    do {
        parse_element(p, schema, can_be_placed);
    } while (parser_accept(p, ","));
    parser_close_list(p);
}

// Only a list that a query follows may leave the types out.
static bool at_bare_names(const Parser *p) {
    const Token *token = p->token;
    while (token_is_name(token + 1) && token_is(token + 2, ",")) {
        token += 2;
    }
    if (!token_is_name(token + 1) || !token_is(token + 2, ")")) {
        return false;
    }
    while (token->kind != TOKEN_END && !token_is(token, ";") && !token_is(token, "AS")) {
        token++;
    }
    return token_is(token, "AS");
}

static void parse_bare_names(Parser *p, AstSchema *schema) {
    AstNameList names = parse_name_list(p);
    LIST_EACH (name, names) {
        LIST_PUSH(p->arena, &schema->columns, (AstColumn){AST_COLUMN_NAME_ONLY, name->span, *name});
    }
}

static const AstDistribution *parse_distribution(Parser *p) {
    static const char *const ALGORITHMS[] = {"HASH", "RANGE"};
    const Token *start = parser_advance(p);
    AstDistribution *distribution = ARENA_NEW(p->arena, AstDistribution);
    distribution->bucket_count = AST_UNSPECIFIED;
    bool has_columns = parser_accept(p, "BY");
    if (has_columns) {
        int algorithm = PARSER_ACCEPT_ANY(p, ALGORITHMS);
        distribution->algorithm = algorithm < 0 ? NULL : ALGORITHMS[algorithm];
        distribution->columns = parse_name_list(p);
    }
    if (parser_accept(p, "INTO")) {
        distribution->bucket_count = parse_count(p);
        parser_expect(p, "BUCKETS");
    } else if (!has_columns) {
        parser_expected(p, "BY or INTO");
    }
    distribution->span = parser_span(p, start);
    return distribution;
}

static AstLikeOption parse_like_option(Parser *p) {
    // In the order of their enums.
    static const char *const STRATEGIES[] = {"INCLUDING", "EXCLUDING", "OVERWRITING"};
    static const char *const FEATURES[] = {"ALL",      "CONSTRAINTS", "DISTRIBUTION", "GENERATED",
                                           "METADATA", "OPTIONS",     "PARTITIONS",   "WATERMARKS"};
    const Token *start = p->token;
    AstLikeOption option = {.strategy = (AstLikeStrategy)PARSER_EXPECT_ANY(p, STRATEGIES)};
    option.feature = (AstLikeFeature)PARSER_EXPECT_ANY(p, FEATURES);
    option.span = parser_span(p, start);
    return option;
}

static void parse_like(Parser *p, AstCreate *create) {
    create->like = parse_table_path(p);
    if (parser_accept(p, "(")) {
        while (!p->has_failed && !parser_accept(p, ")")) {
            LIST_PUSH(p->arena, &create->like_options, parse_like_option(p));
        }
    }
}

void parse_table_definition(Parser *p, AstCreate *create) {
    if (parser_at(p, "(")) {
        if (at_bare_names(p)) {
            parse_bare_names(p, &create->schema);
        } else {
            parse_elements(p, &create->schema, false);
        }
    }
    create->comment = parse_optional_comment(p);
    if (parser_at(p, "DISTRIBUTED")) {
        create->schema.distribution = parse_distribution(p);
    }
    if (parser_accept(p, "PARTITIONED BY")) {
        create->partition_keys = parse_name_list(p);
    }
    if (parser_accept(p, "WITH")) {
        create->options = parse_options(p);
    }
    if (create->mode == AST_CREATE_ONLY && parser_accept(p, "LIKE")) {
        parse_like(p, create);
    } else if (parser_accept(p, "AS")) {
        create->query = parse_query(p);
    } else if (create->mode != AST_CREATE_ONLY) {
        parser_expected(p, "AS and the query that replaces the table");
    }
}

// After ADD, partitions may have properties, which nothing reads. After DROP, commas part them.
static bool parse_partition_change(Parser *p, AstAlter *alter, AstAlterKind kind) {
    bool adds = kind == AST_ALTER_ADD_PARTITIONS;
    alter->is_conditional = parser_accept(p, adds ? "IF NOT EXISTS" : "IF EXISTS");
    if (!alter->is_conditional && !parser_at(p, "PARTITION")) {
        return false;
    }
    alter->kind = kind;
    do {
        if (!parser_at(p, "PARTITION")) {
            parser_expected(p, "PARTITION");
        }
        LIST_PUSH(p->arena, &alter->partitions, parse_optional_partition(p));
        if (adds && parser_accept(p, "WITH")) {
            parse_options(p);
        }
    } while (adds ? parser_at(p, "PARTITION") : parser_accept(p, ","));
    return true;
}

static void parse_schema_change(Parser *p, AstAlter *alter, AstAlterKind kind) {
    alter->kind = kind;
    if (parser_at(p, "DISTRIBUTION")) {
        alter->schema.distribution = parse_distribution(p);
    } else if (parser_at(p, "(")) {
        parse_elements(p, &alter->schema, true);
    } else {
        parse_element(p, &alter->schema, true);
    }
}

static void parse_removal(Parser *p, AstAlter *alter) {
    if (parser_accept(p, "PRIMARY KEY")) {
        alter->kind = AST_ALTER_DROP_PRIMARY_KEY;
    } else if (parser_accept(p, "WATERMARK")) {
        alter->kind = AST_ALTER_DROP_WATERMARK;
    } else if (parser_accept(p, "DISTRIBUTION")) {
        alter->kind = AST_ALTER_DROP_DISTRIBUTION;
    } else if (parser_at(p, "(")) {
        alter->kind = AST_ALTER_DROP_COLUMNS;
        alter->names = parse_name_list(p);
    } else {
        bool is_constraint = parser_accept(p, "CONSTRAINT");
        alter->kind = is_constraint ? AST_ALTER_DROP_CONSTRAINT : AST_ALTER_DROP_COLUMNS;
        LIST_PUSH(p->arena, &alter->names, parse_name(p));
    }
}

void parse_table_change(Parser *p, AstAlter *alter) {
    if (parser_accept(p, "ADD")) {
        if (!parse_partition_change(p, alter, AST_ALTER_ADD_PARTITIONS)) {
            parse_schema_change(p, alter, AST_ALTER_ADD);
        }
    } else if (parser_accept(p, "MODIFY")) {
        parse_schema_change(p, alter, AST_ALTER_MODIFY);
    } else if (parser_accept(p, "DROP")) {
        if (!parse_partition_change(p, alter, AST_ALTER_DROP_PARTITIONS)) {
            parse_removal(p, alter);
        }
    } else if (parser_accept(p, "RENAME")) {
        alter->kind = AST_ALTER_RENAME_COLUMN;
        LIST_PUSH(p->arena, &alter->names, parse_name(p));
        parser_expect(p, "TO");
        LIST_PUSH(p->arena, &alter->names, parse_name(p));
    } else {
        parser_expected(p, "ADD, MODIFY, DROP, RENAME, SET or RESET");
    }
}
