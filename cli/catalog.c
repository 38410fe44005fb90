#include "cli/catalog.h"

#include "cli/command.h"
#include "stages/groups/measures.h"

const gp_stage *stage_named(const char *name)
{
    const gp_stage *stage;
    for (size_t i = 0; (stage = gp_builtin_stage(i)); i++) {
        if (strcmp(stage->name, name) == 0) {
            return stage;
        }
    }
    return NULL;
}

/* Counts *index down by the rows that it passes. */
static const gp_option *pass_options(const gp_option *table, size_t *index)
{
    const gp_option *found = NULL;
    for (; !found && table && table->name; table++) {
        if (table->type == GP_OPTION_GROUP) {
            found = pass_options(table->group, index);
        } else if (*index == 0) {
            found = table;
        } else {
            --*index;
        }
    }
    return found;
}

const gp_option *option_at(const gp_option *table, size_t index)
{
    return pass_options(table, &index);
}

const gp_option *leading_option_at(size_t index)
{
    const gp_option *option = pass_options(gp_pipeline_options(), &index);
    return option ? option : pass_options(command_options, &index);
}

bool takes_file(const gp_option *option)
{
    const char *value = is_argument(option) ? option->name : option->value;
    return value && (strcmp(value, "FILE") == 0 || strcmp(value, "PATTERN") == 0);
}

static bool is_in(const gp_family *family, const gp_function *function)
{
    bool found = false;
    for (size_t i = 0; i < family->count; i++) {
        found |= &family->functions[i] == function;
    }
    return found;
}

static const gp_family *family_at(size_t index)
{
    static const gp_family *const over_records[] = {&gp_aggregate_functions, &gp_window_functions};
    for (const gp_family *const *family = gp_function_families; *family; family++, index--) {
        if (index == 0) {
            return *family;
        }
    }
    return index < GP_COUNT(over_records) ? over_records[index] : NULL;
}

struct listed_function function_at(size_t index)
{
    const gp_family *family;
    for (size_t number = 0; (family = family_at(number)); number++) {
        for (size_t i = 0; i < family->count; i++) {
            struct listed_function listed = {
                .function = &family->functions[i],
                .family = family,
                .in_aggregate = is_in(&gp_aggregate_functions, &family->functions[i]),
                .in_window = is_in(&gp_window_functions, &family->functions[i]),
            };
            bool repeated = family == &gp_window_functions && listed.in_aggregate;
            if (!repeated && index-- == 0) {
                return listed;
            }
        }
    }
    return (struct listed_function){0};
}
