// The syntax of statements. Include ast.h.
#pragma once
#include "compiler/syntax/ast_query.h"

typedef struct AstStatement AstStatement;
typedef LIST(const AstStatement *) AstStatementList;

typedef enum { AST_CATALOG, AST_DATABASE, AST_TABLE, AST_VIEW, AST_FUNCTION } AstObjectKind;

typedef enum {
    AST_COLUMN_PHYSICAL,
    AST_COLUMN_METADATA,
    AST_COLUMN_COMPUTED,
    AST_COLUMN_NAME_ONLY, // CREATE TABLE t (b, a) AS query.
} AstColumnKind;

typedef struct AstColumn {
    AstColumnKind kind;
    Span span;
    AstName name;
    const AstType *type;       // Physical and metadata columns.
    const AstExpr *expression; // Computed columns.
    const char *metadata_key;  // NULL without FROM.
    bool is_virtual;
    const char *comment;
    bool is_first; // ALTER TABLE ... FIRST.
    AstName after; // ALTER TABLE ... AFTER name.
} AstColumn;

// PRIMARY KEY or UNIQUE, whether written on a column or on the table.
typedef struct AstConstraint {
    Span span;
    AstName name;
    AstNameList columns;
    bool is_unique;
    bool is_enforced; // True unless NOT ENFORCED is written.
} AstConstraint;

typedef struct AstWatermark {
    Span span;
    AstPath column;
    const AstExpr *expression;
} AstWatermark;

// DISTRIBUTED BY [HASH | RANGE] (columns) INTO n BUCKETS
typedef struct AstDistribution {
    Span span;
    const char *algorithm; // "HASH", "RANGE" or NULL.
    AstNameList columns;
    int32_t bucket_count; // Or AST_UNSPECIFIED.
} AstDistribution;

// The elements of CREATE TABLE, or of ALTER TABLE's ADD and MODIFY.
typedef struct AstSchema {
    LIST(AstColumn) columns;
    LIST(AstConstraint) constraints;
    const AstWatermark *watermark;
    const AstDistribution *distribution;
} AstSchema;

typedef enum { AST_INCLUDING, AST_EXCLUDING, AST_OVERWRITING } AstLikeStrategy;

typedef enum {
    AST_LIKE_ALL,
    AST_LIKE_CONSTRAINTS,
    AST_LIKE_DISTRIBUTION,
    AST_LIKE_GENERATED,
    AST_LIKE_METADATA,
    AST_LIKE_OPTIONS,
    AST_LIKE_PARTITIONS,
    AST_LIKE_WATERMARKS,
} AstLikeFeature;

typedef struct AstLikeOption {
    Span span;
    AstLikeStrategy strategy;
    AstLikeFeature feature;
} AstLikeOption;

// key = literal, in PARTITION (...). The value is NULL for a bare key.
typedef struct AstPartitionValue {
    AstName key;
    const AstExpr *value;
} AstPartitionValue;
typedef LIST(AstPartitionValue) AstPartition;

// The words before FUNCTION. A table function is a plain one that RETURNS TABLE.
typedef enum { AST_PLAIN, AST_AGGREGATE, AST_TABLE_AGGREGATE } AstFunctionForm;

typedef enum { AST_UNSTATED, AST_YES, AST_NO } AstChoice;

// What follows a function's name in CREATE or ALTER.
typedef struct AstFunction {
    Span span;
    AstFunctionForm form;
    bool has_signature; // Flink's own spelling has none, and ALTER needs none.
    AstFieldList parameters;
    const AstType *result; // NULL for RETURNS TABLE (columns).
    AstFieldList columns;
    AstName language; // In upper case.
    AstChoice is_deterministic;
    AstChoice takes_null;      // CALLED, or RETURNS NULL, ON NULL INPUT.
    const AstExpr *expression; // RETURN expression.
    int expression_depth;
    AstName code;      // AS $$ code $$; the span leaves out the quotes.
    AstName symbol;    // AS 'symbol', or Flink's class.
    AstNameList files; // USING FILE 'a', ...
    bool has_jar;      // One of them is a JAR.
    AstOptionList options;
    const char *comment;
} AstFunction;

typedef enum { AST_CREATE_ONLY, AST_CREATE_OR_REPLACE, AST_REPLACE_ONLY } AstCreateMode;

// What CREATE, ALTER or DROP names.
typedef struct AstSubject {
    AstObjectKind object;
    AstPath path;
    bool is_temporary;
    bool is_system;      // TEMPORARY SYSTEM FUNCTION.
    bool is_conditional; // IF EXISTS, or for CREATE, IF NOT EXISTS.
} AstSubject;

// Each field after `options` names the objects that can have it.
typedef struct AstCreate {
    AstSubject subject;
    AstCreateMode mode;
    const char *comment;
    AstOptionList options;
    AstSchema schema;                 // Table.
    AstNameList partition_keys;       // Table.
    AstPath like;                     // Table.
    LIST(AstLikeOption) like_options; // Table.
    const AstQuery *query;            // Table (AS query) and view.
    AstNameList column_names;         // View.
    const AstFunction *function;      // Function.
} AstCreate;

typedef enum {
    AST_ALTER_SET,               // Catalog, database or table: options.
    AST_ALTER_RESET,             // Catalog or table: the keys of options.
    AST_ALTER_COMMENT,           // Catalog: text.
    AST_ALTER_RENAME,            // Table or view: new_path.
    AST_ALTER_RENAME_COLUMN,     // names: the old, then the new.
    AST_ALTER_ADD,               // schema.
    AST_ALTER_MODIFY,            // schema.
    AST_ALTER_DROP_COLUMNS,      // names.
    AST_ALTER_DROP_CONSTRAINT,   // names: one.
    AST_ALTER_DROP_PRIMARY_KEY,  //
    AST_ALTER_DROP_WATERMARK,    //
    AST_ALTER_DROP_DISTRIBUTION, //
    AST_ALTER_ADD_PARTITIONS,    // partitions.
    AST_ALTER_DROP_PARTITIONS,   // partitions.
    AST_ALTER_QUERY,             // View: query.
    AST_ALTER_FUNCTION,          // function.
} AstAlterKind;

typedef struct AstAlter {
    AstSubject subject;
    AstAlterKind kind;
    AstOptionList options;
    const char *text;
    AstPath new_path;
    AstNameList names;
    AstSchema schema;
    const AstQuery *query;
    const AstFunction *function;
    LIST(AstPartition) partitions;
    bool is_conditional; // IF [NOT] EXISTS, before the partitions.
} AstAlter;

typedef struct AstDrop {
    AstSubject subject;
    bool is_cascade;     // Database.
    bool names_overload; // Function: only the one with `parameter_types` is meant.
    AstTypeList parameter_types;
} AstDrop;

typedef enum {
    AST_SHOW_CATALOGS,
    AST_SHOW_DATABASES,
    AST_SHOW_TABLES,
    AST_SHOW_VIEWS,
    AST_SHOW_FUNCTIONS,
    AST_SHOW_USER_FUNCTIONS,
    AST_SHOW_COLUMNS,
    AST_SHOW_PARTITIONS,
    AST_SHOW_CURRENT_CATALOG,
    AST_SHOW_CURRENT_DATABASE,
    AST_SHOW_CREATE_CATALOG,
    AST_SHOW_CREATE_TABLE,
    AST_SHOW_CREATE_VIEW,
    AST_SHOW_CREATE_FUNCTION,
    AST_SHOW_MODULES,
    AST_SHOW_FULL_MODULES,
    AST_SHOW_JARS,
} AstShowKind;

typedef struct AstShow {
    AstShowKind kind;
    AstPath path;        // The object, or what follows FROM or IN.
    const char *pattern; // [NOT] LIKE or ILIKE 'pattern'.
    bool is_negated;
    bool ignores_case;
    AstPartition partition; // AST_SHOW_PARTITIONS.
} AstShow;

typedef struct AstInsert {
    AstPath table;
    AstHintList hints;
    bool is_overwrite;
    AstPartition partition;
    AstNameList columns;
    const AstQuery *query;
} AstInsert;

typedef enum {
    AST_STATEMENT_QUERY,
    AST_STATEMENT_INSERT,     // With or without EXECUTE.
    AST_STATEMENT_INSERT_SET, // Either spelling of a statement set.
    AST_STATEMENT_CREATE,
    AST_STATEMENT_ALTER,
    AST_STATEMENT_DROP,
    AST_STATEMENT_USE,
    AST_STATEMENT_SHOW,
    AST_STATEMENT_DESCRIBE,
    AST_STATEMENT_SET,
    AST_STATEMENT_RESET,
    AST_STATEMENT_EXPLAIN,
} AstStatementKind;

struct AstStatement {
    AstStatementKind kind;
    Span span; // Without the semicolon.
    union {
        const AstQuery *query;
        AstInsert insert;
        AstStatementList inserts; // One or more, each an AST_STATEMENT_INSERT.
        AstCreate create;
        AstAlter alter;
        AstDrop drop;
        struct {
            AstObjectKind object; // A catalog or a database.
            AstPath path;
        } use;
        AstShow show;
        struct {
            AstObjectKind object; // A catalog, a database, a function, or a table (or view).
            AstPath path;
            bool is_extended;
        } describe;
        AstOption setting; // SET and RESET; the key is NULL when they stand alone.
        struct {
            AstNameList details;           // CHANGELOG_MODE and the like, in upper case.
            const AstStatement *statement; // A query, INSERT, statement set or CREATE TABLE AS.
        } explain;
    };
};
