/* A library that pushes at a callback, here glibc's twalk_r, turned into a stream to pull from.
 * The callback runs on the fiber's own stack, so it can yield from deep inside the library. */
#define _GNU_SOURCE /* NOLINT: for twalk_r and tdestroy */
#include <genpipe.h>

#include <errno.h>
#include <search.h>

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* It cannot stop the walk. It need not: after a close, gp_yield just returns false. */
static void on_node(const void *node, VISIT visit, void *g)
{
    if (visit == postorder || visit == leaf) {
        gp_yield(g, gp_string(*(const char *const *)node));
    }
}

static void leave_word_alone(void *word)
{
    (void)word;
}

static void sorted_words(gp_gen *g, void *argument)
{
    void *tree = NULL;
    for (const char **word = argument; *word && gp_live(g); word++) {
        if (!tsearch(*word, &tree, compare)) {
            gp_fail(g, ENOMEM, "no room for %s", *word);
        }
    }
    twalk_r(tree, on_node, g);
    tdestroy(tree, leave_word_alone);
    puts("the tree has been freed");
}

int main(void)
{
    const char *words[] = {"pear", "fig", "plum", "apple", "lime", NULL};
    gp_gen *first = gp_take(gp_fiber(sorted_words, words, sizeof words), 3);
    GP_FOR_EACH(word, first) {
        printf("%.*s\n", (int)word.length, word.text);
    }
    bool failed = gp_error_of(first) != NULL;
    gp_unref(first);
    return failed;
}
