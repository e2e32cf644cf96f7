#include "runtime/monitor/words.h"

#include "runtime/error.h"
#include "stdlib/time/calendar.h"

#include <stdarg.h>
#include <stdio.h>

STD_PRINTF(1) static RtWords words(const char *format, ...) {
    RtWords result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

// To three digits. `units` ends with NULL.
static RtWords scale(double amount, double base, const char *const *units) {
    int unit = 0;
    for (; amount >= 999.5 && units[unit + 1]; unit++) {
        amount /= base;
    }
    int decimals = unit == 0 || amount >= 99.95 ? 0 : 1 + (amount < 9.995);
    return words("%.*f%s", decimals, amount, units[unit]);
}

RtWords rt_words_count(double count) {
    return scale(count, 1000, (const char *const[]){"", "k", "M", "G", "T", NULL});
}

RtWords rt_words_size(int64_t bytes) {
    return scale((double)bytes, 1024,
                 (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB", NULL});
}

static RtWords two_units(long long large, const char *large_unit, long long small,
                         const char *small_unit) {
    return small == 0 ? words("%lld %s", large, large_unit)
                      : words("%lld %s %lld %s", large, large_unit, small, small_unit);
}

RtWords rt_words_duration(int64_t span_ms) {
    enum { YEAR_DAYS = 365 };
    long long seconds = span_ms / STD_SECOND_MS;
    long long days = span_ms / STD_DAY_MS;
    if (seconds == 0) {
        return words("%lld ms", (long long)span_ms);
    }
    if (span_ms < STD_MINUTE_MS) {
        return words("%lld s", seconds);
    }
    if (span_ms < STD_HOUR_MS) {
        return two_units(seconds / 60, "min", seconds % 60, "s");
    }
    if (days < 2) {
        return two_units(seconds / 60 / 60, "h", seconds / 60 % 60, "min");
    }
    return days / YEAR_DAYS < 2 ? words("%lld days", days) : words("%lld years", days / YEAR_DAYS);
}

RtWords rt_words_time(int64_t time_ms, bool is_instant) {
    int64_t date = std_floor_divide(time_ms, STD_DAY_MS);
    if (date < INT32_MIN / 2 || date > INT32_MAX / 2) {
        return words("%lld ms since 1970", (long long)time_ms);
    }
    StdCivil civil;
    std_date_to_civil((int32_t)date, &civil);
    int day_ms = (int)std_floor_modulo(time_ms, STD_DAY_MS);
    int seconds = day_ms / STD_SECOND_MS;
    int fraction = day_ms % STD_SECOND_MS;
    return words("%04d-%02d-%02d %02d:%02d:%02d%s%s", civil.year, civil.month, civil.day,
                 seconds / 60 / 60, seconds / 60 % 60, seconds % 60,
                 fraction ? words(".%03d", fraction).text : "", is_instant ? " UTC" : "");
}

void rt_words_append_paragraph(RtOutBuffer *text, const char *label, const char *lines) {
    rt_out_append_string(text, label);
    for (const char *next = lines; *next; next++) {
        rt_out_append_byte(text, *next);
        rt_out_append_string(text, *next == '\n' ? "  " : "");
    }
    rt_out_append_byte(text, '\n');
}

void rt_words_tell(RtHost *host, RtOutBuffer *text) {
    for (size_t start = 0; start < text->size && !text->is_exhausted;) {
        const char *line = text->data + start;
        const char *end = memchr(line, '\n', text->size - start);
        size_t length = end ? (size_t)(end - line) : text->size - start;
        rt_notice(host, "%.*s", (int)length, line);
        start += length + 1;
    }
    rt_out_destroy(text);
}
