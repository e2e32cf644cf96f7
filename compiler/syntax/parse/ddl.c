// CREATE, ALTER, DROP and USE.
#include "compiler/syntax/parse/grammar.h"

static AstFunctionForm parse_function_form(Parser *p) {
    static const struct {
        const char *phrase;
        int word_count; // Before FUNCTION.
        AstFunctionForm form;
    } FORMS[] = {{"TABLE FUNCTION", 1, AST_PLAIN},
                 {"AGGREGATE FUNCTION", 1, AST_AGGREGATE},
                 {"TABLE AGGREGATE FUNCTION", 2, AST_TABLE_AGGREGATE}};
    for (int i = 0; i < STD_COUNT(FORMS); i++) {
        if (parser_at(p, FORMS[i].phrase)) {
            p->token = parser_peek(p, FORMS[i].word_count);
            return FORMS[i].form;
        }
    }
    return AST_PLAIN;
}

// [TEMPORARY [SYSTEM]] TABLE [condition] name, and the like.
static AstSubject parse_subject(Parser *p, const char *condition, AstFunctionForm *form) {
    // In the order of AstObjectKind.
    static const char *const OBJECTS[] = {"CATALOG", "DATABASE", "TABLE", "VIEW", "FUNCTION"};
    const Token *start = p->token;
    AstSubject subject = {.is_temporary = parser_accept(p, "TEMPORARY")};
    subject.is_system = subject.is_temporary && parser_accept(p, "SYSTEM");
    parser_refuse(p, "MATERIALIZED TABLE");
    parser_refuse(p, "MODEL");
    *form = parse_function_form(p);
    subject.object = (AstObjectKind)PARSER_EXPECT_ANY(p, OBJECTS);
    if ((subject.is_temporary && subject.object < AST_TABLE) ||
        (subject.is_system && subject.object != AST_FUNCTION)) {
        parser_error(p, parser_span(p, start), "a %s %s is not supported",
                     subject.is_system ? "TEMPORARY SYSTEM" : "TEMPORARY", OBJECTS[subject.object]);
    }
    subject.is_conditional = parser_accept(p, condition);
    subject.path = subject.object == AST_FUNCTION ? parse_function_path(p) : parse_path(p);
    return subject;
}

static void parse_view_definition(Parser *p, AstCreate *create) {
    if (parser_at(p, "(")) {
        create->column_names = parse_name_list(p);
    }
    create->comment = parse_optional_comment(p);
    parser_expect(p, "AS");
    create->query = parse_query(p);
}

void parse_create(Parser *p, AstStatement *statement) {
    AstCreate *create = &statement->create;
    const Token *start = parser_advance(p);
    if (token_is(start, "REPLACE")) {
        create->mode = AST_REPLACE_ONLY;
    } else if (parser_accept(p, "OR REPLACE")) {
        create->mode = AST_CREATE_OR_REPLACE;
    }
    parser_refuse(p, "OR ALTER");
    AstFunctionForm form;
    create->subject = parse_subject(p, "IF NOT EXISTS", &form);
    AstObjectKind object = create->subject.object;
    if (create->mode != AST_CREATE_ONLY && object != AST_TABLE &&
        (create->mode == AST_REPLACE_ONLY || object < AST_TABLE)) {
        parser_error(p, parser_span(p, start), "REPLACE is not supported for this kind of object");
    }
    switch (object) {
    case AST_CATALOG:
    case AST_DATABASE:
        create->comment = parse_optional_comment(p);
        if (parser_accept(p, "WITH")) {
            create->options = parse_options(p);
        }
        break;
    case AST_TABLE: parse_table_definition(p, create); break;
    case AST_VIEW: parse_view_definition(p, create); break;
    case AST_FUNCTION: create->function = parse_function_definition(p, form); break;
    }
}

// The changes that several kinds of object share.
static bool parse_common_change(Parser *p, AstAlter *alter) {
    AstObjectKind object = alter->subject.object;
    if (object <= AST_TABLE && parser_accept(p, "SET")) {
        alter->kind = AST_ALTER_SET;
        alter->options = parse_options(p);
    } else if ((object == AST_CATALOG || object == AST_TABLE) && parser_accept(p, "RESET")) {
        alter->kind = AST_ALTER_RESET;
        alter->options = parse_option_keys(p);
    } else if ((object == AST_TABLE || object == AST_VIEW) && parser_accept(p, "RENAME TO")) {
        alter->kind = AST_ALTER_RENAME;
        alter->new_path = parse_path(p);
    } else {
        return false;
    }
    return true;
}

void parse_alter(Parser *p, AstStatement *statement) {
    AstAlter *alter = &statement->alter;
    parser_advance(p);
    AstFunctionForm form;
    alter->subject = parse_subject(p, "IF EXISTS", &form);
    if (parse_common_change(p, alter)) {
        return;
    }
    switch (alter->subject.object) {
    case AST_CATALOG:
        alter->kind = AST_ALTER_COMMENT;
        alter->text = parse_optional_comment(p);
        if (!alter->text) {
            parser_expected(p, "SET, RESET or COMMENT");
        }
        break;
    case AST_DATABASE: parser_expected(p, "SET"); break;
    case AST_TABLE: parse_table_change(p, alter); break;
    case AST_VIEW:
        alter->kind = AST_ALTER_QUERY;
        parser_expect(p, "AS");
        alter->query = parse_query(p);
        break;
    case AST_FUNCTION:
        alter->kind = AST_ALTER_FUNCTION;
        alter->function = parse_function_definition(p, form);
        break;
    }
}

void parse_drop(Parser *p, AstStatement *statement) {
    AstDrop *drop = &statement->drop;
    parser_advance(p);
    AstFunctionForm form;
    drop->subject = parse_subject(p, "IF EXISTS", &form);
    if (drop->subject.object == AST_DATABASE) {
        drop->is_cascade = !parser_accept(p, "RESTRICT") && parser_accept(p, "CASCADE");
    } else if (drop->subject.object == AST_FUNCTION && parser_at(p, "(")) {
        drop->names_overload = true;
        drop->parameter_types = parse_parameter_types(p);
    }
}

void parse_use(Parser *p, AstStatement *statement) {
    parser_advance(p);
    statement->use.object = parser_accept(p, "CATALOG") ? AST_CATALOG : AST_DATABASE;
    statement->use.path = parse_path(p);
}
