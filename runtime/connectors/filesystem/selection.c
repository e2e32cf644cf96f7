#include "runtime/connectors/filesystem/selection.h"

#include "runtime/connectors/filesystem/filesystem.h"
#include "runtime/connectors/filesystem/table_files.h"
#include "runtime/connectors/split_filter.h"
#include "runtime/io.h"
#include "runtime/options.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <inttypes.h>
#include <pcre2.h>
#include <stdio.h>
#include <stdlib.h>

struct RtFileSelection {
    const RtEndpoint *endpoint;
    RtHost *host;
    pcre2_code *pattern; // May be NULL.
    pcre2_match_data *match;
    RtSplitFilter *filter; // May be NULL.

    // The attributes of the current file, and the text that they point to.
    RtPartitionText partition_text;
    char size_text[24];
    char modified_text[24];
    int key_count;
    StdBytes attributes[];
};

static bool compile_pattern(RtFileSelection *selection, RtError *error) {
    static const char key[] = "source.path.regex-pattern";
    const char *text = rt_endpoint_option(selection->endpoint, key, NULL);
    if (!text) {
        return true;
    }
    int code = 0;
    PCRE2_SIZE offset = 0;
    selection->pattern = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                       PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_MATCH_INVALID_UTF,
                                       &code, &offset, NULL);
    if (!selection->pattern) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(code, cause, sizeof cause);
        rt_option_invalid(selection->endpoint, key, "a regular expression", error);
        return rt_error(error, "%s: %s", error->message, (const char *)cause);
    }
    selection->match = pcre2_match_data_create(1, NULL);
    return selection->match || rt_out_of_memory(error);
}

static bool open_filter(RtFileSelection *selection, RtError *error) {
    if (!selection->endpoint->split_test.is_wanted) {
        return true;
    }
    selection->filter = rt_split_filter_open(selection->endpoint, selection->host, error);
    return selection->filter != NULL;
}

RtFileSelection *rt_file_selection_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    int key_count = rt_endpoint_property_count(endpoint, RT_FILE_PARTITION_KEY);
    size_t attributes_size = (size_t)(key_count + RT_FILE_METADATA_COUNT) * sizeof(StdBytes);
    RtFileSelection *selection = rt_allocate(sizeof *selection + attributes_size, error);
    if (!selection) {
        return NULL;
    }
    selection->endpoint = endpoint;
    selection->host = host;
    selection->key_count = key_count;
    if (!compile_pattern(selection, error) || !open_filter(selection, error)) {
        rt_file_selection_close(selection);
        return NULL;
    }
    return selection;
}

void rt_file_selection_close(RtFileSelection *selection) {
    if (selection) {
        rt_split_filter_close(selection->filter);
        pcre2_match_data_free(selection->match);
        pcre2_code_free(selection->pattern);
        free(selection);
    }
}

// As in Flink, a folder that matches brings all of its files.
bool rt_file_selection_matches(const RtFileSelection *selection, const char *absolute_path,
                               size_t root_length) {
    if (!selection->pattern) {
        return true;
    }
    size_t length = strlen(absolute_path);
    for (size_t end = root_length; end <= length; end++) {
        if ((end == length || absolute_path[end] == '/') &&
            pcre2_match(selection->pattern, (PCRE2_SPTR)absolute_path, end, 0, 0, selection->match,
                        NULL) >= 0) {
            return true;
        }
    }
    return false;
}

static void set_metadata(RtFileSelection *selection, const RtFoundFile *file) {
    snprintf(selection->size_text, sizeof selection->size_text, "%" PRId64, file->size);
    snprintf(selection->modified_text, sizeof selection->modified_text, "%" PRId64,
             file->modified_ms);
    StdBytes *metadata = selection->attributes + selection->key_count;
    metadata[RT_FILE_PATH] = std_bytes_of(file->absolute_path);
    metadata[RT_FILE_NAME] = std_bytes_of(strrchr(file->absolute_path, '/') + 1);
    metadata[RT_FILE_SIZE] = std_bytes_of(selection->size_text);
    metadata[RT_FILE_MODIFIED_MS] = std_bytes_of(selection->modified_text);
}

bool rt_file_selection_take(RtFileSelection *selection, const RtFoundFile *file, bool *is_wanted,
                            RtError *error) {
    const char *missing_key = rt_table_partition(selection->endpoint, file->absolute_path,
                                                 &selection->partition_text, selection->attributes);
    *is_wanted = !missing_key;
    if (missing_key) {
        rt_notice(selection->host, "table '%s': skipped '%s', which is in no folder '%s=...'",
                  selection->endpoint->name, file->name, missing_key);
    } else if (selection->filter &&
               !rt_split_filter_test(selection->filter, selection->attributes, is_wanted, error)) {
        return rt_error(error, "%s: %s", file->name, error->message);
    }
    if (*is_wanted) {
        set_metadata(selection, file);
    }
    return true;
}

void rt_file_selection_describe(const RtFileSelection *selection, RtRead *read) {
    read->attributes = selection->attributes;
    read->attribute_count = selection->key_count + RT_FILE_METADATA_COUNT;
}
