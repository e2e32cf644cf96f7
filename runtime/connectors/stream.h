// Sources that read one stream of bytes until it ends.
#pragma once
#include "runtime/connector.h"

typedef struct RtStream {
    const RtEndpoint *endpoint;
    RtHost *host;
    int descriptor;
    bool is_over;
    RtSurvey survey;
    char name[NI_MAXHOST + NI_MAXSERV];
} RtStream;

// An RtSourceType.read for an RtStream.
RtReadStatus rt_stream_read(void *source, RtRead *read, RtError *error);

// Connects to the options `hostname` and `port`, and ends when the peer closes.
HELPER const RtSourceType *rt_socket_source(void);

// Reads the host's input.
HELPER const RtSourceType *rt_stdin_source(void);

// Takes the names of the second table that would read standard input, and of the first.
#define RT_SECOND_READER                                                                           \
    "table '%s': its input can be read only once, and table '%s' reads it already"
