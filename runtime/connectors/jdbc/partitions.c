#include "runtime/connectors/jdbc/partitions.h"

#include "runtime/options.h"
#include "stdlib/time/calendar.h"
#include <errno.h>
#include <stdlib.h>

#define COUNT_KEY "scan.partition.num"
#define LOWER_KEY "scan.partition.lower-bound"
#define UPPER_KEY "scan.partition.upper-bound"

static bool read_integer(const RtEndpoint *endpoint, const char *key, int64_t *value,
                         RtError *error) {
    const char *text = rt_endpoint_option(endpoint, key, "0");
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return (!errno && end != text && !*end) ||
           rt_option_invalid(endpoint, key, "a whole number", error);
}

static bool check_all_or_none(const RtEndpoint *endpoint, RtError *error) {
    static const char *const keys[] = {RT_JDBC_PARTITION_COLUMN, COUNT_KEY, LOWER_KEY, UPPER_KEY};
    const char *given = NULL;
    const char *missing = NULL;
    for (int i = STD_COUNT(keys) - 1; i >= 0; i--) {
        *(rt_endpoint_option(endpoint, keys[i], NULL) ? &given : &missing) = keys[i];
    }
    return !given || !missing ||
           rt_endpoint_error(endpoint, error, "option '%s' needs '%s' too", given, missing);
}

static __int128 width_of(const RtJdbcScanOptions *options) {
    return (__int128)options->upper_bound - options->lower_bound + 1;
}

bool rt_jdbc_scan_options_read(const RtEndpoint *endpoint, RtJdbcScanOptions *options,
                               RtError *error) {
    *options = (RtJdbcScanOptions){
        .commits_itself = true,
        .column = rt_endpoint_option(endpoint, RT_JDBC_PARTITION_COLUMN, NULL),
        .range_count = rt_option_integer(endpoint, COUNT_KEY, 1),
    };
    if (!check_all_or_none(endpoint, error) ||
        !rt_option_boolean(endpoint, "scan.auto-commit", &options->commits_itself, error) ||
        !read_integer(endpoint, "scan.fetch-size", &options->fetch_size, error) ||
        !read_integer(endpoint, LOWER_KEY, &options->lower_bound, error) ||
        !read_integer(endpoint, UPPER_KEY, &options->upper_bound, error)) {
        return false;
    }
    if (options->lower_bound > options->upper_bound) {
        return rt_endpoint_error(endpoint, error,
                                 "'" LOWER_KEY "' must not be larger than '" UPPER_KEY "'");
    }
    if (options->fetch_size < 0 && options->fetch_size != INT32_MIN) { // Java's way to stream.
        return rt_option_invalid(endpoint, "scan.fetch-size", "at least 0", error);
    }
    options->fetch_size = options->fetch_size > 0 ? options->fetch_size : INT64_MAX;
    if (options->range_count > width_of(options)) {
        options->range_count = (int64_t)width_of(options);
    }
    return true;
}

int64_t rt_jdbc_range_end(const RtJdbcScanOptions *options, int64_t value) {
    __int128 size = width_of(options) / options->range_count;
    __int128 in_larger = width_of(options) % options->range_count * (size + 1);
    __int128 offset = (__int128)value - options->lower_bound;
    return (int64_t)(offset < in_larger ? value + size - (offset % (size + 1))
                                        : value + size - 1 - ((offset - in_larger) % size));
}

// ---- Dates

enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, FIELD_COUNT };
enum { FIRST_DATE = 10000000, LAST_DATE = 99999999, TIME_FACTOR = 1000000 };

static int64_t time_factor(const RtJdbcScanOptions *options) {
    return options->upper_bound > LAST_DATE ? TIME_FACTOR : 1;
}

static bool has_date_digits(const RtJdbcScanOptions *options, int64_t value) {
    int64_t date = value / time_factor(options);
    return date >= FIRST_DATE && date <= LAST_DATE;
}

bool rt_jdbc_check_date_bounds(const RtEndpoint *endpoint, const RtJdbcScanOptions *options,
                               RtError *error) {
    return (has_date_digits(options, options->upper_bound) &&
            (options->lower_bound <= 0 || has_date_digits(options, options->lower_bound))) ||
           rt_endpoint_error(endpoint, error,
                             "column '%s' holds dates, so '" LOWER_KEY "' and '" UPPER_KEY
                             "' must both be as in 20240229, or both as in 20240229070809",
                             options->column);
}

static int32_t largest_field(const int32_t *fields, int index) {
    static const int32_t largest[] = {[MONTH] = 12, [HOUR] = 23, [MINUTE] = 59, [SECOND] = 59};
    return index == DAY ? std_days_in_month(fields[YEAR], fields[MONTH]) : largest[index];
}

// A field that is out of its range starts again, as do all after it. One that was too large
// carries.
static void round_up(int32_t *fields) {
    for (int i = MONTH; i < FIELD_COUNT; i++) {
        bool carries = fields[i] > largest_field(fields, i);
        if (carries || (i <= DAY && fields[i] == 0)) {
            for (int rest = i; rest < FIELD_COUNT; rest++) {
                fields[rest] = rest <= DAY;
            }
            fields[i - 1] += carries;
            round_up(fields);
            return;
        }
    }
}

int64_t rt_jdbc_next_date(const RtJdbcScanOptions *options, int64_t value) {
    if (!has_date_digits(options, value)) {
        return 0;
    }
    int64_t unit = TIME_FACTOR / time_factor(options);
    int64_t moment = value * unit;
    int32_t fields[FIELD_COUNT];
    for (int i = SECOND; i > YEAR; i--, moment /= 100) {
        fields[i] = (int32_t)(moment % 100);
    }
    fields[YEAR] = (int32_t)moment;
    round_up(fields);

    moment = 0;
    for (int i = YEAR; i < FIELD_COUNT; i++) {
        moment = (moment * 100) + fields[i];
    }
    value = moment / unit;
    return has_date_digits(options, value) ? value : RT_JDBC_NO_DATE;
}
