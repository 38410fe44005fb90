/* The scanner's inner loop, compiled for each instruction set. */
#include "lib/simd/simd.h"
#include "stages/formats/csv/scan.h"

struct masks {
    uint64_t live;   /* the bytes that are part of the text */
    uint64_t quotes; /* those that open or close a cell, or are doubled */
    uint64_t breaks; /* delimiters, CR and LF, whether quoted or not */
    uint64_t line_ends;
    uint64_t inside; /* from an opening quote up to its closing one */
    uint64_t bare;   /* outside quotes, and neither a quote nor a break */
    uint64_t after_quotes;
};

/* Quote parity is right unless a quote follows bare text, or bare text follows a quote. Returns
 * the places where either happens. */
GP_HOT_INLINE uint64_t apply_parity(const gp_csv_scan *scan, struct masks *word)
{
    word->inside = gp_prefix_xor(word->quotes) ^ scan->inside;
    word->bare = ~(word->inside | word->quotes | word->breaks) & word->live;
    word->after_quotes = word->quotes << 1 | scan->after_quote;
    uint64_t after_bare = word->bare << 1 | scan->after_bare;
    return (after_bare & word->quotes) | (word->after_quotes & word->bare);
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

struct marked_word {
    uint64_t mask;
    size_t at;
};

struct seen {
    uint64_t doubled_quotes;
    uint64_t returns;
    struct marked_word *quoted_line_ends; /* the next free place in a list */
};

/* Settles what is inside quotes, and notes what it finds there. */
GP_HOT_INLINE void follow_quotes(gp_csv_scan *scan, struct seen *seen, struct masks *word,
                                 size_t at)
{
    if (GP_UNLIKELY((apply_parity(scan, word) | scan->in_bad_row) != 0)) {
        correct_parity(scan, word);
    }
    const uint64_t quoted_line_ends = word->line_ends & word->inside;
    *seen->quoted_line_ends = (struct marked_word){quoted_line_ends, at};
    seen->quoted_line_ends += quoted_line_ends != 0;
    seen->doubled_quotes |= word->after_quotes & word->quotes & word->inside;
    scan->inside = -(word->inside >> 63);
    scan->after_quote = word->quotes >> 63;
    scan->is_unsettled = scan->inside | scan->after_quote | scan->in_bad_row;
}

/* Returns the places where cells end. */
GP_HOT_INLINE uint64_t scan_word(gp_csv_scan *scan, struct seen *seen, gp_csv_dialect dialect,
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
    word.bare = ~word.breaks;
    if ((word.quotes | scan->is_unsettled) != 0) {
        follow_quotes(scan, seen, &word, at);
    }
    scan->rows += gp_count_bits(word.line_ends & ~word.inside);
    seen->returns |= returns;
    scan->after_bare = word.bare >> 63;
    scan->after_return = returns >> 63;
    return (delimiters | word.line_ends) & ~word.inside;
}

void GP_KERNEL(gp_csv_scan_words)(gp_csv_scan *shared, const gp_csv_dialect *shared_dialect,
                                  const char *text, size_t from, size_t to)
{
    /* Copies stay in registers, which the stores to the lists cannot touch. */
    gp_csv_scan scan = *shared;
    const gp_csv_dialect dialect = *shared_dialect;
    uint64_t cell_ends[GP_CSV_PIECE / GP_WORD];
    struct marked_word quoted[GP_CSV_PIECE / GP_WORD];
    struct seen seen = {.quoted_line_ends = quoted};
    uint64_t *next = cell_ends;
    size_t at = from;
    for (; at + GP_WORD <= to; at += GP_WORD) {
        *next++ = scan_word(&scan, &seen, dialect, text, at, UINT64_MAX);
    }
    if (at < to) {
        *next++ = scan_word(&scan, &seen, dialect, text, at, gp_low_bits(to - at));
    }
    /* In loops of their own, the listings never wait for a mask, nor branch on one. */
    for (size_t word = 0; cell_ends + word < next; word++) {
        scan.ends = gp_put_positions(scan.ends, (uint32_t)(from + word * GP_WORD), cell_ends[word]);
    }
    for (const struct marked_word *word = quoted; word < seen.quoted_line_ends; word++) {
        scan.quoted_line_ends =
            gp_put_positions(scan.quoted_line_ends, (uint32_t)word->at, word->mask);
    }
    scan.findings |= seen.doubled_quotes != 0 ? GP_CSV_DOUBLED_QUOTES : 0;
    scan.findings |= seen.returns != 0 ? GP_CSV_CARRIAGE_RETURNS : 0;
    *shared = scan;
}
