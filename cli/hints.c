#include "cli/hints.h"

#include "cli/report.h"
#include "cli/walk.h"

#include <unistd.h>

/* An option given to read or write may belong to a stage that is put in beside it. */
static bool hint_at_owner(const struct walk *walk)
{
    static const struct {
        const char *given_to;
        const char *owner;
        const char *before;
        const char *after;
    } neighbours[] = {
        {"read", "parse", "read FILE ! ", ""},
        {"write", "format", "", " ! write FILE"},
        {"write", "compress", "", " ! write FILE"},
    };
    for (size_t i = 0; i < GP_COUNT(neighbours); i++) {
        const char *owner = neighbours[i].owner;
        const gp_option *option = gp_find_option(stage_named(owner)->options, walk->word);
        if (option && is_in_stage(walk, neighbours[i].given_to)) {
            report_note("hint", "it is an option of %s, as in: %s%s %s%s%s%s", owner,
                        neighbours[i].before, owner, option->name, option->value ? " " : "",
                        option->value ? option->value : "", neighbours[i].after);
            return true;
        }
    }
    return false;
}

/* Words that other tools take for a direction or a number of records. */
static bool hint_at_habit(const struct walk *walk)
{
    static const char *const descending[] = {"desc", "DESC", "--desc", "--reverse", "-r", "-nr"};
    const char *word = walk->word;
    for (size_t i = 0; is_in_stage(walk, "sort") && i < GP_COUNT(descending); i++) {
        if (strcmp(word, descending[i]) == 0) {
            report_note("hint", "for the largest first, write: sort COL:desc");
            return true;
        }
    }
    bool counts = is_in_stage(walk, "head") || is_in_stage(walk, "tail");
    if (counts && word[0] == '-' && (word[1] == 'n' || gp_is_digit(word[1]))) {
        report_note("hint", "the number stands alone, as in: %s 5", walk->stage->name);
        return true;
    }
    return false;
}

/* Returns whether the word has drawn a hint. */
static bool hint_at(const struct walk *walk)
{
    if (hint_at_habit(walk) || (walk->role == OPTION && hint_at_owner(walk))) {
        return true;
    }
    if (stage_meant(walk)) {
        report_note("hint", "to start a stage, put a lone ! before %s", stage_meant(walk)->name);
        return true;
    }
    gp_buffer path = {0};
    bool stray = is_stray_file(walk) && gp_append_word(&path, walk->word);
    if (stray) {
        report_note("hint", "to read that file, start with: read %.*s ! %s", (int)path.length,
                    path.data, walk->number == 1 ? walk->stage->name : "...");
    }
    gp_buffer_free(&path);
    return stray;
}

static bool is_blamed(const gp_stage *stage, const gp_error *error)
{
    const char *message = gp_error_message(error);
    size_t length = strlen(stage->name);
    return strncmp(message, stage->name, length) == 0 && message[length] == ':';
}

void hint_at_slip(const struct command *command, const gp_error *error)
{
    struct walk walk = {.stages = command->stages};
    while (gp_error_code(error) == GP_EUSAGE && walk_on(&walk)) {
        if (walk.stage && is_blamed(walk.stage, error) && hint_at(&walk)) {
            return;
        }
    }
}

static bool reads_stdin(const struct command *command)
{
    struct walk walk = {.stages = command->stages};
    bool has_source = false;
    while (walk_on(&walk)) {
        bool names_input = is_in_stage(&walk, "read") || is_in_stage(&walk, "join");
        if (walk.role == ARGUMENT && names_input && strcmp(walk.word, "-") == 0) {
            return true;
        }
        has_source |= walk.role == ARGUMENT && walk.stage && walk.stage->takes == GP_FLOW_START;
    }
    return !has_source;
}

/* Whether it would get as far as reading. */
static bool can_be_planned(const struct command *command)
{
    gp_gen *trial = gp_pipeline_argv((int)command->words.count, command->words.items);
    bool planned = gp_explain(trial) != NULL;
    gp_unref(trial);
    return planned;
}

void announce_wait(const struct command *command)
{
    if (isatty(STDIN_FILENO) && reads_stdin(command) && can_be_planned(command)) {
        report_note("waiting", "type the input, then Ctrl-D (or start with: read FILE !)");
    }
}
