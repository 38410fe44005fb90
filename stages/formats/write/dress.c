/* Changing cells for their reader: --null, --decimal-comma, and formulas in a spreadsheet. */
#include "lib/base/text.h"
#include "lib/value/number.h"
#include "stages/formats/patch.h"
#include "stages/formats/write/writer.h"

/* The first bytes of all that gp_is_formula takes for one, with the NUL at the end. */
#define FORMULA_STARTS "=+-@\xEF\r\n\t "

static bool is_number(gp_value cell)
{
    gp_kind kind = gp_to_number(cell).kind;
    return kind != GP_NULL && kind != GP_INVALID;
}

bool gp_is_formula(gp_value cell)
{
    static const char *const starts[] = {"=", "+", "-", "@", "＝", "＋", "－", "＠", "\r", "\n"};
    if (!gp_has_text(cell) || cell.length == 0 || !strchr(FORMULA_STARTS, cell.text[0]) ||
        is_number(cell)) {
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
    gp_value null;
    gp_patch patch;
};

/* With an apostrophe first, or else with a comma for its point. GP_INVALID if memory ran out. */
static gp_value respell(gp_arena *texts, gp_value cell, bool guarded)
{
    gp_spelling room;
    gp_value text = gp_value_text(cell, &room);
    char *copy = gp_arena_take(texts, text.length + 1);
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

static bool has_point(gp_value cell)
{
    bool may_have = !gp_has_text(cell) || memchr(cell.text, '.', cell.length);
    return may_have && cell.kind != GP_STRING && is_number(cell);
}

static bool dress(void *frame, gp_value *cell)
{
    struct dressed *f = frame;
    const gp_writing *writing = f->writing;
    const bool filled = cell->kind == GP_NULL && writing->null;
    if (filled) {
        *cell = f->null;
    }
    const bool guarded = writing->writer->guards_formulas && gp_is_formula(*cell);
    if (guarded || (writing->decimal_comma && has_point(*cell))) {
        *cell = respell(&f->patch.texts, *cell, guarded);
        return true;
    }
    return filled;
}

static bool start(gp_gen *g, struct dressed *f)
{
    const gp_writing *writing = f->writing;
    if (writing->null) {
        f->null = gp_string(writing->null);
        f->patch.suspects_empty = true;
    }
    if (writing->writer->guards_formulas) {
        gp_patch_suspect(&f->patch, gp_bytes(FORMULA_STARTS, sizeof FORMULA_STARTS));
    }
    if (writing->decimal_comma) {
        gp_patch_suspect(&f->patch, gp_string(GP_NUMBER_STARTS));
    }
    return gp_keep_patch(g, &f->patch, dress, f);
}

GP_GENERATOR(dressed, struct dressed, g, f)
{
    GP_BEGIN(g);
    GP_REQUIRE(g, start(g, f));
    GP_YIELD_FROM(g, gp_patched(g, &f->patch));
    GP_END(g);
}

gp_gen *gp_dressed(gp_gen *g, gp_writing *writing)
{
    if (!gp_needs_dressing(writing)) {
        return gp_ref(gp_input(g));
    }
    return gp_child_of_input(g, GP_NEW(dressed, .writing = writing));
}
