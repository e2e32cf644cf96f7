#include "runtime/monitor/http/server.h"

#include "runtime/exec/stop.h"
#include "runtime/io.h"
#include "runtime/monitor/http/connections.h"
#include "runtime/monitor/http/routes.h"

#include <event2/event.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// While the thread runs, only it touches what is libevent's, so that needs no locks.
struct RtServer {
    RtSite site;
    RtListener listener;
    RtStop stop;
    struct event_base *base;
    struct event *stopping;
    struct evhttp *http;
    RtConnections *connections;
    pthread_t thread;
};

static void leave_loop(evutil_socket_t descriptor, short events, void *base) {
    (void)descriptor;
    (void)events;
    event_base_loopbreak(base);
}

static bool prepare_loop(RtServer *server) {
    server->base = event_base_new();
    if (!server->base) {
        return false;
    }
    server->stopping =
        event_new(server->base, server->stop.descriptor, EV_READ, leave_loop, server->base);
    server->http = evhttp_new(server->base);
    if (!server->stopping || event_add(server->stopping, NULL) < 0 || !server->http) {
        return false;
    }
    evhttp_set_max_headers_size(server->http, RT_MOST_REQUEST_BYTES);
    evhttp_set_max_body_size(server->http, RT_MOST_REQUEST_BYTES);
    evhttp_set_allowed_methods(server->http, UINT16_MAX); // The routes refuse them, and say why.
    evhttp_set_gencb(server->http, rt_routes_answer, &server->site);
    server->connections =
        rt_connections_accept(server->base, server->http, server->listener.descriptor);
    return server->connections != NULL;
}

static void *run_loop(void *base) {
    event_base_dispatch(base);
    return NULL;
}

// The thread takes no signal: neither the program's, nor the SIGPIPE of a client that has left.
static bool start_thread(RtServer *server, RtError *error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&server->thread, NULL, run_loop, server->base);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause == 0 || rt_error(error, "cannot start a thread: %s", strerror(cause));
}

static bool open_descriptors(RtServer *server, RtError *error) {
    if (!rt_address_listen(&server->site.address, &server->listener, error)) {
        return false;
    }
    if (!rt_stop_init(&server->stop)) {
        rt_error(error, "--http cannot start: %m");
        close(server->listener.descriptor);
        return false;
    }
    return true;
}

static void destroy(RtServer *server) {
    rt_connections_destroy(server->connections);
    if (server->http) {
        evhttp_free(server->http);
    }
    if (server->stopping) {
        event_free(server->stopping);
    }
    if (server->base) {
        event_base_free(server->base);
    }
    rt_stop_destroy(&server->stop);
    close(server->listener.descriptor);
    free(server);
}

RtServer *rt_server_start(const char *address, RtMonitor *monitor, RtHost *host, RtError *error) {
    RtServer *server = rt_allocate(sizeof *server, error);
    if (!server || !rt_address_parse(address, &server->site.address, error) ||
        !open_descriptors(server, error)) {
        free(server);
        return NULL;
    }
    server->site.monitor = monitor;
    server->site.is_loopback = server->listener.is_loopback;
    bool is_prepared = prepare_loop(server) || rt_error(error, "--http cannot start: %m");
    if (!is_prepared || !start_thread(server, error)) {
        destroy(server);
        return NULL;
    }
    rt_notice(host, "serving %s", server->listener.url);
    return server;
}

void rt_server_stop(RtServer *server) {
    if (server) {
        rt_stop_request(&server->stop);
        pthread_join(server->thread, NULL);
        destroy(server);
    }
}
