// The connector that takes the place of a table's own in a test. No option names it: it is put into
// plans that are already bound. runtime/connectors/playback.h is its other half.
#pragma once
#include "compiler/catalog/table.h"

// It has the name of the original, and can be looked up if that can. `number` is the table's among
// the test's sources, or among its sinks.
const Connector *stand_in_connector(Compiler *c, const Connector *original, int number);

// The number that it was made with, or -1 for any other connector.
int stand_in_number(const Connector *connector);

// The table with only the options that still bear on its rows, which name nothing outside the job.
const Table *stand_in_table(Compiler *c, const Connector *original, const Table *table);
