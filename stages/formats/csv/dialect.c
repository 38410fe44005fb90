#include "stages/formats/csv/dialect.h"

#include "lib/base/text.h"

#include <inttypes.h>

#define FIRST_YEAR 1000
#define LAST_YEAR 2999

/* A row of the sample, under one candidate. */
typedef struct reading {
    size_t row;
    size_t candidate;
} reading;

/* What the cells of a reading look like, as names. */
typedef struct names {
    size_t width;
    size_t filled;
    size_t numbers;
    bool first_is_filled;
    bool last_is_filled;
    bool ascending; /* the numbers are whole, and each is more than the last */
    bool adjacent;
    bool years;
} names;

static bool has(gp_candidate_set set, size_t candidate)
{
    return set >> candidate & 1;
}

static size_t first_of(gp_candidate_set set)
{
    return set != 0 ? (size_t)__builtin_ctz(set) : 0;
}

/* With a decimal point or a decimal comma. Quotes make a name of it. */
static bool is_number(gp_value cell)
{
    char spelled[sizeof(gp_spelling)];
    const char *comma = memchr(cell.text, ',', cell.length);
    if (comma && cell.length <= sizeof spelled) {
        memcpy(spelled, cell.text, cell.length);
        spelled[comma - cell.text] = '.';
        cell.text = spelled;
    }
    double number;
    return gp_value_double(cell, &number);
}

static names names_of(gp_csv_sample *sample, reading line)
{
    const gp_csv_sample_row *row = gp_csv_sample_row_at(sample, line.row);
    names found = {.ascending = true, .adjacent = true, .years = true};
    int64_t last = -1;
    size_t after_last = 0;
    gp_value cell;
    for (size_t at = row->start;
         gp_csv_sample_next_cell(sample, row, line.candidate, &at, &cell);) {
        cell = gp_trimmed(cell);
        found.last_is_filled = cell.length > 0;
        found.first_is_filled |= found.width == 0 && cell.length > 0;
        found.filled += cell.length > 0;
        if (is_number(cell)) {
            int64_t whole = -1;
            found.ascending &=
                !memchr(cell.text, '.', cell.length) && gp_value_int(cell, &whole) && whole > last;
            found.adjacent &= found.numbers == 0 || after_last == found.width;
            found.years &= whole >= FIRST_YEAR && whole <= LAST_YEAR;
            found.numbers++;
            last = whole;
            after_last = found.width + 1;
        }
        found.width++;
    }
    found.ascending &= found.numbers > 1;
    return found;
}

static bool is_mostly_numbers(names found)
{
    return 2 * found.numbers > found.filled;
}

static size_t width_of(gp_csv_sample *sample, reading line)
{
    return gp_csv_sample_row_at(sample, line.row)->widths[line.candidate];
}

static bool has_spare_cell(gp_csv_sample *sample, reading line, size_t row)
{
    reading below = {row, line.candidate};
    return width_of(sample, below) == width_of(sample, line) + 1 &&
           !names_of(sample, below).last_is_filled;
}

static bool matches(gp_csv_sample *sample, reading line, size_t row)
{
    return width_of(sample, (reading){row, line.candidate}) == width_of(sample, line) ||
           has_spare_cell(sample, line, row);
}

/* How many of the rows below have the line's width, and how many do not. It stops at `enough`. */
typedef struct tally {
    size_t matching;
    size_t other;
} tally;

static tally tally_below(gp_csv_sample *sample, reading line, size_t enough)
{
    tally rows = {0};
    for (size_t row = line.row + 1; rows.matching < enough && gp_csv_sample_row_at(sample, row);
         row++) {
        bool matching = matches(sample, line, row);
        rows.matching += matching;
        rows.other += !matching;
    }
    return rows;
}

static bool has_enough_names(gp_csv_sample *sample, reading line)
{
    names found = names_of(sample, line);
    if (2 * found.filled < found.width) {
        return false;
    }
    const gp_csv_sample_row *next = gp_csv_sample_row_at(sample, line.row + 1);
    bool stands_alone = found.filled == 1 && found.first_is_filled && next &&
                        names_of(sample, (reading){line.row + 1, line.candidate}).filled == 0;
    return !stands_alone;
}

static bool has_rows_to_match(gp_csv_sample *sample, reading line)
{
    if (!gp_csv_sample_row_at(sample, line.row + 1) || matches(sample, line, line.row + 1)) {
        return true;
    }
    tally rows = tally_below(sample, line, GP_CSV_SAMPLE_ROWS / 2);
    return rows.matching > rows.other;
}

/* The candidates that every row from that one on holds. */
static gp_candidate_set shared_from(gp_csv_sample *sample, size_t row)
{
    gp_candidate_set shared = gp_csv_sample_row_at(sample, row) ? GP_ALL_CANDIDATES : 0;
    for (; shared != 0 && gp_csv_sample_row_at(sample, row); row++) {
        shared &= sample->rows[row].held;
    }
    return shared;
}

/* Each row leaves the candidates under which it has the first row's width, if there are any. */
static gp_candidate_set narrow_by_rows(gp_csv_sample *sample, gp_candidate_set left)
{
    for (size_t row = 1; (left & (left - 1)) != 0 && gp_csv_sample_row_at(sample, row); row++) {
        gp_candidate_set matching = 0;
        for (size_t i = 0; i < GP_CANDIDATES; i++) {
            matching |= has(left, i) && matches(sample, (reading){0, i}, row) ? 1U << i : 0;
        }
        left = matching != 0 ? matching : left;
    }
    return left;
}

static gp_candidate_set widest_of(const gp_csv_sample_row *row, gp_candidate_set left)
{
    gp_candidate_set widest = 0;
    size_t most = 0;
    for (size_t i = 0; i < GP_CANDIDATES; i++) {
        if (has(left, i) && row->widths[i] >= most) {
            widest = (row->widths[i] > most ? 0 : widest) | 1U << i;
            most = row->widths[i];
        }
    }
    return widest;
}

/* The later line that fits as the header with most rows to match, if those are at least so many.
 * Row 0 if there is none. */
static reading find_better_header(gp_csv_sample *sample, size_t least)
{
    reading best = {0};
    size_t most = least;
    for (size_t row = 1; gp_csv_sample_row_at(sample, row); row++) {
        for (size_t i = 0; i < GP_CANDIDATES; i++) {
            reading line = {row, i};
            if (!has(sample->rows[row].held, i) || !has_enough_names(sample, line) ||
                !has_rows_to_match(sample, line)) {
                continue;
            }
            size_t matching = tally_below(sample, line, GP_CSV_SAMPLE_ROWS).matching;
            if (matching >= most) {
                best = line;
                most = matching + 1;
            }
        }
    }
    names found = names_of(sample, best);
    return is_mostly_numbers(found) && !(found.ascending && found.years) ? (reading){0} : best;
}

/* Several lines with no delimiter start a column of text, or are notes above a table. A live pipe
 * cannot be held up to tell which, so this goes by what has come. */
static reading find_table_below_notes(gp_csv_sample *sample)
{
    sample->impatient = !sample->source->stream->regular;
    reading table = find_better_header(sample, 1);
    tally rows = table.row > 0 ? tally_below(sample, table, GP_CSV_SAMPLE_ROWS) : (tally){0};
    bool is_table = rows.matching >= table.row + 2 * rows.other && table.row > 0 &&
                    (sample->rows[table.row].after_gap || width_of(sample, table) > 2);
    sample->impatient = false;
    return is_table ? table : (reading){0};
}

/* The line that should be the header: row 0, unless that is a title. */
static reading find_header(gp_csv_sample *sample, reading first, bool ragged)
{
    if (width_of(sample, first) == 1) {
        if (ragged) {
            return first;
        }
        return shared_from(sample, 1) != 0 ? find_better_header(sample, 0)
                                           : find_table_below_notes(sample);
    }
    bool named = has_enough_names(sample, first);
    if (named && (ragged || has_rows_to_match(sample, first))) {
        return first;
    }
    size_t least = named ? tally_below(sample, first, GP_CSV_SAMPLE_ROWS).matching + 1 : 1;
    gp_csv_sample_assume(sample, GP_ALL_CANDIDATES, true);
    reading better = gp_csv_sample_row_at(sample, 0) ? find_better_header(sample, least) : first;
    if (named && better.row > 0 && better.candidate == first.candidate) {
        size_t own = width_of(sample, first);
        size_t other = width_of(sample, better);
        return other == own + 1 || own == other + 1 ? first : better;
    }
    return better;
}

static const gp_error *check_first_line(gp_csv_sample *sample, reading first, bool ragged)
{
    names found = names_of(sample, first);
    reading header = find_header(sample, first, ragged);
    const gp_csv_sample_row *row = &sample->rows[header.row];
    gp_place place = gp_csv_sample_place(sample, &sample->rows[0]);
    if (header.row > 0) {
        uint64_t line = gp_csv_sample_place(sample, row).line;
        return gp_error_new(GP_EDATA, place,
                            "this line does not fit as the header, but line %" PRIu64
                            " does: %s (to start there: parse --skip %" PRIu64
                            "; to take this one as it is: --skip %" PRIu64 ")",
                            line, gp_excerpt_of(gp_csv_sample_text(sample, row)).text, line - 1,
                            place.line - 1);
    }
    if (is_mostly_numbers(found) && !(found.ascending && (found.adjacent || found.years))) {
        return gp_error_new(GP_EDATA, place,
                            "the first line is mostly numbers: %s (if it is a record: parse "
                            "--no-header; if it is the header: --skip %" PRIu64 ")",
                            gp_excerpt_of(gp_csv_sample_text(sample, row)).text, place.line - 1);
    }
    return NULL;
}

static const gp_error *tie(const gp_csv_sample *sample, gp_candidate_set best)
{
    return gp_error_new(GP_EDATA, gp_csv_sample_place(sample, &sample->rows[0]),
                        "the delimiter could be '%c' or '%c' (name it: parse --delimiter C)",
                        sample->candidates[first_of(best)],
                        sample->candidates[first_of(best & (best - 1))]);
}

const gp_error *gp_csv_settle_dialect(gp_csv_sample *sample, const gp_parse_options *options,
                                      gp_csv_dialect *dialect)
{
    const gp_csv_sample_row header = *gp_csv_sample_row_at(sample, 0);
    bool may_pad =
        !options->no_header && dialect->quote != GP_CSV_NO_QUOTE && sample->candidates[0] != ' ';
    gp_candidate_set padded = may_pad ? header.held & ~header.unpadded : 0;
    if (header.held != 0) {
        gp_csv_sample_assume(sample, header.held, dialect->trim || padded != 0);
    }
    if (!gp_csv_sample_row_at(sample, 0)) {
        return NULL;
    }
    gp_candidate_set best = widest_of(&header, narrow_by_rows(sample, header.held));
    if (!options->no_header && options->skip == GP_SKIP_UNSET) {
        const gp_error *error =
            check_first_line(sample, (reading){0, first_of(best)}, options->ragged);
        if (error) {
            return error;
        }
        best = header.held != 0 ? best : 1U << first_of(shared_from(sample, 1));
    }
    if ((best & (best - 1)) != 0) {
        return tie(sample, best);
    }
    dialect->delimiter = sample->candidates[first_of(best)];
    dialect->trim |= (padded & best) != 0;
    sample->candidates[0] = dialect->delimiter;
    sample->candidates[1] = '\0';
    gp_csv_sample_assume(sample, GP_ALL_CANDIDATES, dialect->trim);
    dialect->spare_cell = !options->no_header && gp_csv_sample_row_at(sample, 1) &&
                          has_spare_cell(sample, (reading){0}, 1);
    return NULL;
}
