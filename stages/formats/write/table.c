/* Writing a table for the eye. Rows are held a page at a time; a page may widen the columns but
 * never narrows them. Cells are cut only to fit a terminal. */
#include "lib/base/text.h"
#include "lib/value/number.h"
#include "stages/formats/write/writer.h"

#define PAGE_ROWS 1000
#define PAGE_BYTES (256 * GP_KIB)
#define GAP 2
#define NARROWEST 6
#define WIDEST_PADDED 200 /* one long cell must not pad every row */

struct column {
    size_t wanted; /* the widest cell so far */
    size_t width;
    bool has_number;
    bool has_text;
};

struct table {
    const gp_writing *writing;
    struct column *columns;
    size_t count;
    gp_buffer page; /* each cell's visible text, after its gp_extent */
    size_t rows;
    bool header_due;
    bool input_stopped;
    gp_buffer out;
};

static bool hold_row(struct table *f, const gp_record *record, bool is_header)
{
    for (size_t i = 0; i < f->count; i++) {
        gp_spelling room;
        gp_value text = gp_value_text(gp_read_cell(record, i), &room);
        size_t start = f->page.length + sizeof(gp_extent);
        if (!gp_buffer_append(&f->page, &(gp_extent){0}, sizeof(gp_extent)) ||
            !gp_append_visible(&f->page, text.text, text.length)) {
            return false;
        }
        gp_extent cell = gp_prefix_within(f->page.data + start, f->page.length - start, SIZE_MAX);
        memcpy(f->page.data + start - sizeof cell, &cell, sizeof cell);
        struct column *column = &f->columns[i];
        column->wanted = gp_max(column->wanted, gp_min(cell.width, WIDEST_PADDED));
        if (!is_header && text.length > 0 && !column->has_text) {
            bool is_text = gp_to_number(text).kind == GP_INVALID && !gp_is_local_number(text);
            column->has_text |= is_text;
            column->has_number |= !is_text;
        }
    }
    f->rows++;
    return true;
}

static bool is_numeric(const struct column *column)
{
    return column->has_number && !column->has_text;
}

/* Returns the table's width. Numbers are never cut. */
static size_t cap_text_columns(struct table *f, size_t cap)
{
    size_t total = 0;
    for (struct column *column = f->columns; column < f->columns + f->count; column++) {
        column->width = is_numeric(column) ? column->wanted : gp_min(column->wanted, cap);
        total += column->width + (total > 0 ? GAP : 0);
    }
    return total;
}

static bool append_repeated(gp_buffer *out, char c, size_t count)
{
    if (!gp_buffer_reserve(out, count)) {
        return false;
    }
    memset(gp_buffer_end(out), c, count);
    out->length += count;
    return true;
}

/* Spaces are owed until something follows them, so that no line ends in any. */
static bool append_cell(struct table *f, const struct column *column, const char *text,
                        gp_extent cell, size_t *owed)
{
    bool cut = f->writing->terminal_width > 0 && cell.width > column->width && !is_numeric(column);
    if (cut) {
        cell = gp_prefix_within(text, cell.length, column->width - 1);
        cell.width++;
    }
    size_t padding = column->width - gp_min(cell.width, column->width);
    size_t before = is_numeric(column) ? padding : 0;
    bool appended = true;
    if (cell.length > 0) {
        appended = append_repeated(&f->out, ' ', *owed + before) &&
                   gp_buffer_append(&f->out, text, cell.length) &&
                   (!cut || gp_buffer_printf(&f->out, "…"));
        *owed = 0;
        padding -= before;
    }
    *owed += padding + GAP;
    return appended;
}

static bool append_rule(struct table *f)
{
    bool appended = true;
    for (size_t i = 0; appended && i < f->count; i++) {
        appended = append_repeated(&f->out, ' ', i > 0 ? GAP : 0) &&
                   append_repeated(&f->out, '-', f->columns[i].width);
    }
    f->header_due = false;
    return appended && gp_buffer_put(&f->out, '\n');
}

static bool print_page(struct table *f)
{
    size_t terminal = f->writing->terminal_width;
    size_t cap = WIDEST_PADDED;
    bool can_fit = terminal > 0 && cap_text_columns(f, NARROWEST) <= terminal;
    while (cap_text_columns(f, cap) > terminal && can_fit) {
        cap--;
    }
    const char *at = f->page.data;
    bool appended = true;
    for (; appended && f->rows > 0; f->rows--) {
        size_t owed = 0;
        for (size_t i = 0; appended && i < f->count; i++) {
            gp_extent cell;
            memcpy(&cell, at, sizeof cell);
            appended = append_cell(f, &f->columns[i], at + sizeof cell, cell, &owed);
            at += sizeof cell + cell.length;
        }
        appended = appended && gp_buffer_put(&f->out, '\n') && (!f->header_due || append_rule(f));
    }
    gp_buffer_clear(&f->page);
    return appended;
}

/* Fills a page as far as it can, and prints it if it is due. */
static bool make_page(gp_gen *g, struct table *f)
{
    gp_gen *input = gp_input(g);
    gp_buffer_clear(&f->out);
    f->input_stopped = false;
    while (f->rows < PAGE_ROWS && (f->page.length < PAGE_BYTES || f->rows <= f->header_due)) {
        gp_value item = gp_poll(input);
        if (item.kind == GP_INVALID) {
            f->input_stopped = true;
            bool only_header = f->rows <= f->header_due && !gp_ended(input);
            return only_header || gp_pause_of(input) == GP_BLOCK_END || print_page(f);
        }
        if (!hold_row(f, item.record, false)) {
            return false;
        }
    }
    return print_page(f);
}

static bool start(gp_gen *g, struct table *f)
{
    const gp_record names = gp_names_record(f->writing->schema);
    f->count = names.schema->width;
    f->columns = gp_alloc(g, f->count, sizeof *f->columns);
    f->header_due = !f->writing->no_header && f->count > 0;
    return f->columns && gp_keep_buffer(g, &f->page) && gp_keep_buffer(g, &f->out) &&
           (!f->header_due || hold_row(f, &names, true) || gp_fail_memory(g));
}

GP_GENERATOR(table, struct table, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    do {
        GP_REQUIRE(g, make_page(g, f) || gp_fail_memory(g));
        if (f->out.length > 0) {
            GP_YIELD(g, gp_bytes(f->out.data, f->out.length));
        }
        if (f->input_stopped && !gp_ended(gp_input(g))) {
            GP_RELAY(g, gp_input(g));
        }
    } while (!gp_ended(gp_input(g)));
    GP_END(g);
}

static gp_gen *whole(gp_gen *g, gp_writing *writing)
{
    return gp_child_of_input(g, GP_NEW(table, .writing = writing));
}

const gp_writer gp_table_writer = {.tabular = true, .whole = whole};
