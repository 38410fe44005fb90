#include "cli/report.h"

#include "cli/caret.h"
#include "cli/terminal.h"
#include "lib/base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    EXIT_BAD_DATA = 1,
    EXIT_WRONG_COMMAND = 2
};

int report_error(const gp_error *error, const char *script)
{
    bool wrong_command = gp_error_code(error) == GP_EUSAGE;
    const gp_error *told = gp_error_ref(error);
    if (script && wrong_command && !gp_error_file(error)) {
        told = gp_error_in_file(told, script);
    }
    print_styled(stderr, STYLE_ERROR, "genpipe:");
    fprintf(stderr, " %s\n", gp_error_message(told));
    print_caret(stderr, gp_error_spot(told));
    gp_error_unref(told);
    return wrong_command ? EXIT_WRONG_COMMAND : EXIT_BAD_DATA;
}

void report_note(const char *label, const char *format, ...)
{
    fprintf(stderr, "%sgenpipe: %s:%s ", style_code(stderr, STYLE_WARNING), label,
            style_code(stderr, STYLE_PLAIN));
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

int report_run(gp_gen *pipeline, const char *script)
{
    if (gp_error_of(pipeline)) {
        return report_error(gp_error_of(pipeline), script);
    }
    for (size_t i = 0; gp_warning(pipeline, i); i++) {
        report_note("warning", "%s", gp_warning(pipeline, i));
    }
    uint64_t skipped = gp_skipped(pipeline);
    if (skipped > 0) {
        print_styled(stderr, STYLE_WARNING, "genpipe:");
        fprintf(stderr, " skipped %" PRIu64 " bad record%s\n", skipped, skipped == 1 ? "" : "s");
    }
    return finish_printing();
}

int finish_printing(void)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE) {
        return EXIT_SUCCESS;
    }
    const gp_error *error = gp_error_system(errno, "stdout", "write");
    int status = report_error(error, NULL);
    gp_error_unref(error);
    return status;
}
