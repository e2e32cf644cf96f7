// Declares functions whose bodies the program gives: as pointers, or as text.
#include "compiler/binder/statement/function.h"
#include "compiler/api/environment.h"
#include "compiler/syntax/parser.h"

static bool read_declaration(StcEnvironment *env, const char *sql, AstCreate *create) {
    Compiler *c = &env->compiler;
    AstStatementList statements = {0};
    if (!env_read(env, sql, "the declaration") || !parse_script(c, &statements)) {
        return false;
    }
    const AstStatement *last = statements.count ? LIST_LAST(statements) : NULL;
    if (statements.count != 1 || last->kind != AST_STATEMENT_CREATE ||
        last->create.subject.object != AST_FUNCTION) {
        diag_error(c, last ? last->span : (Span){0}, "the declaration must be one CREATE FUNCTION");
        return false;
    }
    *create = last->create;
    if (ast_function_has_body(create->function)) {
        diag_error(c, create->subject.path.span, "this declaration has a body of its own");
        diag_hint(c, "leave it out, or run the statement with stc_execute_sql");
        return false;
    }
    return true;
}

static bool add_parameters(StcEnvironment *env, AstFunction *written, const char *const *texts) {
    for (; texts && texts[0]; texts += 2) {
        if (!texts[1]) {
            return diag_error(&env->compiler, (Span){0}, "parameter '%s' has no value", texts[0]);
        }
        AstOption option = {.key = env_copy(env, texts[0], "the key")};
        option.value = env_copy(env, texts[1], "the value");
        LIST_PUSH(&env->arena, &written->options, option);
    }
    return true;
}

// The text becomes a source of the environment, so that errors point into it.
static bool add_source(StcEnvironment *env, AstFunction *written, const char *source) {
    Compiler *c = &env->compiler;
    if (!env_read(env, source, "the source")) {
        return false;
    }
    Span span = {diag_source(c, c->text_length).start, c->text_length};
    written->code = (AstName){env_copy(env, source, "the source"), span};
    written->language.text = written->language.text ? written->language.text : "C";
    return true;
}

static HostFunction pointers_of(const StcFunction *function) {
    return (HostFunction){{[ENTRY_OPEN] = function->open,
                           [ENTRY_CLOSE] = function->close,
                           [ENTRY_EVALUATE] = function->evaluate,
                           [ENTRY_CREATE] = function->create,
                           [ENTRY_ACCUMULATE] = function->accumulate,
                           [ENTRY_RETRACT] = function->retract,
                           [ENTRY_MERGE] = function->merge,
                           [ENTRY_RESULT] = function->result},
                          function->state_size,
                          function->user_data};
}

// Refuses each member that would otherwise be ignored.
static bool check_members(Compiler *c, const AstCreate *create, const StcFunction *function) {
    Span span = create->subject.path.span;
    bool has_state = function->create || function->accumulate || function->retract ||
                     function->merge || function->result || function->state_size > 0;
    if (function->source) {
        return !(has_state || function->evaluate || function->open || function->close ||
                 function->user_data) ||
               diag_error(c, span, "a function has either source text or pointers, but not both");
    }
    if (create->function->form == AST_PLAIN && has_state) {
        diag_error(c, span, "this function is given the members of an aggregate");
        diag_hint(c, "declare it with CREATE AGGREGATE FUNCTION");
        return false;
    }
    return create->function->form == AST_PLAIN || !function->evaluate ||
           diag_error(c, span, "an aggregate has 'accumulate' and 'result', and no 'evaluate'");
}

bool stc_register_function(StcEnvironment *env, const char *declaration,
                           const StcFunction *function) {
    ENV_ENTER(env, false);
    Compiler *c = &env->compiler;
    AstCreate create;
    if (!function) {
        return diag_error(c, (Span){0}, "the function is NULL");
    }
    if (!read_declaration(env, declaration, &create) || !check_members(c, &create, function)) {
        return false;
    }
    AstFunction written = *create.function;
    create.function = &written;
    if (!add_parameters(env, &written, function->parameters) ||
        (function->source && !add_source(env, &written, function->source))) {
        return false;
    }
    HostFunction pointers = pointers_of(function);
    env_edit_catalog(env);
    return bind_create_function(c, &create, function->source ? NULL : &pointers);
}

void stc_environment_forbid_c(StcEnvironment *env) {
    ENV_ENTER(env, );
    env->compiler.forbids_c = true;
}
