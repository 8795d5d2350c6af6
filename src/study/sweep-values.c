#include "study/sweep-values.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

/* A step that ends this near the range's end, as a share of the step, ends on it: 3.162 is meant
 * for the root of ten. */
#define NEAR_THE_END 0.01

typedef struct {
  double from, to, step;
  gboolean multiplies;
  gboolean in_percent;
} Range;

/* Reads a number, and any percent sign, and moves on. */
static gboolean read_number(const char **text, double *number, gboolean *in_percent) {
  char *end = NULL;
  *number = g_ascii_strtod(*text, &end);
  /* The x of 1..0x10 is a factor's, and no sign of hexadecimal. */
  gboolean found = end != *text && isfinite(*number) && !memchr(*text, 'x', end - *text);
  *in_percent = *end == '%';
  *text = end + *in_percent;
  *text += strspn(*text, " ");
  return found;
}

static gboolean parse_range(const char *item, Range *range) {
  g_auto(GStrv) halves = g_strsplit(item, "..", 2);
  const char *from = halves[0];
  const char *to = halves[1];
  gboolean in_percent = FALSE;
  *range = (Range){.step = 1};
  if (!read_number(&from, &range->from, &in_percent) || *from || *to == '.' ||
      !read_number(&to, &range->to, &range->in_percent) || range->to < range->from ||
      (in_percent && !range->in_percent))
    return FALSE;
  if (!*to)
    return range->from == floor(range->from) && range->to == floor(range->to);
  range->multiplies = *to == 'x';
  if (!range->multiplies && *to != '+')
    return FALSE;
  to++;
  return read_number(&to, &range->step, &in_percent) && !*to &&
         (range->multiplies ? range->step > 1 && range->from > 0 : range->step > 0);
}

static gboolean add_range(GPtrArray *values, const char *item, CasSettingType type, guint most,
                          GError **error) {
  Range range;
  if (!parse_range(item, &range))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A range goes upwards and is written like 2..8, 0..1+0.25 or 0.001..1x10, "
                      "not “%s”."),
                    item);
  double steps = range.multiplies ? log(range.to / range.from) / log(range.step)
                                  : (range.to - range.from) / range.step;
  if (!(values->len + steps < most))
    return cas_fail(error, CAS_ERROR_USAGE, _("“%s” has too many values; at most %u are swept."),
                    item, most);
  gboolean rounds = range.multiplies && type != CAS_SETTING_REAL && !range.in_percent;
  double last = NAN;
  for (int i = 0; i <= (int)(steps + NEAR_THE_END); i++) {
    double value = i > 0 && i > steps - NEAR_THE_END ? range.to
                   : range.multiplies                ? range.from * pow(range.step, i)
                                                     : range.from + i * range.step;
    value = rounds ? round(value) : value;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, range.multiplies && !rounds ? "%.6g" : "%.10g", value);
    if (value != last)
      g_ptr_array_add(values, g_strconcat(text, range.in_percent ? "%" : "", NULL));
    last = value;
  }
  return TRUE;
}

GStrv cas_parse_sweep_values(const char *text, CasSettingType type, guint most, GError **error) {
  g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) items = g_strsplit(text, ",", -1);
  for (char **item = items; *item; item++) {
    g_strstrip(*item);
    if (!strstr(*item, ".."))
      g_ptr_array_add(values,
                      g_strdelimit(g_strdup(*item), type == CAS_SETTING_SIZES ? "x" : "", ','));
    else if (!add_range(values, *item, type, most, error))
      return NULL;
  }
  if (values->len == 0 || values->len > most) {
    cas_error_set(error, CAS_ERROR_USAGE, _("A swept setting needs from 1 to %u values."), most);
    return NULL;
  }
  g_ptr_array_add(values, NULL);
  return (GStrv)g_ptr_array_free(g_steal_pointer(&values), FALSE);
}
