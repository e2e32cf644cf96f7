// The print sink: `identifier> +I[1, a]`.
#include "runtime/connectors/output/print.h"

#include "runtime/connectors/output/console.h"
#include "runtime/options.h"

typedef struct Printer {
    RtConsole console;
    RtOutBuffer prefix;
} Printer;

static void build_prefix(RtOutBuffer *prefix, const RtEndpoint *endpoint) {
    rt_out_append_string(prefix, rt_endpoint_option(endpoint, "print-identifier", ""));
    for (int i = 0; i < rt_endpoint_property_count(endpoint, RT_PRINT_PARTITION); i++) {
        rt_out_append_string(prefix, prefix->size > 0 ? ":" : "");
        rt_out_append_string(prefix, rt_endpoint_property_at(endpoint, RT_PRINT_PARTITION, i));
    }
    rt_out_append_string(prefix, prefix->size > 0 ? "> " : "");
}

static void *print_open(const RtEndpoint *endpoint, RtHost *host, RtError *error) {
    bool uses_standard_error = false;
    if (!rt_option_boolean(endpoint, "standard-error", &uses_standard_error, error)) {
        return NULL;
    }
    Printer *printer = rt_allocate(sizeof *printer, error);
    if (printer) {
        printer->console = (RtConsole){host, uses_standard_error ? host->errors : host->output};
        build_prefix(&printer->prefix, endpoint);
        printer->console.buffer.is_exhausted = printer->prefix.is_exhausted;
    }
    return printer;
}

static bool print_write(void *sink, const RtRecord *records, size_t count, RtError *error) {
    Printer *printer = sink;
    RtOutBuffer *out = &printer->console.buffer;
    for (const RtRecord *record = records; record < records + count; record++) {
        rt_out_append(out, printer->prefix.data, printer->prefix.size);
        rt_out_append_bytes(out, rt_row_kind_text(record->slot.kind));
        rt_out_append_bytes(out, record->payload);
        rt_out_append_byte(out, '\n');
    }
    return rt_console_flush_if_full(&printer->console, error);
}

static void print_close(void *sink) {
    Printer *printer = sink;
    rt_out_destroy(&printer->prefix);
    rt_console_close(sink);
}

const RtSinkType *rt_print_sink(void) {
    static const RtSinkType type = {.open = print_open,
                                    .write = print_write,
                                    .flush = rt_console_flush,
                                    .is_console = true,
                                    .finish = rt_console_flush,
                                    .close = print_close};
    return &type;
}
