#pragma once

/* Excel stores dates and durations as numbers of days. Only a cell's style tells them from other
 * numbers, by its number format. */

#include <glib.h>

typedef struct {
  GHashTable *formats; /* a custom number format's id -> what it shows */
  GByteArray *shown;   /* the same for each style */
  gboolean counts_from_1904;
} CasStyles;

CasStyles *cas_styles_new(void);
void cas_styles_free(CasStyles *styles);

/* A format, such as "d/m/yy", comes before the styles that use it. Styles count from 0. */
void cas_styles_add_format(CasStyles *styles, guint id, const char *code);
void cas_styles_add(CasStyles *styles, guint format_id);

/* Whether the style shows a date, a time or a duration. */
gboolean cas_styles_show_time(const CasStyles *styles, guint64 style);

/* The number as such a style means it; NULL if it is out of range. */
char *cas_styles_time_text(const CasStyles *styles, guint64 style, double days);

/* In 15 digits if they are enough, which gives back what was typed. Returns `text`. */
char *cas_number_text(char text[G_ASCII_DTOSTR_BUF_SIZE], double number);

/* 2024-12-31 or 2024-12-31 18:00:00, from seconds since 1970; NULL if it is out of range. */
char *cas_date_text(double seconds);

/* Such as 08:30:00, 136:05:07 or -00:01:23.456; NULL if it is out of range. */
char *cas_duration_text(double seconds);
