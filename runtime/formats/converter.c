#include "runtime/formats/converter.h"

#include "runtime/io.h"

#include <stdlib.h>

static void *converter_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    const RtConverterType *type = (const RtConverterType *)endpoint->source;
    RtConverter *converter = rt_allocate(type->size, error);
    if (!converter) {
        return NULL;
    }
    *converter = (RtConverter){type, type->inner->open(endpoint, host, error)};
    if (!converter->inner) {
        free(converter);
        return NULL;
    }
    return converter;
}

static bool converter_save(void *source, const RtPosition *position, RtError *error) {
    const RtConverter *converter = source;
    RtPosition converted = *position;
    converted.is_converted = true;
    return converter->type->inner->save(converter->inner, &converted, error);
}

static bool converter_restore(void *source, RtCursor *saved, bool *repeats_split, RtError *error) {
    const RtConverter *converter = source;
    return converter->type->inner->restore(converter->inner, saved, repeats_split, error);
}

static RtSurvey converter_survey(const void *source) {
    const RtConverter *converter = source;
    return converter->type->inner->survey(converter->inner);
}

void rt_endpoint_convert(RtEndpoint *endpoint, RtConverterType type) {
    type.inner = endpoint->source;
    type.base.open = converter_open;
    type.base.survey = type.inner->survey ? converter_survey : NULL;
    if (type.inner->save) {
        type.base.save = converter_save;
        type.base.restore = converter_restore;
    }
    RtConverterType *kept = ARENA_NEW(endpoint->arena, RtConverterType);
    *kept = type;
    endpoint->source = &kept->base;
}

void rt_endpoint_replace_source(RtEndpoint *endpoint, const RtSourceType *type) {
    const RtSourceType **link = &endpoint->source;
    while ((*link)->open == converter_open) {
        RtConverterType *converter = (RtConverterType *)*link; // It is in the job's arena.
        converter->base.survey = type->survey ? converter_survey : NULL;
        link = &converter->inner;
    }
    *link = type;
}

RtReadStatus rt_converter_read_inner(RtConverter *converter, char *buffer, size_t capacity,
                                     RtError *error) {
    converter->read = (RtRead){buffer, capacity, .descriptor = -1, .retry_at_ms = RT_TIME_MAX};
    return converter->type->inner->read(converter->inner, &converter->read, error);
}

void rt_converter_describe(const RtConverter *converter, RtRead *read) {
    RtRead given = converter->read;
    given.buffer = read->buffer;
    given.capacity = read->capacity;
    *read = given;
}

void rt_converter_close(RtConverter *converter) {
    converter->type->inner->close(converter->inner);
    free(converter);
}
