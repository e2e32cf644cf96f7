#include "runtime/lookup/cache_policy.h"

#include "runtime/options.h"
#include <strings.h>
#include <sys/param.h>

#define PARTIAL "lookup.partial-cache."
#define OLDER "lookup.cache."

static bool has(const RtEndpoint *table, const char *key) {
    return rt_endpoint_option(table, key, NULL) != NULL;
}

static bool read_partial(const RtEndpoint *table, RtCachePolicy *policy, RtError *error) {
    if (!has(table, PARTIAL "max-rows") && !has(table, PARTIAL "expire-after-write") &&
        !has(table, PARTIAL "expire-after-access")) {
        return rt_endpoint_error(table, error,
                                 "'lookup.cache' = 'PARTIAL' needs '" PARTIAL "max-rows', '" PARTIAL
                                 "expire-after-write' or '" PARTIAL "expire-after-access'");
    }
    policy->most_keys = rt_option_integer(table, PARTIAL "max-rows", INT64_MAX);
    return rt_option_duration_ms(table, PARTIAL "expire-after-write", &policy->after_write_ms,
                                 error) &&
           rt_option_duration_ms(table, PARTIAL "expire-after-access", &policy->after_access_ms,
                                 error) &&
           rt_option_boolean(table, PARTIAL "cache-missing-key", &policy->keeps_missing_keys,
                             error);
}

// A size below 1, such as the old default of -1, turns the cache off.
static bool read_older(const RtEndpoint *table, RtCachePolicy *policy, RtError *error) {
    const char *size = rt_endpoint_option(table, OLDER "max-rows", "0");
    if (rt_option_expectation(RT_OPTION_AMOUNT, size + (*size == '-'))) {
        return rt_option_invalid(table, OLDER "max-rows", "a whole number", error);
    }
    int64_t most_keys = rt_option_integer(table, OLDER "max-rows", 0);
    policy->most_keys = MAX(most_keys, 0);
    return rt_option_duration_ms(table, OLDER "ttl", &policy->after_write_ms, error) &&
           rt_option_boolean(table, OLDER "caching-missing-key", &policy->keeps_missing_keys,
                             error);
}

bool rt_cache_policy_read(const RtEndpoint *table, RtCachePolicy *policy, RtError *error) {
    *policy = (RtCachePolicy){0, INT64_MAX, INT64_MAX, .keeps_missing_keys = true};
    if (has(table, OLDER "max-rows") != has(table, OLDER "ttl")) {
        return rt_endpoint_error(table, error,
                                 "'" OLDER "max-rows' and '" OLDER "ttl' must be set together");
    }
    const char *kind = rt_endpoint_option(table, "lookup.cache", "NONE");
    if (strcasecmp(kind, "PARTIAL") == 0) {
        return read_partial(table, policy, error);
    }
    return strcasecmp(kind, "NONE") == 0
               ? read_older(table, policy, error)
               : rt_option_invalid(table, "lookup.cache", "'NONE' or 'PARTIAL'", error);
}
