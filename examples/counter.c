/* An endless generator, of which three items are taken; and one that is fed by gp_send. */
#include <genpipe.h>

#include <inttypes.h>

struct counter {
    int64_t next;
};

GP_GENERATOR(counter, struct counter, g, f)
{
    GP_BEGIN(g);
    for (;;) {
        GP_YIELD(g, gp_int(f->next++));
    }
    GP_FINALLY(g);
    printf("the counter was closed before %" PRId64 "\n", f->next);
    GP_END(g);
}

struct average {
    double sum;
    int count;
};

GP_GENERATOR(average, struct average, g, f)
{
    GP_BEGIN(g);
    GP_YIELD(g, gp_null());
    for (;;) {
        f->sum += gp_sent(g).real;
        f->count++;
        GP_YIELD(g, gp_double(f->sum / f->count));
    }
    GP_END(g);
}

int main(void)
{
    gp_gen *three = gp_take(GP_NEW(counter, .next = 1), 3);
    GP_FOR_EACH(item, three) {
        printf("%" PRId64 "\n", item.integer);
    }
    gp_gen *mean = GP_NEW(average, .count = 0);
    gp_next(mean);
    for (int sample = 10; sample <= 30 && gp_send(mean, gp_double(sample)) == GP_ITEM;
         sample += 10) {
        printf("the mean is now %g\n", gp_current(mean).real);
    }
    bool failed = gp_error_of(three) || gp_error_of(mean);
    gp_unref(three);
    gp_unref(mean);
    return failed;
}
