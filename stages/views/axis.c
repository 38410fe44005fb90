#include "stages/views/axis.h"

#include "lib/base/text.h"
#include "lib/expr/evaluate.h"
#include "lib/value/date.h"
#include "lib/value/number.h"

static bool bind_column(gp_gen *g, gp_axis *axis, const gp_schema *schema)
{
    if (!gp_bind_columns(g, &axis->columns, schema)) {
        return false;
    }
    if (axis->columns.count != 1 || (schema->open && axis->columns.by_pattern)) {
        return gp_fail(g, GP_EUSAGE, "\"%s\" must name one column",
                       gp_excerpt_of(gp_string(axis->word)).text);
    }
    return true;
}

bool gp_keep_axis(gp_gen *g, gp_axis *axis, const gp_schema *schema)
{
    return gp_keep_columns(g, &axis->columns, (gp_words){&axis->word, 1}) &&
           bind_column(g, axis, schema);
}

gp_value gp_axis_cell(gp_gen *g, gp_axis *axis, const gp_record *record)
{
    if (record->schema != axis->columns.bound && !bind_column(g, axis, record->schema)) {
        return gp_invalid();
    }
    return gp_read_column(axis->columns.items, record);
}

/* A date is its seconds, to the millisecond. */
static gp_value seconds_of(gp_value cell)
{
    gp_civil civil;
    if (gp_has_text(cell) && gp_parse_date(cell, &civil) >= GP_ISO_DATE) {
        cell = gp_date_of(&civil);
    }
    return cell.kind == GP_DATE
               ? gp_decimal(cell.integer * 1000 + gp_date_nanoseconds(cell) / 1000000, 3)
               : gp_invalid();
}

static void reject_as_no_number(gp_gen *g, const gp_record *record, gp_value name, gp_value cell,
                                bool takes_dates)
{
    gp_buffer why = {0};
    bool told = gp_buffer_printf(&why, "not a number");
    if (takes_dates) {
        told = told && gp_buffer_printf(&why, " or a date (for another spelling: date(x, FORMAT))");
    } else if (seconds_of(cell).kind == GP_INVALID) {
        told = told && gp_append_number_fix(&why, cell, true);
    }
    if (told) {
        gp_reject(g, record, "%s is \"%s\", %.*s", gp_excerpt_of(name).text,
                  gp_excerpt_of(cell).text, (int)why.length, why.data);
    } else {
        gp_fail_memory(g);
    }
    gp_buffer_free(&why);
}

bool gp_read_axis(gp_gen *g, gp_axis *axis, const gp_record *record, gp_coordinate *read)
{
    const gp_value cell = gp_axis_cell(g, axis, record);
    if (cell.kind == GP_INVALID) {
        return false;
    }
    gp_value number = gp_to_number(cell);
    read->is_date = number.kind == GP_INVALID && axis->takes_dates;
    if (read->is_date) {
        number = seconds_of(cell);
    }
    const gp_value name = axis->columns.items->name;
    if (number.kind == GP_INVALID) {
        reject_as_no_number(g, record, name, cell, axis->takes_dates);
        return false;
    }
    read->cell = cell;
    gp_store_value(&read->number, number);
    read->real = gp_is_small(number) ? gp_number_to_double(number) : 0;
    if (!gp_is_small(number) && number.kind != GP_NULL && !gp_value_double(number, &read->real)) {
        gp_reject(g, record, "%s is \"%s\", beyond what can be drawn", gp_excerpt_of(name).text,
                  gp_excerpt_of(cell).text);
        return false;
    }
    read->real += 0.0; /* -0 becomes 0 */
    return true;
}
