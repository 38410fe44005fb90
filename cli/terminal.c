#include "cli/terminal.h"

#include "lib/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_WIDTH 80

bool is_capable_terminal(FILE *stream)
{
    const char *term = getenv("TERM");
    return term && strcmp(term, "dumb") != 0 && isatty(fileno(stream));
}

static bool shows_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal != '\0') && is_capable_terminal(stream);
}

const char *style_code(FILE *stream, enum style style)
{
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m", [STYLE_BOLD] = "\033[1m",       [STYLE_FAINT] = "\033[2m",
        [STYLE_NAME] = "\033[36m", [STYLE_WARNING] = "\033[1;33m", [STYLE_ERROR] = "\033[1;31m",
    };
    return shows_colour(stream) ? codes[style] : "";
}

void print_styled(FILE *stream, enum style style, const char *text)
{
    fprintf(stream, "%s%s%s", style_code(stream, style), text, style_code(stream, STYLE_PLAIN));
}

size_t terminal_width(FILE *stream)
{
    struct winsize size;
    bool known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? size.ws_col : USUAL_WIDTH;
}

size_t display_width(const char *text, size_t length)
{
    return gp_prefix_within(text, length, SIZE_MAX).width;
}
