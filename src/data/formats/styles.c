#include "data/formats/styles.h"

#include "data/column.h"

#include <math.h>
#include <string.h>

#define SECONDS_A_DAY 86400
#define DAYS_TO_1970 25569 /* from the day before serial 1, were 1900 a leap year */
#define DAYS_TO_1904 1462
#define FALSE_LEAP_DAY 60
#define FIRST_SECOND (-62135596800.0) /* of the year 1 */
#define LAST_SECOND 253402300799.0    /* of 9999 */
#define MAX_CLOCK_DAYS 366
#define MAX_FORMATS 100000 /* more than Excel allows */

typedef enum { NUMBER = 1, DATE, CLOCK, ELAPSED } Shown;

CasStyles *cas_styles_new(void) {
  CasStyles *styles = g_new(CasStyles, 1);
  *styles = (CasStyles){g_hash_table_new(NULL, NULL), .shown = g_byte_array_new()};
  return styles;
}

void cas_styles_free(CasStyles *styles) {
  g_hash_table_unref(styles->formats);
  g_byte_array_unref(styles->shown);
  g_free(styles);
}

/* Letters in quotes, in brackets or after a backslash are not part of the pattern, but for [h],
 * [mm] and the like, which count on past a day or an hour. */
static Shown shown_by_code(const char *code) {
  g_autofree char *lower = g_ascii_strdown(code, -1);
  g_autoptr(GString) pattern = g_string_new(NULL);
  for (const char *c = lower; *c; c += *c != '\0') {
    gsize units = *c == '[' ? strspn(c + 1, "hms") : 0;
    if (units > 0 && c[units + 1] == ']')
      return ELAPSED;
    if (*c == '"' || *c == '[')
      c += 1 + strcspn(c + 1, *c == '"' ? "\"" : "]");
    else if (strchr("\\_*", *c))
      c++;
    else
      g_string_append_c(pattern, *c);
  }
  if (!strpbrk(pattern->str, "dmyhs") || strchr(pattern->str, '#') ||
      g_str_has_prefix(pattern->str, "standard"))
    return NUMBER;
  return strpbrk(pattern->str, "hs") && !strpbrk(pattern->str, "dy") ? CLOCK : DATE;
}

static Shown shown_by_built_in(guint id) {
  if (id == 46)
    return ELAPSED;
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47)
    return CLOCK;
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? DATE : NUMBER;
}

void cas_styles_add_format(CasStyles *styles, guint id, const char *code) {
  if (g_hash_table_size(styles->formats) < MAX_FORMATS)
    g_hash_table_insert(styles->formats, GUINT_TO_POINTER(id),
                        GINT_TO_POINTER(shown_by_code(code)));
}

void cas_styles_add(CasStyles *styles, guint format_id) {
  Shown custom = GPOINTER_TO_INT(g_hash_table_lookup(styles->formats, GUINT_TO_POINTER(format_id)));
  g_byte_array_append(styles->shown, &(guint8){custom ? custom : shown_by_built_in(format_id)}, 1);
}

gboolean cas_styles_show_time(const CasStyles *styles, guint64 style) {
  return style < styles->shown->len && styles->shown->data[style] != NUMBER;
}

char *cas_styles_time_text(const CasStyles *styles, guint64 style, double days) {
  Shown shown = styles->shown->data[style];
  /* h:mm may show a sum of hours that has run past a day, or just the time of a whole date. */
  if (shown == ELAPSED || (shown == CLOCK && days < MAX_CLOCK_DAYS) || (days >= 0 && days < 1))
    return cas_duration_text(days * SECONDS_A_DAY);
  int shift = styles->counts_from_1904 ? DAYS_TO_1904 : days >= 1 && days < FALSE_LEAP_DAY;
  return cas_date_text((days + shift - DAYS_TO_1970) * SECONDS_A_DAY);
}

char *cas_number_text(char text[G_ASCII_DTOSTR_BUF_SIZE], double number) {
  g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", number);
  return g_ascii_strtod(text, NULL) == number
             ? text
             : g_ascii_dtostr(text, G_ASCII_DTOSTR_BUF_SIZE, number);
}

char *cas_date_text(double seconds) {
  return seconds >= FIRST_SECOND && seconds <= LAST_SECOND ? cas_date_label(seconds / SECONDS_A_DAY)
                                                           : NULL;
}

char *cas_duration_text(double seconds) {
  if (!(fabs(seconds) <= LAST_SECOND))
    return NULL;
  gint64 thousandths = llround(fabs(seconds) * 1000);
  gint64 whole = thousandths / 1000;
  GString *text = g_string_new(seconds < 0 && thousandths > 0 ? "-" : "");
  g_string_append_printf(text, "%02d:%02d:%02d", (int)(whole / 3600), (int)(whole / 60 % 60),
                         (int)(whole % 60));
  if (thousandths % 1000 != 0)
    g_string_append_printf(text, ".%03d", (int)(thousandths % 1000));
  return g_string_free(text, FALSE);
}
