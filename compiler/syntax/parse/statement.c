// Tells statements apart, and parses INSERT, statement sets, SET, RESET and EXPLAIN.
#include "compiler/syntax/parse/grammar.h"

// Statements that manage Java code or a Flink cluster.
static const char *const FOR_JVM[] = {
    "ADD JAR",   "REMOVE JAR", "LOAD MODULE",     "UNLOAD MODULE", "USE MODULES",
    "SHOW JOBS", "STOP JOB",   "SHOW PROCEDURES", "CALL",
};

// The rest of Flink's statements.
static const char *const UNSUPPORTED[] = {
    "SHOW MODELS",
    "SHOW CREATE MODEL",
    "SHOW MATERIALIZED TABLES",
    "SHOW CREATE MATERIALIZED TABLE",
    "ANALYZE TABLE",
    "TRUNCATE TABLE",
    "UPDATE",
    "DELETE",
    "MERGE",
    "UPSERT",
    "COMPILE PLAN",
    "COMPILE AND EXECUTE PLAN",
    "EXECUTE PLAN",
};

AstPartition parse_optional_partition(Parser *p) {
    AstPartition partition = {0};
    if (!parser_accept(p, "PARTITION")) {
        return partition;
    }
    parser_expect(p, "(");
    do {
        AstPartitionValue entry = {.key = parse_name(p)};
        entry.value = parser_accept(p, "=") ? parse_operand(p) : NULL;
        if (entry.value && entry.value->kind != AST_LITERAL) {
            parser_error(p, entry.value->span, "a partition's value must be a literal");
        } else if (entry.value && entry.value->literal.kind == AST_LITERAL_STRING) {
            parser_refuse_nul(p, entry.value->span, entry.value->literal.text,
                              entry.value->literal.length);
        }
        LIST_PUSH(p->arena, &partition, entry);
    } while (parser_accept(p, ","));
    parser_expect(p, ")");
    return partition;
}

static void parse_insert(Parser *p, AstStatement *statement) {
    static const char *const MODES[] = {"INTO", "OVERWRITE"};
    AstInsert *insert = &statement->insert;
    parser_accept(p, "EXECUTE");
    parser_expect(p, "INSERT");
    insert->is_overwrite = PARSER_EXPECT_ANY(p, MODES) == 1;
    insert->table = parse_path(p);
    insert->hints = parse_hints(p);
    insert->partition = parse_optional_partition(p);
    if (parser_at(p, "(") && !parser_at_subquery(p)) {
        insert->columns = parse_name_list(p);
    }
    insert->query = parse_query(p);
}

static const AstStatement *parse_as(Parser *p, AstStatementKind kind,
                                    void (*parse)(Parser *, AstStatement *)) {
    const Token *start = p->token;
    AstStatement *statement = ARENA_NEW(p->arena, AstStatement);
    statement->kind = kind;
    p->repeated_tokens = 0;
    parse(p, statement);
    statement->span = parser_span(p, start);
    return statement;
}

static void parse_statement_set(Parser *p, AstStatement *statement) {
    static const char *const OPENINGS[] = {"EXECUTE STATEMENT SET BEGIN", "STATEMENT SET BEGIN",
                                           "BEGIN STATEMENT SET ;"};
    PARSER_EXPECT_ANY(p, OPENINGS);
    do {
        LIST_PUSH(p->arena, &statement->inserts, parse_as(p, AST_STATEMENT_INSERT, parse_insert));
        parser_expect(p, ";");
    } while (parser_at(p, "INSERT"));
    if (!parser_accept(p, "END")) {
        parser_expected(p, "INSERT, or END to close the statement set");
    }
}

static void parse_setting(Parser *p, AstStatement *statement) {
    AstOption *setting = &statement->setting;
    parser_advance(p);
    if (parser_at(p, ";") || p->token->kind == TOKEN_END) {
        return;
    }
    setting->key_span = p->token->span;
    setting->key = parse_string(p);
    if (statement->kind == AST_STATEMENT_SET) {
        parser_expect(p, "=");
        setting->value_span = p->token->span;
        setting->value = parse_string(p);
    }
}

static AstNameList parse_explain_details(Parser *p) {
    static const char *const DETAILS[] = {"ESTIMATED_COST", "CHANGELOG_MODE", "JSON_EXECUTION_PLAN",
                                          "PLAN_ADVICE"};
    AstNameList details = {0};
    bool is_parenthesized = parser_at(p, "(") && !parser_at_subquery(p) && parser_accept(p, "(");
    do {
        Span span = p->token->span;
        int index = details.count > 0 || is_parenthesized ? PARSER_EXPECT_ANY(p, DETAILS)
                                                          : PARSER_ACCEPT_ANY(p, DETAILS);
        if (index < 0) {
            break;
        }
        LIST_PUSH(p->arena, &details, (AstName){DETAILS[index], span});
    } while (parser_accept(p, ","));
    if (is_parenthesized) {
        parser_expect(p, ")");
    }
    return details;
}

static bool has_plan(const AstStatement *statement) {
    if (statement->kind == AST_STATEMENT_CREATE) {
        return statement->create.subject.object == AST_TABLE && statement->create.query;
    }
    return statement->kind == AST_STATEMENT_QUERY || statement->kind == AST_STATEMENT_INSERT ||
           statement->kind == AST_STATEMENT_INSERT_SET;
}

static void parse_explain(Parser *p, AstStatement *statement) {
    parser_advance(p);
    if (!parser_accept(p, "PLAN FOR")) {
        statement->explain.details = parse_explain_details(p);
    }
    int outer = parser_descend(p);
    const AstStatement *subject = parse_statement(p);
    parser_ascend(p, outer);
    if (!has_plan(subject)) {
        parser_error(p, subject->span, "EXPLAIN of this statement is not supported");
    }
    statement->explain.statement = subject;
}

static void parse_query_statement(Parser *p, AstStatement *statement) {
    parser_accept(p, "EXECUTE");
    statement->query = parse_query(p);
}

// A longer phrase comes before its prefix.
static const struct {
    const char *phrase;
    AstStatementKind kind;
    void (*parse)(Parser *p, AstStatement *statement);
} STATEMENTS[] = {
    {"SELECT", AST_STATEMENT_QUERY, parse_query_statement},
    {"WITH", AST_STATEMENT_QUERY, parse_query_statement},
    {"VALUES", AST_STATEMENT_QUERY, parse_query_statement},
    {"TABLE", AST_STATEMENT_QUERY, parse_query_statement},
    {"(", AST_STATEMENT_QUERY, parse_query_statement},
    {"INSERT", AST_STATEMENT_INSERT, parse_insert},
    {"EXECUTE INSERT", AST_STATEMENT_INSERT, parse_insert},
    {"EXECUTE STATEMENT", AST_STATEMENT_INSERT_SET, parse_statement_set},
    {"EXECUTE", AST_STATEMENT_QUERY, parse_query_statement},
    {"STATEMENT", AST_STATEMENT_INSERT_SET, parse_statement_set},
    {"BEGIN", AST_STATEMENT_INSERT_SET, parse_statement_set},
    {"CREATE", AST_STATEMENT_CREATE, parse_create},
    {"REPLACE", AST_STATEMENT_CREATE, parse_create},
    {"ALTER", AST_STATEMENT_ALTER, parse_alter},
    {"DROP", AST_STATEMENT_DROP, parse_drop},
    {"USE", AST_STATEMENT_USE, parse_use},
    {"SHOW", AST_STATEMENT_SHOW, parse_show},
    {"DESCRIBE", AST_STATEMENT_DESCRIBE, parse_describe},
    {"DESC", AST_STATEMENT_DESCRIBE, parse_describe},
    {"SET", AST_STATEMENT_SET, parse_setting},
    {"RESET", AST_STATEMENT_RESET, parse_setting},
    {"EXPLAIN", AST_STATEMENT_EXPLAIN, parse_explain},
};

const AstStatement *parse_statement(Parser *p) {
    const Token *start = p->token;
    for (int i = 0; i < STD_COUNT(FOR_JVM); i++) {
        if (parser_at(p, FOR_JVM[i])) {
            parser_refuse(p, FOR_JVM[i]);
            diag_hint(
                p->c,
                "a job is native code with its connectors built in, and has no JVM or cluster");
        }
    }
    for (int i = 0; i < STD_COUNT(UNSUPPORTED); i++) {
        parser_refuse(p, UNSUPPORTED[i]);
    }
    for (int i = 0; i < STD_COUNT(STATEMENTS); i++) {
        if (parser_accept(p, STATEMENTS[i].phrase)) {
            p->token = start; // Each rule reads its own first words.
            return parse_as(p, STATEMENTS[i].kind, STATEMENTS[i].parse);
        }
    }
    parser_expected(p, "a statement");
    return parse_as(p, AST_STATEMENT_QUERY, parse_query_statement);
}
