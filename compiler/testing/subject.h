// The job under test. It is bound as it is written, with its own connectors, so that it has its own
// plan; only then are its tables given stand-ins.
#pragma once
#include "compiler/api/program.h"
#include "compiler/testing/test_file.h"
#include "stdlib/time/zone.h"

// An INSERT OVERWRITE.
typedef struct Overwrite {
    int flow;
    OptionList static_partition;
} Overwrite;

// A table that the job reads, or one that it writes.
typedef struct Port {
    const char *name;
    const char *full_name;
    const Table *table; // NULL for the result of a query.
    FieldList columns;  // All of a source's; those that a sink is given.
    StdZone *zone;
    ChangelogMode changes;
    IntList key;     // A row replaces the one that has the same values there. May be empty.
    bool is_scanned; // The optimizer may leave a source neither of these.
    bool is_looked_up;
    int partition_column; // The metadata that tells a Kafka partition, or NO_COLUMN.
    int flow;             // The first dataflow that reads it, or the last that writes it.
    LIST(Overwrite) overwrites;
} Port;
typedef LIST(Port) PortList;

typedef struct Subject {
    LIST(CodegenCode *) flows; // One for each dataflow, which run in turn.
    PortList sources;
    PortList sinks;
    StdZone *zone;
} Subject;

// Takes a zeroed subject, which must be destroyed even after a failure.
bool subject_load(Tester *t, Subject *subject, const TestFile *file, StcBackend backend);
void subject_destroy(Subject *subject);

// The number of the source or the sink that the step names, or -1 after an error.
int subject_find_source(Tester *t, const Subject *subject, const Action *action);
int subject_find_sink(Tester *t, const Subject *subject, const Action *action);

// The sink through which the job fills a source before it reads that, or -1.
int subject_find_feeder(const Subject *subject, const Port *source);

// As a step would name it.
const char *port_spelling(Tester *t, const Port *port);
