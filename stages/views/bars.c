/* Bars that start at zero, each after its label and its figure. */
#include "lib/base/text.h"
#include "stages/views/charts.h"

#include <math.h>

#define LONGEST_LABEL 400 /* in bytes */
#define NARROWEST_LABEL 4
#define NARROWEST_BARS 4
#define GAPS 4 /* two spaces after the label, one after the figure, and the axis */

/* In a list, its figure and its label follow it. */
struct bar {
    double value;
    size_t figure_length;
    gp_extent label;
};

struct layout {
    size_t label_width;
    size_t figure_width;
    double least;
    double most;
    size_t left;    /* of the axis */
    double longest; /* the greatest magnitude, */
    double cells;   /* and the length of its bar */
};

bool gp_add_bar(gp_buffer *bars, gp_value label, gp_value figure, double value)
{
    struct bar bar = {.value = value, .figure_length = figure.length};
    size_t start = bars->length;
    size_t label_start = start + sizeof bar + figure.length;
    bool cut = label.length > LONGEST_LABEL;
    size_t length = cut ? gp_utf8_prefix(label.text, LONGEST_LABEL) : label.length;
    if (!gp_buffer_append(bars, &bar, sizeof bar) ||
        !gp_buffer_append(bars, figure.text, figure.length) ||
        !gp_append_visible(bars, label.text, length) || !gp_append_times(bars, "…", cut)) {
        return false;
    }
    bar.label = gp_prefix_within(bars->data + label_start, bars->length - label_start, SIZE_MAX);
    memcpy(bars->data + start, &bar, sizeof bar);
    return true;
}

/* Moves *at past the bar, and returns its figure. */
static const char *next_bar(const char **at, struct bar *bar)
{
    memcpy(bar, *at, sizeof *bar);
    const char *figure = *at + sizeof *bar;
    *at = figure + bar->figure_length + bar->label.length;
    return figure;
}

/* Both sides of the axis have one scale, and a side with any bar has at least one cell. */
static void share_cells(struct layout *layout, size_t cells)
{
    layout->longest = fmax(-layout->least, layout->most);
    if (layout->longest <= 0) {
        return;
    }
    double below = -layout->least / layout->longest;
    double above = layout->most / layout->longest;
    bool both = layout->least < 0 && layout->most > 0;
    layout->cells = floor((double)(cells - both) / (below + above));
    layout->left = gp_max((size_t)ceil(below * layout->cells), layout->least < 0);
}

static struct layout lay_out(const gp_buffer *bars, size_t width)
{
    struct layout layout = {0};
    for (const char *at = bars->data; at < gp_buffer_end(bars);) {
        struct bar bar;
        next_bar(&at, &bar);
        layout.label_width = gp_max(layout.label_width, bar.label.width);
        layout.figure_width = gp_max(layout.figure_width, bar.figure_length);
        layout.least = fmin(layout.least, bar.value);
        layout.most = fmax(layout.most, bar.value);
    }
    size_t rest = width - gp_min(layout.figure_width + GAPS, width);
    layout.label_width = gp_min(layout.label_width, gp_max(rest * 2 / 3, NARROWEST_LABEL));
    share_cells(&layout, gp_max(rest - gp_min(layout.label_width, rest), NARROWEST_BARS));
    return layout;
}

static bool append_label(gp_buffer *out, const char *text, gp_extent label, size_t width)
{
    bool cut = label.width > width;
    if (cut) {
        label = gp_prefix_within(text, label.length, width - 1);
    }
    return gp_buffer_append(out, text, label.length) && gp_append_times(out, "…", cut) &&
           gp_append_times(out, " ", width - label.width - cut);
}

/* In parts of a cell. Only zero has none. */
static size_t length_of(const struct layout *layout, double magnitude, int parts)
{
    if (magnitude <= 0) {
        return 0;
    }
    return gp_max((size_t)lround(magnitude / layout->longest * layout->cells * parts), 1);
}

/* Fonts have blocks in eighths that grow to the right, but only a half that grows to the left. */
static bool append_bar(gp_buffer *out, const struct layout *layout, double value)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t left = length_of(layout, -value, 2);
    size_t right = length_of(layout, value, 8);
    return gp_append_times(out, " ", layout->left - (left + 1) / 2) &&
           gp_append_times(out, "▐", left % 2) && gp_append_times(out, "█", left / 2) &&
           gp_buffer_printf(out, "│") && gp_append_times(out, "█", right / 8) &&
           gp_buffer_printf(out, "%s\n", eighths[right % 8]);
}

bool gp_draw_bars(gp_buffer *out, const gp_buffer *bars, size_t width)
{
    const struct layout layout = lay_out(bars, width);
    bool appended = true;
    for (const char *at = bars->data; appended && at < gp_buffer_end(bars);) {
        struct bar bar;
        const char *figure = next_bar(&at, &bar);
        appended = append_label(out, figure + bar.figure_length, bar.label, layout.label_width) &&
                   gp_buffer_printf(out, "  %*.*s ", (int)layout.figure_width,
                                    (int)bar.figure_length, figure) &&
                   append_bar(out, &layout, bar.value);
    }
    return appended;
}
