/* RFC 8259, a rule at a time and with no thought of speed: the oracle for the real check. */
#ifndef FUZZ_JSON_GRAMMAR_H
#define FUZZ_JSON_GRAMMAR_H

#include "lib/genpipe/value.h"

/* Whether the text is one value. Its encoding and the pairing of surrogates are not looked at. */
bool follows_json_grammar(gp_value text);

#endif
