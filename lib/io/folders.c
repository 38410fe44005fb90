#include "lib/io/folders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct gp_made_folder {
    gp_made_folder *older;
    char path[];
};

static const gp_error *make_folder(gp_made_folder **made, const char *path, size_t length)
{
    gp_made_folder *folder = malloc(sizeof *folder + length + 1);
    if (!folder) {
        return gp_error_no_memory();
    }
    memcpy(folder->path, path, length);
    folder->path[length] = '\0';
    if (mkdir(folder->path, 0777) == 0) {
        folder->older = *made;
        *made = folder;
        return NULL;
    }
    const gp_error *error =
        errno == EEXIST ? NULL : gp_error_system(errno, folder->path, "make the folder");
    free(folder);
    return error;
}

const gp_error *gp_make_folders(gp_made_folder **made, const char *path)
{
    const gp_error *error = NULL;
    for (const char *slash = strchr(path + strspn(path, "/"), '/'); slash && !error;
         slash = strchr(slash + 1, '/')) {
        error = make_folder(made, path, (size_t)(slash - path));
    }
    return error;
}

void gp_remove_empty_folders(gp_made_folder **made)
{
    while (*made) {
        gp_made_folder *folder = *made;
        *made = folder->older;
        (void)rmdir(folder->path);
        free(folder);
    }
}
