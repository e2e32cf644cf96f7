// A declared table, and what its connector makes of it when it is read or written.
#pragma once
#include "compiler/base/changelog_mode.h"
#include "compiler/base/type.h"
#include "compiler/catalog/settings.h"

typedef struct AstDistribution AstDistribution;
typedef struct AstExpr AstExpr;

typedef enum { COLUMN_PHYSICAL, COLUMN_METADATA, COLUMN_COMPUTED } ColumnKind;

typedef struct Column {
    ColumnKind kind;
    Span span;
    const char *name;
    const SqlType *type;
    const char *comment;
    const char *metadata_key;  // COLUMN_METADATA.
    bool has_own_key;          // COLUMN_METADATA: FROM gave the key; otherwise it is the name.
    bool is_virtual;           // COLUMN_METADATA: read, but not written.
    const AstExpr *expression; // COLUMN_COMPUTED.
    bool is_processing_time;   // COLUMN_COMPUTED: it is PROCTIME().
} Column;
typedef LIST(Column) ColumnList;

typedef LIST(OptionList) PartitionList; // Each has a value for every partition key.

// Immutable: ALTER and an OPTIONS hint make a changed copy.
typedef struct Table {
    Span span;
    const char *catalog_name;
    const char *database_name;
    const char *name;
    const char *comment;
    ColumnList columns;
    IntList primary_key;
    const char *primary_key_name;
    IntList partition_keys;
    PartitionList partitions;            // Those that ALTER TABLE has added.
    const AstDistribution *distribution; // May be NULL.
    IntList bucket_keys;
    int time_column;          // Meaningful only with a watermark.
    const AstExpr *watermark; // May be NULL.
    OptionList options;
    const struct ProgramRows *program_rows; // NULL unless it is a stream of the host program's.
} Table;

FieldList table_fields(Compiler *c, const Table *table); // Computed columns too.

// The names of the columns at these positions, such as those of a key.
NameList table_column_names(Compiler *c, const Table *table, IntList positions);

// Whether its watermarks are those that the host program pushes.
bool table_has_source_watermark(const Table *table);

// Whether INSERT gives it a value.
static inline bool column_is_stored(const Column *column) {
    return column->kind != COLUMN_COMPUTED && !column->is_virtual;
}

typedef struct Connector Connector;
typedef struct Format Format;

typedef struct SourceBinding {
    const Connector *connector;
    const Format *format;
    // Updates without CHANGES_UPDATE_BEFORE are upserts by the primary key. Their -D may have
    // nothing but the key, so they are always normalized.
    ChangelogMode changes;
    bool is_bounded;
} SourceBinding;

typedef struct SinkBinding {
    const Connector *connector;
    const Format *format;
    ChangelogMode accepted; // Without CHANGES_UPDATE_BEFORE, updates come as upserts.
    bool mirrors_input;     // It takes any mode, and so is materialized as a sink of upserts is.
    bool needs_key;         // Updates need a key: its table's, or else the query's.
    bool takes_watermarks;
    bool is_overwrite;
    IntList key_columns; // Of the table: those in the key of its messages, if it has any.
    bool shows_row_kind; // A printed result: false in batch mode, and for SHOW and DESCRIBE.
    bool is_description; // The printed result of SHOW or DESCRIBE.
    // INSERT ... PARTITION (key = value). The input has the values too.
    OptionList static_partition;
} SinkBinding;
