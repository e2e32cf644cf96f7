// Splits a JSON object or array into the cells of its parts.
#include "runtime/formats/json/parts.h"

#include "runtime/formats/json/object.h"

bool rt_json_split_collection(StdContext *context, const RtCell *cell, RtShape shape,
                              RtCells *parts) {
    parts->count = 0;
    if (cell->kind != RT_CELL_NESTED || rt_json_is_object(cell) != (shape == RT_SHAPE_MAP)) {
        return false;
    }
    StdJsonSyntax syntax = {.context = context};
    const char *closer = cell->data + cell->length - 1;
    const char *position = std_json_skip_space(cell->data + 1);
    while (position < closer) {
        RtCell part;
        if (shape == RT_SHAPE_MAP) {
            position = rt_json_read_key(&syntax, position, &part);
            LIST_PUSH(&context->arena, parts, part);
        }
        position = std_json_skip_space(rt_json_read_value(&syntax, position, &part));
        position = std_json_skip_space(position + (*position == ','));
        LIST_PUSH(&context->arena, parts, part);
    }
    return true;
}

static bool split_row(RtReader *reader, int32_t row, const RtCell *cell, RtParts *parts) {
    if (!rt_json_is_object(cell)) {
        return false;
    }
    if (!parts->state) {
        parts->state = ARENA_NEW(&reader->context->arena, RtJsonObjects);
        rt_json_objects_init(parts->state, reader->context, parts->schema);
        while (parts->cells.count < parts->schema->cell_count) {
            LIST_PUSH(&reader->context->arena, &parts->cells, (RtCell){0});
        }
    }
    RtJsonObjects *objects = parts->state;
    objects->read(objects, cell->data + 1, parts->cells.items);
    const char *missing = reader->fails_on_missing_field ? rt_json_missing_column(objects) : NULL;
    if (missing) {
        rt_reader_refuse(reader, rt_reader_extent(reader, row), RT_JSON_MISSING_FIELD, missing);
    }
    const RtJsonMember *stray = reader->schema->is_lossless ? rt_json_stray_member(objects) : NULL;
    if (stray && reader->ignores_errors) {
        rt_reader_count_changed(reader, row);
    } else if (stray) {
        rt_json_refuse_member(reader, rt_reader_extent(reader, row), stray);
    }
    return true;
}

bool rt_json_split(RtReader *reader, int32_t row, const RtCell *cell, RtParts *parts) {
    const RtSchema *schema = parts->schema;
    if (schema->shape == RT_SHAPE_ROW) {
        return split_row(reader, row, cell, parts);
    }
    if (!rt_json_split_collection(reader->context, cell, schema->shape, &parts->cells)) {
        return false;
    }
    if (schema->columns[schema->column_count - 1].is_text) {
        LIST_EACH (part, parts->cells) {
            if (part->kind == RT_CELL_NESTED) {
                rt_json_print_nested(&(StdJsonSyntax){.context = reader->context}, part,
                                     schema->is_lossless);
            }
        }
    }
    return true;
}
