// The server of --http: a thread that answers from the job's status, and that no row waits for.
#pragma once
#include "runtime/monitor/monitor.h"

typedef struct RtServer RtServer;

// Listens on [HOST:]PORT, and gives the host a notice of the URL. The monitor must outlive the
// server. Returns NULL, with the cause in `error`.
RtServer *rt_server_start(const char *address, RtMonitor *monitor, RtHost *host, RtError *error);

// Frees the port, and waits for no client. Takes NULL too.
void rt_server_stop(RtServer *server);
