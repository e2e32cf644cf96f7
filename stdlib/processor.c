#include "stdlib/processor.h"

#include "stdlib/helper.h"

#include <stdbool.h>
#include <stddef.h>

// clang-format off
#define FEATURES(X) \
    X("sse3") X("ssse3") X("sse4.1") X("sse4.2") X("sse4a") X("popcnt") X("lzcnt") X("movbe") \
    X("bmi") X("bmi2") X("avx") X("avx2") X("f16c") X("fma") X("fma4") X("xop") X("gfni") \
    X("avx512f") X("avx512bw") X("avx512cd") X("avx512dq") X("avx512vl") X("avx512vbmi") \
    X("avx512vbmi2") X("avx512bitalg") X("avx512vpopcntdq") X("avx512ifma") X("avx512vnni") \
    X("avx512fp16") X("avxvnni")
// clang-format on

#define IS_PRESENT(name) __builtin_cpu_supports(name) != 0,
#define NAME(name) name,

uint64_t std_processor_features(void) {
    const bool is_present[] = {FEATURES(IS_PRESENT)};
    uint64_t features = 0;
    for (int bit = 0; bit < STD_COUNT(is_present); bit++) {
        features |= (uint64_t)is_present[bit] << bit;
    }
    return features;
}

const char *std_processor_feature_name(int bit) {
    static const char *const names[] = {FEATURES(NAME)};
    return bit < STD_COUNT(names) ? names[bit] : NULL;
}
