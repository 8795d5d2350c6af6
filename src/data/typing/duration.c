#include "data/typing/duration.h"

#include <string.h>

#define DIGITS "0123456789"
#define MAX_DIGITS 7

static double take_whole(const char **text) {
  double value = 0;
  for (; g_ascii_isdigit(**text); ++*text)
    value = 10 * value + (**text - '0');
  return value;
}

static double take_fraction(const char **text) {
  double value = 0;
  double place = 1;
  if ((**text == '.' || **text == ',') && g_ascii_isdigit((*text)[1]))
    for (++*text; g_ascii_isdigit(**text); ++*text)
      value += (place /= 10) * (**text - '0');
  return value;
}

/* Some programs write 18.00.00. */
static gboolean starts_clock(const char *text) {
  text += strspn(text, DIGITS);
  const char *half = text + (*text == ' ');
  return *text == ':' || g_ascii_strcasecmp(half, "am") == 0 ||
         g_ascii_strcasecmp(half, "pm") == 0 ||
         (*text == '.' && strspn(text + 1, DIGITS) == 2 && text[3] == '.');
}

static gboolean read_clock(const char *text, CasDuration *duration) {
  double fields[3] = {take_whole(&text)};
  char separator = *text;
  int count = 1;
  for (; count < 3 && *text == separator && g_ascii_isdigit(text[1]); count++) {
    text++;
    /* 1:5 is a ratio, but 0:5:30 a time. */
    gsize digits = strspn(text, DIGITS);
    if (digits != 2 && (digits != 1 || separator != ':' || (count == 1 && text[1] != ':')))
      return FALSE;
    fields[count] = take_whole(&text);
  }
  duration->has_fraction = *text == '.' || *text == ',';
  fields[count - 1] += take_fraction(&text);
  duration->first = (int)fields[0];
  duration->n_fields = duration->seconds > 0 ? 3 : count;
  text += strspn(text, " \u202f");
  if (*text) {
    gboolean late = g_ascii_strcasecmp(text, "pm") == 0 || g_ascii_strcasecmp(text, "p.m.") == 0;
    gboolean early = g_ascii_strcasecmp(text, "am") == 0 || g_ascii_strcasecmp(text, "a.m.") == 0;
    if ((!late && !early) || duration->first > 12)
      return FALSE;
    fields[0] = duration->first % 12 + 12 * late;
    duration->n_fields = 3;
  }
  duration->seconds += 3600 * fields[0] + 60 * fields[1] + fields[2];
  return fields[1] < 60 && fields[2] < 60;
}

/* The seconds in the unit that the text starts with; else 0. */
static double take_unit(const char **text) {
  static const struct {
    const char *names;
    double seconds;
  } units[] = {{" d dt day days ", 86400},
               {" h hr hrs hour hours ", 3600},
               {" m min mins minute minutes ", 60},
               {" s sec secs second seconds ", 1},
               {" ms ", 0.001}};
  char name[16] = " ";
  gsize length = 1;
  for (*text += **text == ' '; g_ascii_isalpha(**text) && length < sizeof name - 2; ++*text)
    name[length++] = g_ascii_tolower(**text);
  name[length] = ' ';
  for (gsize i = 0; i < G_N_ELEMENTS(units); i++)
    if (strstr(units[i].names, name))
      return units[i].seconds;
  return 0;
}

static gboolean read_unsigned(const char *text, CasDuration *duration) {
  if (*text == 'P' && strpbrk(text, "DT"))
    text += 1 + (text[1] == 'T');
  double last_unit = G_MAXDOUBLE;
  do {
    gsize digits = strspn(text, DIGITS);
    if (digits == 0 || digits > MAX_DIGITS)
      return FALSE;
    if (starts_clock(text))
      return last_unit >= 86400 && read_clock(text, duration);
    double number = take_whole(&text);
    number += take_fraction(&text);
    /* In 1h30, the minutes go without saying. */
    double unit = !*text && last_unit == 3600 && digits == 2 ? 60 : take_unit(&text);
    if (unit == 0 || unit >= last_unit)
      return FALSE;
    duration->seconds += number * unit;
    last_unit = unit;
    text += strspn(text, " ,");
  } while (*text);
  return TRUE;
}

gboolean cas_duration_read(const char *text, CasDuration *duration) {
  *duration = (CasDuration){0};
  gboolean valid = read_unsigned(text + (*text == '-' || *text == '+'), duration);
  duration->seconds *= *text == '-' ? -1 : 1;
  return valid;
}
