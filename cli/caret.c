#include "cli/caret.h"

#include "cli/terminal.h"
#include "lib/base/text.h"

#define MARGIN "  "
#define MORE "..."
#define LEAST_ROOM 10

/* The spot's line as it will be shown, with control characters spelled out. */
struct line {
    gp_buffer text;
    size_t spot_start;
    size_t spot_end;
};

static bool make_line(struct line *line, gp_spot spot)
{
    const char *at = spot.source + spot.offset;
    const char *start = at;
    while (start > spot.source && start[-1] != '\n') {
        start--;
    }
    start += gp_min(strspn(start, " \t"), (size_t)(at - start));
    size_t rest = strcspn(at, "\r\n");
    size_t marked = gp_min(spot.length, rest);

    bool made = gp_buffer_reserve(&line->text, 0) &&
                gp_append_visible(&line->text, start, (size_t)(at - start));
    line->spot_start = line->text.length;
    made = made && gp_append_visible(&line->text, at, marked);
    line->spot_end = line->text.length;
    return made && gp_append_visible(&line->text, at + marked, rest - marked);
}

static size_t width_between(const struct line *line, size_t from, size_t to)
{
    return display_width(line->text.data + from, to - from);
}

static bool starts_character(const struct line *line, size_t at)
{
    return at == line->text.length || !gp_continues_character(line->text.data[at]);
}

/* How far the text reaches from a place, forwards or backwards, within so many columns. */
static size_t reach(const struct line *line, size_t from, bool forwards, size_t room)
{
    size_t limit = forwards ? line->text.length : 0;
    while (from != limit) {
        size_t next = from;
        do {
            next = forwards ? next + 1 : next - 1;
        } while (!starts_character(line, next));
        size_t width = width_between(line, gp_min(from, next), gp_max(from, next));
        if (width > room) {
            break;
        }
        room -= width;
        from = next;
    }
    return from;
}

static void print_line(FILE *stream, const struct line *line)
{
    size_t frame = strlen(MARGIN MORE MORE);
    size_t room = gp_max(terminal_width(stream), frame + LEAST_ROOM) - frame;
    size_t ahead = width_between(line, line->spot_start, line->text.length) + 1;
    size_t from = reach(line, line->spot_start, false, room - gp_min(ahead, room / 3));
    size_t to = reach(line, from, true, room);
    const char *opening = from > 0 ? MARGIN MORE : MARGIN;
    fprintf(stream, "%s%.*s%s\n", opening, (int)(to - from), line->text.data + from,
            to < line->text.length ? MORE : "");

    size_t indent = strlen(opening) + width_between(line, from, line->spot_start);
    size_t marked = width_between(line, line->spot_start, gp_min(line->spot_end, to));
    fprintf(stream, "%*s%s^", (int)indent, "", style_code(stream, STYLE_ERROR));
    for (size_t i = 1; i < marked; i++) {
        fputc('~', stream);
    }
    fprintf(stream, "%s\n", style_code(stream, STYLE_PLAIN));
}

void print_caret(FILE *stream, gp_spot spot)
{
    struct line line = {0};
    if (spot.source && make_line(&line, spot)) {
        print_line(stream, &line);
    }
    gp_buffer_free(&line.text);
}
