// The rules of the grammar that one file of the parser calls in another. None returns NULL, unless
// it is named parse_optional_* and its syntax is absent (cursor.h says what a failure does).
#pragma once
#include "compiler/syntax/parse/cursor.h"

// basic.c
AstName parse_name(Parser *p);
AstName parse_any_name(Parser *p);      // A reserved word too.
AstName parse_upper_word(Parser *p);    // Any word, reserved or not, in upper case.
AstNameList parse_name_list(Parser *p); // (a, b)
AstPath parse_path(Parser *p);
AstPath parse_table_path(Parser *p); // Or 'a file', with its hints.
AstName parse_optional_alias(Parser *p);
const char *parse_string(Parser *p);
// For text that will be a C string, which a NUL would cut short.
void parser_refuse_nul(Parser *p, Span span, const char *text, int32_t length);
const char *parse_optional_comment(Parser *p);
int32_t parse_count(Parser *p);
AstOptionList parse_options(Parser *p);     // ('key' = 'value', ...)
AstOptionList parse_option_keys(Parser *p); // ('key', ...)
AstHintList parse_hints(Parser *p);

// type.c
const AstType *parse_type(Parser *p);
const AstType *parse_jdbc_type(Parser *p); // Also SQL_INTEGER and the like.
bool parser_at_type(const Parser *p);
AstIntervalRange parse_interval_range(Parser *p);
bool parser_at_interval_unit(const Parser *p);

// literal.c
const AstExpr *parse_optional_literal(Parser *p);
AstExpr *parser_literal(Parser *p, Span span, AstLiteralKind kind, const char *text);
const AstExpr *parser_null(Parser *p, Span span);
const AstExpr *parser_signed_number(Parser *p, const Token *sign, const AstExpr *operand);

// expr.c
const AstExpr *parse_expr(Parser *p);
const AstExpr *parse_star_or_expr(Parser *p); // The start of an item of a select list.
const AstExpr *parse_value(Parser *p);        // Stops before a comparison, IN, LIKE, IS, AND or OR.
const AstExpr *parse_operand(Parser *p);      // Stops before any infix operator.
AstExprList parse_expr_list(Parser *p);
AstExpr *parser_node(Parser *p, AstExprKind kind, Span span);
AstExpr *parser_call(Parser *p, const char *name); // A special call, to be given arguments.
void parser_push(Parser *p, AstExpr *call, const AstExpr *argument);
void parser_push_all(Parser *p, AstExpr *call, AstExprList arguments);
void parser_push_symbol(Parser *p, AstExpr *call, const char *symbol);
// How many tokens have been passed, with each repeated operand written out.
int64_t parser_written_out(const Parser *p);
// Counts one more use of an operand of that size. Fails with the reason if there are too many.
void parser_repeat(Parser *p, Span span, int64_t operand_size, const char *reason);

// primary.c
const AstExpr *parse_primary(Parser *p);
const AstExpr *parse_name_expr(Parser *p);
const AstExpr *parse_row(Parser *p); // (a, b), as a ROW call even with one field.
AstExpr *parse_subquery(Parser *p, AstSubqueryKind kind, const AstExpr *left);

// call.c
const AstExpr *parse_call(Parser *p, const Token *start, AstPath path); // From the "(" on.
void parse_call_modifiers(Parser *p, AstCall *call);
AstSortKey parse_sort_direction(Parser *p, const AstExpr *expr);
AstSortKeyList parse_sort_keys(Parser *p);
const AstWindow *parse_window(Parser *p);

// special.c, and json.c for the arguments of its calls.
const AstExpr *parse_optional_special_call(Parser *p);
void parse_json_exists(Parser *p, AstExpr *call);
void parse_json_value(Parser *p, AstExpr *call);
void parse_json_query(Parser *p, AstExpr *call);
void parse_json_object(Parser *p, AstExpr *call);
void parse_json_array(Parser *p, AstExpr *call);

// jdbc_escape.c
const AstExpr *parse_jdbc_escape(Parser *p);

// terms.c
AstTermList parse_terms(Parser *p);
const AstExpr *parse_marker(Parser *p);

// query.c
bool parser_at_subquery(const Parser *p); // At the "(" of a query.
AstQuery *parse_query(Parser *p);
const AstQuery *parse_parenthesized_query(Parser *p);
const AstQuery *parse_table_query(Parser *p); // TABLE t

// from.c, match.c and unpivot.c
AstFrom *parse_from(Parser *p);
const AstMatch *parse_match(Parser *p, const AstFrom *input);
const AstUnpivot *parse_unpivot(Parser *p, const AstFrom *input);

// table.c: what follows the table's name.
void parse_table_definition(Parser *p, AstCreate *create);
void parse_table_change(Parser *p, AstAlter *alter);

// function.c
AstPath parse_function_path(Parser *p); // Its parts may be reserved words.
bool parser_at_call(const Parser *p);   // At such a path, and then "(".
const AstFunction *parse_function_definition(Parser *p, AstFunctionForm form);
AstTypeList parse_parameter_types(Parser *p); // (BIGINT, s STRING)

// ddl.c and show.c: each statement from its first word on.
void parse_create(Parser *p, AstStatement *statement);
void parse_alter(Parser *p, AstStatement *statement);
void parse_drop(Parser *p, AstStatement *statement);
void parse_use(Parser *p, AstStatement *statement);
void parse_show(Parser *p, AstStatement *statement);
void parse_describe(Parser *p, AstStatement *statement);

// statement.c
const AstStatement *parse_statement(Parser *p);
void parse_missing_end(Parser *p); // Fails at a token that follows a whole statement.
AstPartition parse_optional_partition(Parser *p);
