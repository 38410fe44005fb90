/* Drawing charts as lines of text. Each function returns false if memory ran out. */
#ifndef GP_CHARTS_H
#define GP_CHARTS_H

#include "stages/views/bins.h"

#define GP_WIDEST_CHART 200

/* Appends a bar to a list. It copies the label, or the start of a long one, and the figure, which
 * is what is printed for the value. */
bool gp_add_bar(gp_buffer *bars, gp_value label, gp_value figure, double value);

/* Adds at most so many bars, from 2 to 100, for bins that have points. It widens them. */
bool gp_add_histogram(gp_buffer *bars, gp_bins *bins, int64_t most);

bool gp_draw_bars(gp_buffer *out, const gp_buffer *bars, size_t width);

/* For bins that have points. If X is dates, it is their seconds. */
bool gp_draw_line(gp_buffer *out, const gp_bins *bins, bool dates, size_t width, size_t height);

static inline bool gp_append_times(gp_buffer *out, const char *text, size_t times)
{
    bool appended = true;
    for (size_t i = 0; appended && i < times; i++) {
        appended = gp_buffer_append(out, text, strlen(text));
    }
    return appended;
}

#endif
