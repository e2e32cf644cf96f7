// The options of a scan, and the ranges into which they divide its table.
#pragma once
#include "runtime/connector.h"

#define RT_JDBC_PARTITION_COLUMN "scan.partition.column"

typedef struct RtJdbcScanOptions {
    int64_t fetch_size; // INT64_MAX unless it is set.
    bool commits_itself;
    const char *column; // NULL if the table is read whole, which counts as the one range [0, 0].
    int64_t lower_bound;
    int64_t upper_bound;
    int64_t range_count; // At least 1, and no more than there are integers between the bounds.
} RtJdbcScanOptions;

bool rt_jdbc_scan_options_read(const RtEndpoint *endpoint, RtJdbcScanOptions *options,
                               RtError *error);

// The last integer of the range that holds `value`, which is between the bounds. Ranges differ in
// size by one at most, and the larger come first.
int64_t rt_jdbc_range_end(const RtJdbcScanOptions *options, int64_t value);

// ---- Dates, which MySQL takes as numbers: 20240229, or with a time 20240229070809

#define RT_JDBC_NO_DATE INT64_MAX

bool rt_jdbc_check_date_bounds(const RtEndpoint *endpoint, const RtJdbcScanOptions *options,
                               RtError *error);

// The first date from `value` on, in the form of the upper bound. It is 0 before the year 1000, and
// RT_JDBC_NO_DATE after 9999.
int64_t rt_jdbc_next_date(const RtJdbcScanOptions *options, int64_t value);
