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
  return *text == ':' || (*text == '.' && strspn(text + 1, DIGITS) == 2 && text[3] == '.');
}

static gboolean read_clock(const char *text, CasDuration *duration) {
  double fields[3] = {take_whole(&text)};
  char separator = *text;
  int count = 1;
  for (; count < 3 && *text == separator; count++) {
    text++;
    if (strspn(text, DIGITS) != 2)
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
  } units[] = {{" d day days ", 86400},
               {" h hr hrs hour hours ", 3600},
               {" m min mins minute minutes ", 60},
               {" s sec secs second seconds ", 1}};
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
  text += g_str_has_prefix(text, "PT") ? 2 : 0;
  double last_unit = G_MAXDOUBLE;
  do {
    gsize digits = strspn(text, DIGITS);
    if (digits == 0 || digits > MAX_DIGITS)
      return FALSE;
    if (starts_clock(text))
      return last_unit >= 86400 && read_clock(text, duration);
    double number = take_whole(&text);
    number += take_fraction(&text);
    double unit = take_unit(&text);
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
