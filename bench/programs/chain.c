/* chain lazy|arrays SOURCE STAGE... SINK: runs a pipeline given as pieces of its text.
 *
 * Both ways use the same stages. They differ only in what joins them. */
#include "finish.h"

/* Each stage pulls one record at a time from the one before. */
static int run_lazily(char **pieces, int count)
{
    gp_gen *chain = gp_pipeline(pieces[0]);
    for (int i = 1; i < count; i++) {
        chain = gp_pipe(chain, pieces[i]);
    }
    gp_run(chain);
    return finish(chain);
}

/* Each stage fills an array for the next. An array is freed as soon as it has been read. */
static int run_through_arrays(char **pieces, int count)
{
    gp_array input = {0};
    gp_gen *stage = gp_pipeline(pieces[0]);
    for (int i = 1; i < count; i++) {
        gp_array output = {0};
        gp_collect(stage, &output);
        int status = finish(stage);
        gp_array_free(&input);
        if (status != 0) {
            gp_array_free(&output);
            return status;
        }
        input = output;
        stage = gp_pipe(gp_from_array(input.items, input.count), pieces[i]);
    }
    gp_run(stage);
    int status = finish(stage);
    gp_array_free(&input);
    return status;
}

int main(int argc, char **argv)
{
    if (argc > 3 && strcmp(argv[1], "lazy") == 0) {
        return run_lazily(argv + 2, argc - 2);
    }
    if (argc > 3 && strcmp(argv[1], "arrays") == 0) {
        return run_through_arrays(argv + 2, argc - 2);
    }
    fputs("usage: chain lazy|arrays SOURCE STAGE... SINK\n", stderr);
    return 2;
}
