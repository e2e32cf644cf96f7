// The datagen source: hands out ranges of row numbers, no faster than its rate.
#include "runtime/connectors/datagen.h"

#include "runtime/encoding.h"
#include "runtime/options.h"
#include "stdlib/time/calendar.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/random.h>

enum { DEFAULT_ROWS_PER_SECOND = 10000 };

typedef struct Generator {
    const RtEndpoint *endpoint;
    RtHost *host;
    int64_t rows_per_second;
    int64_t total_rows;
    int64_t range_rows;

    // The rows that may go now, in thousandths: a millisecond adds rows_per_second.
    __int128 allowance;
    int64_t allowed_at_ms;

    RtRowRange range;   // The newest.
    size_t unread_size; // Of its bytes.
    int64_t given_size; // Of the split.
} Generator;

// A job that fell behind catches up on one second at most.
static int64_t allowed_rows(Generator *generator, int64_t now_ms) {
    __int128 most = (__int128)generator->rows_per_second * STD_SECOND_MS;
    if (now_ms > generator->allowed_at_ms) {
        generator->allowance +=
            (__int128)generator->rows_per_second * (now_ms - generator->allowed_at_ms);
    }
    generator->allowance = MIN(generator->allowance, most);
    generator->allowed_at_ms = now_ms;
    return (int64_t)(generator->allowance / STD_SECOND_MS);
}

// Returns false if no row may go yet.
static bool start_range(Generator *generator) {
    RtRowRange *range = &generator->range;
    int64_t now_ms = generator->host->now_ms(generator->host);
    int64_t first = range->first + range->count;
    int64_t allowed = allowed_rows(generator, now_ms);
    int64_t count = MIN(allowed, MIN(generator->range_rows, generator->total_rows - first));
    if (count == 0) {
        return false;
    }
    generator->allowance -= (__int128)count * STD_SECOND_MS;
    uint64_t seed = (uint64_t)rt_datagen_integer(range, INT64_MIN, INT64_MAX);
    *range = (RtRowRange){first, count, now_ms, seed};
    generator->unread_size = sizeof *range;
    return true;
}

static RtReadStatus generator_read(void *source, RtRead *read, RtError *error) {
    (void)error;
    Generator *generator = source;
    const RtRowRange *range = &generator->range;
    if (generator->unread_size == 0 && range->first + range->count == generator->total_rows) {
        return RT_READ_END;
    }
    if (generator->unread_size == 0 && !start_range(generator)) {
        int64_t lacking = STD_SECOND_MS - (int64_t)generator->allowance;
        read->descriptor = -1;
        read->retry_at_ms =
            generator->allowed_at_ms + 1 + ((lacking - 1) / generator->rows_per_second);
        return RT_READ_WAIT;
    }
    read->split_name = generator->endpoint->name;
    read->size = MIN(read->capacity, generator->unread_size);
    memcpy(read->buffer, (const char *)(range + 1) - generator->unread_size, read->size);
    generator->unread_size -= read->size;
    bool is_over =
        generator->unread_size == 0 && range->first + range->count == generator->total_rows;
    generator->given_size = is_over ? 0 : generator->given_size + (int64_t)read->size;
    return is_over ? RT_READ_SPLIT_END : RT_READ_DATA;
}

// Only the newest range can have been taken in part.
static bool generator_save(void *source, const RtPosition *position, RtError *error) {
    (void)error;
    const Generator *generator = source;
    int64_t count = generator->range.first;
    count += position->offset == generator->given_size ? generator->range.count : 0;
    rt_put_number(position->saved, count);
    rt_out_format(position->summary, "%lld rows made", (long long)count);
    return true;
}

static bool generator_restore(void *source, RtCursor *saved, bool *repeats_split, RtError *error) {
    (void)error;
    Generator *generator = source;
    int64_t made_count = rt_take_count(saved, INT64_MAX);
    generator->range.first = MIN(made_count, generator->total_rows);
    *repeats_split = false;
    return true;
}

static RtSurvey generator_survey(const void *source) {
    const Generator *generator = source;
    return (RtSurvey){generator->total_rows < INT64_MAX,
                      generator->range.first + generator->range.count, generator->total_rows};
}

static void *generator_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Generator *generator = rt_allocate(sizeof *generator, error);
    if (!generator) {
        return NULL;
    }
    int64_t asked_rows = rt_option_integer(endpoint, RT_DATAGEN_ROWS_OPTION, INT64_MAX);
    int64_t sequence_rows = rt_endpoint_number_at(endpoint, RT_DATAGEN_SEQUENCE_ROWS, 0);
    *generator = (Generator){
        .endpoint = endpoint,
        .host = host,
        .rows_per_second =
            rt_option_integer(endpoint, RT_DATAGEN_RATE_OPTION, DEFAULT_ROWS_PER_SECOND),
        .total_rows = MIN(asked_rows, sequence_rows),
        .range_rows = rt_endpoint_number_at(endpoint, RT_DATAGEN_RANGE_ROWS, 0),
        .allowance = STD_SECOND_MS, // The first row goes at once.
        .allowed_at_ms = host->now_ms(host),
    };
    if (getentropy(&generator->range.random_state, sizeof generator->range.random_state) < 0) {
        rt_endpoint_error(endpoint, error, "cannot seed its random values: %m");
        free(generator);
        return NULL;
    }
    return generator;
}

const RtSourceType *rt_datagen_source(void) {
    static const RtSourceType type = {.open = generator_open,
                                      .read = generator_read,
                                      .close = free,
                                      .save = generator_save,
                                      .restore = generator_restore,
                                      .survey = generator_survey};
    return &type;
}

int32_t rt_datagen_next_range(RtChunk *chunk, RtRowRange *range) {
    if (chunk->size - chunk->consumed < (int32_t)sizeof *range) {
        return 0;
    }
    memcpy(range, chunk->data + chunk->consumed, sizeof *range);
    chunk->consumed += (int32_t)sizeof *range;
    return 1;
}
