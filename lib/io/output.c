#include "lib/io/output.h"

#include "lib/genpipe/value.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40
#define MAX_NAMES_TRIED 100

static const gp_error *failure(const gp_output *output)
{
    return gp_error_system(errno, output->name, "write");
}

void gp_output_adopt(gp_output *output, int descriptor, const char *name, gp_alarm *alarm)
{
    *output = (gp_output){.name = name, .alarm = alarm, .descriptor = descriptor};
}

/* The name, in the folder of the path. NULL if memory ran out. */
static char *beside(const char *path, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    char *joined;
    return asprintf(&joined, "%.*s%s", slash ? (int)(slash - path + 1) : 0, path, name) < 0
               ? NULL
               : joined;
}

/* Where the path leads, even if nothing is there yet, which realpath cannot tell. NULL, with errno
 * set, if that cannot be known. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    for (int i = 0; current && i < MAX_LINKS; i++) {
        char link[PATH_MAX + 1];
        ssize_t length = readlink(current, link, PATH_MAX);
        if (length < 0 && (errno == EINVAL || errno == ENOENT)) {
            break;
        }
        if (length < 0) {
            free(current);
            return NULL;
        }
        link[length] = '\0';
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

gp_file_identity gp_identify_file(const char *path, int descriptor)
{
    struct stat status;
    if ((path ? stat(path, &status) : fstat(descriptor, &status)) != 0 ||
        !S_ISREG(status.st_mode)) {
        return (gp_file_identity){0};
    }
    return (gp_file_identity){status.st_dev, status.st_ino};
}

bool gp_names_a_descriptor(const char *path)
{
    static const char *const prefixes[] = {"/dev/std", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < GP_COUNT(prefixes); i++) {
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* Opening such a path again would give a second offset in the same file. -1 if it is not one. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < GP_COUNT(folders); i++) {
        int64_t number;
        if (strncmp(path, folders[i], strlen(folders[i])) == 0 &&
            gp_value_int(gp_string(path + strlen(folders[i])), &number) && number <= INT_MAX) {
            return (int)number;
        }
    }
    if (strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

struct proc_path {
    char text[32];
};

static struct proc_path proc_path_of(int descriptor)
{
    struct proc_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* A path in the folder of another, with a hidden name that none can guess. NULL sets errno. */
static char *hidden_beside(const char *path, const char *suffix)
{
    uint64_t random;
    char name[32];
    if (getentropy(&random, sizeof random) != 0) {
        return NULL;
    }
    (void)snprintf(name, sizeof name, ".genpipe-%016llx%s", (unsigned long long)random, suffix);
    return beside(path, name);
}

/* Gives the new file a hidden name, on its shelf or else beside its target, creating it first if
 * need be. */
static bool name_temporary(gp_output *output, mode_t mode)
{
    for (unsigned attempt = 0; attempt < MAX_NAMES_TRIED; attempt++) {
        char *path = hidden_beside(output->shelf ? output->shelf : output->target, "");
        if (!path) {
            return false;
        }
        bool named;
        if (output->descriptor >= 0) {
            named = linkat(AT_FDCWD, proc_path_of(output->descriptor).text, AT_FDCWD, path,
                           AT_SYMLINK_FOLLOW) == 0;
        } else {
            output->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
            named = output->descriptor >= 0;
        }
        if (named) {
            output->temporary = path;
            return true;
        }
        free(path);
        if (errno == EXDEV && output->shelf) {
            output->shelf = NULL;
        } else if (errno != EEXIST) {
            break;
        }
    }
    return false;
}

/* A file with no name vanishes even after SIGKILL. Naming it later takes /proc. */
static bool create_temporary(gp_output *output, mode_t mode)
{
#ifdef O_TMPFILE
    char *folder = beside(output->target, ".");
    if (folder && access("/proc/self/fd", X_OK) == 0) {
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    }
    free(folder);
#endif
    return output->descriptor >= 0 || name_temporary(output, mode);
}

/* Where the old group cannot be kept, its rights must not pass to another. */
static bool keep_rights(int descriptor, const struct stat *old)
{
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t kept = S_IRWXU | S_IRWXO | (same_group ? S_IRWXG : 0);
    return fchmod(descriptor, old->st_mode & kept) == 0 || errno == EPERM || errno == ENOTSUP;
}

static bool identify_folder(gp_output *output)
{
    struct stat status;
    char *folder = beside(output->target, ".");
    bool known = folder && stat(folder, &status) == 0;
    free(folder);
    if (known) {
        output->folder = (gp_file_identity){status.st_dev, status.st_ino};
    }
    return known;
}

static const gp_error *closed_folder(const gp_output *output, bool exists)
{
    return gp_error_new(EACCES, (gp_place){.file = output->name},
                        "cannot write: no permission to make a file in its folder%s",
                        exists ? ", which replacing it safely takes (to overwrite it in place: "
                                 "write to stdout, and redirect that)"
                               : "");
}

const gp_error *gp_output_open(gp_output *output, const char *path, gp_alarm *alarm)
{
    gp_output_adopt(output, descriptor_named(path), path, alarm);
    if (output->descriptor >= 0) {
        return NULL;
    }
    output->owns_descriptor = true;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || path[0] == '\0')) {
        return failure(output);
    }
    if (exists && (!S_ISREG(old.st_mode) || gp_names_a_descriptor(path))) {
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
        return output->descriptor < 0 ? failure(output) : NULL;
    }
    output->target = follow_links(path);
    if (!output->target || !identify_folder(output) || (exists && access(path, W_OK) != 0)) {
        return failure(output);
    }
    if (!create_temporary(output, exists ? S_IRUSR | S_IWUSR : 0666)) {
        return errno == EACCES ? closed_folder(output, exists) : failure(output);
    }
    return !exists || keep_rights(output->descriptor, &old) ? NULL : failure(output);
}

const gp_error *gp_output_shelve(gp_output *output, char **shelf)
{
    if (!output->target || output->temporary) {
        return NULL;
    }
    if (!*shelf) {
        char *path = hidden_beside(output->target, "/");
        if (!path || mkdir(path, S_IRWXU) != 0) {
            const gp_error *error = failure(output);
            free(path);
            return error;
        }
        *shelf = path;
    }
    output->shelf = *shelf;
    return NULL;
}

void gp_remove_shelf(char **shelf)
{
    if (*shelf) {
        (void)rmdir(*shelf);
        free(*shelf);
        *shelf = NULL;
    }
}

int gp_compare_targets(const gp_output *a, const gp_output *b)
{
    int order = memcmp(&a->folder, &b->folder, sizeof a->folder);
    return order != 0 ? order : strcmp(basename(a->target), basename(b->target));
}

bool gp_same_target(const gp_output *a, const gp_output *b)
{
    if (!a->target || !b->target) {
        return (a->target || b->target) && gp_same_file(gp_identify_file(a->target, a->descriptor),
                                                        gp_identify_file(b->target, b->descriptor));
    }
    return gp_compare_targets(a, b) == 0;
}

static const gp_error *write_all(gp_output *output, const char *data, size_t length)
{
    while (length > 0) {
        if (gp_alarm_is_raised(output->alarm)) {
            return gp_error_system(ECANCELED, output->name, "write");
        }
        ssize_t count = write(output->descriptor, data, length);
        int code = count < 0 ? errno : 0;
        if (code == EAGAIN) {
            code = gp_wait_for(output->descriptor, POLLOUT, output->alarm);
        }
        if (code != 0 && code != EINTR) {
            return gp_error_system(code, output->name, "write");
        }
        if (count > 0) {
            data += count;
            length -= (size_t)count;
        }
    }
    return NULL;
}

const gp_error *gp_output_write(gp_output *output, const char *data, size_t length)
{
    const gp_watch *watch = output->watch;
    if (!watch || !watch->hook || output->target || length == 0) {
        return write_all(output, data, length);
    }
    watch->hook(output->descriptor, gp_bytes(data, length), false, watch->context);
    const gp_error *error = write_all(output, data, length);
    watch->hook(output->descriptor, gp_bytes(data, length), true, watch->context);
    return error;
}

const gp_error *gp_output_write_ready(gp_output *output, gp_gen *chunks)
{
    const gp_error *error = NULL;
    for (gp_value chunk; !error && (chunk = gp_poll(chunks)).kind != GP_INVALID;) {
        error = gp_output_write(output, chunk.text, chunk.length);
    }
    return error ? error : gp_error_ref(gp_error_of(chunks));
}

const gp_error *gp_output_close(gp_output *output)
{
    if (!output->owns_descriptor || output->descriptor < 0) {
        return NULL;
    }
    if (output->target && !output->temporary && !name_temporary(output, 0)) {
        return failure(output);
    }
    int descriptor = output->descriptor;
    output->descriptor = -1;
    return close(descriptor) == 0 ? NULL : failure(output);
}

const gp_error *gp_output_commit(gp_output *output)
{
    if (output->temporary && rename(output->temporary, output->target) != 0) {
        return failure(output);
    }
    free(output->temporary);
    output->temporary = NULL;
    return NULL;
}

void gp_output_discard(gp_output *output)
{
    if (output->owns_descriptor && output->descriptor >= 0) {
        close(output->descriptor);
    }
    if (output->temporary) {
        unlink(output->temporary);
    }
    free(output->temporary);
    free(output->target);
    output->descriptor = -1;
    output->temporary = NULL;
    output->target = NULL;
}
