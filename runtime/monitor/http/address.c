#include "runtime/monitor/http/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BACKLOG = 512, LOOPBACK_NETWORK = 127 };

static const char LOOPBACK[] = "127.0.0.1";

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

// Copies the host that starts the text. Returns what follows it, or NULL if there is no host.
static const char *take_host(const char *text, char host[RT_HOST_NAME_SIZE]) {
    bool has_brackets = *text == '[';
    text += has_brackets;
    size_t length = strcspn(text, has_brackets ? "]" : ":/@[] ");
    if (length == 0 || length >= RT_HOST_NAME_SIZE || (has_brackets && !text[length])) {
        return NULL;
    }
    snprintf(host, RT_HOST_NAME_SIZE, "%.*s", (int)length, text);
    return text + length + has_brackets;
}

static const char *advice_for(const char *text) {
    if (strstr(text, "://")) {
        return "; leave out the scheme";
    }
    if (*text == ':' && is_number(text + 1)) {
        return "; the host 0.0.0.0 stands for every interface";
    }
    bool has_colons = strchr(text, ':') != strrchr(text, ':');
    return has_colons && *text != '[' ? "; an IPv6 address goes in brackets, as in [::1]:8080" : "";
}

bool rt_address_parse(const char *text, RtAddress *address, RtError *error) {
    const char *port = text;
    if (is_number(text)) {
        snprintf(address->host, sizeof address->host, "%s", LOOPBACK);
    } else {
        const char *rest = take_host(text, address->host);
        if (!rest || *rest != ':' || !is_number(rest + 1)) {
            return rt_error(error, "--http takes [HOST:]PORT, such as 8080, not '%s'%s", text,
                            advice_for(text));
        }
        port = rest + 1;
    }
    long number = strtol(port, NULL, 10);
    if (number > UINT16_MAX) {
        return rt_error(error, "--http takes a port from 0 to %d, not '%s'", UINT16_MAX, port);
    }
    address->port = (int)number;
    return true;
}

static bool is_loopback_number(const char *host) {
    struct in_addr four;
    if (inet_pton(AF_INET, host, &four) == 1) {
        return ntohl(four.s_addr) >> 24 == LOOPBACK_NETWORK;
    }
    struct in6_addr six;
    return inet_pton(AF_INET6, host, &six) == 1 &&
           (IN6_IS_ADDR_LOOPBACK(&six) ||
            (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == LOOPBACK_NETWORK));
}

bool rt_address_is_named_by(const RtAddress *address, const char *header) {
    char host[RT_HOST_NAME_SIZE];
    const char *rest = take_host(header, host);
    return rest && (!*rest || (*rest == ':' && is_number(rest + 1))) &&
           (strcasecmp(host, "localhost") == 0 || strcasecmp(host, address->host) == 0 ||
            is_loopback_number(host));
}

static void join_host_and_port(char *text, size_t size, const char *host, const char *port) {
    snprintf(text, size, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

static bool describe_listener(RtListener *listener) {
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    if (getsockname(listener->descriptor, (struct sockaddr *)&bound, &size) < 0) {
        return false;
    }
    const struct sockaddr_in *four = (const struct sockaddr_in *)&bound;
    const struct sockaddr_in6 *six = (const struct sockaddr_in6 *)&bound;
    char host[INET6_ADDRSTRLEN] = "";
    if (bound.ss_family == AF_INET) {
        inet_ntop(AF_INET, &four->sin_addr, host, sizeof host);
        snprintf(listener->url, RT_URL_SIZE, "http://%s:%d/", host, ntohs(four->sin_port));
    } else {
        inet_ntop(AF_INET6, &six->sin6_addr, host, sizeof host);
        snprintf(listener->url, RT_URL_SIZE, "http://[%s]:%d/", host, ntohs(six->sin6_port));
    }
    listener->is_loopback = is_loopback_number(host);
    return true;
}

// Returns 0, or the errno of the failure.
static int listen_on(const struct addrinfo *address, RtListener *listener) {
    int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor < 0) {
        return errno;
    }
    listener->descriptor = descriptor;
    // A job that starts again gets its port at once, whatever connections linger.
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(descriptor, BACKLOG) == 0 && describe_listener(listener)) {
        return 0;
    }
    int cause = errno;
    close(descriptor);
    return cause;
}

static const char *explain_failure(int cause) {
    switch (cause) {
    case EADDRINUSE: return "the port is in use; choose another, or 0 for any that is free";
    case EADDRNOTAVAIL: return "it is not an address of this machine";
    case EACCES: return "permission denied; choose a port from 1024";
    default: return strerror(cause);
    }
}

bool rt_address_listen(const RtAddress *address, RtListener *listener, RtError *error) {
    char port[16];
    snprintf(port, sizeof port, "%d", address->port);
    // A machine with nothing installed has no file that says what localhost is.
    const char *host = strcasecmp(address->host, "localhost") == 0 ? LOOPBACK : address->host;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int status = getaddrinfo(host, port, &hints, &found);
    int cause = EADDRNOTAVAIL;
    if (status == 0) {
        // A port that is taken at one address of a name is not tried at the next, where clients
        // of that name might not look.
        for (const struct addrinfo *next = found; next && cause != 0 && cause != EADDRINUSE;
             next = next->ai_next) {
            cause = listen_on(next, listener);
        }
        freeaddrinfo(found);
    }
    char name[RT_HOST_NAME_SIZE + sizeof port + sizeof "[]:"];
    join_host_and_port(name, sizeof name, address->host, port);
    return cause == 0 || rt_error(error, "--http cannot listen on %s: %s", name,
                                  status == 0 ? explain_failure(cause) : gai_strerror(status));
}
