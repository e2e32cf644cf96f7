// Reads JSON values as cells, by the grammar and the conventions of stdlib/json/syntax.h.
#pragma once
#include "runtime/formats/json/json.h"
#include "stdlib/json/syntax.h"

// Checks the value that starts at `position`, and unless `cell` is NULL describes it there.
const char *rt_json_read_value(StdJsonSyntax *syntax, const char *position, RtCell *cell);

// Reads a key, its colon and the spaces around them. `key` may be NULL.
const char *rt_json_read_key(StdJsonSyntax *syntax, const char *position, RtCell *key);

// Rewrites an RT_CELL_NESTED as text, as Flink prints it: without spaces or needless escapes.
// If it is lossless, numbers stay as they are written.
void rt_json_print_nested(StdJsonSyntax *syntax, RtCell *cell, bool is_lossless);
