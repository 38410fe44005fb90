#include "cli/slips.h"

#include "cli/catalog.h"
#include "cli/report.h"
#include "lib/base/text.h"

#include <sys/stat.h>
#include <unistd.h>

/* A walk over a command's words that stops at each one but the values of options. */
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

static void take_word(struct walk *walk)
{
    walk->word = *walk->words.items++;
    walk->words.count--;
}

static bool step_to_stage(struct walk *walk)
{
    while (walk->words.count == 0 && walk->stages.count > 0) {
        walk->words = next_stage(&walk->stages);
    }
    if (walk->words.count == 0) {
        return false;
    }
    take_word(walk);
    walk->role = STAGE_NAME;
    walk->stage = stage_named(walk->word);
    walk->number++;
    walk->options_ended = false;
    walk->arguments = 0;
    return true;
}

static const gp_option *own_option(const struct walk *walk, const char *word)
{
    return walk->stage ? gp_find_option(walk->stage->options, word) : NULL;
}

static bool step(struct walk *walk)
{
    if (walk->words.count == 0) {
        return step_to_stage(walk);
    }
    take_word(walk);
    const char *word = walk->word;
    if (walk->options_ended || strncmp(word, "--", 2) != 0) {
        walk->role = ARGUMENT;
        walk->arguments++;
        return true;
    }
    walk->role = OPTION;
    walk->options_ended = strcmp(word, "--") == 0;
    if (walk->words.count > 0 && gp_option_takes_next_word(own_option(walk, word), word)) {
        take_word(walk);
        walk->word = word;
    }
    return true;
}

/* NULL if it takes none. */
static const gp_option *first_argument(const gp_stage *stage)
{
    const gp_option *option = NULL;
    for (size_t i = 0; stage && (option = option_at(stage->options, i)) && !is_argument(option);
         i++) {
    }
    return option;
}

static bool is_in_stage(const struct walk *walk, const char *name)
{
    return walk->stage && strcmp(walk->stage->name, name) == 0;
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The stage that an argument was perhaps meant to start, as `head` or `!head` may be. Or NULL. */
static const gp_stage *stage_meant(const struct walk *walk)
{
    const gp_option *first = first_argument(walk->stage);
    if (walk->role != ARGUMENT || (walk->arguments == 1 && first && first->required)) {
        return NULL;
    }
    return stage_named(walk->word + (walk->word[0] == '!'));
}

/* Whether an argument names a file, in a stage that takes none. */
static bool is_stray_file(const struct walk *walk)
{
    const gp_option *first = first_argument(walk->stage);
    return walk->role == ARGUMENT && !(first && takes_file(first)) && is_regular_file(walk->word);
}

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
    if (!strpbrk(word, "./") && !is_regular_file(word)) {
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
    if (walk->role != ARGUMENT && leading && !own_option(walk, word)) {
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
    while (step(&walk)) {
        const gp_error *error = slip_at(&walk);
        if (error || !walk.stage) { /* the plan will name the stage that is nearest */
            return error;
        }
    }
    return NULL;
}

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
    while (gp_error_code(error) == GP_EUSAGE && step(&walk)) {
        if (walk.stage && is_blamed(walk.stage, error) && hint_at(&walk)) {
            return;
        }
    }
}

static bool reads_stdin(const struct command *command)
{
    struct walk walk = {.stages = command->stages};
    bool has_source = false;
    while (step(&walk)) {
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
