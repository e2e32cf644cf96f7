#include "compiler/infer/sample.h"

#include "compiler/catalog/settings.h"
#include "compiler/infer/pipes.h"
#include "runtime/connectors/filesystem/filesystem.h"
#include "runtime/connectors/stream.h"
#include "runtime/files.h"
#include "runtime/formats/charset.h"
#include "stdlib/scanner.h"

#include <errno.h>
#include <strings.h>
#include <sys/param.h>

enum {
    READ_BYTES = 64 << 10,
    LONGEST_START_BYTES = 64 << 20, // Of the first lines, which any sample has whole.
    SNIFFED_BYTES = 1024,
    PATIENCE_MS = 500, // With a pipe, once it has given a row.
    EXCERPT_CHARACTERS = 40,
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

void inference_default(Inference *in, const char *key, const char *value) {
    if (!option_find(in->options, key)) {
        LIST_PUSH(in->c->arena, &in->options, (Option){key, value, in->span});
    }
}

bool inference_hint_option(const Inference *in, const char *key, const char *value) {
    diag_hint(in->c, "follow the path with /*+ OPTIONS('%s' = '%s') */", key, value);
    return false;
}

static bool is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

bool sample_starts_as_json(StdBytes text) {
    std_take_word(&text, byte_order_mark);
    text = std_bytes_trim(text.data, text.length);
    if (std_take(&text, '[')) {
        text = std_bytes_trim(text.data, text.length);
    }
    return std_take(&text, '{');
}

int sample_lines_before(const SampleFile *file, const char *position) {
    int count = 0;
    for (const char *byte = file->text.data; byte < position; byte++) {
        count += *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
    }
    return count;
}

const char *sample_excerpt(Compiler *c, StdBytes text) {
    text = std_bytes_trim(text.data, text.length);
    int32_t length = std_utf8_offset(text.data, text.length, EXCERPT_CHARACTERS);
    char *excerpt = FORMAT(c, "%.*s%s", length, text.data, length < text.length ? "..." : "");
    for (char *byte = excerpt; *byte; byte++) {
        *byte = (char)((uint8_t)*byte < ' ' ? ' ' : *byte);
    }
    return excerpt;
}

// ---- Reading

typedef struct Sampler {
    Inference *in;
    RtHost *host;
    const RtSourceType *type;
    void *source;
    int64_t room_bytes;
    int64_t deadline_ms; // 0 until a row has come.

    const char *name; // Of the file at hand; NULL between files.
    StdText text;
    int line_count; // Of its lines that are not empty, up to two.
} Sampler;

// The first line of CSV may be a header.
static bool has_row(const Sampler *sampler) {
    return sampler->in->sample.files.count > 0 || sampler->line_count >= 2 ||
           (sampler->line_count == 1 && sample_starts_as_json(std_text_bytes(sampler->text)));
}

static bool is_binary(StdBytes text) {
    return memchr(text.data, '\0', (size_t)MIN(text.length, SNIFFED_BYTES)) != NULL;
}

static bool is_full(const Sampler *sampler) {
    return is_binary(std_text_bytes(sampler->text)) ||
           (has_row(sampler) ? sampler->room_bytes <= 0
                             : sampler->text.length > LONGEST_START_BYTES);
}

static void take_bytes(Sampler *sampler, const RtRead *read) {
    StdText *text = &sampler->text;
    if (!sampler->name) {
        sampler->name = FORMAT(sampler->in->c, "%s", read->split_name);
    }
    int32_t start = MAX(text->length, 1);
    text->length += (int32_t)read->size;
    sampler->room_bytes -= (int64_t)read->size;
    for (int32_t i = start; i < text->length && sampler->line_count < 2; i++) {
        sampler->line_count += is_line_break(text->data[i]) && !is_line_break(text->data[i - 1]);
    }
}

static void end_file(Sampler *sampler, bool is_whole) {
    StdText *text = &sampler->text;
    while (!is_whole && sampler->line_count > 0 && !is_line_break(text->data[text->length - 1])) {
        text->length--;
    }
    if (text->length > 0 && text->data[text->length - 1] != '\n') {
        std_text_append_byte(sampler->in->context, text, '\n');
    }
    // A copy, since the buffer is far larger than a small file, and serves for the next.
    StdBytes lines = std_text_bytes(*text);
    lines.data = std_arena_copy(sampler->in->c->arena, lines.data, (size_t)lines.length);
    std_take_word(&lines, byte_order_mark);
    if (is_binary(lines) || std_bytes_trim(lines.data, lines.length).length > 0) {
        LIST_PUSH(sampler->in->c->arena, &sampler->in->sample.files,
                  (SampleFile){sampler->name, lines, is_whole});
    }
    sampler->name = NULL;
    sampler->line_count = text->length = 0;
}

// Returns false with errno set if a signal came.
static bool await_more(Sampler *sampler, int descriptor) {
    int64_t now_ms = rt_stopwatch_ns() / 1000000;
    if (!sampler->deadline_ms && has_row(sampler)) {
        sampler->deadline_ms = now_ms + PATIENCE_MS;
    }
    int timeout_ms = sampler->deadline_ms ? (int)MAX(sampler->deadline_ms - now_ms, 0) : -1;
    struct pollfd polled = {.fd = descriptor, .events = POLLIN};
    int ready_count = sampler->host->poll(sampler->host, &polled, 1, timeout_ms);
    sampler->in->sample.is_live = ready_count == 0;
    return ready_count >= 0;
}

static bool read_files(Sampler *sampler, RtError *error) {
    while (!is_full(sampler) && !sampler->in->sample.is_live) {
        int32_t size =
            sampler->room_bytes > 0 ? (int32_t)MIN(sampler->room_bytes, READ_BYTES) : READ_BYTES;
        RtRead read = {std_text_reserve(sampler->in->context, &sampler->text, size), (size_t)size};
        switch (sampler->type->read(sampler->source, &read, error)) {
        case RT_READ_DATA: take_bytes(sampler, &read); break;
        case RT_READ_SPLIT_END:
            take_bytes(sampler, &read);
            end_file(sampler, true);
            break;
        case RT_READ_WAIT:
            if (!await_more(sampler, read.descriptor)) {
                return rt_error(error, "cannot read '%s': %m", sampler->in->path);
            }
            break;
        case RT_READ_END: return true;
        case RT_READ_FAILED: return false;
        }
    }
    end_file(sampler, false);
    return true;
}

// ---- The source

static RtEndpoint *make_endpoint(Inference *in, bool is_stdin) {
    RtEndpoint *endpoint = ARENA_NEW(in->c->arena, RtEndpoint);
    *endpoint = (RtEndpoint){in->c->arena, in->path,
                             .source = is_stdin ? rt_stdin_source() : rt_filesystem_source()};
    LIST_EACH (option, in->options) {
        if (strcmp(option->key, "source.monitor-interval") != 0) {
            rt_endpoint_add_option(endpoint, option->key, option->value);
        }
    }
    const char *charset = option_text(in->options, "csv.charset", "UTF-8");
    if (strcasecmp(charset, "UTF-8") != 0) {
        rt_endpoint_transcode(endpoint, charset);
    }
    return endpoint;
}

// The path is NULL for standard input.
static RtHost *preview_pipe(Inference *in, const char *path) {
    Compiler *c = in->c;
    if (c->is_distributed) {
        diag_error(c, in->span, "'%s' is a pipe, which a job on a Flink cluster cannot read",
                   in->path);
        diag_hint(c, "read files or Kafka instead");
        return NULL;
    }
    if (!c->pipes || c->only_checks) {
        diag_error(c, in->span, "'%s' is a pipe, whose columns are not known until it is read",
                   in->path);
        diag_hint(c, "declare the table; SHOW CREATE TABLE '%s' writes the statement", in->path);
        c->error.is_excused = c->only_checks;
        return NULL;
    }
    if (!path && c->pipes->host->input < 0) {
        diag_error(c, in->span, "the job has no standard input");
        diag_hint(c, "if the script came from there, give it as a file or with -e");
        return NULL;
    }
    PipePreview *preview = ARENA_NEW(c->arena, PipePreview);
    return pipes_preview(c->pipes, path, preview)
               ? &preview->host
               : diag_error(c, in->span, "cannot read '%s': %s", in->path, strerror(errno));
}

static RtHost *choose_host(Inference *in, const char *path) {
    struct stat status;
    if (path && stat(path, &status) != 0) {
        return diag_error(in->c, in->span, "cannot read '%s': %s", in->path, strerror(errno));
    }
    if (!path || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
        return preview_pipe(in, path);
    }
    RtHost *host = ARENA_NEW(in->c->arena, RtHost);
    *host = rt_host_system();
    return host;
}

// ---- Checks

static bool refuse_charset(Inference *in, const char *problem, const char *charset) {
    diag_error(in->c, in->span, "%s", problem);
    if (!option_find(in->options, "path") || sample_starts_as_json(in->sample.files.items->text)) {
        diag_hint(in->c, "convert it, as with `iconv -f %s -t UTF-8`", charset);
    }
    return inference_hint_option(in, "csv.charset", charset);
}

static bool check_is_text(Inference *in, const SampleFile *file) {
    Compiler *c = in->c;
    StdBytes text = file->text;
    if (std_take_word(&text, "\xff\xfe") || std_take_word(&text, "\xfe\xff")) {
        return refuse_charset(in, FORMAT(c, "'%s' is UTF-16", file->name), "UTF-16");
    }
    if (is_binary(text)) {
        diag_error(c, in->span, "'%s' has NUL bytes, so it is neither CSV nor JSON lines in UTF-8",
                   file->name);
        diag_hint(c, "compressed data needs its suffix, UTF-16 needs 'csv.charset', and Avro a "
                     "CREATE TABLE");
        return false;
    }
    if (std_utf8_is_valid(text.data, text.length)) {
        return true;
    }
    const char *byte = text.data;
    for (int32_t size; (size = (uint8_t)*byte < 0x80 ? 1 : std_utf8_sequence_size(byte));) {
        byte += size;
    }
    int line = sample_lines_before(file, byte) + 1;
    return refuse_charset(in, FORMAT(c, "line %d of '%s' is not UTF-8", line, file->name),
                          "windows-1252");
}

static bool check_files(Inference *in) {
    LIST_EACH (file, in->sample.files) {
        if (!check_is_text(in, file)) {
            return false;
        }
        if (!file->is_whole && file->text.length > LONGEST_START_BYTES &&
            !memchr(file->text.data, '\n', LONGEST_START_BYTES)) {
            return diag_error(in->c, in->span, "the first line of '%s' is longer than %d MiB",
                              file->name, LONGEST_START_BYTES >> 20);
        }
    }
    if (in->sample.files.count > 0) {
        return true;
    }
    return option_find(in->options, "source.path.regex-pattern")
               ? diag_error(in->c, in->span, "no file with any text matches '%s'", in->path)
               : diag_error(in->c, in->span, "'%s' is empty, so it has no columns", in->path);
}

bool sample_read(Inference *in) {
    const Option *path = option_find(in->options, "path");
    Sampler sampler = {in, choose_host(in, path ? rt_path_of_option(path->value) : NULL),
                       .room_bytes = in->c->settings->sample_bytes};
    if (!sampler.host) {
        return false;
    }
    const RtEndpoint *endpoint = make_endpoint(in, !path);
    RtError error = {0};
    sampler.type = endpoint->source;
    sampler.source = sampler.type->open(endpoint, sampler.host, &error);
    if (sampler.source) {
        std_context_on_destroy(in->context, sampler.type->close, sampler.source);
    }
    if (!sampler.source || !read_files(&sampler, &error)) {
        return diag_error(in->c, in->span, "%s", error.message);
    }
    return check_files(in);
}
