#include "cli/walk.h"

#include <sys/stat.h>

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

const gp_option *own_option(const struct walk *walk)
{
    return walk->stage ? gp_find_option(walk->stage->options, walk->word) : NULL;
}

bool walk_on(struct walk *walk)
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
    if (walk->words.count > 0 && gp_option_takes_next_word(own_option(walk), word)) {
        take_word(walk);
        walk->word = word;
    }
    return true;
}

/* NULL if it takes none. */
static const gp_option *first_argument(const gp_stage *stage)
{
    const gp_option *option;
    for (size_t i = 0; stage && (option = option_at(stage->options, i)); i++) {
        if (is_argument(option)) {
            return option;
        }
    }
    return NULL;
}

bool is_in_stage(const struct walk *walk, const char *name)
{
    return walk->stage && strcmp(walk->stage->name, name) == 0;
}

bool names_regular_file(const struct walk *walk)
{
    struct stat status;
    return stat(walk->word, &status) == 0 && S_ISREG(status.st_mode);
}

const gp_stage *stage_meant(const struct walk *walk)
{
    const gp_option *first = first_argument(walk->stage);
    if (walk->role != ARGUMENT || (walk->arguments == 1 && first && first->required)) {
        return NULL;
    }
    return stage_named(walk->word + (walk->word[0] == '!'));
}

bool is_stray_file(const struct walk *walk)
{
    const gp_option *first = first_argument(walk->stage);
    return walk->role == ARGUMENT && !(first && takes_file(first)) && names_regular_file(walk);
}
