/* Series as people save them. Each row's value is its number in time, so any slip in the order or
 * the steps shows in the values. */
#include "data/load.h"
#include "data/series/series.h"
#include "tests/support/support.h"

#include <math.h>

typedef GDateTime *Step(GDateTime *start, int i);

static GDateTime *months(GDateTime *start, int i) {
  return g_date_time_add_months(start, i);
}

static GDateTime *quarters(GDateTime *start, int i) {
  return g_date_time_add_months(start, 3 * i);
}

static GDateTime *years(GDateTime *start, int i) {
  return g_date_time_add_years(start, i);
}

static GDateTime *days(GDateTime *start, int i) {
  return g_date_time_add_days(start, i);
}

static GDateTime *weeks(GDateTime *start, int i) {
  return g_date_time_add_weeks(start, i);
}

static GDateTime *four_weeks(GDateTime *start, int i) {
  return g_date_time_add_weeks(start, 4 * i);
}

static GDateTime *hours(GDateTime *start, int i) {
  return g_date_time_add_hours(start, i);
}

static GDateTime *quarter_hours(GDateTime *start, int i) {
  return g_date_time_add_minutes(start, 15 * i);
}

static GDateTime *tenths(GDateTime *start, int i) {
  return g_date_time_add(start, (gint64)100000 * i);
}

static GDateTime *month_ends(GDateTime *start, int i) {
  g_autoptr(GDateTime) next = g_date_time_add_months(start, i + 1);
  return g_date_time_add_days(next, -1);
}

static GDateTime *quarter_ends(GDateTime *start, int i) {
  return month_ends(start, 3 * i + 2);
}

static GDateTime *last_weekdays(GDateTime *start, int i) {
  g_autoptr(GDateTime) end = month_ends(start, i);
  return g_date_time_add_days(end, MIN(5 - g_date_time_get_day_of_week(end), 0));
}

static GDateTime *first_weekdays(GDateTime *start, int i) {
  g_autoptr(GDateTime) first = months(start, i);
  int weekday = g_date_time_get_day_of_week(first);
  return g_date_time_add_days(first, weekday > 5 ? 8 - weekday : 0);
}

static GDateTime *fifths(GDateTime *start, int i) {
  return g_date_time_add_full(start, 0, i, 4, 0, 0, 0);
}

static GDateTime *weekdays(GDateTime *start, int i) {
  return g_date_time_add_days(start, i / 5 * 7 + i % 5);
}

static GDateTime *three_a_week(GDateTime *start, int i) {
  return g_date_time_add_days(start, i / 3 * 7 + i % 3 * 2);
}

static GDateTime *office_hours(GDateTime *start, int i) {
  g_autoptr(GDateTime) day = weekdays(start, i / 8);
  return g_date_time_add_full(day, 0, 0, 0, 9 + i % 8, 30, 0);
}

static GDateTime *night_hours(GDateTime *start, int i) {
  return g_date_time_add_hours(start, i / 6 * 24 + 21 + i % 6);
}

static GDateTime *jittered_hours(GDateTime *start, int i) {
  return g_date_time_add_seconds(start, 3600.0 * i + (i * 7919 % 401 - 200));
}

static GDateTime *jittered_days(GDateTime *start, int i) {
  return g_date_time_add_minutes(start, 1440 * i + 480 + (i * 7919 % 181 - 90));
}

static GDateTime *jittered_midnights(GDateTime *start, int i) {
  return g_date_time_add_seconds(start, 86400.0 * i + (i * 7919 % 41 - 20));
}

/* From Monday, 1 January 2018. "%q" is the quarter. */
static GString *write_rows(const char *header, const char *format, Step *step, int count) {
  g_autoptr(GDateTime) start = g_date_time_new_utc(2018, 1, 1, 0, 0, 0);
  GString *text = g_string_new(header);
  for (int i = 0; i < count; i++) {
    g_autoptr(GDateTime) moment = step(start, i);
    g_autoptr(GString) own = g_string_new(format);
    g_string_replace(own, "%q", (char[]){(char)('1' + (g_date_time_get_month(moment) - 1) / 3), 0},
                     0);
    g_autofree char *time = g_date_time_format(moment, own->str);
    g_string_append_printf(text, "\n%s,%d.5", time, i);
  }
  return text;
}

static CasTable *load(const char *text) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = cas_test_write("series.csv", text);
  CasTable *table = cas_table_load(path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  return table;
}

static CasSeriesSet *read_with(const char *text, CasTaskOptions options) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = load(text);
  CasSeriesSet *set = cas_series_from_table(table, &options, &error);
  g_assert_no_error(error);
  return set;
}

static CasSeriesSet *read_text(const char *text) {
  return read_with(text, (CasTaskOptions){0});
}

static void assert_refused(const char *text, CasTaskOptions options, const char *cause) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = load(text);
  g_test_message("Expecting: %s", cause);
  g_assert_null(cas_series_from_table(table, &options, &error));
  cas_assert_contains(error->message, cause);
}

static void assert_remark(const CasSeriesSet *set, const char *part) {
  g_autoptr(GString) all = g_string_new(NULL);
  for (guint i = 0; i < set->remarks->len; i++)
    g_string_append(all, set->remarks->pdata[i]);
  cas_assert_contains(all->str, part);
}

static void assert_counts_up(const CasSeries *series, int count, int n_missing) {
  g_assert_cmpint(series->n_steps, ==, count);
  for (int i = 0; i < count; i++)
    if (isnan(series->values[i]))
      n_missing--;
    else
      g_assert_cmpfloat(series->values[i], ==, i + 0.5);
  g_assert_cmpint(n_missing, ==, 0);
}

/* The labels of the next two steps, between commas. */
static void assert_next(const CasSeriesSet *set, const char *expected) {
  gint64 next = set->series->first + set->series->n_steps;
  g_autofree char *first = cas_clock_label(&set->format->clock, next);
  g_autofree char *second = cas_clock_label(&set->format->clock, next + 1);
  g_autofree char *both = g_strjoin(",", first, second, NULL);
  g_assert_cmpstr(both, ==, expected);
}

static CasSeriesFormat *save_and_open(const CasSeriesFormat *format) {
  g_autoptr(JsonBuilder) builder = json_builder_new();
  json_builder_begin_object(builder);
  cas_series_format_write(format, builder);
  json_builder_end_object(builder);
  g_autofree char *text = cas_json_to_text(builder, FALSE);
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
  g_autoptr(JsonParser) parser = cas_json_parse(bytes, NULL);
  CasJsonReader reader = {0};
  CasSeriesFormat *opened = cas_series_format_read(&reader, cas_json_root(parser));
  g_assert_cmpstr(reader.bad_member, ==, NULL);
  return opened;
}

static CasSeriesSet *read_newer(const CasSeriesSet *set, const char *text, GError **error) {
  g_autoptr(CasSeriesFormat) format = save_and_open(set->format);
  g_autofree char *path = cas_test_write("newer.csv", text);
  return cas_series_load(format, path, NULL, NULL, error);
}

/* The header, and then row `first + i * stride` (modulo their number) for each i, but for those
 * from `from` up to `to`. */
static char *rearrange(const char *text, int first, int stride, int from, int to) {
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  int count = (int)g_strv_length(lines) - 1;
  GString *out = g_string_new(lines[0]);
  for (int i = 0; i < count; i++) {
    int row = (first + i * stride) % count;
    if (row < from || row >= to)
      g_string_append_printf(out, "\n%s", lines[1 + row]);
  }
  return g_string_free(out, FALSE);
}

static const struct {
  const char *header, *format;
  Step *step;
  int count;
  const char *next, *one_step;
  double season;
} spellings[] = {
    {"Month,y", "%Y-%m", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%F", months, 36, "2021-01-01,2021-02-01", "1 month", 12},
    {"Month,y", "%b %Y", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%b-%y", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%b %y", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%y-%b", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%Y%m", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%Y.%m", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,y", "%YM%m", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Date,y", "%d/%m/%Y", months, 36, "2021-01-01,2021-02-01", "1 month", 12},
    {"Date,y", "%m/%d/%Y", months, 36, "2021-01-01,2021-02-01", "1 month", 12},
    {"Year,Month,y", "%Y,%-m", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Month,Year,y", "%B,%Y", months, 36, "2021-01,2021-02", "1 month", 12},
    {"Date,y", "%F", month_ends, 36, "2021-01-31,2021-02-28", "1 month", 12},
    {"Date,y", "%F", fifths, 36, "2021-01-05,2021-02-05", "1 month", 12},
    {"Date,y", "%F", last_weekdays, 36, "2021-01-29,2021-02-26", "1 month", 12},
    {"Date,y", "%F", first_weekdays, 40, "2021-05-03,2021-06-01", "1 month", 12},
    {"Quarter,y", "%Y Q%q", quarters, 24, "2024-Q1,2024-Q2", "1 quarter", 4},
    {"Quarter,y", "Q%q %Y", quarters, 24, "2024-Q1,2024-Q2", "1 quarter", 4},
    {"Quarter,y", "%Yq%q", quarters, 24, "2024-Q1,2024-Q2", "1 quarter", 4},
    {"Quarter,y", "%qQ%Y", quarters, 24, "2024-Q1,2024-Q2", "1 quarter", 4},
    {"Quarter,y", "%Y%q", quarters, 24, "2024-Q1,2024-Q2", "1 quarter", 4},
    {"Year,Quarter,y", "%Y,Q%q", quarters, 24, "2024-Q1,2024-Q2", "1 quarter", 4},
    {"Date,y", "%F", quarter_ends, 24, "2024-03-31,2024-06-30", "1 quarter", 4},
    {"Year,y", "%Y", years, 24, "2042,2043", "1 year", 0},
    {"Date,y", "%F", years, 24, "2042-01-01,2043-01-01", "1 year", 0},
    {"Week,y", "%F", weeks, 60, "2019-02-25,2019-03-04", "1 week", 365.25 / 7},
    {"Week,y", "%G-W%V", weeks, 156, "2020-W53,2021-W01", "1 week", 365.25 / 7},
    {"Week,y", "%G%V", weeks, 156, "2020-W53,2021-W01", "1 week", 365.25 / 7},
    {"Year,Week,y", "%G,%V", weeks, 156, "2020-W53,2021-W01", "1 week", 365.25 / 7},
    {"Date,y", "%F", four_weeks, 30, "2020-04-20,2020-05-18", "1 step of 4 weeks", 365.25 / 28},
    {"Date,y", "%d.%m.%Y", days, 58, "2018-02-28,2018-03-01", "1 day", 7},
    {"Date,y", "%-d/%-m/%y", days, 58, "2018-02-28,2018-03-01", "1 day", 7},
    {"When,y", "%Y%m%d", days, 58, "2018-02-28,2018-03-01", "1 day", 7},
    {"Year,Month,Day,y", "%Y,%-m,%-d", days, 58, "2018-02-28,2018-03-01", "1 day", 7},
    {"Date,y", "%F", weekdays, 59, "2018-03-23,2018-03-26", "1 weekday", 5},
    {"Date,y", "%F", three_a_week, 59, "2018-05-18,2018-05-21", "1 day", 3},
    {"Date,y", "%F %R", jittered_days, 58, "2018-02-28,2018-03-01", "1 day", 7},
    {"Date,y", "%F %T", jittered_midnights, 58, "2018-02-28,2018-03-01", "1 day", 7},
    {"Time,y", "%F %R", hours, 95, "2018-01-04 23:00:00,2018-01-05 00:00:00", "1 hour", 24},
    {"Time,y", "%s", hours, 95, "2018-01-04 23:00:00,2018-01-05 00:00:00", "1 hour", 24},
    {"Time,y", "%s000", hours, 95, "2018-01-04 23:00:00,2018-01-05 00:00:00", "1 hour", 24},
    {"Date,Hour,y", "%F,%-H", hours, 95, "2018-01-04 23:00:00,2018-01-05 00:00:00", "1 hour", 24},
    {"Time,y", "%F %T", jittered_hours, 95, "2018-01-04 23:00:00,2018-01-05 00:00:00", "1 hour",
     24},
    {"Time,y", "%FT%TZ", hours, 95, "2018-01-04 23:00:00+00:00,2018-01-05 00:00:00+00:00", "1 hour",
     24},
    {"Date,Time,y", "%F,%R", quarter_hours, 191, "2018-01-02 23:45:00,2018-01-03 00:00:00",
     "1 step of 15 minutes", 96},
    {"Time,y", "%F %R", office_hours, 119, "2018-01-19 16:30:00,2018-01-22 09:30:00", "1 hour", 8},
    {"Time,y", "%F %R", night_hours, 119, "2018-01-21 02:00:00,2018-01-21 21:00:00", "1 hour", 6},
    {"Time,y", "%F %T.%f", tenths, 59, "2018-01-01 00:00:05.900,2018-01-01 00:00:06.000",
     "1 time step", 864000},
    {"Step,y", "%-j", days, 58, "59,60", "1 time step", 0},
    {"Day,y", "%-j", weeks, 50, "351,358", "1 time step", 0},
    {"Week,y", "Week %-V", weeks, 50, "51,52", "1 time step", 0},
};

/* In order, newest first, shuffled, with steps missing, and as newer data. */
static void test_spellings(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
    int count = spellings[i].count;
    g_test_message("%s as %s", spellings[i].header, spellings[i].format);
    g_autoptr(GString) rows =
        write_rows(spellings[i].header, spellings[i].format, spellings[i].step, count);
    const int orders[][4] = {{0, 1}, {count - 1, count - 1}, {3, 11}, {0, 1, 14, 16}};
    for (gsize o = 0; o < G_N_ELEMENTS(orders); o++) {
      g_autofree char *text =
          rearrange(rows->str, orders[o][0], orders[o][1], orders[o][2], orders[o][3]);
      g_autoptr(CasSeriesSet) set = read_text(text);
      g_assert_cmpint(set->n_series, ==, 1);
      g_assert_cmpint(set->format->n_others, ==, 0);
      assert_counts_up(set->series, count, orders[o][3] - orders[o][2]);
      assert_next(set, spellings[i].next);
      g_autofree char *step = cas_clock_describe(&set->format->clock, 1);
      g_assert_cmpstr(step, ==, spellings[i].one_step);
      double seasons[CAS_MAX_SEASONS] = {0};
      cas_clock_seasons(&set->format->clock, seasons);
      g_assert_cmpfloat_with_epsilon(seasons[0], spellings[i].season, 1e-6);
      if (o > 0)
        continue;
      g_autoptr(GError) error = NULL;
      g_autofree char *latest = rearrange(rows->str, 0, 1, 0, count - 9);
      g_autoptr(CasSeriesSet) newer = read_newer(set, latest, &error);
      g_assert_no_error(error);
      g_assert_cmpint(newer->series->first, ==, set->series->first + count - 9);
      assert_next(newer, spellings[i].next);
    }
  }
}

static void test_day_first_fifths(void) {
  g_autoptr(GString) text = write_rows("Date,y", "%d/%m/%Y", fifths, 30);
  g_autoptr(CasSeriesSet) set = read_text(text->str);
  assert_next(set, "2020-07-05,2020-08-05");
  g_autoptr(GString) few = write_rows("Date,y", "%d/%m/%Y", months, 10);
  assert_refused(few->str, (CasTaskOptions){0}, "--date-order");
}

static void test_fractions(void) {
  g_autoptr(GString) of_years = g_string_new("time,y");
  g_autoptr(GString) of_seconds = g_string_new("t,y");
  for (int i = 0; i < 3000; i++) {
    g_string_append_printf(of_years, "\n%d.%03d,%d.5", 1749 + i / 12, (i % 12 * 1000 + 6) / 12, i);
    g_string_append_printf(of_seconds, "\n%d.%d,%d.5", i / 10, i % 10, i);
  }
  g_autoptr(GString) serials = g_string_new("Time,y");
  for (int i = 0; i < 72; i++)
    g_string_append_printf(serials, "\n%d.%05d,%d.5", 44208 + i / 24, (i % 24 * 100000 + 12) / 24,
                           i);
  g_autoptr(CasSeriesSet) hourly = read_text(serials->str);
  assert_counts_up(hourly->series, 72, 0);
  assert_next(hourly, "2021-01-15 00:00:00,2021-01-15 01:00:00");
  g_autoptr(CasSeriesSet) monthly = read_text(of_years->str);
  assert_counts_up(monthly->series, 3000, 0);
  assert_next(monthly, "1999-01,1999-02");
  g_autoptr(CasSeriesSet) quick = read_text(of_seconds->str);
  assert_counts_up(quick->series, 3000, 0);
  assert_next(quick, "300,300.1");
}

/* Hours in Berlin from 1 March 2018, or every 24th of them by the local clock. */
static GString *write_berlin(int count, gboolean with_offsets, int stride) {
  g_autoptr(GDateTime) start = g_date_time_new_utc(2018, 3, 1, 0, 0, 0);
  GString *text = g_string_new("Time,y");
  for (int i = 0; i < count; i++) {
    gboolean is_summer = i * stride >= 24 * 24 + 2 && i * stride < 241 * 24 + 2;
    g_autoptr(GDateTime) local = hours(start, i * stride + (is_summer && stride == 1));
    g_autofree char *time = g_date_time_format(local, "%FT%T");
    g_string_append_printf(text, "\n%s%s,%d.5", time,
                           !with_offsets ? ""
                           : is_summer   ? "+02:00"
                                         : "+01:00",
                           i);
  }
  return text;
}

static void test_daylight_saving(void) {
  g_autoptr(GString) zoned = write_berlin(5832, TRUE, 1);
  g_autoptr(CasSeriesSet) even = read_text(zoned->str);
  assert_counts_up(even->series, 5832, 0);
  assert_next(even, "2018-10-30 00:00:00+01:00,2018-10-30 01:00:00+01:00");
  g_assert_cmpuint(even->remarks->len, ==, 0);

  g_autoptr(GString) local = write_berlin(5832, FALSE, 1);
  g_autoptr(CasSeriesSet) set = read_text(local->str);
  assert_next(set, "2018-10-30 00:00:00,2018-10-30 01:00:00");
  assert_remark(set, "1 step has no value (2018-03-25 02:00:00)");
  assert_remark(set, "they are averaged");
  g_assert_cmpfloat(set->series->values[241 * 24 + 2], ==, 241 * 24 + 2);

  g_autoptr(GString) midnights = write_berlin(61, TRUE, 24);
  g_autoptr(CasSeriesSet) daily = read_text(midnights->str);
  assert_counts_up(daily->series, 61, 0);
  assert_next(daily, "2018-05-01,2018-05-02");
}

static char *change(GString *text, const char *from, const char *to) {
  g_assert_cmpuint(g_string_replace(text, from, to, 1), ==, 1);
  return g_string_free(text, FALSE);
}

static GString *three_years(void) {
  return write_rows("Month,Sales", "%Y-%m", months, 36);
}

static void test_two_rows_a_date(void) {
  g_autofree char *twice = change(three_years(), "2018-03,2.5", "2018-03,2.5\n2018-03,2.5");
  g_autoptr(CasSeriesSet) same = read_text(twice);
  assert_counts_up(same->series, 36, 0);
  assert_remark(same, "counts once (line 5)");
  g_autofree char *two = change(three_years(), "2018-03,2.5", "2018-03,1.5\n2018-03,3.5");
  g_autoptr(CasSeriesSet) mean = read_text(two);
  assert_counts_up(mean->series, 36, 0);
  assert_remark(mean, "averaged (line 5)");
  g_autoptr(GString) many = write_rows("Date,Sales", "%F", office_hours, 200);
  assert_refused(many->str, (CasTaskOptions){0}, "--group");
}

static void test_mistyped_years(void) {
  g_autofree char *late =
      change(write_rows("Time,y", "%F %R", quarter_hours, 99), "2018-01-01 03", "2918-01-01 03");
  assert_refused(late, (CasTaskOptions){0}, "Line 14 has the time 2918-01-01 03:00:00");
  g_autofree char *early = change(three_years(), "2019-03", "1019-03");
  g_autoptr(CasSeriesSet) set = read_text(early);
  assert_counts_up(set->series, 36, 1);
  assert_remark(set, "(line 16). Is its year right?");
  g_autofree char *long_year = change(write_rows("Year,y", "%Y", years, 30), "2020", "20200");
  g_autoptr(CasSeriesSet) yearly = read_text(long_year);
  assert_counts_up(yearly->series, 30, 1);
  assert_remark(yearly, "no time and is left out (line 4)");
  g_autofree char *step = change(write_rows("Step,y", "%-j", days, 30), "\n20,", "\n2000000000,");
  assert_refused(step, (CasTaskOptions){0}, "Line 21");
  g_autoptr(GString) block = write_rows("Time,y", "%F %R", hours, 96);
  g_string_replace(block, "2018-01-02", "2918-01-02", 0);
  assert_refused(block->str, (CasTaskOptions){0}, "The longest gap");
  g_autoptr(GString) future = write_rows("Time,y", "%F %R", hours, 96);
  g_autoptr(CasSeriesSet) bounded =
      read_text(g_string_append(future, "\n2018-01-05 00:00,\n2918-01-05 01:00,")->str);
  g_assert_cmpint(bounded->series->n_ahead, ==, 1);
}

static GDateTime *at_random(GDateTime *start, int i) {
  return g_date_time_add_seconds(start, 3000.0 * i + i * i * 7919 % 2900);
}

static void test_uneven_times(void) {
  g_autoptr(GString) text = write_rows("Time,y", "%F %T", at_random, 200);
  assert_refused(text->str, (CasTaskOptions){0}, "not evenly spaced");
  g_autoptr(CasSeriesSet) set =
      read_with(text->str, (CasTaskOptions){.ignored = (const char *[]){"Time", NULL}});
  assert_counts_up(set->series, 200, 0);
}

static void test_closed_days(void) {
  g_autofree char *saturday = change(write_rows("Date,y", "%F", weekdays, 100), "\n2018-01-08",
                                     "\n2018-01-06,77\n2018-01-07,\n2018-01-08");
  g_autoptr(CasSeriesSet) set = read_text(saturday);
  assert_counts_up(set->series, 100, 0);
  assert_remark(set, "outside the usual days or hours and is left out (line 7)");
  CasCalendarFacts facts = cas_clock_facts(&set->format->clock, set->series->first + 24);
  g_assert_cmpint(facts.weekday, ==, 4);
  g_assert_cmpint(facts.month, ==, 2);
  g_assert_cmpint(facts.day, ==, 2);
  g_assert_cmpfloat_with_epsilon(facts.of_year, 32 / 365.0, 1e-6);
  g_assert_true(isnan(facts.of_day));
}

static void test_sheet_habits(void) {
  g_autoptr(GString) text = g_string_new("Sales report\n\nYear,Month,Sales");
  for (int i = 0; i < 36; i++) {
    g_autofree char *year = i % 12 == 0 ? g_strdup_printf("%d", 2018 + i / 12) : g_strdup("");
    g_string_append_printf(text, "\n%s,%.3s,\"$1,%03d.50\"", year,
                           &"JanFebMarAprMayJunJulAugSepOctNovDec"[(gsize)3 * (i % 12)], i);
  }
  g_autoptr(CasSeriesSet) set = read_text(g_string_append(text, "\nTotal,,\"$36,648.00\"")->str);
  g_assert_cmpint(set->series->n_steps, ==, 36);
  g_assert_cmpfloat(set->series->values[35], ==, 1035.5);
  assert_next(set, "2021-01,2021-02");
  g_autoptr(GString) summed = g_string_append(three_years(), "\n,648");
  g_autoptr(CasSeriesSet) other = read_text(summed->str);
  assert_counts_up(other->series, 36, 0);
  assert_refused("Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n2018,1,2,3,4,5,6,7,8,9,8,7,"
                 "6\n2019,2,3,4,5,6,7,8,9,8,7,6,5\n2020,3,4,5,6,7,8,9,8,7,6,5,4",
                 (CasTaskOptions){0}, "side by side");
  assert_refused("Month,2018,2019\nJan,1,2\nFeb,3,5\nMar,2,4", (CasTaskOptions){0},
                 "years stand side by side");
  g_autoptr(CasSeriesSet) priced =
      read_text("Month,Sales,Price\n2018-01,70,5\n2018-02,90,4\n2018-03,50,6\n2018-04,,3");
  g_assert_cmpstr(priced->format->target.name, ==, "Sales");
  assert_remark(priced, "“Price” has values for the steps ahead");
}

static void test_no_time(void) {
  g_autoptr(GString) text = write_rows("Month,Sales", "%-m", months, 36);
  g_autoptr(CasSeriesSet) set = read_text(text->str);
  assert_counts_up(set->series, 36, 0);
  assert_next(set, "37,38");
  assert_remark(set, "each row is one step");
  g_autoptr(CasSeriesSet) lone = read_text("Sales\n0.5\n1.5\n2.5\n3.5");
  assert_counts_up(lone->series, 4, 0);
  assert_refused("Name,Sales\nab,1\ncd,2\nef,4", (CasTaskOptions){.time = "Name"}, "it holds “ab”");
  assert_refused("Date,Sky\n2018-01-01,wet\n2018-01-02,dry", (CasTaskOptions){0},
                 "no column of numbers");
}

/* North has 40 days and South the last 25 of them; both have prices for 3 more. */
static GString *write_shops(const char *north, const char *south) {
  GString *text = g_string_new("Date,Shop,Sky,Price,Sales");
  for (int day = 0; day < 43; day++)
    for (int shop = 0; shop <= (day >= 15); shop++) {
      g_string_append_printf(text, "\n2018-%02d-%02d,%s,%s,%d.25,", 1 + day / 31, 1 + day % 31,
                             shop ? south : north, (day + shop * day / 2) % 3 ? "dry" : "wet",
                             day + 100 * shop);
      if (day < 40)
        g_string_append_printf(text, "%d.5", day - 15 * shop);
    }
  return text;
}

static void assert_shops(const CasSeriesSet *set, const char *second) {
  g_assert_cmpint(set->n_series, ==, 2);
  assert_counts_up(&set->series[0], 40, 0);
  assert_counts_up(&set->series[1], 25, 0);
  g_assert_cmpstr(set->series[1].name, ==, second);
  g_assert_cmpint(set->series[1].first, ==, set->series[0].first + 15);
  g_assert_cmpint(set->series[1].n_ahead, ==, 3);
  g_assert_cmpint(set->format->n_others, ==, 2);
  g_assert_true(set->format->others[0].is_known_ahead);
  g_assert_false(set->format->others[1].is_known_ahead);
  g_assert_cmpfloat(set->series[1].others[0][27], ==, 142.25);
  g_assert_cmpstr(set->format->others[1].categories->pdata[(int)set->series[0].others[1][3]], ==,
                  "wet");
}

static void test_groups(void) {
  const char *const cases[][3] = {
      {"North", "South", NULL}, {"7", "9", NULL}, {"North", "South", "Shop"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) text = write_shops(cases[i][0], cases[i][1]);
    g_autoptr(CasSeriesSet) set =
        read_with(text->str, (CasTaskOptions){.group = cases[i][2],
                                              .known_ahead = (const char *[]){"Price", NULL}});
    assert_shops(set, cases[i][1]);
    g_autoptr(CasSeriesSet) newer = read_newer(set, text->str, NULL);
    assert_shops(newer, cases[i][1]);
  }
  g_autoptr(GString) text = g_string_new("Year,Month,Store,Item,Sales");
  for (int i = 0; i < 6 * 24; i++)
    g_string_append_printf(text, "\n%d,%d,%c,%d,%d.5", 2018 + i % 24 / 12, 1 + i % 12, 'A' + i / 72,
                           i / 24 % 3, i % 24);
  g_autoptr(CasSeriesSet) set = read_text(text->str);
  g_assert_cmpint(set->n_series, ==, 6);
  g_assert_cmpstr(set->series[5].name, ==, "2 / B");
  assert_counts_up(&set->series[5], 24, 0);
}

static void test_small_group(void) {
  g_autoptr(GString) text = write_rows("Date,Shop,Sales", "%F,Old", days, 200);
  g_autoptr(GString) few = write_rows("", "%F,New", days, 12);
  g_autoptr(CasSeriesSet) set = read_text(g_string_append(text, few->str)->str);
  g_assert_cmpint(set->n_series, ==, 2);
  assert_counts_up(&set->series[1], 12, 0);
}

static void test_financial_years(void) {
  g_autoptr(GString) text = g_string_new("Year,y");
  for (int i = 29; i >= 0; i--)
    g_string_append_printf(text, "\n%d/%02d,%d.5", 1990 + i, (91 + i) % 100, i);
  g_autoptr(CasSeriesSet) set = read_text(text->str);
  assert_counts_up(set->series, 30, 0);
  assert_next(set, "2020,2021");
  g_string_assign(text, "Year,y");
  for (int i = 0; i < 12; i++)
    g_string_append_printf(text, "\n%d-%02d,%d.5", 2000 + i, i + 1, i);
  g_autoptr(CasSeriesSet) like_months = read_text(text->str);
  assert_counts_up(like_months->series, 12, 0);
  assert_next(like_months, "2012,2013");
}

static void test_newer_faults(void) {
  g_autoptr(GString) text = three_years();
  g_autoptr(CasSeriesSet) set = read_text(text->str);
  g_autoptr(GString) daily = write_rows("Month,Sales", "%F", days, 40);
  const char *const cases[][2] = {
      {daily->str, "1 day apart, but the forecast was made for 1 month"},
      {"Month,Costs\n2021-01,3\n2021-02,4", "“Sales”, which is missing"},
      {"Month,Sales\n2021-01,3\n2021-02,4x4\n2021-03,4", "Line 3"}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(read_newer(set, cases[i][0], &error));
    cas_assert_contains(error->message, cases[i][1]);
  }
}

static void assert_likeness(GString *text, CasSeriesLikeness expected) {
  g_autoptr(CasTable) table = load(text->str);
  g_assert_cmpint(cas_table_series_likeness(table), ==, expected);
  g_string_free(text, TRUE);
}

static void test_likeness(void) {
  assert_likeness(three_years(), CAS_SERIES_PLAIN);
  assert_likeness(write_rows("Year,Month,y", "%Y,%m", months, 36), CAS_SERIES_PLAIN);
  assert_likeness(write_shops("North", "South"), CAS_SERIES_POSSIBLE);
  assert_likeness(write_rows("x,y", "%-j", days, 36), CAS_SERIES_POSSIBLE);
  assert_likeness(write_rows("id,size,y", "%-j,%u", days, 36), CAS_SERIES_NO);
  assert_likeness(write_rows("Date,y", "%F", office_hours, 200), CAS_SERIES_NO);
  g_autoptr(GString) text = write_rows("Month,y", "%Y-%m", months, 100);
  g_autoptr(CasSeriesSet) set = read_text(text->str);
  g_assert_cmpint(cas_series_usual_horizon(set), ==, 12);
  g_autoptr(CasTable) table = load(text->str);
  g_autofree char *hint = cas_series_suggest_forecast(table);
  cas_assert_contains(hint, "“y” 12 months ahead, train with --forecast 12.");
  g_autofree char *sentence = cas_series_describe(set);
  g_assert_cmpstr(sentence, ==, "“y” is a series of 100 months, from 2018-01 to 2026-04.");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/series/spellings", test_spellings);
  g_test_add_func("/series/day-first-fifths", test_day_first_fifths);
  g_test_add_func("/series/fractions", test_fractions);
  g_test_add_func("/series/daylight-saving", test_daylight_saving);
  g_test_add_func("/series/two-rows-a-date", test_two_rows_a_date);
  g_test_add_func("/series/mistyped-years", test_mistyped_years);
  g_test_add_func("/series/uneven-times", test_uneven_times);
  g_test_add_func("/series/closed-days", test_closed_days);
  g_test_add_func("/series/sheet-habits", test_sheet_habits);
  g_test_add_func("/series/no-time", test_no_time);
  g_test_add_func("/series/groups", test_groups);
  g_test_add_func("/series/small-group", test_small_group);
  g_test_add_func("/series/financial-years", test_financial_years);
  g_test_add_func("/series/newer-faults", test_newer_faults);
  g_test_add_func("/series/likeness", test_likeness);
  return g_test_run();
}
