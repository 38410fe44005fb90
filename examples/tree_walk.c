/* A tree, walked in order by yield-from. An item costs the same however deep it lies. */
#include <genpipe.h>

#include <inttypes.h>

struct tree {
    const char *name;
    const struct tree *left;
    const struct tree *right;
};

struct walk {
    const struct tree *tree;
    int64_t size;
};

/* Yields the names, and returns how many there were. */
GP_GENERATOR(walk, struct walk, g, f)
{
    GP_BEGIN(g);
    if (f->tree) {
        GP_YIELD_FROM(g, GP_NEW(walk, .tree = f->tree->left));
        f->size = gp_sent(g).integer + 1;
        GP_YIELD(g, gp_string(f->tree->name));
        GP_YIELD_FROM(g, GP_NEW(walk, .tree = f->tree->right));
        f->size += gp_sent(g).integer;
    }
    GP_RETURN(g, gp_int(f->size));
    GP_END(g);
}

int main(void)
{
    const struct tree ash = {"ash", NULL, NULL};
    const struct tree elm = {"elm", NULL, NULL};
    const struct tree birch = {"birch", &ash, &elm};
    const struct tree yew = {"yew", NULL, NULL};
    const struct tree oak = {"oak", &birch, &yew};

    gp_gen *names = GP_NEW(walk, .tree = &oak);
    GP_FOR_EACH(name, names) {
        printf("%.*s, at depth %zu\n", (int)name.length, name.text, gp_trace(names, NULL, 0));
    }
    gp_value size;
    bool returned = gp_result(names, &size);
    if (returned) {
        printf("%" PRId64 " trees\n", size.integer);
    }
    gp_unref(names);
    return !returned;
}
