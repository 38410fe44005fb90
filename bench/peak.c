/* peak REPORT COMMAND...: runs the command, and writes its peak RSS in KiB to the file REPORT.
 *
 * A process's ru_maxrss starts from the size of its parent, so the parent must be this small. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
enum {
    RSS_UNITS_PER_KIB = 1024
};
#else
enum {
    RSS_UNITS_PER_KIB = 1
};
#endif

enum {
    CANNOT_RUN = 127,
    KILLED_BY_SIGNAL = 128
};

static int fail(const char *what)
{
    perror(what);
    return CANNOT_RUN;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: peak REPORT COMMAND...\n", stderr);
        return 2;
    }
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(fail(argv[2]));
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        return fail(argv[2]);
    }
    FILE *report = fopen(argv[1], "w");
    if (report == NULL) {
        return fail(argv[1]);
    }
    fprintf(report, "%ld\n", usage.ru_maxrss / RSS_UNITS_PER_KIB);
    if (fclose(report) != 0) {
        return fail(argv[1]);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY_SIGNAL + WTERMSIG(status);
}
