#include "data/formats/date-pattern.h"

#include <string.h>

#define MAX_DIGITS 9
#define FIRST_SHORT_YEAR 69 /* of the 1900s, as in POSIX */

/* Each field's value, by its letter. */
typedef struct {
  int of[128];
  int offset; /* seconds ahead of UTC */
} Fields;

static gboolean has_letter(const char *pattern, const char *letters) {
  for (gboolean quoted = FALSE; *pattern; pattern++) {
    quoted ^= *pattern == '\'';
    if (!quoted && strchr(letters, *pattern))
      return TRUE;
  }
  return FALSE;
}

gboolean cas_date_pattern_has_date(const char *pattern) {
  return has_letter(pattern, "yYMLdD");
}

/* The number of digits that it took. */
static int take_number(const char **text, int max_digits, int *value) {
  int count = 0;
  for (*value = 0; count < MIN(max_digits, MAX_DIGITS) && g_ascii_isdigit(**text); count++)
    *value = 10 * *value + *(*text)++ - '0';
  return count;
}

static gboolean take_word(const char **text) {
  const char *start = *text;
  while (g_ascii_isalpha(**text))
    ++*text;
  return *text > start;
}

static gboolean take_month(const char **text, int *month) {
  static const char names[] = "janfebmaraprmayjunjulaugsepoctnovdec";
  for (*month = 1; *month <= 12; ++*month)
    if (g_ascii_strncasecmp(*text, names + (gsize)3 * (*month - 1), 3) == 0)
      return take_word(text);
  return FALSE;
}

/* Such as Z, GMT, +0100 or GMT-05:00. A zone's name counts as UTC. */
static gboolean take_zone(const char **text, int *offset) {
  gboolean named = take_word(text);
  if (**text != '+' && **text != '-')
    return named;
  int sign = *(*text)++ == '-' ? -1 : 1;
  int hours = 0;
  int minutes = 0;
  gboolean found = take_number(text, 2, &hours) > 0;
  *text += **text == ':';
  take_number(text, 2, &minutes);
  *offset = sign * 60 * (60 * hours + minutes);
  return found;
}

static gboolean take_field(Fields *fields, char letter, int max_digits, const char **text) {
  int *value = &fields->of[(int)letter];
  if (strchr("zZX", letter))
    return take_zone(text, &fields->offset);
  if (strchr("EGa", letter)) {
    *value = g_ascii_tolower(**text) == 'p';
    return take_word(text);
  }
  if (letter == 'M' && !g_ascii_isdigit(**text))
    return take_month(text, value);
  int n_digits = take_number(text, max_digits, value);
  if (letter == 'y' && n_digits == 2)
    *value += *value < FIRST_SHORT_YEAR ? 2000 : 1900;
  for (int digits = n_digits; letter == 'S' && digits > 3; digits--)
    *value /= 10;
  return n_digits > 0;
}

/* People often write YYYY for the year, and yyyy-mm-DD for a date. */
static char meant_letter(const char *pattern, char letter) {
  if (!strchr("LmDY", letter))
    return letter;
  gboolean m_is_month = !has_letter(pattern, "MLHhKks") && has_letter(pattern, "m");
  if (letter == 'L' || (letter == 'm' && m_is_month))
    return 'M';
  if (letter == 'D' && (m_is_month || has_letter(pattern, "ML")))
    return 'd';
  return (char)(letter == 'Y' ? 'y' : letter);
}

static gboolean take_fields(const char *pattern, const char *text, Fields *fields) {
  gboolean quoted = FALSE;
  for (const char *rest = pattern; *rest;) {
    if (rest[0] == '\'' && rest[1] != '\'') {
      quoted = !quoted;
      rest++;
    } else if (quoted || !g_ascii_isalpha(*rest)) {
      if (*text++ != *rest)
        return FALSE;
      rest += *rest == '\'' ? 2 : 1;
    } else {
      int count = (int)strspn(rest, (char[]){*rest, '\0'});
      text += strspn(text, " ");
      /* Only fields that touch, as in yyyyMMdd, are held to their widths. */
      gboolean touches = g_ascii_isalpha(rest[count]) && !strchr("zZXa", rest[count]);
      if (!take_field(fields, meant_letter(pattern, *rest), touches ? count : MAX_DIGITS, &text))
        return FALSE;
      rest += count;
    }
  }
  return !*text;
}

gboolean cas_date_pattern_read(const char *pattern, const char *text, double *seconds) {
  Fields fields = {.of = {['y'] = 1970, ['M'] = 1, ['d'] = 1, ['D'] = 1}};
  const int *of = fields.of;
  if (!take_fields(pattern, text, &fields) || of['D'] < 1 || of['D'] > 366)
    return FALSE;
  int hour = of['H'] + of['k'] % 24 + (of['h'] + of['K']) % 12;
  hour += of['a'] && hour < 12 ? 12 : 0;
  g_autoptr(GDateTime) moment =
      g_date_time_new_utc(of['y'], of['M'], of['d'], hour, of['m'], of['s']);
  if (moment)
    *seconds = (double)g_date_time_to_unix(moment) + 86400.0 * (of['D'] - 1) + of['S'] / 1000.0 -
               fields.offset;
  return moment != NULL;
}
