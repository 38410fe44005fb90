/* Finding the rows that need no rewriting, because the scanner reads them rightly as they are. */
#include "stages/formats/csv/rewrite.h"

#include "lib/simd/short.h"

/* Each in every byte of a vector. What the dialect lacks is NUL, which at worst costs a rewrite. */
struct marks {
    gp_sixteen delimiter;
    gp_sixteen quote;
    gp_sixteen escape;
    gp_sixteen comment;
    gp_sixteen space;
    gp_sixteen tab;
};

static gp_sixteen padding_mark(const gp_csv_dialect *dialect, char blank)
{
    return gp_sixteen_of((char)(dialect->trim && dialect->delimiter != blank ? blank : '\0'));
}

static struct marks marks_of(const gp_csv_dialect *dialect)
{
    return (struct marks){
        .delimiter = gp_sixteen_of(dialect->delimiter),
        .quote = gp_sixteen_of((char)(dialect->quote == GP_CSV_NO_QUOTE ? '\0' : dialect->quote)),
        .escape = gp_sixteen_of(dialect->escape),
        .comment = gp_sixteen_of(dialect->comment),
        .space = padding_mark(dialect, ' '),
        .tab = padding_mark(dialect, '\t'),
    };
}

GP_HOT_INLINE gp_sixteen breaks_in(const struct marks *marks, gp_sixteen bytes)
{
    return (bytes == marks->delimiter) | (bytes == '\n') | (bytes == '\r');
}

GP_HOT_INLINE gp_sixteen blanks_in(const struct marks *marks, gp_sixteen bytes)
{
    return (bytes == marks->space) | (bytes == marks->tab);
}

/* The first quote, or the first of two bytes that call for rewriting; else `end` or beyond. A CR
 * alone is one, since it would join an empty line that had been rewritten. */
GP_HOT_INLINE const char *next_mark(const struct marks *marks, const char *at, const char *end)
{
    for (; at < end; at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(at);
        gp_sixteen next = gp_load_sixteen(at + 1);
        gp_sixteen padding = (breaks_in(marks, bytes) & blanks_in(marks, next)) |
                             (blanks_in(marks, bytes) & breaks_in(marks, next));
        gp_sixteen escapes =
            (bytes == marks->escape) & ((next == marks->quote) | (next == marks->escape));
        gp_sixteen comments = (bytes == '\n') & (next == marks->comment);
        gp_sixteen lone_returns = (bytes == '\r') & (next != '\n');
        unsigned found =
            gp_sixteen_mask((bytes == marks->quote) | padding | escapes | comments | lone_returns);
        if (found != 0) {
            return at + __builtin_ctz(found);
        }
    }
    return at;
}

/* What follows the quoted cell that starts here. NULL unless it ends well and has no escape. */
GP_HOT_INLINE const char *after_quoted_cell(const gp_csv_dialect *dialect, const char *at,
                                            const char *end)
{
    for (;;) {
        at = gp_find_either(at + 1, end, dialect->quote, dialect->escape);
        if (at + 1 >= end || gp_csv_is_escape(dialect, at)) {
            return NULL;
        }
        if (*at == dialect->quote && *++at != dialect->quote) {
            return gp_csv_ends_cell(dialect, *at) ? at : NULL;
        }
    }
}

/* The same, past any neighbours that are quoted too. */
static const char *after_quoted_cells(const gp_csv_dialect *dialect, const char *at,
                                      const char *end)
{
    at = after_quoted_cell(dialect, at, end);
    while (at && at[0] == dialect->delimiter && at[1] == dialect->quote &&
           !gp_csv_is_escape(dialect, at)) {
        at = after_quoted_cell(dialect, at + 1, end);
    }
    return at;
}

size_t gp_csv_plain_rows(const gp_csv_dialect *dialect, const char *text, size_t length)
{
    if (length == 0 || text[0] == dialect->comment || (dialect->trim && gp_is_blank(text[0]))) {
        return 0;
    }
    const struct marks marks = marks_of(dialect);
    const char *end = text + length;
    const char *row = text;
    for (const char *at = text; at;) {
        const char *mark = next_mark(&marks, at, end);
        const char *seen = mark < end ? mark + 1 : end;
        const char *line_end = memrchr(at, '\n', (size_t)(seen - at));
        row = line_end ? line_end + 1 : row;
        bool opens_cell = mark < end && *mark == dialect->quote && *mark != GP_CSV_NO_QUOTE &&
                          (mark == row || mark[-1] == dialect->delimiter);
        at = opens_cell ? after_quoted_cells(dialect, mark, end) : NULL;
    }
    return (size_t)(row - text);
}
