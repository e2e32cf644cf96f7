// Infers the columns of JSON lines. A malformed line is passed over, as the job will report it.
#include "compiler/infer/formats.h"

#include "runtime/formats/json/parts.h"

enum { MOST_DEPTH = 32 }; // What lies deeper is read as text.

typedef struct Walk {
    Inference *in;
    Example place;
    RtCells parts[MOST_DEPTH]; // Of the value at hand, at each depth.
    StdText key;
} Walk;

static void add_value(Walk *walk, Guess *guess, const RtCell *cell, int depth);

static RtCells split(Walk *walk, const RtCell *cell, RtShape shape, int depth) {
    rt_json_split_collection(walk->in->context, cell, shape, &walk->parts[depth]);
    return walk->parts[depth];
}

static void add_object(Walk *walk, Guess *guess, const RtCell *cell, int depth) {
    guess->has_objects = true;
    RtCells parts = split(walk, cell, RT_SHAPE_MAP, depth);
    for (int i = 0; i < parts.count; i += 2) {
        walk->key.length = 0;
        std_text_append(walk->in->context, &walk->key, parts.items[i].data, parts.items[i].length);
        std_text_append_byte(walk->in->context, &walk->key, '\0');
        Guess *member = guess_member(walk->in->c, guess, walk->key.data);
        add_value(walk, member, &parts.items[i + 1], depth + 1);
    }
}

static void add_array(Walk *walk, Guess *guess, const RtCell *cell, int depth) {
    if (!guess->element) {
        guess->element = ARENA_NEW(walk->in->c->arena, Guess);
    }
    RtCells parts = split(walk, cell, RT_SHAPE_ARRAY, depth);
    LIST_EACH (part, parts) {
        add_value(walk, guess->element, part, depth + 1);
    }
}

// JSON has numbers and truth values of its own, so a string is text unless it spells a time.
static RtForm form_of_cell(const RtCell *cell) {
    RtForm form = rt_form_of((StdBytes){cell->data, cell->length});
    bool is_literal = form.kind == RT_FORM_NUMBER || form.kind == RT_FORM_BOOLEAN;
    return is_literal && cell->kind == RT_CELL_TEXT ? (RtForm){RT_FORM_TEXT} : form;
}

static void add_value(Walk *walk, Guess *guess, const RtCell *cell, int depth) {
    if (cell->kind == RT_CELL_NESTED && depth < MOST_DEPTH) {
        (rt_json_is_object(cell) ? add_object : add_array)(walk, guess, cell, depth);
    } else if (cell->kind != RT_CELL_NULL) {
        walk->place.text = (StdBytes){cell->data, cell->length};
        guess_add(guess, form_of_cell(cell), walk->place);
    }
}

static void add_line(Walk *walk, Guess *row, const char *line) {
    StdJsonSyntax syntax = {.context = walk->in->context};
    RtCell cell;
    line = std_json_skip_space(line);
    walk->place.record = line;
    if ((*line != '{' && *line != '[') || !rt_json_read_value(&syntax, line, &cell)) {
        return;
    }
    RtCells objects = *line == '{' ? (RtCells){&cell, 1} : split(walk, &cell, RT_SHAPE_ARRAY, 0);
    LIST_EACH (object, objects) {
        if (rt_json_is_object(object)) {
            add_object(walk, row, object, 1);
        }
    }
}

static bool report_no_keys(Inference *in) {
    const SampleFile *file = in->sample.files.items;
    diag_error(in->c, in->span, "no line of '%s' is a whole JSON object with keys; it starts '%s'",
               file->name, sample_excerpt(in->c, file->text));
    diag_hint(in->c, "each record must be on one line, as `jq -c .` writes them");
    return false;
}

bool infer_json(Inference *in, Guess *row) {
    Walk walk = {in};
    LIST_EACH (file, in->sample.files) {
        walk.place.file = file;
        const char *end = file->text.data + file->text.length;
        for (const char *line = file->text.data; line < end;) {
            add_line(&walk, row, line);
            line = (const char *)memchr(line, '\n', (size_t)(end - line)) + 1;
        }
    }
    inference_default(in, "json.lossless", "true");
    return row->members.count > 0 || report_no_keys(in);
}
