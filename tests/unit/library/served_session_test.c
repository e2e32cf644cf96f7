// A program that embeds libstc serves a job as the command does.
#include "compiler/api/stc.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct Visit {
    int port;
    char answer[4096];
} Visit;

// Returns -1 if nothing listens.
static int ask(int port, const char *request) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client >= 0 && (connect(client, (struct sockaddr *)&address, sizeof address) < 0 ||
                        write(client, request, strlen(request)) < 0)) {
        close(client);
        return -1;
    }
    return client;
}

// The first client leaves without its answer, which must not raise the program's SIGPIPE.
static void visit_the_url(void *user_data, const char *notice) {
    Visit *visit = user_data;
    visit->port = (int)strtol(strrchr(notice, ':') + 1, NULL, 10);
    close(ask(visit->port, "GET / HTTP/1.0\r\n\r\n"));
    int client = ask(visit->port, "GET /healthz HTTP/1.0\r\n\r\n");
    recv(client, visit->answer, sizeof visit->answer - 1, MSG_WAITALL);
    close(client);
}

static void each_run_serves_until_it_ends(void **state) {
    (void)state;
    StcSession *session = stc_open();
    int output = open("/dev/null", O_WRONLY);
    stc_set_descriptors(session, STDIN_FILENO, output, STDERR_FILENO);
    assert_false(stc_set_job_flag(session, "--http", "nowhere"));
    assert_true(stc_set_job_flag(session, "--http", "0"));
    assert_true(stc_compile(session, "query.sql", "SELECT 1", strlen("SELECT 1")));
    for (int run = 0; run < 2; run++) {
        Visit visit = {0};
        stc_set_notice_handler(session, visit_the_url, &visit);
        assert_true(stc_run(session, STC_BACKEND_TCC));
        assert_non_null(strstr(visit.answer, "\r\n\r\nok\n"));
        assert_int_equal(ask(visit.port, ""), -1);
    }
    close(output);
    stc_close(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_run_serves_until_it_ends)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
