#include "lib/spill/file.h"

#include "lib/base/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *folder(void)
{
    const char *named = getenv("TMPDIR");
    return named && *named != '\0' ? named : "/tmp";
}

static bool fail(gp_gen *g, int code, const char *action)
{
    return gp_fail(g, code, "cannot %s a spill file in %s: %s (TMPDIR names the folder)", action,
                   folder(), strerror(code));
}

/* Not every file system has O_TMPFILE. */
static bool create(gp_gen *g, gp_spill_file *file)
{
    file->descriptor = open(folder(), O_RDWR | O_TMPFILE | O_EXCL | O_CLOEXEC, 0600);
    gp_buffer path = {0};
    if (file->descriptor < 0 && gp_buffer_printf(&path, "%s/genpipe-XXXXXX", folder())) {
        file->descriptor = mkostemp(path.data, O_CLOEXEC);
        if (file->descriptor >= 0) {
            unlink(path.data);
        }
    }
    file->exists = file->descriptor >= 0 || fail(g, errno, "create");
    gp_buffer_free(&path);
    return file->exists;
}

bool gp_spill_append(gp_gen *g, gp_spill_file *file, const void *data, size_t length)
{
    if (!file->exists && !create(g, file)) {
        return false;
    }
    for (size_t done = 0; done < length;) {
        ssize_t count = write(file->descriptor, (const char *)data + done, length - done);
        if (count < 0 && errno != EINTR) {
            return fail(g, errno, "write");
        }
        done += count > 0 ? (size_t)count : 0;
    }
    file->size += length;
    gp_account *account = gp_ledger_current(g->context ? g->context->ledger : NULL);
    if (account) {
        account->spilled += length;
    }
    return true;
}

bool gp_spill_read(gp_gen *g, const gp_spill_file *file, uint64_t offset, void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count =
            pread(file->descriptor, (char *)data + done, length - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return fail(g, count == 0 ? EIO : errno, "read");
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void gp_spill_release(const gp_spill_file *file, uint64_t offset, uint64_t length)
{
    (void)fallocate(file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset,
                    (off_t)length);
}

void gp_spill_close(gp_spill_file *file)
{
    if (file->exists) {
        close(file->descriptor);
    }
    *file = (gp_spill_file){0};
}
