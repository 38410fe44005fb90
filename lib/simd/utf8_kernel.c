/* Checking UTF-8. Words of ASCII, which most are, cost a load and a test. */
#include "lib/base/text.h"
#include "lib/simd/simd.h"

#ifdef GP_HAS_LOOKUP

#define LOOK_BACK 3
#define WORDS_A_ROUND 64

/* The method of Keiser and Lemire. A wrong pair of bytes is known by three nibbles: both of the
 * first byte and the high one of the second. Each rule takes one bit in three tables, and a pair
 * breaks it if all three lookups have that bit. */
#define NIBBLES(from, to) ((uint16_t)((2U << (to)) - (1U << (from))))
#define ANY NIBBLES(0x0, 0xF)
#define TRAILING NIBBLES(0x8, 0xB)

static const uint16_t rules[8][3] = {
    {NIBBLES(0xC, 0xF), ANY, (uint16_t)~TRAILING},             /* a lead with no trailing byte */
    {NIBBLES(0x0, 0x7), ANY, TRAILING},                        /* a trailing byte after ASCII */
    {NIBBLES(0xC, 0xC), NIBBLES(0x0, 0x1), TRAILING},          /* two bytes where one would do */
    {NIBBLES(0xE, 0xE), NIBBLES(0x0, 0x0), NIBBLES(8, 9)},     /* three where two would */
    {NIBBLES(0xE, 0xE), NIBBLES(0xD, 0xD), NIBBLES(0xA, 0xB)}, /* a surrogate */
    {NIBBLES(0xF, 0xF), NIBBLES(0x4, 0xF), NIBBLES(0x9, 0xB)}, /* past U+10FFFF */
    /* four where three would do, or past U+10FFFF again */
    {NIBBLES(0xF, 0xF), NIBBLES(0x0, 0x0) | NIBBLES(0x5, 0xF), NIBBLES(0x8, 0x8)},
    {TRAILING, ANY, TRAILING}, /* right only as the third or fourth byte of a character */
};

struct tables {
    gp_vector of[3];
};

static struct tables make_tables(void)
{
    struct tables tables;
    for (size_t table = 0; table < GP_COUNT(tables.of); table++) {
        uint8_t entries[16] = {0};
        for (size_t rule = 0; rule < GP_COUNT(rules); rule++) {
            for (size_t nibble = 0; nibble < sizeof entries; nibble++) {
                entries[nibble] |= (uint8_t)((rules[rule][table] >> nibble & 1) << rule);
            }
        }
        for (size_t at = 0; at < sizeof(gp_vector); at += sizeof entries) {
            memcpy((char *)&tables.of[table] + at, entries, sizeof entries);
        }
    }
    return tables;
}

GP_HOT_INLINE gp_vector load(const char *text)
{
    gp_vector vector;
    memcpy(&vector, text, sizeof vector);
    return vector;
}

/* Not all zeros if a byte of the word does not fit the three before it. */
GP_HOT_INLINE gp_vector faults_in(const struct tables *tables, const char *word)
{
    gp_vector faults = {0};
    for (const char *at = word; at < word + GP_WORD; at += sizeof(gp_vector)) {
        gp_vector before = load(at - 1);
        gp_vector broken = gp_lookup(tables->of[0], before >> 4) &
                           gp_lookup(tables->of[1], before & 0xF) &
                           gp_lookup(tables->of[2], load(at) >> 4);
        gp_vector third_or_fourth = gp_subtract_to_zero(load(at - 2), 0xE0 - 0x80) |
                                    gp_subtract_to_zero(load(at - 3), 0xF0 - 0x80);
        faults |= broken ^ (third_or_fourth & 0x80);
    }
    return faults;
}

/* The first and the last word are checked in a copy, with ASCII around the text. */
static gp_vector faults_at_edge(const struct tables *tables, const char *text, size_t at,
                                size_t length)
{
    char copy[LOOK_BACK + GP_WORD] = {0};
    size_t behind = gp_min(at, LOOK_BACK);
    memcpy(copy + LOOK_BACK - behind, text + at - behind, behind + gp_min(length - at, GP_WORD));
    return faults_in(tables, copy + LOOK_BACK);
}

bool GP_KERNEL(gp_is_utf8)(const char *text, size_t length)
{
    const struct tables tables = make_tables();
    const size_t last = length - length % GP_WORD;
    gp_vector faults = faults_at_edge(&tables, text, 0, length);
    uint64_t ended_high = 1;
    for (size_t at = GP_WORD; at < last;) {
        /* Listing the words that need a look takes no branch that depends on them. */
        const char *suspects[WORDS_A_ROUND];
        size_t count = 0;
        for (size_t end = gp_min(last, at + (size_t)WORDS_A_ROUND * GP_WORD); at < end;
             at += GP_WORD) {
            uint64_t high = gp_high_mask(gp_load_word(text + at));
            suspects[count] = text + at;
            count += (high | ended_high) != 0;
            ended_high = high >> 63;
        }
        for (size_t i = 0; i < count; i++) {
            faults |= faults_in(&tables, suspects[i]);
        }
    }
    faults |= faults_at_edge(&tables, text, last, length);
    uint8_t found = 0;
    for (size_t i = 0; i < sizeof faults; i++) {
        found |= faults[i];
    }
    return found == 0;
}

#else

bool GP_KERNEL(gp_is_utf8)(const char *text, size_t length)
{
    size_t at = 0;
    while (length - at >= GP_WORD) {
        size_t valid = gp_high_mask(gp_load_word(text + at)) == 0
                           ? GP_WORD
                           : gp_utf8_prefix(text + at, GP_WORD);
        if (valid == 0) {
            return false;
        }
        at += valid;
    }
    return gp_utf8_prefix(text + at, length - at) == length - at;
}

#endif
