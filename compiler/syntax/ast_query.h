// The syntax of queries. Include ast.h.
#pragma once
#include "compiler/syntax/ast_expr.h"

typedef struct AstFrom AstFrom;
typedef struct AstPattern AstPattern;
typedef LIST(const AstQuery *) AstQueryList;

// 'key' = 'value'. The value is NULL where only keys are listed.
typedef struct AstOption {
    const char *key;
    const char *value;
    Span key_span;
    Span value_span;
} AstOption;
typedef LIST(AstOption) AstOptionList;

// One hint of a /*+ ... */ comment: OPTIONS('k' = 'v'), or BROADCAST(t), whose t is a key.
typedef struct AstHint {
    AstName name; // In upper case.
    AstOptionList options;
} AstHint;
typedef LIST(AstHint) AstHintList;

// What goes with a path in quotes that stands for a table.
typedef struct AstFile {
    AstHintList hints;
    const struct InferredTable *table; // The binder sets it once, and allocates it in `arena`.
    StdArena *arena;                   // The tree's.
} AstFile;

// expr [AS alias]
typedef struct AstItem {
    const AstExpr *expr;
    AstName alias;
    AstNameList column_aliases; // AS (a, b), which names the columns of a table aggregate.
} AstItem;
typedef LIST(AstItem) AstItemList;

// What the Table API takes: an item of a select list, or a key of ORDER BY. Terms may share nodes,
// so each says how large it would be as a tree.
typedef struct AstTerm {
    AstItem item;
    bool is_descending;
    AstNullOrder nulls;
    int depth;
    int64_t size; // In tokens.
} AstTerm;
typedef LIST(AstTerm) AstTermList;

typedef enum {
    AST_PATTERN_VARIABLE,
    AST_PATTERN_SEQUENCE,
    AST_PATTERN_ALTERNATION,
    AST_PATTERN_PERMUTE,
    AST_PATTERN_EXCLUDE, // {- p -}, with one part.
    AST_PATTERN_REPEAT,  // With one part.
} AstPatternKind;

struct AstPattern {
    AstPatternKind kind;
    Span span;
    AstName variable;
    LIST(const AstPattern *) parts;
    int32_t minimum; // AST_PATTERN_REPEAT, as are the next two.
    int32_t maximum; // AST_UNSPECIFIED for no bound.
    bool is_reluctant;
};

typedef enum {
    AST_SKIP_TO_NEXT_ROW, // Also when there is no AFTER MATCH.
    AST_SKIP_PAST_LAST_ROW,
    AST_SKIP_TO_FIRST,
    AST_SKIP_TO_LAST, // Also SKIP TO variable.
} AstSkipKind;

typedef struct AstSubset {
    AstName name;
    AstNameList variables;
} AstSubset;

typedef struct AstMatch {
    Span span; // From the word MATCH_RECOGNIZE on.
    const AstFrom *input;
    AstExprList partition_by;
    AstSortKeyList order_by;
    AstItemList measures;
    bool is_all_rows;
    AstSkipKind skip;
    AstName skip_variable;
    const AstPattern *pattern;
    bool is_anchored_at_start; // ^
    bool is_anchored_at_end;   // $
    const AstExpr *within;
    LIST(AstSubset) subsets;
    AstItemList definitions; // The alias is the variable.
} AstMatch;

// One item of the IN list of UNPIVOT: (a, b) [AS (1, 'x')].
typedef struct AstUnpivotItem {
    Span span;
    AstNameList columns;
    AstExprList labels; // Literals.
} AstUnpivotItem;

// input UNPIVOT [INCLUDE NULLS] (value_names FOR label_names IN (items))
typedef struct AstUnpivot {
    Span span; // From the word UNPIVOT on.
    const AstFrom *input;
    bool includes_nulls;
    AstNameList value_names;
    AstNameList label_names;
    LIST(AstUnpivotItem) items;
} AstUnpivot;

typedef enum {
    AST_JOIN_COMMA,
    AST_JOIN_CROSS,
    AST_JOIN_INNER,
    AST_JOIN_LEFT,
    AST_JOIN_RIGHT,
    AST_JOIN_FULL,
} AstJoinKind;

typedef enum {
    AST_FROM_TABLE,
    AST_FROM_QUERY,
    AST_FROM_FUNCTION, // TABLE(f(...)) or f(...); window table functions too.
    AST_FROM_UNNEST,
    AST_FROM_JOIN,
    AST_FROM_MATCH,
    AST_FROM_UNPIVOT,
} AstFromKind;

struct AstFrom {
    AstFromKind kind;
    Span span;
    bool is_lateral;
    const AstExpr *system_time; // FOR SYSTEM_TIME AS OF.
    AstName alias;
    AstNameList column_aliases;
    union {
        struct {
            AstPath path;
            AstHintList hints;
        } table;
        const AstQuery *query;
        const AstExpr *function; // An AST_CALL.
        struct {
            AstExprList arguments;
            bool has_ordinality;
        } unnest;
        struct {
            AstJoinKind kind;
            Span keyword_span;
            bool is_natural;
            const AstFrom *left;
            const AstFrom *right;
            const AstExpr *condition;
            AstNameList using_columns;
        } join;
        const AstMatch *match;
        const AstUnpivot *unpivot;
    };
};

typedef enum {
    AST_GROUP_EXPR,
    AST_GROUP_LIST, // (a, b) or (); each item is an AST_GROUP_EXPR.
    AST_GROUP_ROLLUP,
    AST_GROUP_CUBE,
    AST_GROUP_SETS,
} AstGroupKind;

typedef struct AstGroup AstGroup;
typedef LIST(const AstGroup *) AstGroupList;
struct AstGroup {
    AstGroupKind kind;
    Span span;
    const AstExpr *expr; // AST_GROUP_EXPR.
    AstGroupList items;  // The others.
};

typedef struct AstNamedWindow {
    AstName name;
    const AstWindow *window;
} AstNamedWindow;

typedef struct AstSelect {
    AstHintList hints;
    bool is_distinct;
    AstItemList items;
    const AstFrom *from;
    const AstExpr *where;
    AstGroupList group_by;
    bool has_distinct_sets; // GROUP BY DISTINCT.
    const AstExpr *having;
    LIST(AstNamedWindow) windows;
    const AstExpr *qualify;
} AstSelect;

// name [(columns)] AS (query)
typedef struct AstCommonTable {
    AstName name;
    AstNameList columns;
    const AstQuery *query;
} AstCommonTable;

typedef enum { AST_UNION, AST_INTERSECT, AST_EXCEPT } AstSetKind;

typedef enum {
    AST_QUERY_SELECT,
    AST_QUERY_VALUES,
    AST_QUERY_TABLE, // TABLE t.
    AST_QUERY_SET,
    AST_QUERY_WITH,   // Its ORDER BY and limits are those of its body.
    AST_QUERY_NESTED, // (query with ORDER BY or limits), followed by more of them.
} AstQueryKind;

struct AstQuery {
    AstQueryKind kind;
    Span span;
    AstSortKeyList order_by;
    const AstExpr *limit;  // LIMIT or FETCH: an AST_LITERAL_INTEGER without a sign.
    const AstExpr *offset; // Likewise.
    union {
        AstSelect select;
        AstExprList rows; // AST_QUERY_VALUES: each is a ROW call.
        AstPath table;
        struct {
            AstSetKind kind;
            bool is_all;
            AstQueryList inputs; // Two or more, combined from the left.
        } set;
        struct {
            LIST(AstCommonTable) tables;
            const AstQuery *body;
        } with;
        const AstQuery *nested;
    };
};
