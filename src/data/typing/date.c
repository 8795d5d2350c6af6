#include "data/typing/date.h"

#include "data/cell.h"

#include <math.h>
#include <string.h>

#define MAX_DATE_BYTES 64
#define DAYS_TO_1970 719163 /* as GDate counts them */
#define FIRST_SHORT_YEAR 40 /* tables look further back than ahead */
#define SERIAL_OF_1970 25569
#define FIRST_SERIAL_DAY 0    /* a count below this is more likely days since 1970 */
#define LAST_SERIAL_DAY 29220 /* 2050 */
#define DIGITS "0123456789"

typedef struct {
  int values[3], widths[3]; /* the numbers, in the order written */
  int count;
  int month; /* if it was named; else 0 */
  gboolean is_quarter, is_week;
  char separator;        /* after the first number */
  gboolean follows_dash; /* or an apostrophe: the last number does */
  gboolean has_time, has_zone;
  double seconds; /* in UTC */
  int zone;       /* minutes east of it */
} Parts;

/* English, German, French, Spanish, Italian, Portuguese and Dutch. */
static const char *const months[] = {
    " january januar jänner janvier enero gennaio janeiro januari",
    " february februar février fevrier febrero febbraio fevereiro februari",
    " march märz mrz mars marzo março maart mrt",
    " april avril abril aprile",
    " may mai mayo maggio maio mei",
    " june juni juin junio giugno junho",
    " july juli juillet julio luglio julho",
    " august août aout agosto augustus",
    " september septembre septiembre settembre setembro",
    " october oktober octobre octubre ottobre outubro",
    " november novembre noviembre novembro",
    " december dezember décembre decembre diciembre dicembre dezembro"};

static int find_month(const char *word) {
  if (strlen(word) < 3)
    return 0;
  g_autofree char *lower = g_utf8_strdown(word, -1);
  g_autofree char *start = g_strconcat(" ", lower, NULL);
  for (int month = 1; month <= 12; month++)
    if (strstr(months[month - 1], start))
      return month;
  return 0;
}

static gboolean is_among(const char *word, const char *const *words) {
  for (; *words; words++)
    if (g_ascii_strcasecmp(word, *words) == 0)
      return TRUE;
  return FALSE;
}

static gboolean is_weekday(const char *word) {
  static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                     "friday", "saturday", "sunday"};
  for (gsize i = 0; strlen(word) >= 3 && i < G_N_ELEMENTS(days); i++)
    if (g_ascii_strncasecmp(word, days[i], strlen(word)) == 0)
      return TRUE;
  return FALSE;
}

static int take_digits(const char **text, int count) {
  int value = 0;
  for (; count > 0; count--)
    value = 10 * value + *(*text)++ - '0';
  return value;
}

/* Exactly two digits, perhaps after a colon; otherwise -1. */
static int take_pair(const char **text, char colon) {
  const char *start = *text + (**text == colon);
  if (!g_ascii_isdigit(start[0]) || !g_ascii_isdigit(start[1]))
    return -1;
  *text = start;
  return take_digits(text, 2);
}

static void read_zone(const char **text, Parts *parts) {
  const char *c = *text + strspn(*text, " ");
  parts->has_zone = g_str_equal(c, "Z");
  if (g_str_has_prefix(c, "UTC") || g_str_has_prefix(c, "GMT")) {
    parts->has_zone = TRUE;
    c += 3;
  }
  if ((*c != '+' && *c != '-') || !g_ascii_isdigit(c[1]))
    return;
  int sign = *c++ == '-' ? -1 : 1;
  int hours = take_digits(&c, (int)MIN(strspn(c, DIGITS), 2));
  int minutes = take_pair(&c, ':');
  parts->has_zone = TRUE;
  parts->zone = sign * (60 * hours + MAX(minutes, 0));
  parts->seconds -= 60 * parts->zone;
  *text = c;
}

static gboolean read_time(const char **text, Parts *parts) {
  int hours = take_digits(text, (int)MIN(strspn(*text, DIGITS), 2));
  /* After a whole date, the hour may stand alone, or have a dot or a dash for its colon. */
  char colon =
      (char)(**text == '.' || (**text == '-' && strspn(*text, "-" DIGITS) == 6) ? **text : ':');
  int minutes =
      **text == ':' || **text == colon || g_ascii_isdigit(**text) ? take_pair(text, colon) : 0;
  int seconds = take_pair(text, colon);
  double fraction = 0;
  if (seconds >= 0 && (**text == '.' || **text == ',') && g_ascii_isdigit((*text)[1])) {
    double place = 1;
    for (++*text; g_ascii_isdigit(**text); ++*text)
      fraction += (place /= 10) * (**text - '0');
  }
  const char *half = *text + strspn(*text, " \u202f");
  if (*half && strchr("aApP", *half) && g_ascii_tolower(half[1 + (half[1] == '.')]) == 'm') {
    if (hours > 12)
      return FALSE;
    hours = hours % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
    *text = half + 2 + (half[1] == '.');
  }
  gboolean valid = !parts->has_time && hours <= 24 && minutes >= 0 && minutes < 60 && seconds <= 60;
  parts->has_time = TRUE;
  parts->seconds = 3600 * hours + 60 * minutes + MAX(seconds, 0) + fraction;
  read_zone(text, parts);
  return valid;
}

static gboolean add_number(Parts *parts, const char **text, int width) {
  if (parts->count == 3 || width == 3 || width > 4)
    return FALSE;
  parts->values[parts->count] = take_digits(text, width);
  parts->widths[parts->count++] = width;
  if (parts->count == 1)
    parts->separator = **text;
  return TRUE;
}

static gboolean read_number(const char **text, Parts *parts) {
  int width = (int)strspn(*text, DIGITS);
  gboolean follows_date = parts->count + (parts->month > 0) == 3 && strchr("T _", (*text)[-1]);
  if (((*text)[width] == ':' && width <= 2) || follows_date)
    return read_time(text, parts);
  if (parts->count == 0 && width == 8 &&
      ((*text)[width] == 'T' || ((*text)[width] == ' ' && strchr(*text, ':'))))
    return add_number(parts, text, 4) && add_number(parts, text, 2) && add_number(parts, text, 2);
  return add_number(parts, text, width);
}

/* After the Q of 2024-Q1, Q1 2024 or 1Q2024. */
static gboolean read_quarter(const char **text, Parts *parts) {
  int quarter = 0;
  if (parts->count == 1 && parts->widths[0] == 1) {
    quarter = parts->values[0];
    *parts = (Parts){0};
  } else if (strspn(*text, DIGITS) == 1) {
    quarter = take_digits(text, 1);
  }
  parts->month = 3 * quarter - 2;
  parts->is_quarter = TRUE;
  return quarter >= 1 && quarter <= 4;
}

static gboolean read_word(const char **text, Parts *parts) {
  static const char *const fillers[] = {"st",  "nd", "rd", "th", "of", "de", "at", "er", "T",
                                        "Uhr", "年", "月", "日", "년", "월", "일", NULL};
  char word[MAX_DATE_BYTES];
  const char *start = *text;
  while (g_unichar_isalpha(g_utf8_get_char(*text)))
    *text = g_utf8_next_char(*text);
  g_strlcpy(word, start, *text - start + 1);
  if (!*word)
    return FALSE;
  if (!word[1] && strchr("Qq", *word) && !parts->month)
    return read_quarter(text, parts);
  /* Statistical offices write 2024M03 for March, and 2024-W11 for a week. */
  if (!word[1] && strchr("MW", *word) && parts->count == 1 && parts->widths[0] == 4) {
    parts->is_week = *word == 'W';
    return TRUE;
  }
  /* Names of zones say too little to be followed. */
  gboolean is_zone = parts->has_time && strlen(word) <= 4 && g_ascii_isupper((*text)[-1]);
  if (is_zone || (parts->count > 0 && is_among(word, fillers)) || is_weekday(word))
    return TRUE;
  int month = parts->month ? 0 : find_month(word);
  parts->month += month;
  /* A weekday in another language. */
  return month > 0 || (parts->count == 0 && !parts->month && **text == ',');
}

static gboolean split(const char *text, Parts *parts) {
  if (strlen(text) >= MAX_DATE_BYTES || !strpbrk(text, DIGITS) ||
      !g_unichar_isalnum(g_utf8_get_char(text)))
    return FALSE;
  for (const char *c = text; *c; c += strspn(c, parts->count < 2 ? " -/.,'" : " -/.,':_")) {
    parts->follows_dash = c > text && (c[-1] == '-' || c[-1] == '\'');
    if (!(g_ascii_isdigit(*c) ? read_number(&c, parts) : read_word(&c, parts)))
      return FALSE;
  }
  return TRUE;
}

int cas_full_year(int year) {
  return year + (year < FIRST_SHORT_YEAR ? 2000 : 1900);
}

static int year_at(const Parts *parts, int index) {
  int year = parts->values[index];
  if (parts->widths[index] == 2)
    return cas_full_year(year);
  return year >= 1000 && year < 3000 ? year : 0;
}

gboolean cas_date_of(int year, int month, int day, double *days) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 ||
      !g_date_valid_dmy(day, month, year))
    return FALSE;
  GDate date;
  g_date_clear(&date, 1);
  g_date_set_dmy(&date, day, month, year);
  *days = (double)g_date_get_julian(&date) - DAYS_TO_1970;
  return TRUE;
}

/* The first week has 4 January in it, and 1970 began on a Thursday. */
gboolean cas_date_of_week(int year, int week, double *days) {
  if (week < 0 || week > 53 || !cas_date_of(year, 1, 4, days))
    return FALSE;
  *days = 7 * (floor((*days + 3) / 7) + week - 1) - 3;
  return TRUE;
}

static gboolean settle_named(const Parts *parts, double *days) {
  const int *values = parts->values;
  /* Spreadsheets write March 2024 as Mar-24, but 24 Mar and Mar 24 lack their year. */
  if (parts->count == 1)
    return (parts->widths[0] == 4 || (!parts->separator && parts->follows_dash)) &&
           cas_date_of(year_at(parts, 0), parts->month, 1, days);
  gboolean year_first = parts->widths[0] == 4;
  return parts->count == 2 && !parts->is_quarter &&
         cas_date_of(year_at(parts, !year_first), parts->month, values[year_first], days);
}

static gboolean settle_numbers(const Parts *parts, CasDateOrder order, double *days) {
  const int *values = parts->values;
  const int *widths = parts->widths;
  if (parts->is_week)
    return parts->count == 2 && cas_date_of_week(year_at(parts, 0), values[1], days);
  if (parts->count < 2 || strchr(", '", parts->separator))
    return FALSE;
  if (parts->count == 2) {
    int year = widths[1] == 4;
    return widths[year] == 4 && parts->separator != '.' && widths[!year] <= 2 &&
           cas_date_of(year_at(parts, year), values[!year], 1, days);
  }
  if (widths[0] == 4)
    return cas_date_of(year_at(parts, 0), values[1], values[2], days);
  /* 1.2.10 is a version. */
  if (parts->separator == '.' && widths[2] == 2 && widths[0] + widths[1] < 4)
    return FALSE;
  if (order == CAS_YEAR_FIRST)
    return cas_date_of(year_at(parts, 0), values[1], values[2], days);
  int day = order == CAS_MONTH_FIRST;
  return cas_date_of(year_at(parts, 2), values[!day], values[day], days);
}

gboolean cas_date_read(const char *text, CasDateOrder order, double *days) {
  Parts parts = {0};
  if (!split(text, &parts) ||
      !(parts.month ? settle_named(&parts, days) : settle_numbers(&parts, order, days)))
    return FALSE;
  *days += parts.seconds / 86400;
  return TRUE;
}

CasDateSpelling cas_date_spelling(const char *text) {
  Parts parts = {0};
  if (!split(text, &parts))
    return (CasDateSpelling){0};
  CasDateGrain grain = parts.count + (parts.month > 0) == 2 ? CAS_GRAIN_MONTH : CAS_GRAIN_DAY;
  if (parts.is_week || parts.is_quarter)
    grain = parts.is_week ? CAS_GRAIN_WEEK : CAS_GRAIN_QUARTER;
  return (CasDateSpelling){grain, parts.has_zone, parts.zone};
}

int cas_month_named(const char *word) {
  g_autofree char *bare = g_strndup(word, strcspn(word, "."));
  return find_month(bare);
}

gboolean cas_cell_is_date(const char *text) {
  Parts parts = {0};
  double days = 0;
  if (!split(text, &parts))
    return FALSE;
  for (CasDateOrder order = CAS_DAY_FIRST; !parts.month && order <= CAS_YEAR_FIRST; order++)
    if (settle_numbers(&parts, order, &days))
      return TRUE;
  return parts.month && settle_named(&parts, &days);
}

gboolean cas_date_read_bare(const char *text, double *days) {
  gsize digits = strspn(text, DIGITS);
  if (digits == 5 &&
      (cas_cell_plain_number(text, '.', days) || cas_cell_plain_number(text, ',', days))) {
    *days -= SERIAL_OF_1970;
    return *days >= FIRST_SERIAL_DAY && *days <= LAST_SERIAL_DAY;
  }
  char spelt[MAX_DATE_BYTES];
  if (digits <= 2 && text[digits] == '.' && strlen(text) == digits + 5)
    g_snprintf(spelt, sizeof spelt, "%.*s/%s", (int)digits, text, text + digits + 1);
  else if (!text[digits] && digits >= 8 && digits <= 14 && digits % 2 == 0 &&
           (digits == 8 || strncmp(text, "19", 2) >= 0))
    g_snprintf(spelt, sizeof spelt, "%.8sT%s", text, text + 8);
  else
    return FALSE;
  return cas_date_read(spelt, CAS_YEAR_FIRST, days);
}

gboolean cas_name_means_date(const char *name) {
  return g_regex_match_simple(
      "(?i)(?<!up|candi|vali|man|[ _]to[ _])date(?!d)|datum|fecha|yyyymmdd|^(day|dt)$", name, 0, 0);
}
