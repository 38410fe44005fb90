/* plot: a chart for the terminal. The points of each block are binned where it is parsed, and the
 * bins are merged. Bars are few, so their records pass through the first half. */
#include "lib/base/text.h"
#include "lib/pipeline/plan.h"
#include "stages/registry.h"
#include "stages/views/axis.h"
#include "stages/views/charts.h"

#include <inttypes.h>

#define MOST_BARS 1000
#define LONGEST_FIGURE 24
#define USUAL_WIDTH 72
#define USUAL_BINS 20
#define USUAL_HEIGHT 12

enum chart {
    BAR,
    HIST,
    LINE
};

struct points {
    gp_bins bins;
    uint64_t left_out;
    bool has_numbers;
    bool has_dates;
};

struct plot {
    const char *chart_name;
    gp_axis x;
    gp_axis y;
    int64_t width;
    int64_t height;
    int64_t most_bins;

    enum chart chart;
    struct points points;
    gp_buffer bars;
    size_t bar_count;
    gp_buffer out;
};

static bool add_point(gp_gen *g, struct plot *f, const gp_record *record)
{
    gp_coordinate x;
    gp_coordinate y = {.number = gp_int(0)};
    if (!gp_read_axis(g, &f->x, record, &x) ||
        (f->chart == LINE && !gp_read_axis(g, &f->y, record, &y))) {
        return gp_live(g);
    }
    if (x.number.kind == GP_NULL || y.number.kind == GP_NULL) {
        f->points.left_out++;
        return true;
    }
    f->points.has_dates |= x.is_date;
    f->points.has_numbers |= !x.is_date;
    gp_bins_add(&f->points.bins, x.number, (gp_point){x.real, y.real});
    return true;
}

static bool add_points_until_stopped(gp_gen *g, struct plot *f)
{
    for (gp_value item; (item = gp_poll(gp_input(g))).kind != GP_INVALID;) {
        if (!add_point(g, f, item.record)) {
            return false;
        }
    }
    return true;
}

GP_GENERATOR(plot_blocks, struct plot, g, f)
{
    GP_BEGIN(g);
    if (f->chart == BAR) {
        GP_YIELD_FROM(g, gp_ref(gp_input(g)));
        GP_RETURN(g, gp_null());
    }
    GP_REQUIRE(g, gp_keep_bins(g, &f->points.bins));
    for (;;) {
        GP_REQUIRE(g, add_points_until_stopped(g, f));
        GP_YIELD(g, gp_pointer(&f->points));
        if (gp_ended(gp_input(g))) {
            break;
        }
        GP_RELAY(g, gp_input(g));
    }
    GP_END(g);
}

static void take_points(struct points *all, struct points *part)
{
    gp_bins_take(&all->bins, &part->bins);
    all->has_numbers |= part->has_numbers;
    all->has_dates |= part->has_dates;
    all->left_out += part->left_out;
    part->left_out = 0;
}

static bool add_bar(gp_gen *g, struct plot *f, const gp_record *record)
{
    gp_coordinate value;
    if (!gp_read_axis(g, &f->y, record, &value)) {
        return gp_live(g);
    }
    if (++f->bar_count > MOST_BARS) {
        return gp_fail(g, GP_EDATA,
                       "a chart has at most %d bars, one for each record (for fewer, put "
                       "aggregate, freq, top or head before it)",
                       MOST_BARS);
    }
    gp_spelling rooms[2];
    gp_value figure = gp_trimmed(gp_value_text(value.cell, &rooms[0]));
    if (figure.length > LONGEST_FIGURE) {
        figure = gp_value_text(gp_double(value.real), &rooms[0]);
    }
    gp_value label = gp_axis_cell(g, &f->x, record);
    return label.kind != GP_INVALID &&
           (gp_add_bar(&f->bars, gp_value_text(label, &rooms[1]), figure, value.real) ||
            gp_fail_memory(g));
}

static bool draw_chart(struct plot *f)
{
    gp_bins *bins = &f->points.bins;
    if (f->bar_count == 0 && !bins->has_range) {
        return gp_buffer_printf(&f->out, "nothing to plot\n");
    }
    if (f->chart == LINE) {
        return gp_draw_line(&f->out, bins, f->points.has_dates, (size_t)f->width,
                            (size_t)f->height);
    }
    return (f->chart == BAR || gp_add_histogram(&f->bars, bins, f->most_bins)) &&
           gp_draw_bars(&f->out, &f->bars, (size_t)f->width);
}

static bool draw(gp_gen *g, struct plot *f)
{
    if (f->points.has_numbers && f->points.has_dates) {
        return gp_fail(g, GP_EDATA, "%s has both numbers and dates, which share no axis",
                       gp_excerpt_of(gp_string(f->x.word)).text);
    }
    uint64_t left_out = f->points.left_out;
    bool drawn = draw_chart(f);
    if (drawn && left_out > 0) {
        drawn = gp_buffer_printf(&f->out, "not shown: %" PRIu64 " record%s with an empty cell\n",
                                 left_out, left_out == 1 ? "" : "s");
    }
    return drawn || gp_fail_memory(g);
}

GP_GENERATOR(plot, struct plot, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, gp_keep_buffer(g, &f->bars) && gp_keep_buffer(g, &f->out));
    GP_REQUIRE(g, f->chart == BAR || gp_keep_bins(g, &f->points.bins));
    GP_EACH(g, item, gp_input(g)) {
        if (f->chart == BAR) {
            GP_REQUIRE(g, add_bar(g, f, item.record));
        } else {
            take_points(&f->points, item.pointer);
        }
    }
    GP_REQUIRE(g, draw(g, f));
    GP_YIELD(g, gp_bytes(f->out.data, f->out.length));
    GP_END(g);
}

static const char *chart_name(size_t index)
{
    static const char *const names[] = {[BAR] = "bar", [HIST] = "hist", [LINE] = "line", NULL};
    return names[index];
}

static bool check_arguments(gp_gen *g, const struct plot *f)
{
    static const char *const usage[] = {[BAR] = "LABEL VALUE", [HIST] = "COL", [LINE] = "X Y"};
    size_t given = (size_t)(f->x.word != NULL) + (f->y.word != NULL);
    if (given != (f->chart == HIST ? 1 : 2)) {
        return gp_fail(g, GP_EUSAGE, "%s takes %s: plot %s %s", f->chart_name,
                       f->chart == HIST ? "one column" : "two columns", f->chart_name,
                       usage[f->chart]);
    }
    if (f->most_bins > 0 && f->chart != HIST) {
        return gp_fail(g, GP_EUSAGE, "--bins does not apply to %s", f->chart_name);
    }
    return f->height == 0 || f->chart == LINE ||
           gp_fail(g, GP_EUSAGE, "--height does not apply to %s", f->chart_name);
}

static bool setup(gp_gen *g, void *frame)
{
    struct plot *f = frame;
    while (strcmp(chart_name(f->chart), f->chart_name) != 0) {
        f->chart++;
    }
    if (!check_arguments(g, f)) {
        return false;
    }
    if (f->chart == BAR) {
        gp_stage_keep_serial(g);
    }
    size_t terminal = gp_min(gp_destination_of(g)->terminal_width, GP_WIDEST_CHART);
    if (f->width == 0) {
        f->width = terminal > 0 ? (int64_t)terminal : USUAL_WIDTH;
    }
    f->height = f->height > 0 ? f->height : USUAL_HEIGHT;
    f->most_bins = f->most_bins > 0 ? f->most_bins : USUAL_BINS;
    return true;
}

static bool bind(gp_gen *g, void *frame, const gp_schema *schema)
{
    struct plot *f = frame;
    f->x.takes_dates = f->chart == LINE;
    return gp_keep_axis(g, &f->x, schema) && (f->chart == HIST || gp_keep_axis(g, &f->y, schema));
}

static const gp_option option_table[] = {
    {
        .name = "CHART",
        .help = "bar LABEL VALUE, hist COL or line X Y.",
        .required = true,
        .offset = offsetof(struct plot, chart_name),
        .choice = chart_name,
    },
    {
        .name = "X",
        .help = "The labels of bar, the numbers of hist, or the numbers or dates along a line.",
        .offset = offsetof(struct plot, x.word),
    },
    {
        .name = "Y",
        .help = "The numbers of bar and line.",
        .offset = offsetof(struct plot, y.word),
    },
    {
        .name = "--width",
        .value = "N",
        .help = "In characters; by default the terminal's, else 72.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct plot, width),
        .least = 20,
        .most = GP_WIDEST_CHART,
    },
    {
        .name = "--height",
        .value = "N",
        .help = "The rows of a line; 12 by default.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct plot, height),
        .least = 2,
        .most = 200,
    },
    {
        .name = "--bins",
        .value = "N",
        .help = "The most bars that hist may have; 20 by default.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(struct plot, most_bins),
        .least = 2,
        .most = 100,
    },
    {0},
};

const gp_stage gp_plot_stage = {
    .size = sizeof(gp_stage),
    .name = "plot",
    .summary = "Draws bars, a histogram or a line, for the terminal.",
    .example = "read orders.csv ! plot hist price",
    .yields = GP_FLOW_TEXT,
    .generator = &plot_generator,
    .options = option_table,
    .setup = setup,
    .bind = bind,
    .per_block = &(const gp_stage){.size = sizeof(gp_stage),
                                   .generator = &plot_blocks_generator,
                                   .setup = setup,
                                   .bind = bind},
};

gp_gen *gp_plot(gp_gen *input, const char *chart, const char *x, const char *y, const char *options)
{
    const char *values[] = {chart, x, y};
    return gp_add_stage_with_values(input, &gp_plot_stage, options, (gp_words){values, y ? 3 : 2});
}
