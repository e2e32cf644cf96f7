// Links executables and runs them. The module brings its own `main`, so no job is needed.
#include "codegen/build_config.h"
#include "codegen/codegen.h"
#include "codegen/link/link.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { EXIT_STATUS = 42 };

typedef struct Fixture {
    StdFailure failure;
    StdArena arena;
    IrModule *module;
    char directory[32];
    const char *error;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = malloc(sizeof *f);
    *f = (Fixture){.arena.failure = &f->failure, .directory = "/tmp/stc-link-XXXXXX"};
    f->module = ir_module_create(&f->arena);
    Ir *ir = ir_function(f->module, "main", IR_I32, (IrType[]){IR_I32}, 1);
    ir_export(ir);
    IrValue last = ir_offset(ir, ir_data(ir, (char[]){0, EXIT_STATUS}, 2), ir_parameter(ir, 0));
    ir_return(ir, ir_load_narrow(ir, 1, false, last, 0));
    return mkdtemp(f->directory) ? chdir(f->directory) : -1;
}

// Fails if linking left a file behind.
static int tear_down(void **state) {
    Fixture *f = *state;
    int status = chdir("/") | rmdir(f->directory);
    std_arena_destroy(&f->arena);
    free(f);
    return status;
}

static void link_and_run(Fixture *f, CodegenTarget target) {
    if (!codegen_link(&f->arena, f->module, &target, &f->error)) {
        fail_msg("%s", f->error);
    }
    pid_t process = 0;
    int status = 0;
    assert_int_equal(
        posix_spawn(&process, target.path, NULL, NULL, (char *[]){"job", NULL}, environ), 0);
    waitpid(process, &status, 0);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), EXIT_STATUS);
    assert_int_equal(unlink(target.path), 0);
}

static void expect_error(Fixture *f, CodegenTarget target, const char *part) {
    assert_false(codegen_link(&f->arena, f->module, &target, &f->error));
    if (!strstr(f->error, part)) {
        fail_msg("'%s' lacks '%s'", f->error, part);
    }
}

static void any_path_stays_a_path(void **state) {
    static const char *const paths[] = {"job", "-v", "@job", "my job; $x,'y'"};
    for (int i = 0; i < STD_COUNT(paths); i++) {
        link_and_run(*state, (CodegenTarget){paths[i]});
    }
}

static void links_statically_for_a_named_cpu(void **state) {
    bool can_be_static = !strstr(STC_INSTRUMENTATION, "sanitize");
    link_and_run(*state, (CodegenTarget){"job", "x86-64", can_be_static});
}

static void errors_name_their_cause(void **state) {
    expect_error(*state, (CodegenTarget){"job", "pentium9"}, "unknown CPU 'pentium9'");
    expect_error(*state, (CodegenTarget){"missing/job"}, "cannot link 'missing/job'");

    Fixture *f = *state;
    const char *path = std_arena_format(&f->arena, "%s", getenv("PATH"));
    setenv("PATH", f->directory, true);
    expect_error(f, (CodegenTarget){"job"}, "cannot run 'cc'");
    setenv("PATH", path, true);
}

static void a_missing_client_names_its_package(void **state) {
    Fixture *f = *state;
    static const Plugin absent = {"sqlite", "libabsent.so.9", "libabsent9"};
    PluginList plugins = {0};
    LIST_PUSH(&f->arena, &plugins, &absent);
    LinkJob job = {.plugins = plugins, .target = &(CodegenTarget){"job"}};
    assert_false(link_executable(&f->arena, &job, &f->error));
    assert_non_null(strstr(f->error, "apt install libabsent9"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(any_path_stays_a_path, set_up, tear_down),
        cmocka_unit_test_setup_teardown(links_statically_for_a_named_cpu, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_missing_client_names_its_package, set_up, tear_down),
        cmocka_unit_test_setup_teardown(errors_name_their_cause, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
