/* What people who know SQL or Miller write, and what it is here. */
#ifndef GP_HABITS_H
#define GP_HABITS_H

#include "lib/base/text.h"

/* Advice on a function that does not exist, or NULL. */
const char *gp_advice_on_function(gp_value name);

/* Advice on a word or symbol that stands where an operator belongs, or NULL. */
const char *gp_advice_on_operator(gp_value spelling);

#endif
