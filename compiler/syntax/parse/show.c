// SHOW and DESCRIBE.
#include "compiler/syntax/parse/grammar.h"

typedef enum {
    TAKES_PATH = 1 << 0,
    TAKES_SCOPE = 1 << 1, // An optional FROM path or IN path.
    TAKES_PATTERN = 1 << 2,
} ShowParts;

static const struct {
    const char *phrase;
    AstShowKind kind;
    unsigned parts;
} FORMS[] = {
    {"CATALOGS", AST_SHOW_CATALOGS, TAKES_PATTERN},
    {"DATABASES", AST_SHOW_DATABASES, TAKES_SCOPE | TAKES_PATTERN},
    {"TABLES", AST_SHOW_TABLES, TAKES_SCOPE | TAKES_PATTERN},
    {"VIEWS", AST_SHOW_VIEWS, TAKES_SCOPE | TAKES_PATTERN},
    {"FUNCTIONS", AST_SHOW_FUNCTIONS, TAKES_SCOPE | TAKES_PATTERN},
    {"USER FUNCTIONS", AST_SHOW_USER_FUNCTIONS, TAKES_SCOPE | TAKES_PATTERN},
    {"COLUMNS FROM", AST_SHOW_COLUMNS, TAKES_PATH | TAKES_PATTERN},
    {"COLUMNS IN", AST_SHOW_COLUMNS, TAKES_PATH | TAKES_PATTERN},
    {"PARTITIONS", AST_SHOW_PARTITIONS, TAKES_PATH},
    {"CURRENT CATALOG", AST_SHOW_CURRENT_CATALOG},
    {"CURRENT DATABASE", AST_SHOW_CURRENT_DATABASE},
    {"CREATE CATALOG", AST_SHOW_CREATE_CATALOG, TAKES_PATH},
    {"CREATE TABLE", AST_SHOW_CREATE_TABLE, TAKES_PATH},
    {"CREATE VIEW", AST_SHOW_CREATE_VIEW, TAKES_PATH},
    {"CREATE FUNCTION", AST_SHOW_CREATE_FUNCTION, TAKES_PATH},
    {"MODULES", AST_SHOW_MODULES},
    {"FULL MODULES", AST_SHOW_FULL_MODULES},
    {"JARS", AST_SHOW_JARS},
};

static void parse_pattern(Parser *p, AstShow *show) {
    static const char *const OPERATORS[] = {"LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE"};
    int index = PARSER_ACCEPT_ANY(p, OPERATORS);
    if (index >= 0) {
        show->is_negated = index % 2 == 1;
        show->ignores_case = index >= 2;
        show->pattern = parse_string(p);
    }
}

static void parse_show_parts(Parser *p, AstShow *show, unsigned parts) {
    bool has_scope = (parts & TAKES_SCOPE) && (parser_accept(p, "FROM") || parser_accept(p, "IN"));
    if (show->kind == AST_SHOW_COLUMNS || show->kind == AST_SHOW_CREATE_TABLE) {
        show->path = parse_table_path(p);
    } else if (has_scope || (parts & TAKES_PATH)) {
        show->path =
            show->kind == AST_SHOW_CREATE_FUNCTION ? parse_function_path(p) : parse_path(p);
    }
    if (parts & TAKES_PATTERN) {
        parse_pattern(p, show);
    }
    if (show->kind == AST_SHOW_PARTITIONS) {
        show->partition = parse_optional_partition(p);
    }
}

void parse_show(Parser *p, AstStatement *statement) {
    parser_advance(p);
    for (int i = 0; i < STD_COUNT(FORMS); i++) {
        if (parser_accept(p, FORMS[i].phrase)) {
            statement->show.kind = FORMS[i].kind;
            parse_show_parts(p, &statement->show, FORMS[i].parts);
            return;
        }
    }
    parser_expected(p, "what to show, such as TABLES");
}

// The words are not reserved, so that DESCRIBE catalog describes a table.
static bool accept_before_name(Parser *p, const char *word) {
    return parser_peek(p, 1)->kind != TOKEN_SYMBOL && parser_peek(p, 1)->kind != TOKEN_END &&
           parser_accept(p, word);
}

void parse_describe(Parser *p, AstStatement *statement) {
    const Token *start = parser_advance(p);
    statement->describe.object = AST_TABLE;
    if (accept_before_name(p, "CATALOG")) {
        statement->describe.object = AST_CATALOG;
    } else if (accept_before_name(p, "DATABASE")) {
        statement->describe.object = AST_DATABASE;
    } else if (accept_before_name(p, "FUNCTION")) {
        statement->describe.object = AST_FUNCTION;
    } else if (accept_before_name(p, "JOB") || accept_before_name(p, "MODEL")) {
        parser_error(p, parser_span(p, start), "DESCRIBE %s is not supported", start[1].word);
    }
    statement->describe.is_extended = parser_accept(p, "EXTENDED");
    AstObjectKind object = statement->describe.object;
    statement->describe.path = object == AST_FUNCTION ? parse_function_path(p)
                               : object == AST_TABLE  ? parse_table_path(p)
                                                      : parse_path(p);
}
