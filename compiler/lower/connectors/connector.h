// The compiler's side of a connector. Adding one takes a file that defines a Connector, and a row
// in binding.c.
#pragma once
#include "compiler/catalog/connector.h"
#include "compiler/lower/formats/format.h"
#include "runtime/options.h"

typedef struct ConnectorOption {
    const char *key; // May end with '*', as for options_check_known.
    RtOptionKind kind;
    bool is_required;
    RtOptionRole role;
} ConnectorOption;

// Metadata of a message, or that a split's attributes hold as text: a TIMESTAMP_LTZ as its
// milliseconds.
typedef struct ConnectorMetadata {
    const char *key;
    SqlKind kind; // A MAP is from STRING to BYTES.
    bool is_nullable;
    bool is_writable;
} ConnectorMetadata;

// The code that describes a table to the job.
typedef struct Declaration {
    Compiler *c;
    Ir *ir;
    IrValue endpoint;
} Declaration;

// A `bind` function finds the binding filled in from the table's format, with the options' kinds
// checked. It amends the binding, or reports an error and returns false.
typedef struct ConnectorSource {
    const IrHelper *type; // Gives the RtSourceType.
    bool (*bind)(Compiler *c, Span use, const Table *table, SourceBinding *binding);
    void (*lower)(Pipeline *p, const Plan *scan, IrValue chunk);
    void (*declare)(const Declaration *d, const Plan *scan);    // May be NULL.
    int64_t (*estimate_bytes)(Compiler *c, const Table *table); // May be NULL.
    bool (*can_test)(const Table *table, const Expr *test);     // May be NULL.
} ConnectorSource;

// A key and its matches pass through the runtime as bytes, in a form of the connector's choosing.
typedef struct ConnectorLookup {
    const IrHelper *type; // Gives the RtLookupType.
    // No value is NULL. Equal keys give equal bytes.
    Bytes (*lower_key)(const Lowering *l, ValueList key);
    // Takes the next match off the front of the StdBytes at `rows`, and gives these of its columns.
    ValueList (*lower_match)(const Lowering *l, const Table *table, IntList columns, IrValue rows);
    void (*declare)(const Declaration *d, const Plan *lookup);
} ConnectorLookup;

typedef struct ConnectorSink {
    const IrHelper *type; // Gives the RtSinkType. NULL if the sink has no runtime side.
    bool (*bind)(Compiler *c, Span use, const Table *table, SinkBinding *binding);
    void (*lower)(Pipeline *p, const Plan *sink, const Row *row);
    void (*declare)(const Declaration *d, const Plan *sink); // May be NULL.
} ConnectorSink;

struct Connector {
    const char *name;
    const ConnectorOption *options; // Ends with a NULL key. With "format", it uses that format.
    const Format *default_format;   // For a table without that option. May be NULL.
    // Ends with a NULL key, and may be NULL. A split's attributes are the values of its partition
    // columns, if the connector has partitions, and then these.
    const ConnectorMetadata *metadata;
    bool has_partitions;    // It keeps partition columns apart from the bytes of a row.
    bool has_messages;      // Its records are messages: see message_layout.h.
    bool can_overwrite;     // INSERT OVERWRITE.
    ConnectorSource source; // Zeroed if it cannot be read.
    ConnectorLookup lookup; // Zeroed if it cannot be looked up. The source binds its tables.
    ConnectorSink sink;     // Zeroed if it cannot be written.
};

extern const Connector connector_blackhole;
extern const Connector connector_datagen;
extern const Connector connector_elasticsearch_6;
extern const Connector connector_elasticsearch_7;
extern const Connector connector_filesystem;
extern const Connector connector_jdbc;
extern const Connector connector_kafka;
extern const Connector connector_opensearch;
extern const Connector connector_opensearch_2;
extern const Connector connector_print;
extern const Connector connector_program;
extern const Connector connector_result;
extern const Connector connector_socket;
extern const Connector connector_stdin;
extern const Connector connector_upsert_kafka;

// Whether the job may give the option another value than the script shows.
bool connector_option_is_deferred(const Option *option);

typedef LIST(RtOptionRule) OptionRuleList;

// For every option that the table can have, given its connector and formats.
OptionRuleList connector_option_rules(Compiler *c, const Connector *connector, const Table *table);

bool connector_has_option(const Connector *connector, const char *key);

// The index in connector->metadata, or -1.
int connector_find_metadata(const Connector *connector, const char *key);

const SqlType *connector_metadata_type(Compiler *c, const ConnectorMetadata *metadata);

// Whether the column is in the bytes of a row, which are the format's.
bool connector_encodes_column(const Connector *connector, const Table *table, int column);
FormatUse connector_format_use(Compiler *c, Span use, const Connector *connector,
                               const Format *format, const Table *table);

typedef LIST(FormatUse) FormatUseList;

// Of a table that has been bound: none, one, or those of a message's value and key.
FormatUseList connector_format_uses(Compiler *c, Span use, const Connector *connector,
                                    const Table *table);

// A ConnectorSource.lower for splits that the table's format decodes.
void connector_lower_decoding(Pipeline *p, const Plan *scan, IrValue chunk);

// Casts a record's metadata to the type of its column.
SqlValue connector_convert_metadata(const Lowering *l, SqlValue value, const Column *column);

// Generates a condition on the partition columns, unless it is NULL, as the test of splits.
void connector_declare_partition_filter(const Declaration *d, const Table *table,
                                        const Expr *filter);

// The value that a sink's row has for a stored column of its table.
SqlValue connector_stored_value(const Table *table, const Row *row, int column);

// Encodes a sink's row with the table's format.
Bytes connector_lower_encoding(const Lowering *l, const Plan *sink, const Row *row, bool ends_line);

static inline Bytes connector_no_route(void) {
    return (Bytes){ir_zero(IR_PTR), ir_i32(0)};
}

void connector_add_property(const Declaration *d, const char *key, const char *value);
void connector_add_number(const Declaration *d, const char *key, int64_t number);
