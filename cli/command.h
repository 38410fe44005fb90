/* What the command line asks for. */
#ifndef GP_CLI_COMMAND_H
#define GP_CLI_COMMAND_H

#include "lib/pipeline/options.h"

struct command {
    /* From command_options. */
    const char *script;
    bool explain;
    bool profile;
    bool progress;
    bool quiet;
    bool help;
    bool version;

    gp_words stages; /* with a ! between them */
    gp_words words;  /* the pipeline's options, --, then its stages */
    gp_arena arena;
};

/* The options that are the command's own, and not the pipeline's. */
extern const gp_option command_options[];

/* Fills a zeroed command from the arguments, which it borrows, and from the file of -f. Returns an
 * error or NULL. */
const gp_error *read_command(struct command *command, gp_words arguments);

void free_command(struct command *command);

/* Takes the words of one stage, and the ! after them, off the front of *stages. */
gp_words next_stage(gp_words *stages);

#endif
