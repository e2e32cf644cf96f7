#include "compiler/lower/static_job.h"

#include "codegen/plugins.h"
#include "compiler/plan/builtin.h"

#include <strings.h>

#define NEEDS_ICONV "the static job runs only where this C library's iconv modules are installed: "

static bool is_utf8(const char *charset) {
    return strcasecmp(charset, "UTF-8") == 0;
}

void static_job_check_table(Compiler *c, const IrModule *module, Span use, const Table *table,
                            const char *connector) {
    if (!c->is_static) {
        return;
    }
    // An earlier table that needed it would have been refused.
    const Plugin *plugin = plugins_find_shared(module);
    if (plugin) {
        diag_error(c, use,
                   "the job cannot be linked statically: the %s connector of table '%s' needs the "
                   "shared library %s",
                   connector, table->name, plugin->library);
        diag_hint(c, "leave out --static, and install %s where the job runs", plugin->package);
    }
    LIST_EACH (option, table->options) {
        const char *last = strrchr(option->key, '.');
        if (last && strcmp(last, ".charset") == 0 && !is_utf8(option->value)) {
            diag_warning(c, option->span, NEEDS_ICONV "table '%s' is in charset '%s'", table->name,
                         option->value);
        }
    }
}

void static_job_check_charset(Compiler *c, const Expr *call, const Expr *charset) {
    if (!c->is_static) {
        return;
    }
    charset = expr_without_widening(charset);
    if (charset->kind != EXPR_LITERAL ||
        !(charset->literal.is_null || is_utf8(charset->literal.bytes) ||
          strcasecmp(charset->literal.bytes, "UTF8") == 0)) {
        diag_warning(c, call->span, NEEDS_ICONV "%s may take a charset other than 'UTF-8'",
                     call->call.function->name);
    }
}
