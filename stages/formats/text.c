#include "stages/formats/text.h"

#include "lib/genpipe/stage.h"
#include "stages/codecs/codec.h"

/* It waits for another byte only while all so far have matched. */
static const gp_error *starts_with(gp_stream *stream, gp_value mark, bool *found)
{
    *found = false;
    for (size_t i = 0; i < mark.length; i++) {
        const gp_error *error = i < stream->unread.length ? NULL : gp_stream_peek(stream, i + 1);
        if (error || i >= stream->unread.length || stream->unread.text[i] != mark.text[i]) {
            return error;
        }
    }
    *found = true;
    return NULL;
}

/* What is still compressed here was so twice. */
static const gp_error *refuse_compressed(gp_stream *stream)
{
    bool undecided;
    const gp_codec *codec = gp_codec_of_bytes(stream->unread, &undecided);
    while (!codec && undecided && !gp_stream_ended(stream)) {
        const gp_error *error = gp_stream_peek(stream, stream->unread.length + 1);
        if (error) {
            return error;
        }
        codec = gp_codec_of_bytes(stream->unread, &undecided);
    }
    if (!codec) {
        return NULL;
    }
    return gp_error_new(
        GP_EDATA, (gp_place){.file = stream->name, .stage = "parse"},
        "it is compressed twice: there is %s inside (take off the outer layer first)", codec->name);
}

const gp_error *gp_refuse_binary(gp_stream *stream)
{
    static const struct {
        const char *start;
        const char *what;
    } kinds[] = {
        {"PK\x03\x04",
         "a zip archive, or a spreadsheet such as .xlsx (unzip it, or save it as CSV)"},
        {"\xD0\xCF\x11\xE0", "an Office file such as .xls (save it as CSV)"},
        {"PAR1\x15", "a Parquet file (export it as CSV or JSON Lines)"},
    };
    for (size_t i = 0; i < GP_COUNT(kinds); i++) {
        bool found;
        const gp_error *error = starts_with(stream, gp_string(kinds[i].start), &found);
        if (found) {
            return gp_error_new(GP_EDATA, (gp_place){.file = stream->name, .stage = "parse"},
                                "this is not text but %s", kinds[i].what);
        }
        if (error) {
            return error;
        }
    }
    return refuse_compressed(stream);
}

const gp_error *gp_skip_bom(gp_stream *stream)
{
    static const struct {
        const char *bytes;
        size_t length;
        const char *encoding; /* NULL for UTF-8 */
    } marks[] = {
        {GP_BOM, 3, NULL},         {"\xFF\xFE\0\0", 4, "utf-32"}, {"\0\0\xFE\xFF", 4, "utf-32"},
        {"\xFF\xFE", 2, "utf-16"}, {"\xFE\xFF", 2, "utf-16"},
    };
    for (size_t i = 0; i < GP_COUNT(marks); i++) {
        bool found;
        const gp_error *error =
            starts_with(stream, gp_bytes(marks[i].bytes, marks[i].length), &found);
        if (found && marks[i].encoding) {
            return gp_error_new(GP_EDATA, (gp_place){stream->name, 1, "parse"},
                                "the text is not UTF-8, and starts with the mark of another "
                                "encoding (to read it: parse --encoding %s)",
                                marks[i].encoding);
        }
        if (found) {
            gp_stream_skip(stream, marks[i].length);
        }
        if (found || error) {
            return error;
        }
    }
    return NULL;
}

const gp_error *gp_skip_lines(gp_source *source, uint64_t count)
{
    gp_stream *stream = source->stream;
    while (count > 0) {
        gp_value text = stream->unread;
        size_t length = gp_line_length(text.text, text.length, gp_stream_ended(stream));
        if (length != GP_NOT_FOUND) {
            gp_stream_skip(stream, length);
            source->first_line++;
            count--;
        } else if (gp_stream_ended(stream)) {
            gp_stream_skip(stream, text.length);
            break;
        } else {
            /* The last byte may be half a line end. */
            gp_stream_skip(stream, text.length > 0 ? text.length - 1 : 0);
            const gp_error *error = gp_stream_peek(stream, stream->unread.length + 1);
            if (error) {
                return error;
            }
        }
    }
    return NULL;
}

uint64_t gp_count_line_ends(const char *text, size_t length)
{
    uint64_t count = length > 0 && gp_is_line_end(text[0]);
    size_t i = 1;
    for (; i + sizeof(gp_sixteen) <= length; i += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(text + i);
        gp_sixteen before = gp_load_sixteen(text + i - 1);
        count += gp_sixteen_count((bytes == '\r') | ((bytes == '\n') & (before != '\r')));
    }
    for (; i < length; i++) {
        count += text[i] == '\r' || (text[i] == '\n' && text[i - 1] != '\r');
    }
    return count;
}

size_t gp_guess_next_line(const gp_source *source, gp_text_window *window)
{
    (void)source;
    return gp_line_length(window->text, window->length, false);
}

void gp_reject_bad_byte(gp_gen *g, const gp_record *record, size_t valid)
{
    gp_record bad = *record;
    bad.line += gp_count_line_ends(bad.source.text, valid);
    gp_reject(g, &bad,
              "byte 0x%02X is not UTF-8 (name the encoding, as in parse --encoding windows-1252)",
              (unsigned char)bad.source.text[valid]);
}
