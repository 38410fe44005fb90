/* The scanner's inner loop, compiled for each instruction set. */
#include "lib/simd/simd.h"
#include "stages/formats/csv/scan.h"

struct masks {
    uint64_t live;   /* the bytes that are part of the text */
    uint64_t quotes; /* those that open or close a cell, or are doubled */
    uint64_t breaks; /* delimiters, CR and LF, whether quoted or not */
    uint64_t line_ends;
    uint64_t inside; /* from an opening quote up to its closing one */
    uint64_t after_closing;
};

/* Quote parity is right unless an opening quote is in the middle of a cell, or text follows a
 * closing one. Returns the places where either happens. */
GP_HOT_INLINE uint64_t apply_parity(const gp_csv_scan *scan, struct masks *word)
{
    word->inside = gp_prefix_xor(word->quotes) ^ scan->inside;
    word->after_closing = (word->quotes & ~word->inside) << 1 | scan->after_closing;
    uint64_t may_open = word->breaks << 1 | scan->after_break | word->after_closing;
    uint64_t stray = word->quotes & word->inside & ~may_open;
    return stray | (word->after_closing & ~(word->breaks | word->quotes) & word->live);
}

/* From that bit until the line ends, quotes are data. */
GP_HOT_INLINE void ignore_quotes_from(gp_csv_scan *scan, struct masks *word, uint64_t bit)
{
    uint64_t later_ends = word->line_ends & -bit;
    word->quotes &= ~((later_ends & -later_ends) - bit);
    scan->in_bad_row = later_ends == 0;
}

/* Mends the first wrong place, which is the only one that can be trusted, until none is left. */
GP_HOT_INLINE void correct_parity(gp_csv_scan *scan, struct masks *word)
{
    if (scan->in_bad_row) {
        ignore_quotes_from(scan, word, 1);
    }
    uint64_t mended = 0;
    for (uint64_t wrong; (wrong = apply_parity(scan, word) & ~mended) != 0;) {
        uint64_t first = wrong & -wrong;
        mended |= first;
        if (word->quotes & first) {
            word->quotes &= ~first;
        } else {
            scan->findings |= GP_CSV_TEXT_AFTER_QUOTE;
            ignore_quotes_from(scan, word, first);
        }
    }
}

struct seen {
    uint64_t doubled_quotes;
    uint64_t returns;
};

GP_HOT_INLINE void scan_word(gp_csv_scan *scan, struct seen *seen, gp_csv_dialect dialect,
                             const char *text, size_t at, uint64_t live)
{
    gp_word bytes = gp_load_word(text + at);
    uint64_t delimiters = gp_equal_mask(bytes, dialect.delimiter) & live;
    uint64_t feeds = gp_equal_mask(bytes, '\n') & live;
    uint64_t returns = gp_equal_mask(bytes, '\r') & live;
    struct masks word = {
        .live = live,
        .quotes = gp_equal_mask(bytes, dialect.quote) & live & ~feeds, /* see GP_CSV_NO_QUOTE */
        .breaks = delimiters | feeds | returns,
        .line_ends = returns | (feeds & ~(returns << 1 | scan->after_return)),
    };
    if (GP_UNLIKELY((apply_parity(scan, &word) | scan->in_bad_row) != 0)) {
        correct_parity(scan, &word);
    }
    for (uint64_t quoted = word.line_ends & word.inside; quoted != 0; quoted &= quoted - 1) {
        *scan->quoted_line_ends++ = (uint32_t)at + (uint32_t)__builtin_ctzll(quoted);
    }
    scan->ends =
        gp_put_positions(scan->ends, (uint32_t)at, (delimiters | word.line_ends) & ~word.inside);
    scan->rows += gp_count_bits(word.line_ends & ~word.inside);
    seen->doubled_quotes |= word.after_closing & word.quotes;
    seen->returns |= returns;
    scan->inside = -(word.inside >> 63);
    scan->after_closing = (word.quotes & ~word.inside) >> 63;
    scan->after_break = word.breaks >> 63;
    scan->after_return = returns >> 63;
}

void GP_KERNEL(gp_csv_scan_words)(gp_csv_scan *shared, const gp_csv_dialect *shared_dialect,
                                  const char *text, size_t from, size_t to)
{
    /* Copies stay in registers, which the stores to the lists cannot touch. */
    gp_csv_scan scan = *shared;
    const gp_csv_dialect dialect = *shared_dialect;
    struct seen seen = {0};
    size_t at = from;
    for (; at + GP_WORD <= to; at += GP_WORD) {
        scan_word(&scan, &seen, dialect, text, at, UINT64_MAX);
    }
    if (at < to) {
        scan_word(&scan, &seen, dialect, text, at, gp_low_bits(to - at));
    }
    scan.findings |= seen.doubled_quotes != 0 ? GP_CSV_DOUBLED_QUOTES : 0;
    scan.findings |= seen.returns != 0 ? GP_CSV_CARRIAGE_RETURNS : 0;
    *shared = scan;
}
