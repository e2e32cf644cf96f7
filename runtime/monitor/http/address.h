// The address that --http names, and the socket that listens there.
#pragma once
#include "runtime/error.h"

enum { RT_HOST_NAME_SIZE = 256, RT_URL_SIZE = 128 };

typedef struct RtAddress {
    char host[RT_HOST_NAME_SIZE]; // Without brackets.
    int port;                     // 0 for any that is free.
} RtAddress;

// Reads [HOST:]PORT, and looks nothing up. A failure is wrong usage.
bool rt_address_parse(const char *text, RtAddress *address, RtError *error);

typedef struct RtListener {
    int descriptor; // It does not block. The caller closes it.
    bool is_loopback;
    char url[RT_URL_SIZE]; // With the port that it got.
} RtListener;

bool rt_address_listen(const RtAddress *address, RtListener *listener, RtError *error);

// Whether a Host header names the address, or loopback by a name that no site can take. The port
// may be any, as a tunnel changes it.
bool rt_address_is_named_by(const RtAddress *address, const char *header);
