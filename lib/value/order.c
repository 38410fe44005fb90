#include "lib/value/order.h"

#include "lib/base/text.h"
#include "lib/value/date.h"
#include "lib/value/number.h"

/* Most text is told from both at a glance: they end in a digit, or in the word of a time. */
static bool may_be_number_or_date(gp_value text)
{
    text = gp_trimmed(text);
    size_t end = text.length;
    while (end > 0 && text.length - end < strlen(" pm UTC") &&
           (gp_is_letter(text.text[end - 1]) || text.text[end - 1] == ' ')) {
        end--;
    }
    return end > 0 && gp_is_digit(text.text[end - 1]);
}

const char *gp_why_not_ordered_as_text(gp_value text)
{
    gp_civil civil;
    if (!may_be_number_or_date(text)) {
        return NULL;
    }
    if (gp_is_local_number(text)) {
        return "a local number, which cannot be put in order as text (to read a decimal comma: "
               "parse --decimal-comma; to order it as text: text(x) or :text)";
    }
    gp_date_spelling spelling = gp_parse_date(text, &civil);
    if (spelling == GP_AMBIGUOUS_DATE || spelling == GP_OTHER_DATE) {
        return "a date that cannot be put in order as text (to read it: date(x) or "
               "date(x, \"%d/%m/%Y\"); to order it as text: text(x) or :text)";
    }
    return NULL;
}
