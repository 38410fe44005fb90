#include "cli/phrase.h"

void add_text(struct phrase *phrase, const char *text)
{
    while (*text != '\0' && phrase->length < sizeof phrase->text - 1) {
        phrase->text[phrase->length++] = *text++;
    }
}

void add_number(struct phrase *phrase, uint64_t number)
{
    char digits[sizeof "18446744073709551615"] = "";
    char *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    add_text(phrase, first);
}

void add_size(struct phrase *phrase, uint64_t bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    size_t unit = 0;
    uint64_t tenths = 0;
    for (; bytes >= 1024; bytes /= 1024) {
        tenths = bytes % 1024 * 10 / 1024;
        unit++;
    }
    add_number(phrase, bytes);
    if (unit > 0) {
        add_text(phrase, ".");
        add_number(phrase, tenths);
    }
    add_text(phrase, units[unit]);
}

static void add_sixtieths(struct phrase *phrase, uint64_t count)
{
    add_text(phrase, count % 60 < 10 ? ":0" : ":");
    add_number(phrase, count % 60);
}

void add_duration(struct phrase *phrase, uint64_t seconds)
{
    if (seconds >= 3600) {
        add_number(phrase, seconds / 3600);
        add_sixtieths(phrase, seconds / 60);
    } else {
        add_number(phrase, seconds / 60);
    }
    add_sixtieths(phrase, seconds);
}
