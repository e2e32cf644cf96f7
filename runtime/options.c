#include "runtime/options.h"

#include "stdlib/quantity.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

bool rt_option_key_matches(const char *pattern, const char *key) {
    size_t last = strlen(pattern) - 1;
    return pattern[last] == '*' ? !strncmp(key, pattern, last) : !strcmp(key, pattern);
}

// The first words also catch a misspelt "password".
static bool names_a_secret(const char *text) {
    static const char *const words[] = {"sword",       "passw",     "pwd",          "secret",
                                        "jaas.config", "user-info", "user.info",    "token",
                                        "apikey",      "api-key",   "keystore.key", "key.pem"};
    for (int i = 0; i < STD_COUNT(words); i++) {
        if (strcasestr(text, words[i])) {
            return true;
        }
    }
    return false;
}

// At the '?', or at an earlier ";password=", as some databases write it.
static const char *find_query(const char *url) {
    const char *query = strchrnul(url, '?');
    const char *password = strcasestr(url, ";password=");
    return password && password < query ? password : query;
}

// As in //user:password@host/database?password=..., whose query goes whole.
const char *rt_option_shown(StdArena *arena, const char *key, const char *value) {
    static const char hidden[] = "******";
    if (names_a_secret(key)) {
        return hidden;
    }
    const char *slashes = strstr(value, "//");
    bool has_authority = slashes && slashes < find_query(value);
    const char *authority = has_authority ? slashes + strlen("//") : value;
    const char *query = find_query(authority);
    const char *at = has_authority ? strrchr(authority, '@') : NULL;
    bool hides_query = names_a_secret(query);
    at =
        at && hides_query && at > query ? memrchr(authority, '@', (size_t)(query - authority)) : at;
    const char *rest = at ? at : authority;
    int rest_length = (int)(hides_query ? query + 1 - rest : strchr(rest, '\0') - rest);
    return std_arena_format(arena, "%.*s%s%.*s%s", (int)(authority - value), value,
                            at ? hidden : "", rest_length, rest, hides_query ? hidden : "");
}

static bool is_between(const char *text, int64_t least, int64_t most) {
    char *end = NULL;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    return !errno && end != text && !*end && number >= least && number <= most;
}

const char *rt_option_expectation(RtOptionKind kind, const char *value) {
    int64_t number = 0;
    switch (kind) {
    case RT_OPTION_TEXT: return NULL;
    case RT_OPTION_BOOLEAN:
        return !strcasecmp(value, "true") || !strcasecmp(value, "false") ? NULL
                                                                         : "'true' or 'false'";
    case RT_OPTION_COUNT:
        return is_between(value, 1, INT64_MAX) ? NULL : "a whole number of at least 1";
    case RT_OPTION_AMOUNT:
        return is_between(value, 0, INT64_MAX) ? NULL : "a whole number of at least 0";
    case RT_OPTION_PORT:
        return is_between(value, 1, UINT16_MAX) ? NULL : "a whole number from 1 to 65535";
    case RT_OPTION_DURATION:
        return std_parse_duration_ms(value, &number) ? NULL : "a duration such as '30 s'";
    case RT_OPTION_SIZE:
        return std_parse_memory_size(value, &number) ? NULL : "a size such as '128 MB'";
    case RT_OPTION_UNSUPPORTED: return "absent";
    }
    UNREACHABLE();
}

int64_t rt_option_integer(const RtEndpoint *endpoint, const char *key, int64_t fallback) {
    const char *text = rt_endpoint_option(endpoint, key, NULL);
    return text ? strtoll(text, NULL, 10) : fallback;
}

NameList rt_option_split(StdArena *arena, const char *value) {
    NameList items = {0};
    while (*(value += strspn(value, "; "))) {
        size_t length = strcspn(value, ";");
        while (value[length - 1] == ' ') {
            length--;
        }
        LIST_PUSH(arena, &items, std_arena_copy(arena, value, length));
        value += length;
    }
    return items;
}

bool rt_option_invalid(const RtEndpoint *endpoint, const char *key, const char *expected,
                       RtError *error) {
    return rt_endpoint_error(endpoint, error, "option '%s' must be %s, not '%s'", key, expected,
                             rt_endpoint_option(endpoint, key, ""));
}

static bool check(const RtEndpoint *endpoint, const char *key, RtOptionKind kind, RtError *error) {
    const char *expected = rt_option_expectation(kind, rt_endpoint_option(endpoint, key, ""));
    return !expected || rt_option_invalid(endpoint, key, expected, error);
}

bool rt_option_boolean(const RtEndpoint *endpoint, const char *key, bool *value, RtError *error) {
    const char *text = rt_endpoint_option(endpoint, key, NULL);
    *value = text ? strcasecmp(text, "true") == 0 : *value;
    return !text || check(endpoint, key, RT_OPTION_BOOLEAN, error);
}

bool rt_option_duration_ms(const RtEndpoint *endpoint, const char *key, int64_t *value,
                           RtError *error) {
    const char *text = rt_endpoint_option(endpoint, key, NULL);
    return !text || std_parse_duration_ms(text, value) ||
           check(endpoint, key, RT_OPTION_DURATION, error);
}

bool rt_option_memory_size(const RtEndpoint *endpoint, const char *key, int64_t *value,
                           RtError *error) {
    const char *text = rt_endpoint_option(endpoint, key, NULL);
    return !text || std_parse_memory_size(text, value) ||
           check(endpoint, key, RT_OPTION_SIZE, error);
}
