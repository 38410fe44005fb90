#include "tests/faults/outputs.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_FILES 16
#define MOST_OPEN_FOLDERS 8

static const char old_text[] = "precious\n";

/* These are not passed around because nftw has no way to. */
static struct known_file {
    const char *path;
    gp_value bytes;
    bool has_old;
    bool was_seen;
} known[MOST_FILES];
static size_t known_count;
static survey found;

bool file_starts(int descriptor, gp_value whole, bool *is_whole)
{
    char *bytes = malloc(whole.length + 1);
    EXPECT(bytes, "out of memory");
    ssize_t count = pread(descriptor, bytes, whole.length + 1, 0);
    bool starts =
        count >= 0 && (size_t)count <= whole.length && memcmp(bytes, whole.text, count) == 0;
    *is_whole = starts && (size_t)count == whole.length;
    free(bytes);
    return starts;
}

static bool holds(const char *path, gp_value bytes)
{
    bool is_whole;
    int descriptor = open(path, O_RDONLY);
    file_starts(descriptor, bytes, &is_whole);
    close(descriptor);
    return is_whole;
}

static int learn(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    if (type == FTW_F) {
        ck_assert_uint_lt(known_count, MOST_FILES);
        known[known_count++] = (struct known_file){
            .path = printed("%s", path),
            .bytes = read_file(path),
            .has_old = walk->level == 1,
        };
    }
    return 0;
}

void learn_outputs(void)
{
    known_count = 0;
    ck_assert_int_eq(nftw("out", learn, MOST_OPEN_FOLDERS, FTW_PHYS), 0);
    ck_assert_uint_eq(survey_outputs().new_files, known_count);
}

static bool inspect_file(const char *path)
{
    struct known_file *file = known;
    while (file < known + known_count && strcmp(file->path, path) != 0) {
        file++;
    }
    if (file == known + known_count) {
        return false;
    }
    file->was_seen = true;
    if (!holds(path, file->bytes)) {
        return file->has_old && holds(path, gp_string(old_text));
    }
    found.new_files++;
    if (file->has_old) {
        write_file(path, gp_string(old_text));
    } else {
        unlink(path);
    }
    return true;
}

static bool leads_to_a_file(const char *folder)
{
    for (size_t i = 0; i < known_count; i++) {
        if (known[i].was_seen && strncmp(known[i].path, folder, strlen(folder)) == 0) {
            return true;
        }
    }
    return false;
}

static int inspect(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    bool is_right = walk->level == 0 || (type == FTW_DP ? leads_to_a_file(path) && rmdir(path) == 0
                                                        : inspect_file(path));
    if (!is_right && !found.wrong) {
        found.wrong = printed("%s", path);
    }
    return 0;
}

survey survey_outputs(void)
{
    found = (survey){0};
    EXPECT(nftw("out", inspect, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0, "cannot walk");
    for (struct known_file *file = known; file < known + known_count; file++) {
        if (file->has_old && !file->was_seen) {
            found.wrong = file->path;
        }
        file->was_seen = false;
    }
    found.old_files = known_count - found.new_files;
    return found;
}
