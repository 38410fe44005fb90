/* Seeded, realistic data for the benchmarks: make-data KIND BYTES, to stdout. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PICK(random, array) ((array)[below(random, COUNT(array))])

typedef struct {
    uint64_t state;
} random_source;

static unsigned below(random_source *random, unsigned limit)
{
    random->state = random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((random->state >> 32) * limit >> 32);
}

static const struct place {
    const char *country;
    const char *city;
} places[] = {
    {"DE", "Berlin"},    {"DE", "München"},   {"DE", "Hamburg"}, {"US", "New York"},
    {"US", "Chicago"},   {"US", "Austin"},    {"US", "Seattle"}, {"FR", "Paris"},
    {"FR", "Lyon"},      {"GB", "London"},    {"GB", "Leeds"},   {"JP", "東京"},
    {"BR", "São Paulo"}, {"IN", "Bengaluru"}, {"IN", "Mumbai"},  {"CA", "Toronto"},
    {"AU", "Sydney"},    {"ES", "Madrid"},    {"IT", "Milano"},  {"NL", "Utrecht"},
};

static const char *const products[] = {"keyboard", "monitor", "cable", "desk lamp", "notebook",
                                       "headset",  "router",  "chair", "webcam",    "battery"};
static const char *const states[] = {"delivered", "delivered", "shipped", "pending", "returned"};
static const char *const words[] = {
    "the",  "parcel",  "arrived", "late",  "but",    "works", "well",  "after", "a",
    "week", "quality", "is",      "fine",  "refund", "asked", "for",   "and",   "support",
    "was",  "helpful", "box",     "would", "order",  "again", "price", "too",   "high"};

static int print_words(random_source *random, unsigned count)
{
    int length = 0;
    for (unsigned i = 0; i < count; i++) {
        length += printf("%s%s", i > 0 ? " " : "", PICK(random, words));
    }
    return length;
}

/* One note in ten needs quotes, and one in five is empty. */
static int print_note(random_source *random)
{
    unsigned kind = below(random, 10);
    if (kind >= 3) {
        return print_words(random, 1 + below(random, 3));
    }
    return kind == 0 ? printf("\"gift, for %s\"", PICK(random, words)) : 0;
}

static int print_time(random_source *random)
{
    unsigned day = below(random, 3 * 12 * 28);
    unsigned second = below(random, 86400);
    return printf("%u-%02u-%02uT%02u:%02u:%02uZ", 2022 + day / 336, 1 + day / 28 % 12, 1 + day % 28,
                  second / 3600, second / 60 % 60, second % 60);
}

static int order(random_source *random, uint64_t id)
{
    const struct place *place = &PICK(random, places);
    unsigned customer = 1 + below(random, 500000);
    unsigned cents = 99 + below(random, 50000);
    int length = printf("%" PRIu64 ",", id);
    length += print_time(random);
    length +=
        printf(",%u,user%u@example.com,%s,%s,", customer, customer, place->country, place->city);
    length += printf("%s,", PICK(random, products));
    length += printf("%u,%u.%02u,", 1 + below(random, 12), cents / 100, cents % 100);
    length += printf("0.%02u,", 5 * below(random, 7));
    length += printf("%s,", PICK(random, states));
    length += print_note(random);
    return length + printf("\n");
}

/* Long quoted text, with commas, quotes and line ends in it. */
static int review(random_source *random, uint64_t id)
{
    static const char *const joints[] = {". ", ", ", ".\n", " \"\"really\"\" ", ".\n\n", ". "};
    int length = printf("%" PRIu64 ",%s,", id, PICK(random, products));
    length += printf("%u,\"", 1 + below(random, 5));
    for (unsigned phrases = 2 + below(random, 16); phrases > 0; phrases--) {
        length += print_words(random, 4 + below(random, 12));
        length += printf("%s", PICK(random, joints));
    }
    length += printf("\",");
    length += print_time(random);
    return length + printf("\n");
}

/* Nested JSON. One event in eight has an escape in it, and one in ten a key that others lack. */
static int event(random_source *random, uint64_t id)
{
    const struct place *place = &PICK(random, places);
    unsigned customer = 1 + below(random, 500000);
    unsigned cents = 99 + below(random, 50000);
    int length = printf("{\"id\":%" PRIu64 ",\"time\":\"", id);
    length += print_time(random);
    length +=
        printf("\",\"user\":{\"id\":%u,\"email\":\"user%u@example.com\",", customer, customer);
    length += printf("\"country\":\"%s\",\"city\":\"%s\"},", place->country, place->city);
    length += printf("\"product\":\"%s\",", PICK(random, products));
    length += printf("\"qty\":%u,", 1 + below(random, 12));
    length += printf("\"price\":%u.%02u,", cents / 100, cents % 100);
    length += printf("\"paid\":%s,\"tags\":[", below(random, 5) > 0 ? "true" : "false");
    for (unsigned tags = below(random, 4); tags > 0; tags--) {
        length += printf("\"%s\"%s", PICK(random, words), tags > 1 ? "," : "");
    }
    length += printf("],\"note\":\"");
    length += print_words(random, 1 + below(random, 6));
    length += printf("%s\"", below(random, 8) == 0 ? ",\\n\\\"really\\\"" : "");
    if (below(random, 10) == 0) {
        length += printf(",\"coupon\":\"C%u\"", below(random, 1000));
    }
    return length + printf("}\n");
}

/* About 40 bytes each, so 20 MB has a row for every customer of the orders. */
static int customer(random_source *random, uint64_t id)
{
    int length = printf("%" PRIu64 ",%s ", id, PICK(random, words));
    length += printf("%s,", PICK(random, products));
    length += print_time(random);
    return length + printf("\n");
}

static int print_readings(random_source *random, uint64_t id, int columns)
{
    int length = 0;
    for (int i = 0; id == 1 && i < columns; i++) {
        length += printf("s%d%c", i, i + 1 < columns ? ',' : '\n');
    }
    for (int i = 0; i < columns; i++) {
        unsigned reading = below(random, 200000);
        length += printf("%s%u.%03u%c", reading % 7 == 1 ? "-" : "", reading / 1000, reading % 1000,
                         i + 1 < columns ? ',' : '\n');
    }
    return length;
}

static int one_reading(random_source *random, uint64_t id)
{
    return print_readings(random, id, 1);
}

static int hundred_readings(random_source *random, uint64_t id)
{
    return print_readings(random, id, 100);
}

static int thousand_readings(random_source *random, uint64_t id)
{
    return print_readings(random, id, 1000);
}

/* Doubles, printed in full. */
static int point(random_source *random, uint64_t id)
{
    int length = printf("%" PRIu64, id);
    for (int axis = 0; axis < 4; axis++) {
        double coarse = below(random, 1U << 31);
        double fine = below(random, 1U << 22);
        length += printf(",%.17g", (coarse + fine / (1U << 22)) / 1e7 - 50);
    }
    return length + printf("\n");
}

static int print_ideographs(random_source *random, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        unsigned code = 0x4E00 + below(random, 3000);
        printf("%c%c%c", 0xE0 | code >> 12, 0x80 | (code >> 6 & 0x3F), 0x80 | (code & 0x3F));
    }
    return 3 * (int)count;
}

static int post(random_source *random, uint64_t id)
{
    int length = printf("%" PRIu64 ",", id);
    length += print_ideographs(random, 2 + below(random, 2));
    length += printf(",%u,", below(random, 1000));
    length += print_ideographs(random, 5 + below(random, 50));
    return length + printf("\n");
}

/* Each object has a few of many keys. Its last holds the next level. */
static int print_nest(random_source *random, unsigned depth)
{
    int length = 0;
    for (unsigned level = 0; level < depth; level++) {
        length += printf("{");
        for (unsigned key = below(random, 12); key < COUNT(words); key += 1 + below(random, 24)) {
            length += printf("\"%s\":", words[key]);
            length += key % 2 == 0 ? printf("%u,", below(random, 1000))
                                   : printf("[\"%s\",null],", PICK(random, products));
        }
        length += printf("\"in\":");
    }
    length += printf("%u", below(random, 1000));
    return length + printf("%.*s", (int)depth, "}}}}}}}}}}}}");
}

static int trace(random_source *random, uint64_t id)
{
    int length = printf("{\"id\":%" PRIu64 ",", id);
    for (unsigned key = below(random, 6); key < COUNT(products); key += 1 + below(random, 6)) {
        length += printf("\"%s\":%u,", products[key], below(random, 100));
    }
    length += printf("\"span\":");
    length += print_nest(random, 6);
    return length + printf(",\"status\":\"%s\"}\n", PICK(random, states));
}

static const struct kind {
    const char *name;
    const char *header;
    int (*print_row)(random_source *random, uint64_t id);
} kinds[] = {
    {"orders", "id,time,customer,email,country,city,product,qty,price,discount,status,note\n",
     order},
    {"reviews", "id,product,stars,text,time\n", review},
    {"events", "", event},
    {"customers", "customer,name,since\n", customer},
    {"readings", "", hundred_readings},
    {"narrow", "", one_reading},
    {"wide", "", thousand_readings},
    {"floats", "id,x,y,z,w\n", point},
    {"cjk", "id,name,likes,text\n", post},
    {"deep", "", trace},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < COUNT(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) != 0) {
            continue;
        }
        random_source random = {i + 1};
        uint64_t wanted = strtoull(argv[2], NULL, 10);
        uint64_t written = (uint64_t)printf("%s", kinds[i].header);
        for (uint64_t id = 1; written < wanted && !ferror(stdout); id++) {
            written += (uint64_t)kinds[i].print_row(&random, id);
        }
        return fflush(stdout) != 0 || ferror(stdout);
    }
    fputs("usage: make-data KIND BYTES, where KIND is one of:", stderr);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        fprintf(stderr, " %s", kinds[i].name);
    }
    fputs("\n", stderr);
    return 2;
}
