// Prints integers and reals.
//
// A real stands for the interval of numbers that round to it. Its shortest digits are found by
// scaling that interval exactly to integers of about 18 digits, dropping digits for as long as an
// integer is left inside, and taking the one nearest to the value.
#include "stdlib/numbers/digits.h"
#include "stdlib/numbers/number.h"
#include <sys/param.h>

#include <float.h>
#include <math.h>

void std_text_append_padded(StdContext *context, StdText *text, uint64_t value, int32_t width) {
    int32_t count = std_count_digits(value);
    count = count < width ? width : count;
    std_write_digits(std_text_room(context, text, count), value, count);
    text->length += count;
}

// Returns the end of the digits. It writes whole words, so up to seven bytes past that end.
static char *write_magnitude(char *target, uint64_t value) {
    enum { WORD_LIMIT = 100000000 };
    uint64_t digits = std_spread_digits((uint32_t)(value % WORD_LIMIT));
    int zero_count = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    if (value >= WORD_LIMIT) {
        target = write_magnitude(target, value / WORD_LIMIT);
        zero_count = 0;
    }
    std_store_word(target, (digits | STD_EACH_BYTE('0')) >> 8 * zero_count);
    return target + 8 - zero_count;
}

void std_text_append_integer(StdContext *context, StdText *text, int64_t value) {
    char *start = std_text_room(context, text, sizeof "-9223372036854775808");
    *start = '-';
    text->length += (int32_t)(write_magnitude(start + (value < 0), std_magnitude(value)) - start);
}

// A number rounded down.
typedef struct Scaled {
    uint64_t value;
    bool is_exact;
} Scaled;

// Holds 2^55 * 5^341, for the smallest double, and 2^1024.
enum { BIG_LIMBS = 18 };

typedef struct Big {
    uint64_t limbs[BIG_LIMBS];
    int count;
    bool is_exact;
} Big;

static void big_multiply(Big *big, uint64_t factor) {
    uint64_t carry = 0;
    for (int i = 0; i < big->count; i++) {
        StdUint128 product = (StdUint128)big->limbs[i] * factor + carry;
        big->limbs[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
    }
    if (carry != 0) {
        big->limbs[big->count++] = carry;
    }
}

static void big_divide(Big *big, uint64_t divisor) {
    StdUint128 rest = 0;
    for (int i = big->count - 1; i >= 0; i--) {
        rest = rest << 64 | big->limbs[i];
        big->limbs[i] = (uint64_t)(rest / divisor);
        rest %= divisor;
    }
    big->count -= big->count > 1 && big->limbs[big->count - 1] == 0;
    big->is_exact &= rest == 0;
}

// The exponent is 0 to 27.
static uint64_t power_of_five(int exponent) {
    int half = exponent / 2;
    return (std_power_of_ten(half) >> half) *
           (std_power_of_ten(exponent - half) >> (exponent - half));
}

// Computes value * 2^twos * 5^fives, which must fit a word.
static Scaled scale_exactly(uint64_t value, int twos, int fives) {
    if (fives >= 0 && fives <= 27 && twos <= 0) {
        StdUint128 product = (StdUint128)value * power_of_five(fives);
        return (Scaled){(uint64_t)(product >> -twos), __builtin_ctzll(value) >= -twos};
    }
    Big big = {.limbs = {value}, .count = 1, .is_exact = true};
    for (int left = fives; left > 0; left -= 27) {
        big_multiply(&big, power_of_five(MIN(left, 27)));
    }
    for (int left = twos; left > 0; left -= 63) {
        big_multiply(&big, UINT64_C(1) << MIN(left, 63));
    }
    for (int left = -fives; left > 0; left -= 27) {
        big_divide(&big, power_of_five(MIN(left, 27)));
    }
    for (int left = -twos; left > 0; left -= 63) {
        big_divide(&big, UINT64_C(1) << MIN(left, 63));
    }
    return (Scaled){big.limbs[0], big.is_exact};
}

// The integers from `low` to `high`, in units of 10^dropped, that read back as the value.
typedef struct Candidates {
    uint64_t low;
    uint64_t high;
    int dropped;
} Candidates;

// Java chooses among two digits even where one would do: 4.9E-324, and not 5E-324.
static inline void drop_digits(Candidates *candidates, int count, int limit) {
    uint64_t unit = std_power_of_ten(count);
    while (candidates->dropped + count <= limit &&
           (candidates->low + unit - 1) / unit <= candidates->high / unit) {
        candidates->low = (candidates->low + unit - 1) / unit;
        candidates->high /= unit;
        candidates->dropped += count;
    }
}

static uint64_t nearest_candidate(Candidates candidates, Scaled value) {
    uint64_t unit = std_power_of_ten(candidates.dropped);
    uint64_t digits = value.value / unit;
    uint64_t twice_rest = value.value % unit * 2;
    digits += twice_rest > unit || (twice_rest == unit && (!value.is_exact || digits % 2 != 0));
    if (digits < candidates.low) {
        return candidates.low;
    }
    return digits > candidates.high ? candidates.high : digits;
}

// The digits of significand * 2^exponent. Below a power of two, reals are twice as dense.
static StdDigits shortest_digits(uint64_t significand, int exponent, bool is_denser_below) {
    int top_bit = exponent + 63 - __builtin_clzll(significand);
    int fives = 17 - (top_bit * 78913 >> 18); // 78913 / 2^18 is log10(2).
    int twos = exponent - 2 + fives;
    Scaled low = scale_exactly(4 * significand - 2 + is_denser_below, twos, fives);
    Scaled value = scale_exactly(4 * significand, twos, fives);
    Scaled high = scale_exactly(4 * significand + 2, twos, fives);
    bool owns_ties = significand % 2 == 0;
    Candidates candidates = {.low = low.value + !(low.is_exact && owns_ties),
                             .high = high.value - (high.is_exact && !owns_ties)};
    int limit = std_count_digits(value.value) - 2;
    drop_digits(&candidates, 8, limit);
    drop_digits(&candidates, 4, limit);
    drop_digits(&candidates, 2, limit);
    drop_digits(&candidates, 1, limit);
    StdDigits result = {nearest_candidate(candidates, value), candidates.dropped - fives};
    for (; result.digits % 10 == 0; result.digits /= 10) {
        result.exponent++;
    }
    return result;
}

// Decodes an IEEE 754 value without its sign bit.
static StdDigits digits_of_bits(uint64_t bits, int precision, int min_exponent) {
    if (bits == 0) {
        return (StdDigits){0, 0};
    }
    uint64_t hidden = UINT64_C(1) << (precision - 1);
    uint64_t fraction = bits & (hidden - 1);
    int biased = (int)(bits >> (precision - 1));
    if (biased == 0) {
        return shortest_digits(fraction, min_exponent - precision, false);
    }
    return shortest_digits(hidden | fraction, min_exponent - precision + biased - 1,
                           fraction == 0 && biased > 1);
}

StdDigits std_double_digits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return digits_of_bits(bits & INT64_MAX, DBL_MANT_DIG, DBL_MIN_EXP);
}

StdDigits std_float_digits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return digits_of_bits(bits & INT32_MAX, FLT_MANT_DIG, FLT_MIN_EXP);
}

// Appends digits / 10^places, with at least one digit on each side of the point.
static void append_pointed(StdContext *context, StdText *text, uint64_t digits, int32_t places) {
    if (places <= 0) {
        digits *= std_power_of_ten(1 - places);
        places = 1;
    }
    uint64_t unit = std_power_of_ten(places);
    std_text_append_padded(context, text, digits / unit, 1);
    std_text_append_byte(context, text, '.');
    std_text_append_padded(context, text, digits % unit, places);
}

static void append_real(StdContext *context, StdText *text, double value, bool is_float) {
    if (isnan(value)) {
        std_text_append_string(context, text, "NaN");
        return;
    }
    if (signbit(value)) {
        std_text_append_byte(context, text, '-');
    }
    if (isinf(value)) {
        std_text_append_string(context, text, "Infinity");
        return;
    }
    StdDigits real = is_float ? std_float_digits((float)value) : std_double_digits(value);
    int32_t places = std_count_digits(real.digits) - 1;
    int32_t magnitude = real.exponent + places;
    if (magnitude >= -3 && magnitude < 7) {
        append_pointed(context, text, real.digits, -real.exponent);
        return;
    }
    append_pointed(context, text, real.digits, places);
    std_text_append_byte(context, text, 'E');
    std_text_append_integer(context, text, magnitude);
}

void std_text_append_double(StdContext *context, StdText *text, double value) {
    append_real(context, text, value, false);
}

void std_text_append_float(StdContext *context, StdText *text, float value) {
    append_real(context, text, value, true);
}

void std_binary_digits(StdContext *context, int64_t value, StdBytes *result) {
    int32_t count = 64 - __builtin_clzll((uint64_t)value | 1);
    char *digits = std_allocate(context, count);
    for (int32_t i = 0; i < count; i++) {
        digits[i] = (char)('0' + ((uint64_t)value >> (count - 1 - i) & 1));
    }
    *result = (StdBytes){digits, count};
}
