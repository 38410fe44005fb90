/* A record comes back from its packed form with the same cells, kinds and place. */
#include "lib/record/packed.h"
#include "lib/value/date.h"
#include "lib/value/number.h"
#include "tests/unit/support.h"

#define ROUNDS 2000
#define MOST_COLUMNS 6

struct packing {
    gp_packer packer;
    gp_unpacker unpacker;
    gp_buffer bytes;
};

/* Never runs: it only owns the buffers. */
GP_GENERATOR(owner, char, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_END(g);
}

static gp_gen *start_packing(struct packing *packing, const gp_schema *schema)
{
    gp_gen *owner = GP_NEW(owner, 0);
    *packing = (struct packing){0};
    ck_assert(gp_keep_packer(owner, &packing->packer) &&
              gp_keep_unpacker(owner, &packing->unpacker, schema) &&
              gp_keep_buffer(owner, &packing->bytes));
    return owner;
}

static bool same_value(gp_value a, gp_value b)
{
    if (a.kind != b.kind || a.kind == GP_NULL) {
        return a.kind == b.kind;
    }
    return gp_has_text(a) ? same_bytes(a, b) : a.length == b.length && a.integer == b.integer;
}

/* The record is packed at a random alignment. */
static const gp_record *expect_round_trip(struct packing *packing, const gp_record *record)
{
    size_t start = random_below(8);
    packing->bytes.length = 0;
    append(&packing->bytes, gp_bytes("--------", start));
    EXPECT(gp_pack(&packing->packer, record, &packing->bytes), "cannot pack");
    const char *packed = packing->bytes.data + start;
    EXPECT(gp_packed_size(packed) == packing->bytes.length - start, "the size is wrong");
    const gp_record *copy = gp_unpack(&packing->unpacker, packed);
    EXPECT(copy && copy->schema->width == record->schema->width, "the width is wrong");
    EXPECT(gp_record_line(copy) == gp_record_line(record), "the line is lost");
    EXPECT(gp_record_file(copy) == gp_record_file(record), "the file is lost");
    for (size_t i = 0; i < record->schema->width; i++) {
        gp_value before = gp_cell_at(record, i);
        gp_value after = gp_cell_at(copy, i);
        EXPECT(same_value(before, after), "%s of kind %d comes back as %s of kind %d",
               text_of(before), before.kind, text_of(after), after.kind);
    }
    return copy;
}

static gp_value random_value(void)
{
    static const char *const texts[] = {"", "007", "\"", "\"a\"\"b\"", "x,y", "\n", "größer"};
    const char *text = RANDOM_ITEM(texts);
    const gp_value values[] = {
        gp_null(),
        gp_bool(random_below(2)),
        gp_int((int64_t)random_bits()),
        gp_decimal((int64_t)random_bits(), 1 + random_below(GP_SMALL_DIGITS)),
        gp_double((double)random_bits() / 7),
        gp_value_of(GP_DATE, GP_DATE_HAS_TIME | 500, (int64_t)random_below(2000000000)),
        gp_span(GP_TEXT, text, strlen(text)),
        gp_string(text),
        gp_span(GP_NUMBER, "1.50e3", 6),
        gp_span(GP_JSON, "[1,\"a\"]", 7),
        gp_bytes("\0\xFF", 2),
    };
    return RANDOM_ITEM(values);
}

START_TEST(values_of_every_kind)
{
    static const char *const names[MOST_COLUMNS] = {"a", "b", "c", "d", "e", "f"};
    const gp_schema *schema = gp_schema_new(names, _i);
    struct packing packing;
    gp_gen *owner = start_packing(&packing, schema);
    for (int round = 0; round < ROUNDS; round++) {
        gp_value values[MOST_COLUMNS];
        for (size_t i = 0; i < MOST_COLUMNS; i++) {
            values[i] = random_value();
        }
        gp_record record = {.schema = schema, .form = GP_FORM_VALUES, .values = values};
        record.file = random_below(2) ? "somewhere.csv" : NULL;
        record.line = record.file ? random_bits() >> 16 : 0;
        expect_round_trip(&packing, &record);
    }
    gp_unref(owner);
    gp_schema_unref(schema);
}
END_TEST

static const char *const reshapings[] = {
    "skip 0",
    "select c,a",
    "drop a",
    "map 'b = line() * 1.5, d = concat(a, c)'",
    "map 'd = null' ! select d,b,c ! map 'e = b'",
};

START_TEST(rows_and_overlays_even_when_packed_twice)
{
    write_file("rows.csv",
               gp_string("a;b;c\n1;x,y;\n\"\";\"q\"\"q\";\"two\nlines\"\n;;\n5\";;z\n"));
    gp_gen *records = gp_pipeline(printed("--threads 1 read rows.csv ! %s", reshapings[_i]));
    ck_assert_int_eq(gp_next(records), GP_ITEM);
    struct packing first;
    struct packing second;
    gp_gen *first_owner = start_packing(&first, gp_schema_of(records));
    gp_gen *second_owner = start_packing(&second, gp_schema_of(records));
    first.packer.keeps_source = true;
    int count = 0;
    do {
        const gp_record *record = gp_current(records).record;
        const gp_record *copy = expect_round_trip(&first, record);
        ck_assert(same_bytes(gp_source_of(copy), gp_source_of(record)));
        expect_round_trip(&second, copy);
        count++;
    } while (gp_next(records) == GP_ITEM);
    ck_assert_int_eq(count, 4);
    gp_unref(second_owner);
    gp_unref(first_owner);
    gp_unref(records);
}
END_TEST

SUITE(packed, tests)
{
    tcase_add_loop_test(tests, values_of_every_kind, 0, MOST_COLUMNS + 1);
    tcase_add_loop_test(tests, rows_and_overlays_even_when_packed_twice, 0, GP_COUNT(reshapings));
}
