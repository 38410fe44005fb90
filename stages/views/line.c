/* A line through points in the order of their X, in the dots of Braille patterns. */
#include "lib/value/date.h"
#include "stages/views/charts.h"

#include <math.h>
#include <stdlib.h>

#define DOTS_ACROSS 2
#define DOTS_DOWN 4
#define NARROWEST 4

struct canvas {
    unsigned char *cells; /* a bit for each dot */
    size_t width;
    size_t height;
    double bottom;
    double top;
};

struct dot {
    long across;
    long down;
};

static long down_of(const struct canvas *canvas, double y)
{
    /* The whole of a range may be more than a double holds. */
    double scale = isinf(canvas->top - canvas->bottom) ? 0.5 : 1;
    double range = canvas->top * scale - canvas->bottom * scale;
    double share = range > 0 ? (canvas->top * scale - y * scale) / range : 0;
    return lround(share * (double)(canvas->height * DOTS_DOWN - 1));
}

static long across_of(const struct canvas *canvas, const gp_bins *bins, int64_t key)
{
    int64_t range = bins->highest - bins->lowest;
    double share = range > 0 ? (double)(key - bins->lowest) / (double)range : 0;
    return lround(share * (double)(canvas->width * DOTS_ACROSS - 1));
}

static void join(struct canvas *canvas, struct dot from, struct dot to)
{
    static const unsigned char bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const struct dot way = {to.across - from.across, to.down - from.down};
    size_t steps = gp_max(gp_max((size_t)labs(way.across), (size_t)labs(way.down)), 1);
    for (size_t i = 0; i <= steps; i++) {
        double share = (double)i / (double)steps;
        size_t across = (size_t)(from.across + lround(share * (double)way.across));
        size_t down = (size_t)(from.down + lround(share * (double)way.down));
        canvas->cells[down / DOTS_DOWN * canvas->width + across / DOTS_ACROSS] |=
            bits[down % DOTS_DOWN][across % DOTS_ACROSS];
    }
}

/* A bin is a stroke over all its Y, so that no peak is lost. */
static void trace(struct canvas *canvas, const gp_bins *bins)
{
    struct dot pen = {0, down_of(canvas, gp_bin_at(bins, bins->lowest)->first.y)};
    for (int64_t key = bins->lowest; key <= bins->highest; key++) {
        const gp_bin *bin = gp_bin_at(bins, key);
        if (bin->count > 0) {
            long across = across_of(canvas, bins, key);
            join(canvas, pen, (struct dot){across, down_of(canvas, bin->first.y)});
            join(canvas, (struct dot){across, down_of(canvas, bin->top)},
                 (struct dot){across, down_of(canvas, bin->bottom)});
            pen = (struct dot){across, down_of(canvas, bin->last.y)};
        }
    }
}

static void find_heights(struct canvas *canvas, const gp_bins *bins)
{
    canvas->bottom = INFINITY;
    canvas->top = -INFINITY;
    for (int64_t key = bins->lowest; key <= bins->highest; key++) {
        const gp_bin *bin = gp_bin_at(bins, key);
        if (bin->count > 0) {
            canvas->bottom = fmin(canvas->bottom, bin->bottom);
            canvas->top = fmax(canvas->top, bin->top);
        }
    }
}

/* The greatest Y, the least, and zero if it lies between them. */
static gp_value mark_of(const struct canvas *canvas, size_t row, gp_spelling *room)
{
    if (row == 0 || row == canvas->height - 1) {
        return gp_value_text(gp_double(row == 0 ? canvas->top : canvas->bottom), room);
    }
    bool has_zero =
        canvas->bottom < 0 && canvas->top > 0 && (size_t)down_of(canvas, 0) / DOTS_DOWN == row;
    return gp_string(has_zero ? "0" : "");
}

static bool append_row(gp_buffer *out, const struct canvas *canvas, size_t row, size_t margin)
{
    gp_spelling room;
    gp_value mark = mark_of(canvas, row, &room);
    const unsigned char *cells = canvas->cells + row * canvas->width;
    size_t count = canvas->width;
    while (count > 0 && cells[count - 1] == 0) {
        count--;
    }
    bool appended = gp_buffer_printf(out, "%*.*s %s", (int)margin, (int)mark.length, mark.text,
                                     mark.length > 0 ? "┤" : "│");
    for (size_t i = 0; appended && i < count; i++) {
        const unsigned char pattern[] = {0xE2, (unsigned char)(0xA0 | cells[i] >> 6),
                                         (unsigned char)(0x80 | (cells[i] & 0x3F))};
        appended =
            cells[i] ? gp_buffer_append(out, pattern, sizeof pattern) : gp_buffer_put(out, ' ');
    }
    return appended && gp_buffer_put(out, '\n');
}

static gp_value spell_x(double x, bool is_date, gp_spelling *room)
{
    if (!is_date) {
        return gp_value_text(gp_double(x), room);
    }
    int64_t milliseconds = llround(x * 1000);
    int64_t seconds = gp_divide_down(milliseconds, 1000);
    uint32_t nanoseconds = (uint32_t)(milliseconds - seconds * 1000) * 1000000;
    bool has_time = nanoseconds > 0 || seconds % GP_SECONDS_A_DAY != 0;
    uint32_t length = nanoseconds | (has_time ? GP_DATE_HAS_TIME : 0);
    return gp_value_text(gp_value_of(GP_DATE, length, seconds), room);
}

/* The ends of X stand under the ends of the axis, on two lines if one is too short. */
static bool append_axis(gp_buffer *out, const gp_bins *bins, bool dates, size_t margin,
                        size_t width)
{
    gp_spelling rooms[2];
    gp_value first = spell_x(gp_bin_at(bins, bins->lowest)->first.x, dates, &rooms[0]);
    gp_value last = spell_x(gp_bin_at(bins, bins->highest)->last.x, dates, &rooms[1]);
    bool appended =
        gp_buffer_printf(out, "%*s └", (int)margin, "") && gp_append_times(out, "─", width) &&
        gp_buffer_printf(out, "\n%*s  %.*s", (int)margin, "", (int)first.length, first.text);
    if (appended && bins->highest > bins->lowest) {
        bool fits = first.length + last.length < width;
        appended = gp_buffer_printf(out, "%s%*.*s", fits ? "" : "\n",
                                    (int)(fits ? width - first.length : margin + 2 + width),
                                    (int)last.length, last.text);
    }
    return appended && gp_buffer_put(out, '\n');
}

bool gp_draw_line(gp_buffer *out, const gp_bins *bins, bool dates, size_t width, size_t height)
{
    struct canvas canvas = {0};
    find_heights(&canvas, bins);
    canvas.height = canvas.top > canvas.bottom ? height : 1;
    gp_spelling room;
    size_t margin = mark_of(&canvas, 0, &room).length;
    margin = gp_max(margin, mark_of(&canvas, canvas.height - 1, &room).length);
    canvas.width = gp_max(width - gp_min(margin + 2, width), NARROWEST);
    canvas.cells = calloc(canvas.height, canvas.width);
    if (!canvas.cells) {
        return false;
    }
    trace(&canvas, bins);
    bool appended = true;
    for (size_t row = 0; appended && row < canvas.height; row++) {
        appended = append_row(out, &canvas, row, margin);
    }
    free(canvas.cells);
    return appended && append_axis(out, bins, dates, margin, canvas.width);
}
