// Checks a table's connector, format and options. As in Flink, that happens when it is used.
#pragma once
#include "compiler/catalog/table.h"
#include "runtime/connector.h"

const SourceBinding *connector_bind_source(Compiler *c, Span use, const Table *table);

const SinkBinding *connector_bind_sink(Compiler *c, Span use, const Table *table, bool is_overwrite,
                                       OptionList static_partition);

// For a query's result, printed in the format that the job's flags ask for.
const SinkBinding *connector_bind_result(Compiler *c, bool shows_row_kind);

// For the result of SHOW or DESCRIBE, whose table is never cut.
const SinkBinding *connector_bind_description(Compiler *c);

// Whether its sink has a runtime side. One that has none, such as blackhole, writes no records.
bool connector_takes_records(const Connector *connector);

// Whether its tables can be the right side of a lookup join.
bool connector_can_look_up(const Connector *connector);

// Whether its tables take a limit on their rows, and a filter of compiler/plan/pushdown.h; and
// whether this test may be part of that.
typedef struct Expr Expr;
bool connector_selects_rows(const Connector *connector);
bool connector_can_test(const Connector *connector, const Table *table, const Expr *test);

// Checks the options of the csv format, and gives what its reader makes of them.
const struct RtCsvDialect *connector_csv_dialect(Compiler *c, Span use, OptionList options);

const char *connector_name(const Connector *connector);

// The index among the table's partition keys of a column that is kept apart, or NO_COLUMN.
int connector_find_partition(const Connector *connector, const Table *table, int column);

// The bytes a scan will read, as far as can be told now; -1 if unknown or unbounded.
int64_t connector_estimate_bytes(Compiler *c, const Table *table, const SourceBinding *source);

// Whether the table sets such records aside when it is read.
bool connector_has_letters(const Table *table, RtLetterKind kind);
