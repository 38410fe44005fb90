#include <genpipe.h>
#include <stdio.h>

int main(void)
{
    gp_gen *job = gp_read("orders.csv.gz");
    job = gp_filter(job, "country == \"DE\" and price > 100");
    job = gp_map(job, "total = qty * price");
    job = gp_select(job, "id,city,total");
    job = gp_write(job, "out.csv");

    /* Nothing has run yet. A failure in any stage ends up here. */
    gp_status status = gp_run(job);
    if (status != GP_DONE) {
        fprintf(stderr, "%s\n", gp_error_message(gp_error_of(job)));
    }
    gp_unref(job);
    return status == GP_DONE ? 0 : 1;
}
