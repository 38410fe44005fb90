/* Small things that every module uses. */
#ifndef GP_BASE_H
#define GP_BASE_H

#include "lib/genpipe/api.h"

#define GP_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GP_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define GP_HOT_INLINE static inline __attribute__((always_inline))
#define GP_COLD __attribute__((cold, noinline))
#define GP_NOINLINE __attribute__((noinline))

#define GP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define GP_NOT_FOUND SIZE_MAX
#define GP_KIB ((size_t)1 << 10)
#define GP_MIB ((size_t)1 << 20)

/* Readable bytes after every gp_buffer, so that vector loops need no tail. */
#define GP_PADDING 64

static inline size_t gp_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t gp_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* <ctype.h> depends on the locale; these do not. */
static inline bool gp_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *gp_after_digits(const char *at, const char *end)
{
    while (at < end && gp_is_digit(*at)) {
        at++;
    }
    return at;
}

static inline bool gp_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

#define GP_BOM "\xEF\xBB\xBF"

static inline bool gp_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool gp_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Whether a byte of UTF-8 is any but the first of its character. */
static inline bool gp_continues_character(char c)
{
    return (c & 0xC0) == 0x80;
}

static inline char gp_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

#endif
