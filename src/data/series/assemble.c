#include "data/series/assemble.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/series/clock-fit.h"
#include "data/series/days.h"
#include "data/series/keys.h"

#define MOST_FAULTY                                                                                \
  0.1                 /* of the rows: with more that clash or miss their step, it is no series     \
                       */
#define MOST_STRAYS 3 /* rows that lie far from all the others */
/* A series may have this many steps for each row, and a few more. It bounds the memory. */
#define MOST_STEPS_A_ROW 10
#define SPARE_STEPS 100

#define remark(set, ...) g_ptr_array_add((set)->remarks, g_strdup_printf(__VA_ARGS__))

static int line_of(const CasTable *table, int row) {
  return table->lines ? g_array_index(table->lines, int, row) : row + 1;
}

static int compare_stamps(const void *a, const void *b) {
  const CasStamp *x = a;
  const CasStamp *y = b;
  if (x->series != y->series)
    return x->series - y->series;
  return x->time != y->time ? (x->time > y->time) - (x->time < y->time) : x->row - y->row;
}

/* Rows of some kind, for a message. */
typedef struct {
  int count;
  int row; /* the first */
} Tally;

static void tally(Tally *tally, int row) {
  tally->row = tally->count++ == 0 ? row : tally->row;
}

static gboolean has_target(const CasSeriesSource *source, int row) {
  return !isnan(cas_column_value(source->target, row));
}

/* CasStamp, in order, for the rows that have a time. With a zone, the times are all in that one. */
static GArray *sort_rows(const CasSeriesSource *source, const CasClock *clock, Tally *timeless) {
  int n_series = 0;
  g_autofree int *series = cas_series_of_rows(source, &n_series);
  g_autofree int *counts = g_new0(int, n_series + 1);
  g_autofree double *times = source->time[CAS_TIME_MAIN] ? cas_stamp_times(source) : NULL;
  const gint16 *zones = clock->has_zone ? cas_stamp_zones(source) : NULL;
  GArray *stamps = g_array_sized_new(FALSE, FALSE, sizeof(CasStamp), source->table->n_rows);
  for (int row = 0; row < source->table->n_rows; row++) {
    CasStamp stamp = {times ? times[row] : ++counts[series[row]], series[row], row};
    stamp.time += zones ? (clock->zone - zones[row]) / 24.0 / 60 : 0;
    if (!isnan(stamp.time))
      g_array_append_val(stamps, stamp);
    else if (has_target(source, row))
      tally(timeless, row);
  }
  g_array_sort(stamps, compare_stamps);
  return stamps;
}

/* Steps of up to an hour round the clock go on evenly through a change of zone. Longer ones and
 * opening hours keep to the local clock. */
static void settle_zone(const CasSeriesSource *source, const GArray *stamps, CasClock *clock) {
  const gint16 *zones = cas_stamp_zones(source);
  if (!zones || clock->style != CAS_LABEL_TIME)
    return;
  const CasStamp *all = (const CasStamp *)stamps->data;
  const CasStamp *latest = all;
  gboolean is_constant = TRUE;
  for (guint i = 0; i < stamps->len; i++) {
    latest = all[i].time > latest->time ? &all[i] : latest;
    is_constant &= zones[all[i].row] == zones[all->row];
  }
  clock->has_zone = is_constant || (clock->unit == CAS_CLOCK_SECONDS && clock->step <= 3600 &&
                                    !clock->steps_a_day);
  clock->zone = clock->has_zone ? zones[latest->row] : 0;
}

gboolean cas_series_find_clock(const CasSeriesSource *source, CasClock *clock, GError **error) {
  const CasColumn *time = source->time[CAS_TIME_MAIN];
  *clock = (CasClock){.step = 1};
  if (!time)
    return TRUE;
  g_autoptr(GArray) stamps = sort_rows(source, clock, &(Tally){0});
  /* Some files list the weekends, with nothing beside them. */
  guint count = 0;
  for (guint i = 0; i < stamps->len; i++)
    if (has_target(source, g_array_index(stamps, CasStamp, i).row))
      g_array_index(stamps, CasStamp, count++) = g_array_index(stamps, CasStamp, i);
  g_array_set_size(stamps, count);
  const CasStamp *all = (const CasStamp *)stamps->data;
  if (cas_clock_fit(all, (int)count, cas_stamp_style(source), clock)) {
    settle_zone(source, stamps, clock);
    return TRUE;
  }
  gboolean moves = FALSE;
  for (guint i = 1; i < count; i++)
    moves |= all[i].series == all[i - 1].series && all[i].time > all[i - 1].time;
  return cas_fail(error, CAS_ERROR_DATA,
                  moves ? _("The times in “%s” are not evenly spaced, and a forecast needs regular "
                            "steps. Add up or average the rows by hour, day or month; or leave the "
                            "column out (--ignore) to take each row as one step.")
                        : _("No series has values at two different times of “%s”, so there is no "
                            "step to forecast by."),
                  time->name);
}

typedef struct {
  gint64 tick;
  int row;
} Place;

typedef struct {
  const CasSeriesSource *source;
  const CasColumn *const *others;
  const CasClock *clock;
  CasSeriesSet *set;
  GError **error;
  int n_placed; /* rows with a target */
  Tally timeless, off_hours, repeated, clashing, early, empty;
  gint64 clash_tick, n_missing, missing_tick;
} Assembly;

/* How many of the rows at one end lie so far from the rest that their year must be mistyped. `way`
 * is 1 from the first row, and -1 from the last. */
static int count_strays(const Assembly *assembly, const Place *end, int way, int count) {
  const CasClock *clock = assembly->clock;
  double a_year = clock->unit == CAS_CLOCK_NUMBERS ? count : 330 / cas_clock_stride(clock);
  for (int n = MIN(MOST_STRAYS, count / 4); n > 0; n--) {
    gint64 inner = end[(gssize)way * n].tick;
    gint64 outer = end[(gssize)way * (n - 1)].tick;
    double gap = clock->unit == CAS_CLOCK_NUMBERS
                     ? (double)(inner - outer)
                     : (cas_clock_time(clock, inner) - cas_clock_time(clock, outer)) /
                           cas_clock_stride(clock);
    if (fabs(gap) > fmax(a_year, 20))
      return n;
  }
  return 0;
}

static gboolean refuse_gap(const Assembly *assembly, const char *format, Place one, Place other) {
  const CasTable *table = assembly->source->table;
  g_autofree char *first = cas_clock_label(assembly->clock, one.tick);
  g_autofree char *second = cas_clock_label(assembly->clock, other.tick);
  return cas_fail(assembly->error, CAS_ERROR_DATA, format, line_of(table, one.row), first,
                  line_of(table, other.row), second);
}

/* Of the places that have a target. Gives the number of them to leave out at the start, or -1. */
static int check_span(Assembly *assembly, const Place *places, int count) {
  int n_late = count_strays(assembly, places + count - 1, -1, count);
  if (n_late > 0) {
    refuse_gap(assembly,
               _("Line %d has the time %s, far beyond the others, which end at line %d with %s. "
                 "Correct it, or remove the row."),
               places[count - n_late], places[count - n_late - 1]);
    return -1;
  }
  int n_early = count_strays(assembly, places, 1, count);
  for (int i = 0; i < n_early; i++)
    tally(&assembly->early, places[i].row);
  if (places[count - 1].tick - places[n_early].tick <
      (gint64)MOST_STEPS_A_ROW * count + SPARE_STEPS)
    return n_early;
  int widest = n_early;
  for (int i = n_early; i < count - 1; i++)
    if (places[i + 1].tick - places[i].tick > places[widest + 1].tick - places[widest].tick)
      widest = i;
  refuse_gap(assembly,
             _("Over nine steps in ten have no value. The longest gap runs from line %d (%s) to "
               "line %d (%s). Correct the times, or add up the rows by a longer step."),
             places[widest], places[widest + 1]);
  return -1;
}

static double *new_gaps(int count) {
  double *values = g_new(double, count + 1);
  for (int i = 0; i <= count; i++)
    values[i] = NAN;
  return values;
}

/* The mean of numbers, or the last of labels. */
static double merge(const CasColumn *column, const Place *places, int count) {
  double mean = NAN;
  for (int i = 0, n = 0; column && i < count; i++) {
    double value = cas_column_value(column, places[i].row);
    if (!isnan(value))
      mean = n++ == 0 || cas_column_has_labels(column) ? value : mean + (value - mean) / n;
  }
  return mean;
}

static void fill_step(Assembly *assembly, CasSeries *series, const Place *places, int count) {
  const CasColumn *target = assembly->source->target;
  gint64 step = places->tick - series->first;
  if (step < 0 || step >= series->n_steps + series->n_ahead)
    return;
  for (int o = 0; o < assembly->set->format->n_others; o++)
    series->others[o][step] = merge(assembly->others[o], places, count);
  if (step >= series->n_steps)
    return;
  series->values[step] = merge(target, places, count);
  double earlier = NAN;
  for (int i = 0; i < count; i++) {
    double value = cas_column_value(target, places[i].row);
    if (value == earlier) {
      tally(&assembly->repeated, places[i].row);
    } else if (!isnan(value - earlier)) {
      assembly->clash_tick = assembly->clashing.count == 0 ? places->tick : assembly->clash_tick;
      tally(&assembly->clashing, places[i].row);
    }
    earlier = isnan(value) ? earlier : value;
  }
}

static char *name_series(const CasSeriesSource *source, int row) {
  if (!source->groups[0])
    return NULL;
  GString *name = g_string_new(NULL);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS && source->groups[g]; g++) {
    double value = cas_column_value(source->groups[g], row);
    g_autofree char *label = isnan(value) ? NULL : cas_column_label(source->groups[g], value);
    g_string_append_printf(name, "%s%s", g > 0 ? " / " : "", label ? label : CAS_BLANK_LABEL);
  }
  return g_string_free(name, FALSE);
}

static int count_ahead(const Place *places, int count, gint64 last) {
  gint64 reach = last;
  for (int i = 0; i < count; i++)
    if (places[i].tick > reach && places[i].tick - last <= (gint64)count + SPARE_STEPS)
      reach = places[i].tick;
  return (int)(reach - last);
}

/* Adds a series, unless none of the places has a target. */
static gboolean add_series(Assembly *assembly, const Place *places, int count) {
  g_autofree Place *valued = g_new0(Place, count + 1);
  int n_valued = 0;
  for (int i = 0; i < count; i++)
    if (has_target(assembly->source, places[i].row))
      valued[n_valued++] = places[i];
  if (n_valued == 0) {
    if (count > 0)
      tally(&assembly->empty, places->row);
    return TRUE;
  }
  int start = check_span(assembly, valued, n_valued);
  if (start < 0)
    return FALSE;
  assembly->n_placed += n_valued;
  gint64 last = valued[n_valued - 1].tick;
  int n_others = assembly->set->format->n_others;
  int n_steps = (int)(last - valued[start].tick + 1);
  int n_ahead = count_ahead(places, count, last);
  double bytes = (n_others + 1.0) * (n_steps + n_ahead) * sizeof(double);
  if (bytes > 1e7 && !cas_memory_require(bytes, assembly->error))
    return FALSE;
  CasSeries *series = &assembly->set->series[assembly->set->n_series++];
  *series = (CasSeries){name_series(assembly->source, places->row),
                        valued[start].tick,
                        n_steps,
                        n_ahead,
                        new_gaps(n_steps),
                        g_new0(double *, n_others + 1)};
  for (int o = 0; o < n_others; o++)
    series->others[o] = new_gaps(n_steps + n_ahead);
  for (int i = 0, end = 0; i < count; i = end) {
    while (end < count && places[end].tick == places[i].tick)
      end++;
    fill_step(assembly, series, places + i, end - i);
  }
  for (int step = 0; step < n_steps; step++)
    if (isnan(series->values[step]) && assembly->n_missing++ == 0)
      assembly->missing_tick = series->first + step;
  return TRUE;
}

static gboolean add_all_series(Assembly *assembly, const GArray *stamps) {
  const CasClock *clock = assembly->clock;
  g_autofree Place *places = g_new0(Place, stamps->len + 1);
  int count = 0;
  for (guint i = 0; i < stamps->len; i++) {
    const CasStamp *stamp = &g_array_index(stamps, CasStamp, i);
    gint64 tick = cas_clock_tick(clock, stamp->time);
    gboolean closes = clock->weekdays || clock->steps_a_day;
    if (!closes || fabs(cas_clock_time(clock, tick) - stamp->time) < 0.51 * cas_clock_stride(clock))
      places[count++] = (Place){tick, stamp->row};
    else if (has_target(assembly->source, stamp->row))
      tally(&assembly->off_hours, stamp->row);
    if (i + 1 < stamps->len && stamp[1].series == stamp->series)
      continue;
    if (!add_series(assembly, places, count))
      return FALSE;
    count = 0;
  }
  return TRUE;
}

static gboolean check_rows(const Assembly *assembly) {
  const CasSeriesSource *source = assembly->source;
  g_autofree char *step = cas_clock_describe(assembly->clock, 1);
  if (assembly->n_placed == 0)
    return cas_fail(assembly->error, CAS_ERROR_DATA,
                    _("No row has both a time and a value of “%s”."), source->target->name);
  if (assembly->timeless.count > MAX(MOST_FAULTY * assembly->n_placed, MOST_STRAYS))
    return cas_fail(assembly->error, CAS_ERROR_DATA,
                    _("%d rows have a value but no time that can be read, the first on line %d. "
                      "Fill in their times, or remove them."),
                    assembly->timeless.count, line_of(source->table, assembly->timeless.row));
  if (assembly->clashing.count <= MAX(MOST_FAULTY * assembly->n_placed, MOST_STRAYS))
    return TRUE;
  g_autofree char *time = cas_clock_label(assembly->clock, assembly->clash_tick);
  return cas_fail(assembly->error, CAS_ERROR_DATA,
                  _("%d rows fall on the same step (%s) as another, such as line %d on %s. If they "
                    "are several series, name the column that tells them apart (--group); "
                    "otherwise add up or average the rows of each step."),
                  assembly->clashing.count, step, line_of(source->table, assembly->clashing.row),
                  time);
}

static void remark_on_rows(const Assembly *assembly, Tally rows, const char *format) {
  if (rows.count > 0)
    remark(assembly->set, format, rows.count, line_of(assembly->source->table, rows.row));
}

static void add_remarks(const Assembly *a) {
  remark_on_rows(a, a->timeless,
                 g_dngettext(GETTEXT_PACKAGE, "%d row has no time and is left out (line %d).",
                             "%d rows have no time and are left out (the first on line %d).",
                             a->timeless.count));
  remark_on_rows(
      a, a->early,
      g_dngettext(
          GETTEXT_PACKAGE,
          "%d row lies long before the others and is left out (line %d). Is its year right?",
          "%d rows lie long before the others and are left out (the first on line %d). Are "
          "their years right?",
          a->early.count));
  remark_on_rows(
      a, a->off_hours,
      g_dngettext(
          GETTEXT_PACKAGE, "%d row lies outside the usual days or hours and is left out (line %d).",
          "%d rows lie outside the usual days or hours and are left out (the first on line %d).",
          a->off_hours.count));
  remark_on_rows(
      a, a->repeated,
      g_dngettext(GETTEXT_PACKAGE,
                  "%d row repeats another’s time and value, and counts once (line %d).",
                  "%d rows repeat another’s time and value, and count once (the first on line %d).",
                  a->repeated.count));
  remark_on_rows(
      a, a->clashing,
      g_dngettext(GETTEXT_PACKAGE,
                  "%d row falls on the same step as another, and they are averaged (line %d).",
                  "%d rows fall on the same step as another, and are averaged with it (the first "
                  "on line %d).",
                  a->clashing.count));
  remark_on_rows(a, a->empty,
                 g_dngettext(GETTEXT_PACKAGE, "%d series has no value and is left out (line %d).",
                             "%d series have no value and are left out (the first on line %d).",
                             a->empty.count));
  int n_missing = (int)MIN(a->n_missing, G_MAXINT);
  g_autofree char *first = cas_clock_label(a->clock, a->missing_tick);
  if (n_missing > 0)
    remark(a->set,
           g_dngettext(GETTEXT_PACKAGE,
                       "%d step has no value (%s). It counts as unknown, not as 0.",
                       "%d steps have no value (the first is %s). They count as unknown, not as 0.",
                       n_missing),
           n_missing, first);
}

CasSeriesSet *cas_series_assemble(CasSeriesFormat *format, const CasSeriesSource *source,
                                  const CasColumn *const *others, GError **error) {
  Assembly assembly = {source, others, &format->clock, .error = error};
  g_autoptr(GArray) stamps = sort_rows(source, &format->clock, &assembly.timeless);
  int most_series =
      stamps->len > 0 ? g_array_index(stamps, CasStamp, stamps->len - 1).series + 1 : 0;
  g_autoptr(CasSeriesSet) set = cas_series_set_new(source->table->name, format, most_series);
  set->n_series = 0;
  assembly.set = set;
  g_ptr_array_extend(set->remarks, source->table->remarks, (GCopyFunc)(GCallback)g_strdup, NULL);
  if (!add_all_series(&assembly, stamps) || !check_rows(&assembly))
    return NULL;
  add_remarks(&assembly);
  return g_steal_pointer(&set);
}
