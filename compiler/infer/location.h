// What a path in FROM says of its table: the connector, the files, a name and perhaps a format.
#pragma once
#include "compiler/infer/guess.h"

// Sets the options that find the files, or standard input.
bool location_bind(Inference *in);

// 'logs/day.csv.gz' is the table `day`.
const char *location_table_name(Compiler *c, const char *path);

// "csv" or "json" if the file's suffix tells; otherwise NULL.
const char *location_format(const char *path);

// Adds a member to `row` for each folder such as dt=2024-01-03 that all sampled files are in, and
// returns their positions.
IntList location_add_partitions(Inference *in, Guess *row);
