#include "cli/slips.h"

#include "cli/walk.h"

#include <unistd.h>

/* What other tools call a stage. */
static const char *stage_known_elsewhere_as(const char *word)
{
    static const char *const names[][2] = {
        {"cat", "read"},          {"where", "filter"},       {"grep", "search"},
        {"put", "map"},           {"mutate", "map"},         {"cut", "select"},
        {"limit", "head"},        {"distinct", "uniq"},      {"dedup", "uniq"},
        {"groupby", "aggregate"}, {"group-by", "aggregate"}, {"stats1", "aggregate"},
        {"frequency", "freq"},    {"headers", "columns"},    {"melt", "unpivot"},
    };
    for (size_t i = 0; i < GP_COUNT(names); i++) {
        if (strcmp(word, names[i][0]) == 0) {
            return names[i][1];
        }
    }
    return NULL;
}

static const gp_error *slip_in_name(const struct walk *walk)
{
    const char *word = walk->word;
    const char *ours = stage_known_elsewhere_as(word);
    if (ours) {
        return gp_error_new(GP_EUSAGE, (gp_place){0}, "no stage \"%s\" (here it is called %s)",
                            word, ours);
    }
    if (strcmp(word, "genpipe") == 0) {
        return gp_error_new(GP_EUSAGE, (gp_place){0},
                            "no stage \"genpipe\" (leave that word out: a stage starts with its "
                            "own name)");
    }
    if (!strpbrk(word, "./") && !names_regular_file(walk)) {
        return NULL;
    }
    return gp_error_new(GP_EUSAGE, (gp_place){0}, "no stage \"%s\" (a file is %s FILE)", word,
                        walk->number == 1 ? "read with: read" : "written with: write");
}

static const gp_error *slip_at(const struct walk *walk)
{
    const char *word = walk->word;
    const gp_option *leading = gp_find_option(gp_pipeline_options(), word);
    leading = leading ? leading : gp_find_option(command_options, word);
    if (walk->role != ARGUMENT && leading && !own_option(walk)) {
        return gp_error_new(GP_EUSAGE, (gp_place){0},
                            "%s is for the whole pipeline (put it before the first stage)",
                            leading->name);
    }
    if (walk->role == STAGE_NAME && !walk->stage) {
        return slip_in_name(walk);
    }
    /* Else the files before it would be printed whole, and only then would the run fail. */
    if (is_in_stage(walk, "read") && stage_meant(walk) && access(word, F_OK) != 0) {
        return gp_error_new(GP_EUSAGE, (gp_place){.stage = "read"},
                            "no file \"%s\" (to start a stage, put a lone ! before %s)", word,
                            stage_meant(walk)->name);
    }
    return NULL;
}

const gp_error *find_slip(const struct command *command)
{
    struct walk walk = {.stages = command->stages};
    while (walk_on(&walk)) {
        const gp_error *error = slip_at(&walk);
        if (error || !walk.stage) { /* the plan will name the stage that is nearest */
            return error;
        }
    }
    return NULL;
}
