/* System calls are caught by the linker's --wrap. The allocator is replaced for the whole process,
 * so that it fails inside the shared libraries too. */
#include "tests/faults/inject.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static injection current;
static atomic_long calls;
static atomic_long bytes_mapped;
static atomic_long threads_started;
static atomic_long threads_joined;
static atomic_long closed_twice;

/* False while a thread starts and ends, when a sanitizer allocates and must not be refused. */
static _Thread_local bool is_subject;

void start_injecting(injection plan)
{
    current = plan;
    calls = bytes_mapped = threads_started = threads_joined = closed_twice = 0;
    is_subject = true;
}

struct tally stop_injecting(void)
{
    is_subject = false;
    return (struct tally){calls, bytes_mapped, threads_started, threads_joined, closed_twice};
}

static bool strikes(unsigned call)
{
    if (!is_subject || !(current.fault->calls & call)) {
        return false;
    }
    long since = atomic_fetch_add(&calls, 1) - current.at;
    if (since == 0 && current.fault->happen) {
        is_subject = false;
        current.fault->happen();
        is_subject = true;
    }
    bool is_retried = current.fault->code == EINTR || current.fault->code == EAGAIN;
    return since == 0 || (since > 0 && current.lasts && !(is_retried && since % 2 == 1));
}

static bool fails(unsigned call)
{
    if (!strikes(call) || current.fault->code == 0) {
        return false;
    }
    errno = current.fault->code;
    return true;
}

/* The same for a read or a write, which may be given a smaller size instead. */
static bool transfer_fails(unsigned call, int descriptor, size_t *size)
{
    if (!is_subject) {
        return false;
    }
    if (current.fault->is_short) {
        *size = strikes(call) ? (*size + 2) / 3 : *size;
        return false;
    }
    /* Only what is inherited may be non-blocking, and a pipe has no disk to fill. */
    bool is_inherited = descriptor <= STDERR_FILENO;
    bool is_pipe = lseek(descriptor, 0, SEEK_CUR) < 0;
    if ((current.fault->code == EAGAIN && !is_inherited) ||
        (current.fault->code == ENOSPC && is_pipe)) {
        return false;
    }
    return fails(call);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */

/* The real allocator is a sanitizer's, if there is one. That calls these before it is ready. */
#if __has_attribute(disable_sanitizer_instrumentation)
#define UNCHECKED __attribute__((disable_sanitizer_instrumentation))
#else
#define UNCHECKED __attribute__((no_sanitize("address", "thread")))
#endif

#define ALLOCATOR(name, parameters, arguments)                                                     \
    void *__libc_##name parameters;                                                                \
    __attribute__((weak)) void *__interceptor_##name parameters;                                   \
    UNCHECKED __attribute__((visibility("default"))) void *name parameters                         \
    {                                                                                              \
        if (is_subject && fails(CALL_ALLOCATE)) {                                                  \
            return NULL;                                                                           \
        }                                                                                          \
        return __interceptor_##name ? __interceptor_##name arguments : __libc_##name arguments;    \
    }

ALLOCATOR(malloc, (size_t size), (size))
ALLOCATOR(calloc, (size_t count, size_t size), (count, size))
ALLOCATOR(realloc, (void *old, size_t size), (old, size))

/* Each name needs its --wrap in Makefile.inc. */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

#define MAY_FAIL(call, type, name, parameters, arguments)                                          \
    WRAP(type, name, parameters)                                                                   \
    {                                                                                              \
        return fails(call) ? -1 : __real_##name arguments;                                         \
    }

/* clang-format off */
MAY_FAIL(CALL_MAP, int, mprotect, (void *at, size_t size, int rights), (at, size, rights))
MAY_FAIL(CALL_OPEN, int, mkostemp, (char *path, int flags), (path, flags))
MAY_FAIL(CALL_OPEN, int, mkdir, (const char *path, mode_t mode), (path, mode))
MAY_FAIL(CALL_OPEN, int, pipe2, (int *ends, int flags), (ends, flags))
MAY_FAIL(CALL_INSPECT, int, stat, (const char *path, struct stat *status), (path, status))
MAY_FAIL(CALL_INSPECT, int, fstat, (int file, struct stat *status), (file, status))
MAY_FAIL(CALL_INSPECT, int, fchmod, (int file, mode_t mode), (file, mode))
MAY_FAIL(CALL_INSPECT, ssize_t, readlink, (const char *path, char *to, size_t size),
         (path, to, size))
MAY_FAIL(CALL_LINK, int, linkat, (int in, const char *from, int at, const char *to, int flags),
         (in, from, at, to, flags))
MAY_FAIL(CALL_RENAME, int, rename, (const char *from, const char *to), (from, to))
/* clang-format on */

WRAP(void *, mmap, (void *at, size_t size, int rights, int flags, int file, off_t offset))
{
    void *mapped =
        fails(CALL_MAP) ? MAP_FAILED : __real_mmap(at, size, rights, flags, file, offset);
    bytes_mapped += mapped == MAP_FAILED ? 0 : (long)size;
    return mapped;
}

WRAP(void *, mremap, (void *at, size_t old_size, size_t size, int flags, ...))
{
    void *moved = fails(CALL_MAP) ? MAP_FAILED : __real_mremap(at, old_size, size, flags);
    bytes_mapped += moved == MAP_FAILED ? 0 : (long)size - (long)old_size;
    return moved;
}

WRAP(int, munmap, (void *at, size_t size))
{
    bytes_mapped -= (long)size;
    return __real_munmap(at, size);
}

WRAP(int, open, (const char *path, int flags, ...))
{
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list rest;
    va_start(rest, flags);
    mode_t mode = is_nameless || (flags & O_CREAT) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (is_subject && is_nameless && current.lacks_tmpfile) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return fails(CALL_OPEN) ? -1 : __real_open(path, flags, mode);
}

WRAP(ssize_t, read, (int file, void *data, size_t size))
{
    return transfer_fails(CALL_READ, file, &size) ? -1 : __real_read(file, data, size);
}

WRAP(ssize_t, pread, (int file, void *data, size_t size, off_t offset))
{
    return transfer_fails(CALL_READ, file, &size) ? -1 : __real_pread(file, data, size, offset);
}

WRAP(ssize_t, write, (int file, const void *data, size_t size))
{
    return transfer_fails(CALL_WRITE, file, &size) ? -1 : __real_write(file, data, size);
}

/* The descriptor is gone even if this fails. So is what had not reached the disk by then. */
WRAP(int, close, (int file))
{
    bool failed = fails(CALL_CLOSE);
    if (failed && (fcntl(file, F_GETFL) & O_ACCMODE) == O_WRONLY) {
        (void)!ftruncate(file, 1);
    }
    closed_twice += __real_close(file) != 0;
    if (failed) {
        errno = current.fault->code;
    }
    return failed ? -1 : 0;
}

struct thread_start {
    void *(*run)(void *context);
    void *context;
};

static void *run_as_subject(void *context)
{
    struct thread_start start = *(struct thread_start *)context;
    free(context);
    is_subject = true;
    void *result = start.run(start.context);
    is_subject = false;
    return result;
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *context))
{
    if (!is_subject) {
        return __real_pthread_create(thread, how, run, context);
    }
    if (fails(CALL_THREAD)) {
        return current.fault->code;
    }
    is_subject = false;
    struct thread_start *start = malloc(sizeof *start);
    if (!start) {
        abort();
    }
    *start = (struct thread_start){run, context};
    int code = __real_pthread_create(thread, how, run_as_subject, start);
    threads_started += code == 0;
    is_subject = true;
    return code;
}

WRAP(int, pthread_join, (pthread_t thread, void **result))
{
    threads_joined++;
    return __real_pthread_join(thread, result);
}
/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name) */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
