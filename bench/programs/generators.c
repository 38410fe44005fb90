/* What a generator costs. generators.php and generators.py do the same work.
 *
 *     generators sum ITEMS LEVELS    adds up a counter, through so many levels of yield-from
 *     generators stackful ITEMS 0    adds up a stackful counter
 *     generators hold COUNT SLOTS    keeps COUNT suspended counters in an array of SLOTS */
#include "counters.h"
#include "finish.h"

#include <inttypes.h>
#include <stdlib.h>

static int sum(gp_gen *counter)
{
    int64_t total = 0;
    GP_FOR_EACH(item, counter) {
        total += item.integer;
    }
    printf("%" PRId64 "\n", total);
    return finish(counter);
}

/* Every slot is written whatever the count, so that a run with none shows what the array costs. */
static int hold(int64_t count, int64_t slots)
{
    gp_gen **held = malloc((size_t)slots * sizeof(gp_gen *));
    if (held == NULL) {
        perror("generators");
        return 1;
    }
    int64_t suspended = 0;
    for (int64_t i = 0; i < slots; i++) {
        held[i] = i < count ? stackless_counter(2) : NULL;
        suspended += gp_next(held[i]) == GP_ITEM;
    }
    printf("%" PRId64 "\n", suspended);
    for (int64_t i = 0; i < slots; i++) {
        gp_unref(held[i]);
    }
    free((void *)held);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 4) {
        int64_t first = strtoll(argv[2], NULL, 10);
        int64_t second = strtoll(argv[3], NULL, 10);
        if (strcmp(argv[1], "sum") == 0) {
            return sum(nested_counter(first, second));
        }
        if (strcmp(argv[1], "stackful") == 0) {
            return sum(stackful_counter(first));
        }
        if (strcmp(argv[1], "hold") == 0) {
            return hold(first, second);
        }
    }
    fputs("usage: generators sum ITEMS LEVELS | stackful ITEMS 0 | hold COUNT SLOTS\n", stderr);
    return 2;
}
