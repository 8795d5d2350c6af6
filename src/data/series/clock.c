#include "data/series/clock.h"

#include "core/error.h"
#include "data/series/days.h"

#include <math.h>

#define YEAR_DAYS 365.25
#define ALL_WEEK 0x7f
#define FARTHEST 1e15 /* ticks and origins stay where doubles count exactly */

static const char *const units[] = {"numbers", "seconds", "days", "months", NULL};
static const char *const styles[] = {"number", "year", "quarter", "month",
                                     "week",   "date", "time",    NULL};

static int count_open_days(const CasClock *clock) {
  return clock->weekdays ? __builtin_popcount(clock->weekdays) : 7;
}

/* The open days are numbered without a break. Both of these count from a Monday. */
static double day_of_open_day(const CasClock *clock, double index) {
  double week = floor(index / count_open_days(clock));
  int left = (int)(index - week * count_open_days(clock));
  int weekday = 0;
  while (weekday < 6 && (!cas_clock_is_open(clock, weekday) || left-- > 0))
    weekday++;
  return 7 * week + weekday + CAS_A_MONDAY;
}

/* A closed day gives the open one after it. */
static double open_day_of_day(const CasClock *clock, double day) {
  double index = floor((day - CAS_A_MONDAY) / 7) * count_open_days(clock);
  for (int weekday = 0; weekday < cas_weekday(day); weekday++)
    index += cas_clock_is_open(clock, weekday);
  return index;
}

static double day_in_month(const CasClock *clock, double month) {
  double first = cas_month_start(month);
  double last = cas_month_start(month + 1) - 1;
  double day = MIN(first + clock->day - 1, last);
  while (clock->weekday_rule && cas_weekday(day) >= 5)
    day += clock->weekday_rule;
  return day;
}

double cas_clock_time(const CasClock *clock, gint64 tick) {
  double count = clock->origin + (double)tick * clock->step;
  switch (clock->unit) {
  case CAS_CLOCK_NUMBERS:
    return count;
  case CAS_CLOCK_SECONDS:
    if (clock->steps_a_day > 0) {
      double index = floor((double)tick / clock->steps_a_day);
      return day_of_open_day(clock, index) +
             (count - index * clock->steps_a_day * clock->step) / CAS_DAY_SECONDS;
    }
    return count / CAS_DAY_SECONDS;
  case CAS_CLOCK_DAYS:
    return clock->weekdays ? day_of_open_day(clock, (double)tick) + clock->origin : count;
  case CAS_CLOCK_MONTHS:
    return day_in_month(clock, count);
  }
  g_assert_not_reached();
}

/* At most one away from the nearest. */
static double rough_tick(const CasClock *clock, double time) {
  double count = time;
  if (clock->unit == CAS_CLOCK_SECONDS && clock->steps_a_day > 0) {
    double since = time - clock->origin / CAS_DAY_SECONDS;
    double step = (since - floor(since)) * CAS_DAY_SECONDS / clock->step;
    gboolean is_open = cas_clock_is_open(clock, cas_weekday(since));
    return open_day_of_day(clock, floor(since)) * clock->steps_a_day +
           (is_open ? MIN(step, clock->steps_a_day) : 0);
  }
  if (clock->unit == CAS_CLOCK_DAYS && clock->weekdays)
    return open_day_of_day(clock, round(time - clock->origin));
  if (clock->unit == CAS_CLOCK_SECONDS)
    count = time * CAS_DAY_SECONDS;
  else if (clock->unit == CAS_CLOCK_MONTHS)
    count = cas_month_of(time);
  return (count - clock->origin) / clock->step;
}

gint64 cas_clock_tick(const CasClock *clock, double time) {
  gint64 rough = llround(fmax(-FARTHEST, fmin(rough_tick(clock, time), FARTHEST)));
  gint64 best = rough - 1;
  for (gint64 tick = rough; tick <= rough + 1; tick++)
    if (fabs(cas_clock_time(clock, tick) - time) < fabs(cas_clock_time(clock, best) - time))
      best = tick;
  return best;
}

double cas_clock_stride(const CasClock *clock) {
  const double days[] = {1, 1.0 / CAS_DAY_SECONDS, 1, YEAR_DAYS / 12};
  return clock->step * days[clock->unit];
}

static char *label_time(const CasClock *clock, GDateTime *moment) {
  g_autofree char *date = g_date_time_format(moment, "%F %T");
  GString *label = g_string_new(date);
  if (clock->unit == CAS_CLOCK_SECONDS && clock->step != floor(clock->step))
    g_string_append_printf(label, ".%03d", g_date_time_get_microsecond(moment) / 1000);
  if (clock->has_zone)
    g_string_append_printf(label, "%c%02d:%02d", clock->zone < 0 ? '-' : '+', ABS(clock->zone) / 60,
                           ABS(clock->zone) % 60);
  return g_string_free(label, FALSE);
}

char *cas_clock_label(const CasClock *clock, gint64 tick) {
  double time = cas_clock_time(clock, tick);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  if (clock->style == CAS_LABEL_NUMBER)
    return g_strdup(g_ascii_formatd(number, sizeof number, "%.12g", time + 0.0));
  g_autoptr(GDateTime) moment = cas_moment(time);
  int year = g_date_time_get_year(moment);
  int month = g_date_time_get_month(moment);
  switch (clock->style) {
  case CAS_LABEL_YEAR:
    return g_strdup_printf("%d", year);
  case CAS_LABEL_QUARTER:
    return g_strdup_printf("%d-Q%d", year, (month + 2) / 3);
  case CAS_LABEL_MONTH:
    return g_strdup_printf("%d-%02d", year, month);
  case CAS_LABEL_WEEK:
    return g_date_time_format(moment, "%G-W%V");
  case CAS_LABEL_TIME:
    return label_time(clock, moment);
  default:
    return g_date_time_format(moment, "%F");
  }
}

CasCalendarFacts cas_clock_facts(const CasClock *clock, gint64 tick) {
  CasCalendarFacts facts = {NAN, NAN, NAN, -1, -1, -1, -1};
  if (clock->unit == CAS_CLOCK_NUMBERS)
    return facts;
  if (clock->unit == CAS_CLOCK_MONTHS) {
    double month = clock->origin + (double)tick * clock->step;
    facts.n_days = (int)(cas_month_start(month + clock->step) - cas_month_start(month));
    if (fmod(clock->step, 12) != 0) {
      facts.month = (int)cas_modulo(month, 12) + 1;
      facts.of_year = (facts.month - 1) / 12.0;
    }
    return facts;
  }
  /* Rounding must not put midnight into the day before. */
  double time = cas_clock_time(clock, tick) + 1e-9;
  double month = cas_month_of(time);
  double january = month - cas_modulo(month, 12);
  double new_year = cas_month_start(january);
  facts.month = (int)(month - january) + 1;
  facts.day = (int)(time - cas_month_start(month)) + 1;
  facts.of_year = (time - new_year) / (cas_month_start(january + 12) - new_year);
  if (clock->unit == CAS_CLOCK_SECONDS)
    facts.of_day = time - floor(time);
  if (clock->unit == CAS_CLOCK_SECONDS || fmod(clock->step, 7) != 0) {
    facts.weekday = cas_weekday(time);
    facts.of_week = cas_modulo(time - CAS_A_MONDAY, 7) / 7;
  }
  return facts;
}

int cas_clock_seasons(const CasClock *clock, double seasons[CAS_MAX_SEASONS]) {
  double lengths[CAS_MAX_SEASONS] = {0};
  if (clock->unit == CAS_CLOCK_MONTHS) {
    lengths[2] = 12 / clock->step;
  } else if (clock->unit != CAS_CLOCK_NUMBERS) {
    double a_day = clock->unit == CAS_CLOCK_DAYS ? 1 : CAS_DAY_SECONDS;
    lengths[0] = clock->steps_a_day > 0 ? clock->steps_a_day : a_day / clock->step;
    lengths[1] = lengths[0] * count_open_days(clock);
    lengths[2] = lengths[1] * YEAR_DAYS / 7;
  }
  int count = 0;
  for (int i = 0; i < CAS_MAX_SEASONS; i++)
    if (lengths[i] >= 2 && (count == 0 || lengths[i] > seasons[count - 1]))
      seasons[count++] = lengths[i];
  return count;
}

typedef enum {
  STEPS,
  SECONDS,
  MINUTES,
  HOURS,
  WEEKDAYS,
  DAYS,
  WEEKS,
  MONTHS,
  QUARTERS,
  YEARS
} Word;

static char *count_in_words(Word word, int n) {
  const char *const formats[] = {g_dngettext(GETTEXT_PACKAGE, "%d time step", "%d time steps", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d second", "%d seconds", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d minute", "%d minutes", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d hour", "%d hours", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d weekday", "%d weekdays", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d day", "%d days", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d week", "%d weeks", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d month", "%d months", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d quarter", "%d quarters", n),
                                 g_dngettext(GETTEXT_PACKAGE, "%d year", "%d years", n)};
  return g_strdup_printf(formats[word], n);
}

char *cas_clock_describe(const CasClock *clock, int n_steps) {
  static const struct {
    CasClockUnit unit;
    Word word;
    double size;
  } longest_first[] = {{CAS_CLOCK_MONTHS, YEARS, 12},    {CAS_CLOCK_MONTHS, QUARTERS, 3},
                       {CAS_CLOCK_MONTHS, MONTHS, 1},    {CAS_CLOCK_DAYS, WEEKS, 7},
                       {CAS_CLOCK_DAYS, DAYS, 1},        {CAS_CLOCK_SECONDS, HOURS, 3600},
                       {CAS_CLOCK_SECONDS, MINUTES, 60}, {CAS_CLOCK_SECONDS, SECONDS, 1}};
  if (clock->unit == CAS_CLOCK_DAYS && clock->weekdays == CAS_MONDAY_TO_FRIDAY)
    return count_in_words(WEEKDAYS, n_steps);
  for (gsize i = 0; i < G_N_ELEMENTS(longest_first); i++) {
    double count = clock->step / longest_first[i].size;
    if (longest_first[i].unit != clock->unit || count != floor(count))
      continue;
    if (count == 1)
      return count_in_words(longest_first[i].word, n_steps);
    g_autofree char *step = count_in_words(longest_first[i].word, (int)count);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d step of %s", "%d steps of %s", n_steps),
                           n_steps, step);
  }
  return count_in_words(STEPS, n_steps);
}

void cas_clock_write(const CasClock *clock, JsonBuilder *json) {
  cas_json_add_text(json, "unit", units[clock->unit]);
  cas_json_add_text(json, "labels", styles[clock->style]);
  cas_json_add_real(json, "step", clock->step);
  cas_json_add_real(json, "origin", clock->origin);
  cas_json_add_int(json, "weekdays", clock->weekdays);
  cas_json_add_int(json, "steps_a_day", clock->steps_a_day);
  cas_json_add_int(json, "day", clock->day);
  cas_json_add_int(json, "weekday_rule", clock->weekday_rule);
  if (clock->has_zone)
    cas_json_add_int(json, "zone", clock->zone);
}

CasClock cas_clock_read(CasJsonReader *json, JsonObject *object) {
  CasClock clock = {.unit = cas_json_choice(json, object, "unit", units),
                    .style = cas_json_choice(json, object, "labels", styles),
                    .step = cas_json_real(json, object, "step"),
                    .origin = cas_json_real(json, object, "origin"),
                    .weekdays = cas_json_int(json, object, "weekdays", 0, ALL_WEEK),
                    .steps_a_day = cas_json_int(json, object, "steps_a_day", 0, G_MAXINT),
                    .day = cas_json_int(json, object, "day", 0, 31),
                    .weekday_rule = cas_json_int(json, object, "weekday_rule", -1, 1),
                    .has_zone = cas_json_has(object, "zone")};
  if (clock.has_zone)
    clock.zone = cas_json_int(json, object, "zone", -G_MAXINT16, G_MAXINT16);
  const double least[] = {G_MINDOUBLE, 0.001, 1, 1};
  const double most[] = {1e31, 1e9, 1e7, 1e6};
  gboolean is_sound = clock.step >= least[clock.unit] && clock.step <= most[clock.unit] &&
                      fabs(clock.origin) <= most[clock.unit];
  cas_json_require(json, is_sound, "step");
  return is_sound ? clock : (CasClock){.step = 1};
}
