/* Writers: how each format turns records into text. */
#ifndef GP_WRITER_H
#define GP_WRITER_H

#include "lib/json/encode.h"
#include "lib/pipeline/batch.h"

/* What `format` was told, and what its writer keeps. Each lane has its own. */
typedef struct gp_writing {
    bool no_header;
    char delimiter;
    gp_words strings;
    const char *null;
    bool decimal_comma;

    const struct gp_writer *writer;
    const gp_schema *schema; /* of the records that the writer gets */
    size_t terminal_width;   /* 0 if the output is not a terminal */
    gp_columns string_columns;
    gp_json_keys keys;
    gp_buffer scratch;
} gp_writing;

/* A record whose cells are spelled as a writer will want them. It is fit only to be packed. */
typedef struct gp_prepared_row {
    gp_record record;
    gp_buffer text;
    gp_buffer bounds;
} gp_prepared_row;

typedef struct gp_writer {
    bool tabular; /* it needs fixed columns; it takes --no-header, --null and --decimal-comma */
    bool takes_delimiter;
    bool guards_formulas;
    bool one_column;

    /* Appends one record, on any thread. Its state is the gp_writing. */
    gp_encoder *row;

    /* Optional. While the columns are still unknown: does in a lane what it can of `row`'s work.
     * Then `row` must reject nothing and leave the gp_writing alone, since threads will share that.
     * False if memory ran out. */
    bool (*prepare)(const gp_writing *writing, const gp_record *record, gp_prepared_row *row);

    /* All optional. The header comes with the first row, or at a clean end if there is none. */
    bool (*header)(gp_gen *g, gp_writing *writing, gp_buffer *out);
    size_t separator_length; /* of what starts every row but must not start the first */
    const char *footer;
    gp_gen *(*watch)(gp_gen *g); /* passes on g's input, the batches, and may fail at their end */

    /* In place of all those: a generator that pulls the records of g's input, on one thread. */
    gp_gen *(*whole)(gp_gen *g, gp_writing *writing);
} gp_writer;

extern const gp_writer gp_csv_writer;
extern const gp_writer gp_excel_writer;
extern const gp_writer gp_tsv_writer;
extern const gp_writer gp_lines_writer;
extern const gp_writer gp_jsonl_writer;
extern const gp_writer gp_json_writer;
extern const gp_writer gp_markdown_writer;
extern const gp_writer gp_table_writer;

/* The names, as a record of strings. */
gp_record gp_names_record(const gp_schema *schema);

/* Keeps a header, which runs from `start` to the end with its line end, from passing for a line
 * that names the delimiter. False if memory ran out. */
bool gp_protect_header(gp_buffer *out, size_t start, const char *line_end);

/* Whether a spreadsheet would run the cell as a formula. */
bool gp_is_formula(gp_value cell);

static inline bool gp_needs_dressing(const gp_writing *writing)
{
    return writing->null || writing->decimal_comma || writing->writer->guards_formulas;
}

/* These pull from g's input, work for its stage, and borrow the gp_writing. */

/* Records with --null and --decimal-comma applied, and formulas guarded. */
gp_gen *gp_dressed(gp_gen *g, gp_writing *writing);

/* Batches of rows, made from records with the gp_writing's columns. */
gp_gen *gp_rows(gp_gen *g, gp_writing *writing);

/* Batches of rows, between the header and the footer. */
gp_gen *gp_document(gp_gen *g, gp_writing *writing);

/* From an open stream to a table, in two halves. The first yields batches of flattened, packed
 * records. The second keeps those until it has seen every name, sets the gp_writing's schema,
 * and then yields batches of rows. */
gp_gen *gp_flat_batches(gp_gen *g, const gp_writing *writing);
gp_gen *gp_tabulated(gp_gen *g, gp_writing *writing);

/* Takes over batches from the first half. Yields their records, with the gp_writing's columns. */
gp_gen *gp_table_records(gp_gen *g, gp_gen *batches, const gp_writing *writing);

/* For g's input of such batches, whose records were prepared: makes the rows on several threads. */
gp_gen *gp_rows_ahead(gp_gen *g, gp_writing *writing);

/* At the start of a file, a reader would drop that part of the first name. */
static inline bool gp_starts_with_bom(const gp_schema *schema)
{
    return strncmp(schema->names[0].text, GP_BOM, strlen(GP_BOM)) == 0;
}

#endif
