#include "lib/io/share.h"

#include "lib/io/cut.h"
#include "lib/io/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#define LINES_OF_A_SHARE (UINT64_C(1) << 48)

struct gp_cut_file {
    gp_cut_file *next;
    gp_stream *stream; /* its own, which outlasts the reader's and has no chunks */
    bool return_ends_line;
    gp_mark start;
    uint64_t first_line;

    /* How far gp_locate_line has come; `line` is 0 until it has started. */
    uint64_t line;
    uint64_t offset;
    gp_buffer text; /* from `used` on, what lies between that line's start and `ahead` */
    size_t used;
    gp_mark ahead;
};

/* Every reader must decide alike, so nothing here may depend on luck. */
static const gp_error *check_cutting(const gp_source *source, bool *can_be_cut)
{
    const gp_stream *stream = source->stream;
    *can_be_cut = stream->storage && !stream->transcoded && source->syntax->can_be_cut;
    if (stream->size != stream->shared_size) {
        return gp_error_new(EIO, (gp_place){.file = stream->name},
                            "the file shrank or grew while it was shared out");
    }
    return *can_be_cut && stream->storage->check ? stream->storage->check(stream, can_be_cut)
                                                 : NULL;
}

static const gp_error *find_share(const gp_source *source, gp_mark *from, gp_mark *to)
{
    const gp_stream *stream = source->stream;
    const uint64_t header_length = stream->peeked_in_all - stream->unread.length;
    gp_mark floor;
    const gp_error *error = gp_mark_at(stream, 0, &floor);
    error = error ? error : gp_step_forward(stream, &floor, header_length, NULL);
    error = error ? error : gp_mark_at(stream, stream->share_start, from);
    error = error ? error : gp_mark_at(stream, stream->share_end, to);
    error = error ? error : gp_find_cut(source, floor, from);
    return error || stream->share_end >= stream->size ? error : gp_find_cut(source, *from, to);
}

static const gp_error *add_cut_file(gp_cut_files *cut_files, gp_source *source, gp_mark start)
{
    gp_cut_file *file = malloc(sizeof *file);
    gp_stream *own = file ? gp_stream_new(source->stream->name, NULL, NULL) : NULL;
    if (!own) {
        free(file);
        return gp_error_no_memory();
    }
    own->size = source->stream->size;
    own->storage = source->stream->storage;
    own->descriptor = fcntl(source->stream->descriptor, F_DUPFD_CLOEXEC, 0);
    own->owns_descriptor = own->descriptor >= 0;
    gp_cut_file *before = cut_files->first;
    source->first_line = (before ? before->first_line : 0) + LINES_OF_A_SHARE;
    *file = (gp_cut_file){
        .next = before,
        .stream = own,
        .return_ends_line = source->syntax->return_ends_line,
        .start = start,
        .first_line = source->first_line,
    };
    cut_files->first = file;
    return own->owns_descriptor ? NULL : gp_error_system(errno, own->name, "open");
}

const gp_error *gp_take_share(gp_source *source, gp_cut_files *cut_files)
{
    gp_stream *stream = source->stream;
    const bool is_empty = stream->share_start == stream->share_end;
    bool can_be_cut = false;
    const gp_error *error = is_empty ? NULL : check_cutting(source, &can_be_cut);
    if (!error && !can_be_cut && !is_empty) {
        gp_tally_end_at(&stream->tally, stream->share_start == 0 ? stream->size : 0);
        gp_tally_reach(&stream->tally, stream->offset);
    }
    if (error || (!can_be_cut && !is_empty && stream->share_start == 0)) {
        return error;
    }
    gp_mark from = {.within = 0};
    gp_mark to = from;
    if (!can_be_cut) {
        source->first_state = 0;
        return gp_narrow_stream(stream, from, to);
    }
    error = find_share(source, &from, &to);
    error = error ? error : add_cut_file(cut_files, source, from);
    return error ? error : gp_narrow_stream(stream, from, to);
}

gp_cut_file *gp_cut_file_at(gp_cut_files *cut_files, const char *name, uint64_t line)
{
    gp_cut_file *file = name ? cut_files->first : NULL;
    while (file && line < file->first_line) {
        file = file->next;
    }
    return file && strcmp(file->stream->name, name) == 0 ? file : NULL;
}

static bool succeeds(const gp_error *error)
{
    gp_error_unref(error);
    return !error;
}

static bool pass_line(gp_cut_file *file)
{
    gp_buffer *text = &file->text;
    for (;;) {
        gp_value rest = gp_bytes(text->data + file->used, text->length - file->used);
        size_t length = gp_first_line_length(rest, file->return_ends_line);
        if (length != GP_NOT_FOUND) {
            file->used += length;
            file->offset += length;
            file->line++;
            return true;
        }
        /* Only the last byte can be part of the line's end. */
        size_t kept = gp_min(rest.length, 1);
        memmove(text->data, gp_buffer_end(text) - kept, kept);
        file->offset += rest.length - kept;
        file->used = 0;
        text->length = kept;
        if (!succeeds(gp_step_forward(file->stream, &file->ahead, GP_CHUNK_SIZE, text)) ||
            text->length == kept) {
            return false;
        }
    }
}

bool gp_locate_line(gp_cut_file *file, uint64_t line, bool only_forward, uint64_t *offset)
{
    if (line < file->line && only_forward) {
        return false;
    }
    bool found = true;
    if (file->line == 0 || line < file->line) {
        file->line = file->first_line;
        file->ahead = file->start;
        file->used = 0;
        file->text.length = 0;
        found = gp_buffer_reserve(&file->text, 0) &&
                succeeds(gp_text_before(file->stream, file->start, &file->offset));
    }
    while (found && file->line < line) {
        found = pass_line(file);
    }
    file->line = found ? file->line : UINT64_MAX;
    *offset = file->offset;
    return found;
}

const gp_error *gp_locate_error(gp_cut_files *cut_files, const gp_error *error)
{
    gp_cut_file *file = gp_cut_file_at(cut_files, gp_error_file(error), gp_error_line(error));
    if (!file) {
        return error;
    }
    uint64_t offset;
    bool found = gp_locate_line(file, gp_error_line(error), false, &offset);
    return gp_error_at_byte(error, found ? &offset : NULL);
}

void gp_cut_files_free(gp_cut_files *cut_files)
{
    while (cut_files->first) {
        gp_cut_file *file = cut_files->first;
        cut_files->first = file->next;
        gp_stream_unref(file->stream);
        gp_buffer_free(&file->text);
        free(file);
    }
}
