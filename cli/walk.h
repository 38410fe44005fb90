/* Going through the words of a command as its stages will take them, to look for slips. */
#ifndef GP_CLI_WALK_H
#define GP_CLI_WALK_H

#include "cli/catalog.h"
#include "cli/command.h"

/* To start one, set `stages` and zero the rest. */
struct walk {
    gp_words stages;       /* those to come */
    gp_words words;        /* those to come in this stage */
    size_t number;         /* of this stage, from 1 */
    const gp_stage *stage; /* NULL if its name is wrong */
    bool options_ended;
    size_t arguments; /* how many this stage has had, with this word */

    const char *word;
    enum {
        STAGE_NAME,
        OPTION,
        ARGUMENT
    } role;
};

/* Moves to the next word that is not an option's value. False past the last. */
bool walk_on(struct walk *walk);

bool is_in_stage(const struct walk *walk, const char *name);

/* The option of this stage that the word names, or NULL. */
const gp_option *own_option(const struct walk *walk);

/* The stage that an argument was perhaps meant to start, as `head` or `!head` may be. Or NULL. */
const gp_stage *stage_meant(const struct walk *walk);

bool names_regular_file(const struct walk *walk);

/* Whether the word is an argument that names a file, in a stage that takes none. */
bool is_stray_file(const struct walk *walk);

#endif
