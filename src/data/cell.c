#include "data/cell.h"

#include <string.h>

#define MAX_NUMBER_BYTES 400
#define EXCERPT_LENGTH 40
#define NO_BREAK_SPACE "\u00a0"
#define NARROW_NO_BREAK_SPACE "\u202f"
#define MINUS_SIGN "\u2212"
#define EN_DASH "\u2013"
#define WIDE_START '\xef' /* the first byte of the full-width digits of East Asian keyboards */

static gboolean is_among(const char *text, const char *const *words) {
  for (; *words; words++)
    if (g_ascii_strcasecmp(text, *words) == 0)
      return TRUE;
  return FALSE;
}

gboolean cas_cell_is_gap(const char *text) {
  static const char *const gaps[] = {"?",    "NA",  "N/A",  "#N/A", "NaN", "null",
                                     "<NA>", "NaT", "-NaN", "\\N",  NULL};
  return !*text || (strchr("?nN#<-\\", *text) && (is_among(text, gaps) || cas_cell_is_error(text)));
}

gboolean cas_cell_is_error(const char *text) {
  static const char *const others[] = {"#NAME?", "#NV", "#N/D", "#N/B", "#NOM?", "#NOME?", NULL};
  if (*text != '#')
    return FALSE;
  gsize length = strlen(text);
  gboolean is_shouted = length > 3 && text[length - 1] == '!' && !strpbrk(text, G_CSET_a_2_z " ");
  return is_shouted || is_among(text, others) || (length > 2 && strspn(text, "#") == length);
}

gboolean cas_cell_is_placeholder(const char *text) {
  static const char *const words[] = {
      "missing",       "unknown",        "n.a.",         "n.a",
      "n/d",           "k.A.",           "no data",      "nil",
      "not available", "not applicable", "not recorded", "undefined",
      "(null)",        "<null>",         "#NA",          NULL};
  /* Eurostat may add a reason to its colon. */
  if (text[0] == ':' && text[1] == ' ' && strlen(text) <= 5)
    return TRUE;
  /* Databases have dates that stand for none. */
  if (g_str_has_prefix(text, "0000-00-00") || g_str_has_prefix(text, "0001-01-01") ||
      g_str_has_prefix(text, "9999-12-31"))
    return TRUE;
  const char *c = text;
  while (*c && g_utf8_strchr("-–—−.…:*_/?", -1, g_utf8_get_char(c)))
    c = g_utf8_next_char(c);
  return !*c || is_among(text, words) ||
         (g_str_has_prefix(text, "Err:") && g_ascii_isdigit(text[4]));
}

static gboolean skip(const char **text, const char *prefix) {
  gsize length = strlen(prefix);
  gboolean found = strncmp(*text, prefix, length) == 0;
  *text += found ? length : 0;
  return found;
}

static int copy_digits(const char **text, char **plain) {
  int count = 0;
  for (; g_ascii_isdigit(**text); count++)
    *(*plain)++ = *(*text)++;
  return count;
}

static gboolean skip_group_mark(const char **text, char decimal_mark) {
  const char *after = *text;
  gboolean marked = skip(&after, decimal_mark == '.' ? "," : ".") || skip(&after, " ") ||
                    skip(&after, "'") || skip(&after, "’") || skip(&after, NO_BREAK_SPACE) ||
                    skip(&after, NARROW_NO_BREAK_SPACE);
  gsize digits = marked ? strspn(after, "0123456789") : 0;
  /* In India, only the last group has three digits: 12,34,567. */
  gboolean is_lakh = digits == 2 && **text == ',' && after[2] == ',' && g_ascii_isdigit(after[3]);
  if (digits != 3 && !is_lakh)
    return FALSE;
  *text = after;
  return TRUE;
}

static gboolean copy_exponent(const char **text, char **plain) {
  if (**text != 'e' && **text != 'E')
    return TRUE;
  *(*plain)++ = *(*text)++;
  if (**text == '-' || **text == '+')
    *(*plain)++ = *(*text)++;
  return copy_digits(text, plain) > 0;
}

static const char *gather_digits(const char *text, guint64 *digits) {
  for (; *text >= '0' && *text <= '9'; text++)
    *digits = *digits * 10 + (*text - '0');
  return text;
}

/* Nearly every cell of a large file is sign, digits, mark, digits and perhaps an exponent. One
 * product or quotient gives its value several times as fast as strtod(), to the last bit for up to
 * 15 digits and within one bit beyond. */
gboolean cas_cell_plain_number(const char *text, char decimal_mark, double *number) {
  static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  gboolean negative = *text == '-';
  const char *start = text + negative;
  guint64 digits = 0;
  const char *end = gather_digits(start, &digits);
  ptrdiff_t count = end - start - (end - start == 1 && digits == 0);
  ptrdiff_t exponent = 0;
  if (end == start)
    return FALSE;
  if (*end == decimal_mark) {
    start = end + 1;
    end = gather_digits(start, &digits);
    exponent = start - end;
    count -= exponent;
  }
  if ((*end == 'e' || *end == 'E') && (end[1] == '-' || end[1] == '+')) {
    guint64 written = 0;
    start = end + 2;
    end = gather_digits(start, &written);
    if (end == start || end - start > 3)
      return FALSE;
    exponent += start[-1] == '-' ? -(int)written : (int)written;
  }
  if (*end || count > 19 || ABS(exponent) >= (int)G_N_ELEMENTS(powers))
    return FALSE;
  double size =
      exponent < 0 ? (double)digits / powers[-exponent] : (double)digits * powers[exponent];
  *number = size * (1 - 2 * negative);
  return TRUE;
}

/* Out of line, so that a plain number pays nothing for it. */
G_NO_INLINE static gboolean read_any_number(const char *text, char decimal_mark, double *number) {
  char plain[MAX_NUMBER_BYTES];
  char *end = plain;
  if (strlen(text) >= sizeof plain)
    return FALSE;
  g_autofree char *narrow =
      *text == WIDE_START ? g_utf8_normalize(text, -1, G_NORMALIZE_NFKC) : NULL;
  text = narrow && strlen(narrow) < sizeof plain ? narrow : text;
  if (skip(&text, "-") || skip(&text, MINUS_SIGN) || skip(&text, EN_DASH))
    *end++ = '-';
  else
    skip(&text, "+");

  gboolean leading_zero = *text == '0';
  int digits = copy_digits(&text, &end);
  if (*text != decimal_mark && digits >= 1 && digits <= 3 && !leading_zero)
    while (*text && skip_group_mark(&text, decimal_mark))
      if (copy_digits(&text, &end) == 2 &&
          (digits > 2 || !skip_group_mark(&(const char *){text}, '.')))
        return FALSE;
  if (*text == decimal_mark) {
    text++;
    *end++ = '.';
    digits += copy_digits(&text, &end);
  }
  if (digits == 0 || !copy_exponent(&text, &end))
    return FALSE;
  gboolean percent =
      *text && (skip(&text, "%") || skip(&text, " %") || skip(&text, NO_BREAK_SPACE "%") ||
                skip(&text, NARROW_NO_BREAK_SPACE "%"));
  if (*text)
    return FALSE;
  *end = '\0';
  *number = g_ascii_strtod(plain, NULL) / (percent ? 100 : 1);
  return TRUE;
}

gboolean cas_cell_number(const char *text, char decimal_mark, double *number) {
  return cas_cell_plain_number(text, decimal_mark, number) ||
         read_any_number(text, decimal_mark, number);
}

gboolean cas_cell_is_number(const char *text) {
  double unused = 0;
  return cas_cell_number(text, '.', &unused) || cas_cell_number(text, ',', &unused);
}

/* Cells copied from web pages carry marks of direction and spaces of no width. */
static gboolean is_invisible(const char *character) {
  gunichar c = g_utf8_get_char(character);
  return g_unichar_isspace(c) || g_unichar_iscntrl(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
}

char *cas_cell_trim(char *text) {
  while (*text && is_invisible(text))
    text = g_utf8_next_char(text);
  char *end = text + strlen(text);
  while (end > text && is_invisible(g_utf8_prev_char(end)))
    end = g_utf8_prev_char(end);
  *end = '\0';
  return text;
}

char *cas_cell_excerpt(const char *text) {
  if (g_utf8_strlen(text, -1) <= EXCERPT_LENGTH)
    return g_strdup(text);
  g_autofree char *start = g_utf8_substring(text, 0, EXCERPT_LENGTH);
  return g_strconcat(start, "…", NULL);
}
