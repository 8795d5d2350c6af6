#include "data/typing/amount.h"

#include "data/cell.h"
#include "data/names.h"

#include <string.h>

#define MAX_AMOUNT_BYTES 80
#define MAX_CURRENCY_LETTERS 3
#define DIGITS "0123456789"

static gboolean is_currency(const char *text) {
  static const char codes[] =
      " USD EUR GBP CHF JPY CNY RMB INR CAD AUD NZD SEK NOK DKK PLN BRL MXN ZAR AED "
      "HKD SGD KRW TWD THB MYR IDR VND PKR BDT LKR SAR EGP NGN KES ILS TRY RUB UAH CZK HUF RON ARS "
      "CLP COP "
      "Rs Rs. Rp Rp. RM Ksh KSh kr kr. Fr. ";
  int signs = 0;
  int others = 0;
  for (const char *c = text; *c; c = g_utf8_next_char(c)) {
    gboolean is_sign = g_unichar_type(g_utf8_get_char(c)) == G_UNICODE_CURRENCY_SYMBOL;
    if (!is_sign && (signs > 0 || !g_ascii_isupper(*c)))
      return !strchr(text, ' ') && cas_word_is_in(text, codes);
    signs += is_sign;
    others += !is_sign;
  }
  return signs > 0 ? signs == 1 && others <= MAX_CURRENCY_LETTERS : cas_word_is_in(text, codes);
}

static gboolean is_footnote(const char *text) {
  gsize length = strlen(text);
  return (length > 0 && strspn(text, "*†‡") == length) ||
         (length > 2 && *text == '[' && text[length - 1] == ']');
}

/* Digits end a unit as a power (m2, cm-1), or follow its slash (l/100km, or /5 after a rating). */
static gboolean has_fitting_digits(const char *text) {
  const char *digit = strpbrk(text, DIGITS);
  if (!digit)
    return TRUE;
  const char *rest = digit + strspn(digit, DIGITS);
  if (digit == text || strpbrk(rest, DIGITS))
    return FALSE;
  if (digit[-1] == '/')
    return digit > text + 1 || cas_word_is_in(digit, " 5 10 100 ");
  return rest == digit + 1 && strchr("m^-", digit[-1]) &&
         strchr(digit[-1] == '-' ? "123" : "23", *digit) && (digit[-1] != '-' || !*rest);
}

/* Up to two words that start with a letter or a sign of measure, as in km/h, °C, m2 or sq. ft. */
static gboolean is_unit(const char *text) {
  gunichar first = g_utf8_get_char(text);
  if (!g_unichar_isalpha(first) && !g_utf8_strchr("°‰℃℉\"'″′/", -1, first) &&
      g_unichar_type(first) != G_UNICODE_CURRENCY_SYMBOL)
    return FALSE;
  if (g_utf8_strchr("\"'″′", -1, first))
    return !*g_utf8_next_char(text);
  return has_fitting_digits(text) &&
         (strchr(text, ' ') == strrchr(text, ' ') || strstr(text, " per ")) &&
         !strpbrk(text, ",;:@(");
}

static gboolean take_minus(char **text) {
  gsize length = **text == '-' ? 1 : g_str_has_prefix(*text, "−") ? strlen("−") : 0;
  *text += length;
  return length > 0;
}

static gboolean cut_last(char *text, char last) {
  gsize length = strlen(text);
  if (length == 0 || text[length - 1] != last)
    return FALSE;
  text[length - 1] = '\0';
  return TRUE;
}

/* Past the digits, the marks between them, any exponent and a percent sign. */
static char *find_number_end(char *start) {
  char *end = start;
  for (char *c = start; *c; c = g_utf8_next_char(c))
    if (g_ascii_isdigit(*c))
      end = c + 1;
    else if (!g_utf8_strchr(".,' ’\u00a0\u202f", -1, g_utf8_get_char(c)))
      break;
  gsize sign = *end && (end[1] == '-' || end[1] == '+');
  if ((*end == 'e' || *end == 'E') && g_ascii_isdigit(end[1 + sign]))
    end += 1 + sign + strspn(end + 1 + sign, DIGITS);
  char *percent = end + strspn(end, " ");
  return *percent == '%' ? percent + 1 : end;
}

static gboolean keep(char *place, const char *text) {
  return g_strlcpy(place, text, CAS_MAX_UNIT_BYTES) < CAS_MAX_UNIT_BYTES;
}

/* What stands before the digits: signs, an opening bracket and a currency, in any order. */
static gboolean read_prefix(char *prefix, gboolean closed, CasAmount *amount, int *minuses) {
  gboolean opened = *prefix == '(';
  prefix += opened || *prefix == '+';
  *minuses += take_minus(&prefix);
  *minuses += cut_last(prefix, '-');
  opened |= cut_last(prefix, '(');
  *minuses += opened;
  prefix = cas_cell_trim(prefix);
  return opened == closed && (!*prefix || (is_currency(prefix) && keep(amount->currency, prefix)));
}

static gboolean read_suffix(char *suffix, CasAmount *amount, int *minuses) {
  /* 12,- is a round sum, and 12.30- a debit. */
  if (g_str_has_prefix(suffix, ",-") || g_str_has_prefix(suffix, ".-"))
    suffix += 2;
  else if (*suffix == '-' && !suffix[1])
    *minuses += take_minus(&suffix);
  amount->spaced = *suffix && g_unichar_isspace(g_utf8_get_char(suffix));
  suffix = cas_cell_trim(suffix);
  if (!*suffix)
    return TRUE;
  if (!*amount->currency && is_currency(suffix))
    return keep(amount->currency, suffix);
  return (is_unit(suffix) || is_footnote(suffix)) && keep(amount->suffix, suffix);
}

/* A spreadsheet's accounting format writes zero as a currency sign and a dash. */
static gboolean read_zero(char *text, CasAmount *amount) {
  if (!cut_last(text, '-') && !take_minus(&text))
    return FALSE;
  text = cas_cell_trim(text);
  return *text && is_currency(text) && keep(amount->currency, text);
}

gboolean cas_amount_read(const char *text, char decimal_mark, CasAmount *amount) {
  amount->number = 0;
  *amount->currency = *amount->suffix = '\0';
  amount->spaced = amount->has_decimals = FALSE;
  if (cas_cell_number(text, decimal_mark, &amount->number))
    return TRUE;
  char copy[MAX_AMOUNT_BYTES];
  char part[MAX_AMOUNT_BYTES];
  if (g_strlcpy(copy, text, sizeof copy) >= sizeof copy)
    return FALSE;
  char *start = strpbrk(copy, DIGITS);
  if (!start)
    return read_zero(copy, amount);
  if (start > copy && start[-1] == decimal_mark &&
      (start == copy + 1 || !g_ascii_isalpha(start[-2])))
    start--;
  char *end = find_number_end(start);
  g_strlcpy(part, start, end - start + 1);
  if (!cas_cell_number(part, decimal_mark, &amount->number))
    return FALSE;
  amount->has_decimals = strchr(part, decimal_mark) != NULL;
  gboolean closed = *end == ')';
  end += closed;
  closed = closed || (memchr(copy, '(', start - copy) && cut_last(end, ')'));
  g_strlcpy(part, copy, start - copy + 1);
  int minuses = 0;
  if (!read_prefix(part, closed, amount, &minuses) || !read_suffix(end, amount, &minuses))
    return FALSE;
  amount->number *= minuses > 0 ? -1 : 1;
  return minuses <= 1;
}

double cas_amount_scale(const CasAmount *amount) {
  static const struct {
    const char *suffix;
    double factor;
    gboolean needs_currency;
  } scales[] = {{"k", 1e3, FALSE},  {"K", 1e3, FALSE},       {"M", 1e6, FALSE},
                {"m", 1e6, TRUE},   {"B", 1e9, TRUE},        {"T", 1e12, TRUE},
                {"bn", 1e9, FALSE}, {"million", 1e6, FALSE}, {"billion", 1e9, FALSE}};
  /* Bytes have no decimals. */
  gboolean is_sum = *amount->currency || (amount->has_decimals && *amount->suffix == 'B');
  for (gsize i = 0; *amount->suffix && i < G_N_ELEMENTS(scales); i++)
    if (g_str_equal(amount->suffix, scales[i].suffix) && (is_sum || !scales[i].needs_currency))
      return scales[i].factor;
  return 0;
}

gboolean cas_amount_is_flagged(const CasAmount *amount) {
  gsize length = strlen(amount->suffix);
  return is_footnote(amount->suffix) || (amount->spaced && length > 0 && length <= 3 &&
                                         strspn(amount->suffix, "bdeprsu") == length);
}

static gsize stem_length(const char *unit) {
  gsize length = strlen(unit);
  length -= length > 1 && unit[length - 1] == '.';
  return length - (length > 2 && g_ascii_tolower(unit[length - 1]) == 's');
}

gboolean cas_units_agree(const char *first, const char *second) {
  gsize length = stem_length(first);
  if (length != stem_length(second) || g_ascii_strncasecmp(first, second, length) != 0)
    return FALSE;
  return length < 2 || *first == *second || g_ascii_tolower(*first) != 'm' ||
         !g_ascii_isupper(first[1]) || !g_ascii_isupper(second[1]);
}
