// A database promises no order of rows, so there is no position inside a range. A checkpoint waits
// for the range's end. After a lost connection its query runs again, and the scan goes on only if
// that starts with the rows that have been handed over.
#include "runtime/connectors/jdbc/scan.h"

#include "runtime/connectors/jdbc/partitions.h"
#include "runtime/connectors/jdbc/query.h"
#include "runtime/encoding.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <xxhash.h>

enum { MAX_RETRIES = 3, NUMBER_SIZE = 24 };

// The first rows of a range.
typedef struct Prefix {
    int64_t count;
    uint64_t hash;
} Prefix;

typedef struct Scan {
    RtJdbcQuery query;
    RtJdbcScanOptions options;
    RtJdbcColumn column; // Of the ranges.
    bool has_dates;      // In that column.
    bool has_set_up;     // The session.

    int64_t range_start; // Of the range being read, or the next.
    bool is_finished;
    char bounds[2][NUMBER_SIZE];
    Prefix taken;
    bool has_more; // The range's query has rows left.

    size_t block_bytes;
    RtOutBuffer block;
} Scan;

static void forget(void *owner) {
    Scan *scan = owner;
    rt_jdbc_query_release(&scan->query);
    scan->has_set_up = false;
}

// ---- The query of a range

static RtJdbcStatus run(const Scan *scan, const char *sql, RtError *error) {
    const RtJdbcConnection *connection = scan->query.connection;
    return sql ? connection->driver->run(connection->session, sql, error) : RT_JDBC_OK;
}

// Starts a transaction with one snapshot. One of SQLite would keep writers out.
static const char *begin_sql(const Scan *scan) {
    static const char *const statements[RT_JDBC_DIALECT_COUNT] = {
        [RT_JDBC_MYSQL] = "START TRANSACTION",
        [RT_JDBC_POSTGRESQL] = "BEGIN ISOLATION LEVEL REPEATABLE READ"};
    return scan->options.commits_itself ? NULL : statements[scan->query.connection->url.dialect];
}

// MySQL cannot name the level as it begins, and a server's default may be a lower one.
static const char *isolation_sql(const Scan *scan) {
    return begin_sql(scan) && scan->query.connection->url.dialect == RT_JDBC_MYSQL
               ? "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"
               : NULL;
}

// PostgreSQL would start a large table where another query of it has got to. A server that only
// speaks its protocol may lack the setting, and does without.
static RtJdbcStatus set_up(Scan *scan, RtError *error) {
    if (scan->has_set_up) {
        return RT_JDBC_OK;
    }
    scan->has_set_up = true;
    if (scan->query.connection->url.dialect == RT_JDBC_POSTGRESQL &&
        run(scan, "SET synchronize_seqscans = off", error) == RT_JDBC_TRANSIENT) {
        return RT_JDBC_TRANSIENT;
    }
    RtJdbcStatus status = run(scan, isolation_sql(scan), error);
    return status == RT_JDBC_OK ? run(scan, begin_sql(scan), error) : status;
}

static void require_bound(Scan *scan, int index, const char *comparison, int64_t bound) {
    snprintf(scan->bounds[index], NUMBER_SIZE, "%" PRId64, bound);
    rt_jdbc_query_require(&scan->query, scan->column.name, comparison, RT_JDBC_INTEGER,
                          std_bytes_of(scan->bounds[index]));
}

// Most numbers between two dates are no date, and MariaDB would take them for 0000-00-00.
static void require_dates(Scan *scan, int64_t start, int64_t limit, bool includes_limit) {
    int64_t first = rt_jdbc_next_date(&scan->options, start);
    int64_t last = rt_jdbc_next_date(&scan->options, limit);
    if (first == RT_JDBC_NO_DATE) {
        require_bound(scan, 0, "<", 0);
        return;
    }
    require_bound(scan, 0, ">=", first);
    if (last != RT_JDBC_NO_DATE) {
        require_bound(scan, 1, includes_limit && last == limit ? "<=" : "<", last);
    }
}

// A range reaches to the start of the next, so that no fraction falls between them.
static void require_range(Scan *scan) {
    int64_t end = rt_jdbc_range_end(&scan->options, scan->range_start);
    bool is_last = end == scan->options.upper_bound;
    int64_t limit = is_last ? end : end + 1;
    if (scan->has_dates) {
        require_dates(scan, scan->range_start, limit, is_last);
    } else {
        require_bound(scan, 0, ">=", scan->range_start);
        require_bound(scan, 1, is_last ? "<=" : "<", limit);
    }
}

static RtJdbcStatus prepare(Scan *scan, RtError *error) {
    rt_jdbc_query_begin(&scan->query);
    if (scan->options.column) {
        require_range(scan);
    }
    return rt_jdbc_query_prepare(&scan->query, error);
}

static RtJdbcStatus fetch_row(Scan *scan, Prefix *prefix, RtError *error) {
    RtOutBuffer *block = &scan->block;
    size_t start = block->size;
    RtJdbcStatus status = rt_jdbc_query_fetch(&scan->query, block, error);
    if (status == RT_JDBC_OK) {
        prefix->count++;
        prefix->hash = XXH3_64bits_withSeed(block->data + start, block->size - start, prefix->hash);
    }
    return status;
}

static RtJdbcStatus pass_taken_rows(Scan *scan, RtError *error) {
    Prefix seen = {0};
    RtJdbcStatus status = RT_JDBC_OK;
    while (status == RT_JDBC_OK && seen.count < scan->taken.count) {
        scan->block.size = 0;
        status = fetch_row(scan, &seen, error);
    }
    if (status == RT_JDBC_END || (status == RT_JDBC_OK && seen.hash != scan->taken.hash)) {
        rt_error(error,
                 "the connection was lost after %" PRId64 " rows, which have changed since; run "
                 "the job again",
                 scan->taken.count);
        return RT_JDBC_FAILED;
    }
    return status;
}

static RtJdbcStatus start_query(Scan *scan, RtError *error) {
    RtJdbcStatus status = set_up(scan, error);
    status = status == RT_JDBC_OK ? prepare(scan, error) : status;
    status = status == RT_JDBC_OK ? rt_jdbc_query_execute(&scan->query, error) : status;
    return status == RT_JDBC_OK ? pass_taken_rows(scan, error) : status;
}

static RtJdbcStatus try_block(void *owner, RtError *error) {
    Scan *scan = owner;
    RtJdbcStatus status = scan->query.statement ? RT_JDBC_OK : start_query(scan, error);
    Prefix taken = scan->taken;
    scan->block.size = 0;
    while (status == RT_JDBC_OK && scan->block.size < scan->block_bytes &&
           taken.count - scan->taken.count < scan->options.fetch_size) {
        status = fetch_row(scan, &taken, error);
    }
    if (status == RT_JDBC_OK) {
        scan->taken = taken;
    } else if (status == RT_JDBC_END) {
        scan->taken = (Prefix){0};
        rt_jdbc_query_release(&scan->query);
    }
    scan->has_more = status != RT_JDBC_END;
    return status;
}

// ---- Reading

static bool is_inside_range(const void *source) {
    return ((const Scan *)source)->has_more;
}

// All rows have been read, so it does not matter if the transaction ends badly.
static void end_range(Scan *scan) {
    int64_t end = rt_jdbc_range_end(&scan->options, scan->range_start);
    scan->is_finished = end == scan->options.upper_bound;
    if (!scan->is_finished) {
        scan->range_start = end + 1;
    } else if (begin_sql(scan)) {
        run(scan, "COMMIT", &(RtError){0});
    }
}

static RtReadStatus scan_read(void *source, RtRead *read, RtError *error) {
    Scan *scan = source;
    if (scan->is_finished) {
        return RT_READ_END;
    }
    scan->block_bytes = read->capacity;
    if (!rt_jdbc_retry(scan->query.connection, MAX_RETRIES, "read", try_block, error)) {
        return RT_READ_FAILED;
    }
    read->split_name = scan->query.connection->endpoint->name;
    read->records = scan->block.data ? scan->block.data : "";
    read->size = scan->block.size;
    if (scan->has_more) {
        return RT_READ_DATA;
    }
    end_range(scan);
    return RT_READ_SPLIT_END;
}

// ---- Checkpoints

static bool scan_save(void *source, const RtPosition *position, RtError *error) {
    (void)error;
    const Scan *scan = source;
    bool is_partway = !scan->is_finished && scan->range_start > scan->options.lower_bound;
    rt_put_number(position->saved, scan->is_finished);
    rt_put_text(position->saved, is_partway ? scan->column.name : "");
    rt_put_number(position->saved, scan->range_start);
    if (is_partway) {
        rt_out_format(position->summary, "read where %s < %" PRId64, scan->column.name,
                      scan->range_start);
    } else {
        rt_out_append_string(position->summary, scan->is_finished ? "read to its end" : "not read");
    }
    return true;
}

static bool scan_restore(void *source, RtCursor *saved, bool *repeats_split, RtError *error) {
    Scan *scan = source;
    char column[RT_JDBC_NAME_SIZE];
    scan->is_finished = rt_take_count(saved, 1);
    rt_take_text(saved, column, sizeof column);
    int64_t start = rt_take_number(saved);
    *repeats_split = false;
    if (!*column) {
        return true;
    }
    if (strcmp(column, scan->column.name) != 0) {
        return rt_endpoint_error(scan->query.connection->endpoint, error,
                                 "the checkpoint needs '" RT_JDBC_PARTITION_COLUMN "' = '%s'",
                                 column);
    }
    scan->is_finished = start > scan->options.upper_bound;
    scan->range_start = MAX(start, scan->range_start);
    return true;
}

// ---- The source

// Only MySQL compares a date with a number, such as 20240229.
static bool find_partition_column(Scan *scan, RtError *error) {
    static const RtJdbcType types[] = {RT_JDBC_DOUBLE, RT_JDBC_DATE, RT_JDBC_TIMESTAMP};
    const RtJdbcConnection *connection = scan->query.connection;
    int count = connection->url.dialect == RT_JDBC_MYSQL ? STD_COUNT(types) : 1;
    for (int i = 0; i < count; i++) {
        RtJdbcField field = {scan->options.column, "the numeric '" RT_JDBC_PARTITION_COLUMN "'",
                             types[i]};
        if (rt_jdbc_find_column(connection, field, false, &scan->column, error)) {
            scan->has_dates = types[i] != RT_JDBC_DOUBLE;
            return !scan->has_dates ||
                   rt_jdbc_check_date_bounds(connection->endpoint, &scan->options, error);
        }
    }
    return false;
}

static void scan_close(void *source) {
    Scan *scan = source;
    rt_jdbc_query_close(&scan->query);
    rt_out_destroy(&scan->block);
    free(scan);
}

static void *scan_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    Scan *scan = rt_allocate(sizeof *scan, error);
    if (!scan) {
        return NULL;
    }
    if (!rt_jdbc_scan_options_read(endpoint, &scan->options, error) ||
        !rt_jdbc_query_open(&scan->query, endpoint, host, error) ||
        (scan->options.column && !find_partition_column(scan, error))) {
        scan_close(scan);
        return NULL;
    }
    scan->query.connection->owner = scan;
    scan->query.connection->forget = forget;
    scan->range_start = scan->options.lower_bound;
    return scan;
}

static RtSurvey scan_survey(const void *source) {
    (void)source;
    return (RtSurvey){.is_bounded = true};
}

const RtSourceType *rt_jdbc_scan(void) {
    static const RtSourceType type = {.open = scan_open,
                                      .read = scan_read,
                                      .close = scan_close,
                                      .save = scan_save,
                                      .restore = scan_restore,
                                      .defers_checkpoint = is_inside_range,
                                      .survey = scan_survey};
    return &type;
}
