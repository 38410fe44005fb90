/* Changing cells for their reader: --null, --decimal-comma, and formulas in a spreadsheet. */
#include "lib/base/text.h"
#include "lib/value/number.h"
#include "stages/formats/write/writer.h"

static bool is_number(gp_value cell)
{
    gp_kind kind = gp_to_number(cell).kind;
    return kind != GP_NULL && kind != GP_INVALID;
}

bool gp_is_formula(gp_value cell)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠", "\r", "\n"};
    if (!gp_has_text(cell) || cell.length == 0 || is_number(cell)) {
        return false;
    }
    gp_value text = gp_trimmed(cell);
    bool risky = cell.text[0] == '\t' || cell.text[0] == '\0';
    for (size_t i = 0; i < GP_COUNT(starts); i++) {
        risky |= text.length >= strlen(starts[i]) &&
                 memcmp(text.text, starts[i], strlen(starts[i])) == 0;
    }
    return risky;
}

struct dressed {
    const gp_writing *writing;
    gp_record record;
    gp_value *cells;
    gp_arena texts;
};

/* GP_INVALID if memory ran out. */
static gp_value dress(struct dressed *f, gp_value cell)
{
    const gp_writing *writing = f->writing;
    if (cell.kind == GP_NULL && writing->null) {
        cell = gp_string(writing->null);
    }
    bool guarded = writing->writer->guards_formulas && gp_is_formula(cell);
    if (!guarded && !(writing->decimal_comma && cell.kind != GP_STRING && is_number(cell))) {
        return cell;
    }
    gp_spelling room;
    gp_value text = gp_value_text(cell, &room);
    char *copy = gp_arena_take(&f->texts, text.length + 1);
    if (!copy) {
        return gp_invalid();
    }
    copy[0] = '\'';
    memcpy(copy + guarded, text.text, text.length);
    char *point = guarded ? NULL : memchr(copy, '.', text.length);
    if (point) {
        *point = ',';
    }
    return gp_span(GP_TEXT, copy, text.length + guarded);
}

static bool dress_record(gp_gen *g, struct dressed *f, const gp_record *record)
{
    gp_arena_reset(&f->texts);
    f->record = (gp_record){
        .schema = record->schema, .form = GP_FORM_VALUES, .values = f->cells, .under = record};
    for (size_t i = 0; i < record->schema->width; i++) {
        f->cells[i] = dress(f, gp_read_cell(record, i));
        if (f->cells[i].kind == GP_INVALID) {
            return gp_fail_memory(g);
        }
    }
    return true;
}

GP_GENERATOR(dressed, struct dressed, g, f)
{
    GP_BEGIN(g);
    f->cells = gp_alloc(g, f->writing->schema->width, sizeof *f->cells);
    GP_REQUIRE(g, f->cells && gp_keep_arena(g, &f->texts));
    GP_EACH(g, item, gp_input(g)) {
        GP_REQUIRE(g, dress_record(g, f, item.record));
        GP_YIELD(g, gp_record_value(&f->record));
    }
    GP_END(g);
}

gp_gen *gp_dressed(gp_gen *g, gp_writing *writing)
{
    if (!gp_needs_dressing(writing)) {
        return gp_ref(gp_input(g));
    }
    return gp_child_of_input(g, GP_NEW(dressed, .writing = writing));
}
