#include "runtime/monitor/http/routes.h"

#include "runtime/monitor/http/metrics.h"
#include "runtime/monitor/http/page.h"
#include "runtime/monitor/http/status_json.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <stdio.h>

enum { HTTP_FORBIDDEN_HOST = 403 };

static const char PLAIN_TEXT[] = "text/plain; charset=utf-8";

typedef struct Route {
    const char *path;
    const char *content_type;
    void (*write)(RtDocument *document, const RtJobStatus *status);
} Route;

static void write_page(RtDocument *document, const RtJobStatus *status) {
    rt_document_append(document, RT_PAGE_START);
    rt_status_json_write(document, status);
    rt_document_append(document, RT_PAGE_END);
}

// A stalled job is healthy: starting it again would not help.
static void write_health(RtDocument *document, const RtJobStatus *status) {
    rt_document_append(document, status->state == RT_JOB_FAILED ? "failed\n" : "ok\n");
}

static const Route ROUTES[] = {
    {"/", "text/html; charset=utf-8", write_page},
    {"/status.json", "application/json", rt_status_json_write},
    {"/metrics", "text/plain; version=0.0.4; charset=utf-8", rt_metrics_write},
    {"/healthz", PLAIN_TEXT, write_health},
};

static const Route *find_route(struct evhttp_request *request) {
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    for (int i = 0; path && i < STD_COUNT(ROUTES); i++) {
        if (strcmp(path, ROUTES[i].path) == 0) {
            return &ROUTES[i];
        }
    }
    return NULL;
}

// evhttp would send a body in reply to HEAD, and leave out its length.
static void reply(struct evhttp_request *request, int code, const char *type, StdBytes body) {
    char length[16];
    snprintf(length, sizeof length, "%d", body.length);
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", type);
    evhttp_add_header(headers, "Content-Length", length);
    evhttp_add_header(headers, "Allow", "GET, HEAD");
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evhttp_add_header(headers, "Connection", "close");
    evhttp_add_header(headers, "Content-Security-Policy", RT_PAGE_POLICY);
    evhttp_add_header(headers, "Cross-Origin-Resource-Policy", "same-origin");
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD) {
        evbuffer_add(evhttp_request_get_output_buffer(request), body.data, (size_t)body.length);
    }
    // A client may close its side once it has asked, and still wants the answer.
    struct evhttp_connection *connection = evhttp_request_get_connection(request);
    bufferevent_disable(evhttp_connection_get_bufferevent(connection), EV_READ);
    evhttp_send_reply(request, code, NULL, NULL);
}

static void refuse(struct evhttp_request *request, int code, const char *reason) {
    reply(request, code, PLAIN_TEXT, std_bytes_of(reason));
}

typedef struct Answer {
    const Route *route;
    const RtJobStatus *status;
    RtDocument document;
} Answer;

static void write_answer(void *argument) {
    Answer *answer = argument;
    answer->route->write(&answer->document, answer->status);
}

static void serve(struct evhttp_request *request, const Route *route, RtMonitor *monitor) {
    RtJobStatus *status = rt_status_take(monitor);
    StdContext context = {.arena.failure = &context.failure};
    Answer answer = {route, status, {&context}};
    if (status && std_failure_catch(&context.failure, write_answer, &answer)) {
        bool is_unhealthy = route->write == write_health && status->state == RT_JOB_FAILED;
        reply(request, is_unhealthy ? HTTP_SERVUNAVAIL : HTTP_OK, route->content_type,
              std_text_bytes(answer.document.text));
    } else {
        refuse(request, HTTP_SERVUNAVAIL, "Out of memory.\n");
    }
    std_arena_destroy(&context.arena);
    if (status) {
        rt_status_destroy(status);
    }
}

// A site on the web can point its own name at 127.0.0.1, and so have a browser read us for it.
// Such a request still carries that name.
static bool is_for_another_host(struct evhttp_request *request, const RtSite *site) {
    const char *host = evhttp_find_header(evhttp_request_get_input_headers(request), "Host");
    return site->is_loopback && host && !rt_address_is_named_by(&site->address, host);
}

void rt_routes_answer(struct evhttp_request *request, void *site) {
    const Route *route = find_route(request);
    if (is_for_another_host(request, site)) {
        refuse(request, HTTP_FORBIDDEN_HOST,
               "This job listens on loopback, and answers only to localhost and its addresses.\n");
    } else if (!(evhttp_request_get_command(request) & (EVHTTP_REQ_GET | EVHTTP_REQ_HEAD))) {
        refuse(request, HTTP_BADMETHOD, "This server is read-only: it takes GET and HEAD.\n");
    } else if (!route) {
        refuse(request, HTTP_NOTFOUND, "Not found. There are /, /metrics and /healthz.\n");
    } else {
        serve(request, route, ((RtSite *)site)->monitor);
    }
}
