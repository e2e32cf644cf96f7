// Reads the start of a table through its own connector, so that folders, compression and charsets
// are taken as the job will take them.
#pragma once
#include "compiler/catalog/options.h"
#include "stdlib/context.h"

typedef struct SampleFile {
    const char *name;
    StdBytes text; // Whole lines in UTF-8, the last with a line feed too. No byte-order mark.
    bool is_whole;
} SampleFile;

typedef struct Sample {
    LIST(SampleFile) files; // At least one, and none that is blank.
    bool is_live;           // It is of a pipe that neither ended nor filled the sample in time.
} Sample;

// The work of inferring one table. All that it allocates is in `context`, which is c->arena too.
typedef struct Inference {
    Compiler *c;
    StdContext *context;
    Span span;
    const char *path;   // As it was written, for messages.
    OptionList options; // The table's: those that were given, and those found so far.
    NameList warnings;
    Sample sample;
} Inference;

// Sets in->sample, going by in->options.
bool sample_read(Inference *in);

// Sets an option, unless it was given.
void inference_default(Inference *in, const char *key, const char *value);

// Hints that the path be followed by such an option. Returns false.
bool inference_hint_option(const Inference *in, const char *key, const char *value);

// Whether the text opens a JSON object, or an array of them.
bool sample_starts_as_json(StdBytes text);

// How many lines end before this place in the file's text.
int sample_lines_before(const SampleFile *file, const char *position);

// The start of a value or a line, fit for a message.
const char *sample_excerpt(Compiler *c, StdBytes text);
