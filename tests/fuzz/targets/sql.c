// A script, through every pass up to the text of its generated code. Nothing of it is run. After a
// first '=' comes an expression, which is only parsed and printed.
#include "compiler/api/stc.h"
#include "compiler/syntax/parser.h"
#include "compiler/syntax/unparse.h"
#include "stdlib/scanner.h"
#include "tests/fuzz/support/sql_breeding.h"
#include "tests/fuzz/support/target.h"

// A message is UTF-8, and cannot steer a terminal.
static void check_message(void *unused, const char *message) {
    (void)unused;
    bool is_plain = *message && std_utf8_is_valid(message, (int32_t)strlen(message));
    for (const char *byte = message; *byte; byte++) {
        is_plain &= (uint8_t)*byte >= ' ' || *byte == '\n' || *byte == '\t';
    }
    if (!is_plain) {
        fuzz_report("a message is not plain text: %s", message);
    }
}

static void check_diagnostic(void *unused, const StcDiagnostic *diagnostic) {
    check_message(unused, diagnostic->message);
    check_message(unused, diagnostic->rendered);
}

static void compile(StdBytes script) {
    static const StcEmit forms[] = {STC_EMIT_PLAN, STC_EMIT_PLAN, STC_EMIT_IR, STC_EMIT_C};
    StcSession *session = stc_open();
    stc_forbid_c(session);
    stc_set_notice_handler(session, check_message, NULL);
    size_t length = (size_t)script.length;
    bool is_sound = stc_check(session, "input", script.data, length, check_diagnostic, NULL);
    if (!stc_compile(session, "input", script.data, length)) {
        check_message(NULL, stc_error(session));
    } else if (!is_sound) {
        fuzz_report("a script compiles, but a check finds an error");
    } else if (!stc_explain(session, forms[script.length % STD_COUNT(forms)])) {
        fuzz_report("a script compiles, but cannot be explained: %s", stc_error(session));
    }
    stc_close(session);
}

// NULL if the text is no expression.
static const char *respell(StdContext *context, StdBytes text) {
    Compiler c = {.arena = &context->arena, .file_name = "input", .text_length = text.length};
    c.text = std_arena_copy(c.arena, text.data, (size_t)text.length);
    const AstExpr *expression = parse_whole_expr(&c);
    return expression ? unparse_expr(&c, expression) : NULL;
}

// SHOW CREATE relies on an expression being printed so that it reads back.
static void check_spelling(StdContext *context, StdBytes text) {
    const char *first = respell(context, text);
    if (!first) {
        return;
    }
    const char *second = respell(context, std_bytes_of(first));
    if (!second) {
        fuzz_report("an expression is printed as what cannot be read: %s", first);
    }
    fuzz_expect_equal("an expression printed once and twice", std_bytes_of(first),
                      std_bytes_of(second));
}

static void run(StdContext *context, StdBytes input) {
    if (std_take(&input, '=')) {
        check_spelling(context, input);
    } else {
        compile(input);
    }
}

const FuzzTarget fuzz_sql = {"sql", run, sql_breed};
