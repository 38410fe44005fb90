/* The options of a whole pipeline. */
#ifndef GP_SETTINGS_H
#define GP_SETTINGS_H

#include "lib/base/arena.h"
#include "lib/genpipe/stage.h"

typedef struct gp_settings {
    int64_t threads;
    int64_t memory;
    const char *on_error;
    const char *rejects;
    gp_words arguments;
} gp_settings;

#define GP_DEFAULT_SETTINGS ((gp_settings){.memory = 256 * GP_MIB})

bool gp_skips_bad_records(const gp_settings *settings);

/* These return an error that the caller owns, or NULL. */

/* Takes the options that lead the words, which the arena must own. */
const gp_error *gp_take_settings(gp_settings *settings, gp_words *words, gp_arena *arena);

/* Once all have been taken. */
const gp_error *gp_check_settings(const gp_settings *settings);

#endif
