// Answers a request from the job's status. Nothing that a client sends changes the job.
#pragma once
#include "runtime/monitor/http/address.h"
#include "runtime/monitor/monitor.h"

#include <event2/http.h>

typedef struct RtSite {
    RtMonitor *monitor;
    RtAddress address;
    bool is_loopback;
} RtSite;

// A callback of evhttp, whose argument is the RtSite.
void rt_routes_answer(struct evhttp_request *request, void *site);
