// Loads a declared function from its script, file, library or host program, and makes its unit.
#include "compiler/lower/native/draft.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { SOURCE_LIMIT_MEGABYTES = 16, LIBRARY_LIMIT_MEGABYTES = 256, STATE_LIMIT_BYTES = 1 << 20 };

FunctionOrigin user_function_origin_of(const char *path) {
    const char *extension = strrchr(path, '.');
    bool is_source =
        extension && (strcasecmp(extension, ".c") == 0 || strcasecmp(extension, ".h") == 0);
    return is_source ? FUNCTION_IN_FILE : FUNCTION_IN_LIBRARY;
}

static Span file_span(const UserFunction *function) {
    return function->path_span.end > 0 ? function->path_span : function->span;
}

// ---- Files

typedef struct File {
    const char *path; // Absolute.
    const char *bytes;
    size_t size;
    ino_t inode;
} File;

static const char *folder_of(Compiler *c, const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? std_arena_copy(c->arena, path, (size_t)(slash - path) + 1) : "./";
}

// NULL, with errno set, if there is no such file.
static const char *absolute(Compiler *c, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? std_arena_format(c->arena, "%s", resolved) : NULL;
}

static const char *script_folder(const NativeDraft *d) {
    return folder_of(d->c, diag_source(d->c, d->function->span.start).name);
}

// Beside the script, or else from the working directory.
static const char *find_file(const NativeDraft *d) {
    const char *path = d->function->path;
    const char *beside =
        path[0] == '/'
            ? NULL
            : absolute(d->c, std_arena_format(d->c->arena, "%s%s", script_folder(d), path));
    return beside ? beside : absolute(d->c, path);
}

// Returns why it cannot, or NULL.
static const char *read_bytes(Compiler *c, int descriptor, int limit_megabytes, File *file) {
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return "it is not a plain file";
    }
    if (status.st_size > (off_t)limit_megabytes << 20) {
        return std_arena_format(c->arena, "it is larger than the limit of %d MB", limit_megabytes);
    }
    char *bytes = std_arena_zeroed(c->arena, (size_t)status.st_size + 1);
    ssize_t size = read(descriptor, bytes, (size_t)status.st_size);
    file->inode = status.st_ino;
    file->bytes = bytes;
    file->size = (size_t)size;
    return size < 0 ? strerror(errno) : NULL;
}

static bool read_file(const NativeDraft *d, int limit_megabytes, File *file) {
    file->path = find_file(d);
    int descriptor = file->path ? open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    const char *cause = read_bytes(d->c, descriptor, limit_megabytes, file);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return !cause || diag_error(d->c, file_span(d->function), "cannot read '%s': %s",
                                d->function->path, cause);
}

// ---- Each origin

static bool check_required(const NativeDraft *d) {
    const UserFunction *function = d->function;
    for (EntryPoint entry = 0; (int)entry < ENTRY_POINT_COUNT; entry++) {
        if (d->entries[entry].name || !entry_is_required(entry) ||
            !entry_belongs_to(entry, function->kind)) {
            continue;
        }
        const char *name = entry_symbol(d, entry);
        if (function->origin == FUNCTION_IN_FILE || function->origin == FUNCTION_IN_LIBRARY) {
            diag_error(d->c, file_span(function), "'%s' does not define '%s'", function->path,
                       name);
        } else if (function->origin == FUNCTION_INLINE && entry == ENTRY_EVALUATE) {
            diag_error(d->c, function->span,
                       "the C of function '%s' has no statements, and does not define '%s'",
                       function->name, name);
        } else {
            name = entry_role(entry);
            diag_error(d->c, function->span, "function '%s' does not define '%s'", function->name,
                       name);
        }
        diag_hint(d->c, "it needs %s", entry_prototype(d, entry, name));
        return false;
    }
    return true;
}

// The name must stand in a #line directive.
static const char *plain_name(Compiler *c, const char *path) {
    char *name = std_arena_format(c->arena, "%s", path);
    for (char *at = name; *at; at++) {
        if (*at == '"' || *at == '\\' || (unsigned char)*at < ' ') {
            *at = '_';
        }
    }
    return name;
}

// A C compiler's messages, and `assert`, then name the script's own lines.
static void place_inline(NativeDraft *d) {
    Span span = d->function->source_span;
    Source script = diag_source(d->c, span.start);
    d->file_name = span.end > 0 && script.name ? plain_name(d->c, script.name) : "<inline>";
    for (int32_t at = script.start; span.end > 0 && at < span.start; at++) {
        d->lines_before += d->c->text[at] == '\n';
    }
}

// An error in the C is the likelier reason for a missing entry point, and so comes first.
static bool load_inline(NativeDraft *d) {
    d->outline = outline_of(d->c, d->function->source);
    d->unit->folder = absolute(d->c, script_folder(d));
    place_inline(d);
    return inline_expand(d) && advice_check_statements(d) && check_signatures(d) &&
           check_required(d);
}

// The text without a byte order mark. A CR alone ends a line for clang, and so must for libtcc.
static const char *plain_source(Compiler *c, const File *file) {
    char *text = std_arena_copy(c->arena, file->bytes, file->size);
    for (char *at = text; (at = strchr(at, '\r')); at++) {
        *at = at[1] == '\n' ? '\r' : '\n';
    }
    return text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
}

static bool load_source_file(NativeDraft *d) {
    File file = {0};
    if (!read_file(d, SOURCE_LIMIT_MEGABYTES, &file)) {
        return false;
    }
    if (strlen(file.bytes) < file.size) {
        return diag_error(d->c, file_span(d->function),
                          "'%s' holds a NUL byte: it is not C, or is saved as UTF-16 and not UTF-8",
                          d->function->path);
    }
    const char *source = plain_source(d->c, &file);
    d->outline = outline_of(d->c, source);
    d->file_name = plain_name(d->c, d->function->path);
    d->unit->folder = folder_of(d->c, file.path);
    d->code = std_arena_format(d->c->arena, "#line 1 \"%s\"\n%s\n\n", d->file_name, source);
    return check_file_entries(d) && check_required(d) && check_signatures(d);
}

static void import_entries(NativeDraft *d, const HostFunction *host) {
    for (EntryPoint entry = 0; (int)entry < ENTRY_POINT_COUNT; entry++) {
        LIST_PUSH(d->c->arena, &d->unit->imports, (const void *)host->entries[entry]);
        if (host->entries[entry] && entry_belongs_to(entry, d->function->kind)) {
            d->entries[entry].name = entry_symbol(d, entry);
        }
    }
    LIST_PUSH(d->c->arena, &d->unit->imports, host->user_data);
    d->function->native.state_size = host->state_size;
}

static bool refuse_library(const NativeDraft *d, const File *file) {
    const UserFunction *function = d->function;
    diag_error(d->c, file_span(function), "cannot load '%s': %s", function->path,
               d->c->only_checks ? "it is not a shared library" : dlerror());
    if (strncmp(file->bytes, "\177ELF", 4) != 0) {
        diag_hint(d->c, "give C in a file named *.c, or a shared library");
    }
    return false;
}

// The loader knows a library first by its path, and would give the old code of one that has been
// rebuilt. So a path that it knows is spelled anew, with "./" or "/" for each bit of the inode.
static void *open_library(Compiler *c, const File *file) {
    if (!dlopen(file->path, RTLD_NOW | RTLD_NOLOAD)) {
        return dlopen(file->path, RTLD_NOW | RTLD_LOCAL);
    }
    CText path = {0};
    c_print(c, &path, "/");
    for (ino_t bits = file->inode; bits != 0; bits >>= 1) {
        c_print(c, &path, "%s", bits & 1 ? "./" : "/");
    }
    c_print(c, &path, "%s", file->path);
    return dlopen(c_finish(c, &path), RTLD_NOW | RTLD_LOCAL);
}

// dlsym alone would also find what the library only uses, such as libc's `index` or `sem_open`.
static void *own_symbol(void *library, const char *name) {
    void *address = dlsym(library, name);
    void *wanted = NULL;
    void *holder = NULL;
    Dl_info info;
    bool is_own = address && dlinfo(library, RTLD_DI_LINKMAP, (void *)&wanted) == 0 &&
                  dladdr1(address, &info, &holder, RTLD_DL_LINKMAP) && holder == wanted;
    return is_own ? address : NULL;
}

// Without a loaded library, the result stands for the symbol but is not its address.
static const void *find_export(const NativeDraft *d, const File *file, void *library,
                               const char *name) {
    return library ? own_symbol(library, name)
                   : exports_find(d->c, (LibraryImage){file->bytes, file->size}, name);
}

// The library is never unloaded: a job may run its code long after this compilation.
static bool load_library(NativeDraft *d) {
    File file = {0};
    if (!read_file(d, LIBRARY_LIMIT_MEGABYTES, &file)) {
        return false;
    }
    void *library = d->c->only_checks ? NULL : open_library(d->c, &file);
    if (d->c->only_checks ? !exports_are_readable((LibraryImage){file.bytes, file.size})
                          : !library) {
        return refuse_library(d, &file);
    }
    const size_t *size =
        find_export(d, &file, library, std_arena_format(d->c->arena, "%s_state_size", d->symbol));
    HostFunction found = {.state_size = size ? *size : 0};
    for (EntryPoint entry = 0; (int)entry < ENTRY_POINT_COUNT; entry++) {
        found.entries[entry] =
            (void (*)(void))find_export(d, &file, library, entry_symbol(d, entry));
    }
    import_entries(d, &found);
    d->unit->embedded = file.bytes;
    d->unit->embedded_size = file.size;
    if (check_required(d) && d->entries[ENTRY_ACCUMULATE].name && !size) {
        diag_error(d->c, file_span(d->function), "'%s' does not tell the size of the State of '%s'",
                   d->function->path, d->symbol);
        diag_hint(d->c, "add STC_STATE(%s, TYPE); to its source", d->symbol);
    }
    return !d->c->error.message;
}

static bool load_host_function(NativeDraft *d) {
    import_entries(d, &d->function->host);
    return check_required(d) &&
           (!d->entries[ENTRY_ACCUMULATE].name || d->function->host.state_size > 0 ||
            diag_error(d->c, d->function->span, "function '%s' does not tell the size of its State",
                       d->function->name));
}

static bool load_by_origin(NativeDraft *d) {
    switch (d->function->origin) {
    case FUNCTION_INLINE: return load_inline(d);
    case FUNCTION_IN_FILE: return load_source_file(d);
    case FUNCTION_IN_LIBRARY: return load_library(d);
    case FUNCTION_IN_HOST: return load_host_function(d);
    case FUNCTION_IN_SQL: break;
    }
    UNREACHABLE();
}

// ---- The whole

static bool check_declaration(const NativeDraft *d) {
    const UserFunction *function = d->function;
    if (function->arguments.count > FUNCTION_MOST_VALUES ||
        function->columns.count > FUNCTION_MOST_VALUES) {
        return diag_error(d->c, function->span,
                          "a function in C can have at most %d arguments and %d columns",
                          FUNCTION_MOST_VALUES, FUNCTION_MOST_VALUES);
    }
    bool needs_symbol =
        function->origin == FUNCTION_IN_FILE || function->origin == FUNCTION_IN_LIBRARY;
    if (needs_symbol && !outline_is_identifier(d->symbol)) {
        diag_error(d->c, function->span, "'%s' is not the name of a function in C", d->symbol);
        diag_hint(d->c, "write AS 'name' USING FILE '%s'", function->path);
        return false;
    }
    return true;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

// Spacing and comments are left out. Parameters are summed, so that their order is too.
static uint64_t hash_of(const NativeDraft *d) {
    uint64_t hash = XXH3_64bits(d->unit->embedded, d->unit->embedded_size);
    LIST_EACH (token, d->outline.tokens) {
        size_t length = (size_t)token->length - (token->text[token->length - 1] == '\r');
        hash = XXH3_64bits_withSeed(token->text, length, hash);
    }
    hash = d->function->origin == FUNCTION_INLINE ? hash : hash_text(hash, d->symbol);
    LIST_EACH (parameter, d->function->parameters) {
        hash += hash_text(hash_text(0, parameter->key), parameter->value);
    }
    return hash;
}

bool user_function_load(Compiler *c, UserFunction *function) {
    NativeDraft d = {c, function, function->symbol ? function->symbol : function->name,
                     .unit = ARENA_NEW(c->arena, IrUnit)};
    if (!check_declaration(&d) || !load_by_origin(&d)) {
        return false;
    }
    if (function->native.state_size > STATE_LIMIT_BYTES) {
        diag_error(c, function->span, "the State of function '%s' is larger than 1 MB",
                   function->name);
        diag_hint(c, "keep large data in an StcBuffer");
        return false;
    }
    for (int entry = 0; entry < ENTRY_POINT_COUNT; entry++) {
        function->native.has[entry] = d.entries[entry].name != NULL;
    }
    d.unit->title = std_arena_format(c->arena, "function '%s'", function->name);
    d.unit->embedded_name = function->path;
    d.unit->own_name = d.code ? d.entries[ENTRY_EVALUATE].name : NULL;
    d.unit->source = glue_source(&d);
    function->native.hash = hash_of(&d);
    function->native.unit = d.unit;
    return true;
}
