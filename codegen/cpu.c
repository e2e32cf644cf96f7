#include "codegen/cpu.h"

#include "codegen/build_config.h"
#include "stdlib/helper.h"
#include "stdlib/processor.h"

#include <stdio.h>
#include <string.h>

// As in "+avx,+avx2,", or NULL if the name is unknown.
static const char *feature_list(const char *name) {
    static const char *const cpus[][2] = {STC_CPUS};
    for (int i = 0; i < STD_COUNT(cpus); i++) {
        if (strcmp(cpus[i][0], name) == 0) {
            return cpus[i][1];
        }
    }
    return NULL;
}

bool cpu_is_known(const char *name) {
    return feature_list(name) != NULL;
}

bool cpu_is_native(const char *name) {
    return !name || strcmp(name, "native") == 0;
}

uint64_t cpu_features(const char *name) {
    if (cpu_is_native(name)) {
        return std_processor_features();
    }
    const char *list = feature_list(name);
    uint64_t features = 0;
    for (int bit = 0; std_processor_feature_name(bit); bit++) {
        char entry[32];
        snprintf(entry, sizeof entry, "+%s,", std_processor_feature_name(bit));
        features |= (uint64_t)(strstr(list, entry) != NULL) << bit;
    }
    return features;
}
