#include "runtime/monitor/http/connections.h"

#include "runtime/host.h"

#include <assert.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST_CONNECTIONS = 64, SWEEP_INTERVAL_MS = 250 };

// With every place taken, the slow make way sooner, so that they cannot keep a scraper out.
enum { LIFETIME_MS = 10000, CROWDED_LIFETIME_MS = 500 };

typedef struct Connection {
    struct bufferevent *stream; // We hold a reference, and evhttp another until it is done.
    int64_t accepted_ms;
} Connection;

struct RtConnections {
    struct evconnlistener *listener; // The server owns it.
    struct event *sweeper;           // Every SWEEP_INTERVAL_MS.
    Connection open[MOST_CONNECTIONS];
    int count;
};

static int64_t stopwatch_ms(void) {
    return rt_stopwatch_ns() / 1000000;
}

// evhttp takes its callbacks away when it lets go of a stream.
static bool is_in_use(const Connection *connection) {
    bufferevent_event_cb on_event = NULL;
    bufferevent_getcb(connection->stream, NULL, NULL, &on_event, NULL);
    return on_event != NULL;
}

// Closes those that are done, and those that have reached the age.
static void close_connections(RtConnections *connections, int64_t age_ms) {
    int64_t now_ms = stopwatch_ms();
    for (int i = connections->count - 1; i >= 0; i--) {
        Connection *connection = &connections->open[i];
        if (is_in_use(connection) && now_ms - connection->accepted_ms >= age_ms) {
            bufferevent_trigger_event(connection->stream, BEV_EVENT_READING | BEV_EVENT_TIMEOUT, 0);
        }
        if (!is_in_use(connection)) {
            bufferevent_decref(connection->stream);
            *connection = connections->open[--connections->count];
        }
    }
}

static void sweep(evutil_socket_t descriptor, short events, void *argument) {
    (void)descriptor;
    (void)events;
    RtConnections *connections = argument;
    bool is_crowded = connections->count == MOST_CONNECTIONS;
    close_connections(connections, is_crowded ? CROWDED_LIFETIME_MS : LIFETIME_MS);
    if (connections->count < MOST_CONNECTIONS) {
        evconnlistener_enable(connections->listener);
    }
}

// Makes the stream of a connection that evhttp has just accepted.
static struct bufferevent *admit(struct event_base *base, void *argument) {
    RtConnections *connections = argument;
    close_connections(connections, LIFETIME_MS);
    assert(connections->count < MOST_CONNECTIONS);
    struct bufferevent *stream = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    if (!stream) {
        return NULL;
    }
    bufferevent_incref(stream);
    connections->open[connections->count++] = (Connection){stream, stopwatch_ms()};
    if (connections->count == MOST_CONNECTIONS) { // The rest wait in the kernel's queue.
        evconnlistener_disable(connections->listener);
    }
    // evhttp goes on reading while it writes a refusal.
    bufferevent_setwatermark(stream, EV_READ, 0, 2L * RT_MOST_REQUEST_BYTES);
    return stream;
}

// Out of descriptors, accept fails for as long as a client waits, and would be called without end.
// The next sweep tries again.
static void rest_after_failure(struct evconnlistener *listener, void *http) {
    (void)http;
    evconnlistener_disable(listener);
}

RtConnections *rt_connections_accept(struct event_base *base, struct evhttp *http, int descriptor) {
    RtConnections *connections = calloc(1, sizeof *connections);
    if (!connections) {
        return NULL;
    }
    connections->sweeper = event_new(base, -1, EV_PERSIST, sweep, connections);
    connections->listener =
        evconnlistener_new(base, NULL, NULL, LEV_OPT_CLOSE_ON_EXEC, 0, descriptor);
    struct timeval interval = {.tv_usec = SWEEP_INTERVAL_MS * 1000L};
    if (!connections->sweeper || event_add(connections->sweeper, &interval) < 0 ||
        !connections->listener || !evhttp_bind_listener(http, connections->listener)) {
        if (connections->listener) {
            evconnlistener_free(connections->listener);
        }
        rt_connections_destroy(connections);
        return NULL;
    }
    evconnlistener_set_error_cb(connections->listener, rest_after_failure);
    evhttp_set_bevcb(http, admit, connections);
    return connections;
}

void rt_connections_destroy(RtConnections *connections) {
    if (!connections) {
        return;
    }
    close_connections(connections, 0);
    if (connections->sweeper) {
        event_free(connections->sweeper);
    }
    free(connections);
}
