/* Attributes that the public headers share. */
#ifndef GENPIPE_API_H
#define GENPIPE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#if __has_attribute(noplt) /* a jump less for each item */
#define GP_API __attribute__((visibility("default"), noplt))
#else
#define GP_API __attribute__((visibility("default")))
#endif
#define GP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define GP_API
#define GP_PRINTF(format_at, first_at)
#endif

#ifdef __cplusplus
#define GP_DECLARATIONS_BEGIN extern "C" {
#define GP_DECLARATIONS_END }
#else
#define GP_DECLARATIONS_BEGIN
#define GP_DECLARATIONS_END
#endif

#endif
