// Host names in a static job, which is linked with --wrap=getaddrinfo. No other job holds this
// file.
#include <netdb.h>
#include <nss.h>
#include <strings.h>
#include <unistd.h>

__typeof__(getaddrinfo) __real_getaddrinfo, __wrap_getaddrinfo;

// These two services are a part of the C library. Any other that /etc/nsswitch.conf names is a
// shared library, which only fits the C library that it came with.
__attribute__((constructor)) static void use_own_services(void) {
    __nss_configure_lookup("hosts", "files dns");
}

int __wrap_getaddrinfo(const char *host, const char *service, const struct addrinfo *hints,
                       struct addrinfo **addresses) {
    if (host && strcasecmp(host, "localhost") == 0 && access("/etc/hosts", R_OK) != 0) {
        host = "127.0.0.1";
    }
    return __real_getaddrinfo(host, service, hints, addresses);
}
