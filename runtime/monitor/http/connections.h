// Bounds how many connections the server holds, and for how long. evhttp does neither: it accepts
// all that come, and its timeout starts again with every byte.
#pragma once
#include <event2/http.h>

enum { RT_MOST_REQUEST_BYTES = 16 << 10 };

typedef struct RtConnections RtConnections;

// Has the server accept connections from the descriptor, which stays the caller's. Returns NULL
// when out of memory.
RtConnections *rt_connections_accept(struct event_base *base, struct evhttp *http, int descriptor);

// Closes those that are open. Call it before the server is freed. Takes NULL too.
void rt_connections_destroy(RtConnections *connections);
