// What sources share that convert the splits of another source. Each keeps an RtConverter as its
// first member, and supplies only `read` and `close`.
#pragma once
#include "runtime/connector.h"

typedef struct RtConverterType {
    RtSourceType base;
    const RtSourceType *inner;
    size_t size;          // Of a converter, which starts as zeros.
    const void *settings; // The converter's own.
} RtConverterType;

typedef struct RtConverter {
    const RtConverterType *type;
    void *inner;
    RtRead read; // The last of the inner source.
} RtConverter;

// Puts the converter in front of the endpoint's source, which must not be exclusive: the job tells
// the readers of such a source by their type.
void rt_endpoint_convert(RtEndpoint *endpoint, RtConverterType type);

// Replaces the source that the endpoint's converters, if any, read. Both can save their position.
void rt_endpoint_replace_source(RtEndpoint *endpoint, const RtSourceType *type);

// Reads the inner source into the buffer, and sets converter->read.
RtReadStatus rt_converter_read_inner(RtConverter *converter, char *buffer, size_t capacity,
                                     RtError *error);

// Passes on what the inner source said of its split, or of its wait.
void rt_converter_describe(const RtConverter *converter, RtRead *read);

// Closes the inner source, and frees the converter.
void rt_converter_close(RtConverter *converter);
