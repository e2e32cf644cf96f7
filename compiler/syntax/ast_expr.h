// The syntax of names, types and expressions. Include ast.h.
//
// Operators and functions with a syntax of their own are AST_CALL nodes like any other, with
// `is_special` set and their keywords as AST_SYMBOL arguments (in capitals below; a symbol of
// several words has single spaces). Arguments in brackets may be absent.
//
// Written                                  Name                    Arguments
// a OR b OR c, a AND b AND c               OR, AND                 a, b, c (two or more)
// NOT a                                    NOT                     a
// a = b, <> (also !=), <, <=, >, >=        the operator            a, b
// a + b, -, *, /, %, ||                    the operator            a, b
// -a, +a (a number takes its sign in)      -, +                    a
// a IS [NOT] NULL, TRUE, FALSE, UNKNOWN    IS NOT NULL, ...        a
// a IS [NOT] DISTINCT FROM b               IS [NOT] DISTINCT FROM  a, b
// a IS [NOT] JSON [type]                   IS [NOT] JSON           a, VALUE|OBJECT|ARRAY|SCALAR
// a [NOT] LIKE p [ESCAPE e]                [NOT] LIKE              a, p, [e]
// a [NOT] SIMILAR TO p [ESCAPE e]          [NOT] SIMILAR TO        a, p, [e]
// a [NOT] BETWEEN [ASYMMETRIC] l AND h     [NOT] BETWEEN           a, l, h
// a [NOT] BETWEEN SYMMETRIC l AND h        [NOT] BETWEEN SYMMETRIC a, l, h
// a [NOT] IN (x, y)                        [NOT] IN                a, x, y
// (a, b) OVERLAPS (c, d)                   OVERLAPS                a, b, c, d
// a[i]                                     ITEM                    a, i
// ARRAY[a, b], MAP[k, v], MULTISET[a]      ARRAY, MAP, MULTISET    as written
// ROW(a, b) or (a, b)                      ROW                     as written
// CASE WHEN c THEN r ... [ELSE e] END      CASE                    c, r, ..., e (NULL if absent)
// CASE x WHEN v THEN r ... [ELSE e] END    CASE                    x = v, r, ..., e; x is shared;
//                                                                  WHEN v, w gives x IN (v, w)
// TRIM([side] [t] FROM s), TRIM(s)         TRIM                    BOTH|LEADING|TRAILING, t, s
//                                                                  (BOTH and ' ' if absent)
// SUBSTRING(s FROM i [FOR n]), or commas   SUBSTRING               s, i, [n]
// POSITION(t IN s [FROM i])                POSITION                t, s, [i]
// OVERLAY(s PLACING t FROM i [FOR n])      OVERLAY                 s, t, i, [n]
// EXTRACT(unit FROM t)                     EXTRACT                 UNIT, t
// FLOOR(x [TO unit]), CEIL or CEILING      FLOOR, CEIL             x, [UNIT]
// TIMESTAMPADD(unit, n, t)                 TIMESTAMPADD            UNIT, n, t
// TIMESTAMPDIFF(unit, a, b)                TIMESTAMPDIFF           UNIT, a, b
// (b - a) DAY TO SECOND, and the like      ELAPSED                 MONTH|SECOND, a, b
// CURRENT_DATE, CURRENT_TIME, LOCALTIME,   the word                none; [precision] if written
//   CURRENT_TIMESTAMP, LOCALTIMESTAMP
// RUNNING a, FINAL a                       RUNNING, FINAL          a
// DEFAULT (as an argument)                 DEFAULT                 none
// DESCRIPTOR(a, b)                         DESCRIPTOR              a, b (AST_NAME)
// JSON_EXISTS(j, p [b ON ERROR])           JSON_EXISTS             j, p, TRUE|FALSE|UNKNOWN|ERROR
// JSON_VALUE(j, p [RETURNING type]         JSON_VALUE              j, p, NULL|ERROR|DEFAULT, d,
//   [b ON EMPTY] [b ON ERROR])                                     NULL|ERROR|DEFAULT, d
//                                                                  (d is NULL unless DEFAULT d)
// JSON_QUERY(j, p [RETURNING type]         JSON_QUERY              j, p, WITHOUT|CONDITIONAL|
//   [w WRAPPER] [b ON EMPTY] [b ON ERROR])                         UNCONDITIONAL, b, b; b is NULL|
//                                                                  ERROR|EMPTY ARRAY|EMPTY OBJECT
// JSON_OBJECT([KEY] k VALUE v, ... [n])    JSON_OBJECT             n, k, v, ...
// JSON_ARRAY(v, ... [n])                   JSON_ARRAY              n, v, ...
// JSON_OBJECTAGG([KEY] k VALUE v [n])      JSON_OBJECTAGG          n, k, v
// JSON_ARRAYAGG(v [n])                     JSON_ARRAYAGG           n, v
// JSON(j), as a v of those four            JSON                    j
//
// In the JSON functions n is NULL ON NULL or ABSENT ON NULL, an absent clause has Flink's default,
// and RETURNING is in `call.returning`. A UNIT is singular, and one of MILLENNIUM, CENTURY, DECADE,
// YEAR, ISOYEAR, QUARTER, MONTH, WEEK, DAY, DOW, ISODOW, DOY, HOUR, MINUTE, SECOND, MILLISECOND,
// MICROSECOND, NANOSECOND and EPOCH. COUNT(*) has one AST_STAR argument.
#pragma once
#include "compiler/base/type.h"

typedef struct AstExpr AstExpr;
typedef struct AstQuery AstQuery;
typedef struct AstType AstType;
typedef LIST(const AstExpr *) AstExprList;

// An identifier, without its backticks and in the letter case that it was written in.
typedef struct AstName {
    const char *text;
    Span span;
} AstName;
typedef LIST(AstName) AstNameList;

// catalog.database.table, table.column.field and the like. It has no parts when absent.
typedef struct AstPath {
    AstNameList parts;
    Span span;
    const struct CatalogEntry *entry; // What it stands for, if the Table API made it.
    struct AstFile *file;             // NULL unless its one part is the path of a file.
} AstPath;

typedef enum {
    AST_UNIT_YEAR,
    AST_UNIT_QUARTER,
    AST_UNIT_MONTH,
    AST_UNIT_WEEK,
    AST_UNIT_DAY,
    AST_UNIT_HOUR,
    AST_UNIT_MINUTE,
    AST_UNIT_SECOND,
} AstUnit;

enum { AST_UNSPECIFIED = -1 };

// DAY(3) TO SECOND(6). A single unit is both the first and the last.
typedef struct AstIntervalRange {
    AstUnit first;
    AstUnit last;
    int32_t precision;          // Of the first unit, or AST_UNSPECIFIED.
    int32_t fraction_precision; // Or AST_UNSPECIFIED.
} AstIntervalRange;

typedef struct AstField {
    AstName name;
    const AstType *type;
    const char *comment;
} AstField;
typedef LIST(AstField) AstFieldList;
typedef LIST(const AstType *) AstTypeList;

// Synonyms are resolved: STRING is SQL_VARCHAR with a precision of SQL_MAX_LENGTH, likewise BYTES.
// Numbers are as written, and may be out of the type's range.
struct AstType {
    SqlKind kind;
    Span span;
    bool is_not_null;
    int32_t precision;         // Or AST_UNSPECIFIED.
    int32_t scale;             // Or AST_UNSPECIFIED.
    const AstType *key;        // MAP.
    const AstType *element;    // ARRAY and MULTISET; a MAP's value.
    AstFieldList fields;       // ROW.
    AstIntervalRange interval; // The two kinds of interval.
};

typedef enum {
    AST_LITERAL_NULL,
    AST_LITERAL_BOOLEAN,       // "TRUE", "FALSE" or "UNKNOWN".
    AST_LITERAL_INTEGER,       // "12" or "-12", of any length.
    AST_LITERAL_DECIMAL,       // "1.50", "-.5" or "1.".
    AST_LITERAL_DOUBLE,        // "1e3" or "-1.5E-3".
    AST_LITERAL_STRING,        // UTF-8, with quotes and escapes undone; may hold NULs.
    AST_LITERAL_BINARY,        // The bytes themselves.
    AST_LITERAL_DATE,          // This and the rest: the text in the quotes, unchecked.
    AST_LITERAL_TIME,          //
    AST_LITERAL_TIMESTAMP,     //
    AST_LITERAL_TIMESTAMP_LTZ, // TIMESTAMP WITH LOCAL TIME ZONE '...'.
    AST_LITERAL_INTERVAL,      // The text may have a sign of its own.
} AstLiteralKind;

typedef struct AstLiteral {
    AstLiteralKind kind;
    const char *text; // Followed by a NUL.
    int32_t length;
    bool is_negated;           // INTERVAL -'1' DAY.
    AstIntervalRange interval; // AST_LITERAL_INTERVAL.
} AstLiteral;

typedef enum { AST_NULLS_DEFAULT, AST_NULLS_FIRST, AST_NULLS_LAST } AstNullOrder;

typedef struct AstSortKey {
    const AstExpr *expr;
    bool is_descending;
    AstNullOrder nulls;
} AstSortKey;
typedef LIST(AstSortKey) AstSortKeyList;

typedef enum {
    AST_UNBOUNDED_PRECEDING,
    AST_PRECEDING,
    AST_CURRENT_ROW,
    AST_FOLLOWING,
    AST_UNBOUNDED_FOLLOWING,
} AstBoundKind;

typedef struct AstBound {
    AstBoundKind kind;
    Span span;
    const AstExpr *offset; // AST_PRECEDING and AST_FOLLOWING.
} AstBound;

typedef enum { AST_FRAME_NONE, AST_FRAME_ROWS, AST_FRAME_RANGE } AstFrameKind;

// What follows OVER, or AS in a WINDOW clause. `OVER w` has only a base.
typedef struct AstWindow {
    Span span;
    AstName base;
    AstExprList partition_by;
    AstSortKeyList order_by;
    AstFrameKind frame;
    AstBound lower;
    AstBound upper; // AST_CURRENT_ROW when the frame has no BETWEEN.
} AstWindow;

typedef enum { AST_NULLS_UNSTATED, AST_RESPECT_NULLS, AST_IGNORE_NULLS } AstNullTreatment;

// The database that completes a call's name. The binder fills it in when it first meets the call,
// so that a view or a computed column keeps its functions after USE.
typedef struct AstHome {
    const char *catalog;
    const char *database;
} AstHome;

typedef struct AstCall {
    const char *name; // In upper case; the last part of `path`.
    AstPath path;     // As written; empty if `is_special`.
    bool is_special;  // It is in the table above, so no user's function can be meant.
    bool is_quoted;   // In backticks, a name such as `CAST` has no syntax of its own.
    AstHome *home;    // If NULL, the name is always completed from the current database.
    AstExprList arguments;
    bool is_distinct;
    const AstExpr *filter;
    AstSortKeyList within_group; // Or ORDER BY inside the parentheses.
    AstNullTreatment null_treatment;
    const AstWindow *over;
    const AstType *returning;
} AstCall;

typedef enum {
    AST_SUBQUERY_SCALAR,
    AST_SUBQUERY_EXISTS,
    AST_SUBQUERY_IN,
    AST_SUBQUERY_NOT_IN,
    AST_SUBQUERY_SOME, // Or ANY.
    AST_SUBQUERY_ALL,
} AstSubqueryKind;

typedef enum {
    AST_LITERAL,
    AST_NAME,   // a, or a.b.c: the binder tells tables, columns and fields apart.
    AST_STAR,   // *, or a.b.*; `name` holds the qualifier.
    AST_SYMBOL, // A keyword among a special call's arguments.
    AST_FIELD,  // A field of what is not a name: a[1].b, f(x).b.
    AST_CALL,
    AST_CAST,
    AST_SUBQUERY,
    AST_NAMED_ARGUMENT, // name => value.
    AST_TABLE_ARGUMENT, // TABLE t or (query), with PARTITION BY and ORDER BY. A bare (query)
                        // with neither is an AST_SUBQUERY_SCALAR.
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    Span span;
    union {
        AstLiteral literal;
        AstPath name;
        const char *symbol;
        struct {
            const AstExpr *row;
            AstName name;
        } field;
        AstCall call;
        struct {
            const AstExpr *value;
            const AstType *type;
            bool is_try;
        } cast;
        struct {
            AstSubqueryKind kind;
            const AstQuery *query;
            const AstExpr *left;    // IN, NOT IN, SOME and ALL; a ROW call for (a, b) IN.
            const char *comparison; // SOME and ALL: "=", "<" and so on.
            bool is_assembled;      // From parts, so its span does not tell it from another.
        } subquery;
        struct {
            AstName name;
            const AstExpr *value;
        } named;
        struct {
            const AstQuery *query; // TABLE t is an AST_QUERY_TABLE.
            AstExprList partition_by;
            AstSortKeyList order_by;
        } table;
    };
};
