/* composed STAGES FILE...: reads the files through the stages, composed with the shared library. */
#include "finish.h"

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: composed STAGES FILE...\n", stderr);
        return 2;
    }
    gp_gen *chain = gp_read_paths((const char *const *)argv + 2, (size_t)argc - 2);
    chain = gp_pipe(chain, argv[1]);
    gp_run(chain);
    return finish(chain);
}
