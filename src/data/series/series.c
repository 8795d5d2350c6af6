#include "data/series/series.h"

#include "core/error.h"
#include "data/series/assemble.h"
#include "data/series/roles.h"

#include <math.h>

#define HORIZONS_A_SERIES 6 /* leave enough to learn from and to test on */
#define LONGEST_USUAL_HORIZON 200

CasSeriesSet *cas_series_set_new(const char *name, CasSeriesFormat *format, int n_series) {
  CasSeriesSet *set = g_atomic_rc_box_new0(CasSeriesSet);
  *set =
      (CasSeriesSet){g_strdup(name), cas_series_format_ref(format), g_new0(CasSeries, n_series + 1),
                     n_series, .remarks = g_ptr_array_new_with_free_func(g_free)};
  return set;
}

CasSeriesSet *cas_series_set_ref(CasSeriesSet *set) {
  return g_atomic_rc_box_acquire(set);
}

static void clear_set(gpointer data) {
  CasSeriesSet *set = data;
  for (CasSeries *series = set->series; series < set->series + set->n_series; series++) {
    for (int o = 0; series->others && o < set->format->n_others; o++)
      g_free(series->others[o]);
    g_free(series->others);
    g_free(series->values);
    g_free(series->name);
  }
  g_free(set->series);
  g_free(set->name);
  cas_series_format_unref(set->format);
  g_ptr_array_unref(set->remarks);
}

void cas_series_set_unref(CasSeriesSet *set) {
  g_atomic_rc_box_release_full(set, clear_set);
}

static CasSeriesColumn describe_column(const CasColumn *column, gboolean keeps_categories) {
  if (!column)
    return (CasSeriesColumn){0};
  CasSeriesColumn kept = {g_strdup(column->name), cas_notation_copy(&column->notation),
                          .categories = g_ptr_array_new_with_free_func(g_free)};
  for (guint i = 0; keeps_categories && i < column->categories->len; i++)
    g_ptr_array_add(kept.categories, g_strdup(column->categories->pdata[i]));
  if (kept.notation.form == CAS_FORM_UNKNOWN && !cas_column_has_labels(column))
    kept.notation.form = column->type == CAS_COLUMN_DATE ? CAS_FORM_DATE : CAS_FORM_NUMBER;
  return kept;
}

static CasSeriesFormat *new_format(const CasSeriesRoles *roles) {
  const CasSeriesSource *source = &roles->source;
  CasSeriesFormat *format = cas_series_format_new();
  format->target = describe_column(source->target, FALSE);
  for (int part = 0; part < CAS_N_TIME_PARTS; part++)
    format->time[part] = describe_column(source->time[part], FALSE);
  format->time_code = source->time_code;
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS; g++)
    format->groups[g] = describe_column(source->groups[g], FALSE);
  format->n_others = (int)roles->others->len;
  format->others = g_new0(CasSeriesColumn, format->n_others + 1);
  for (int o = 0; o < format->n_others; o++) {
    format->others[o] = describe_column(roles->others->pdata[o], TRUE);
    format->others[o].is_known_ahead =
        g_ptr_array_find(roles->known_ahead, roles->others->pdata[o], NULL);
  }
  format->conventions = cas_conventions_copy(&source->table->conventions);
  format->lacks_names = source->table->lacks_names;
  return format;
}

static void remark_on_roles(CasSeriesSet *set, const CasSeriesRoles *roles) {
  const CasSeriesSource *source = &roles->source;
  if (!source->time[CAS_TIME_MAIN])
    g_ptr_array_add(set->remarks,
                    g_strdup(_("No column tells the time (--time), so each row is one step, with "
                               "the oldest first.")));
  g_autoptr(GString) names = g_string_new(NULL);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS && source->groups[g]; g++)
    g_string_append_printf(names, "%s“%s”", g > 0 ? ", " : "", source->groups[g]->name);
  if (roles->groups_guessed)
    g_ptr_array_add(
        set->remarks,
        g_strdup_printf(_("The times repeat, so the rows are taken for several series, told apart "
                          "by %s (--group)."),
                        names->str));
  for (guint i = 0; i < roles->unread->len; i++)
    g_ptr_array_add(set->remarks,
                    g_strdup_printf(_("“%s” is left out, since some of its cells cannot be read."),
                                    ((const CasColumn *)roles->unread->pdata[i])->name));
}

CasSeriesSet *cas_series_from_table(const CasTable *table, const CasTaskOptions *options,
                                    GError **error) {
  g_auto(CasSeriesRoles) roles = {0};
  if (!cas_series_find_roles(table, options, &roles, error))
    return NULL;
  g_autoptr(CasSeriesFormat) format = new_format(&roles);
  if (!cas_series_find_clock(&roles.source, &format->clock, error))
    return NULL;
  CasSeriesSet *set = cas_series_assemble(format, &roles.source,
                                          (const CasColumn *const *)roles.others->pdata, error);
  if (set) {
    set->target_guessed = roles.target_guessed;
    remark_on_roles(set, &roles);
  }
  return set;
}

char *cas_series_describe(const CasSeriesSet *set) {
  const CasClock *clock = &set->format->clock;
  gint64 first = G_MAXINT64;
  gint64 last = G_MININT64;
  int longest = 0;
  for (const CasSeries *series = set->series; series < set->series + set->n_series; series++) {
    first = MIN(first, series->first);
    last = MAX(last, series->first + series->n_steps - 1);
    longest = MAX(longest, series->n_steps);
  }
  g_autofree char *steps = cas_clock_describe(clock, longest);
  g_autofree char *from = cas_clock_label(clock, first);
  g_autofree char *to = cas_clock_label(clock, last);
  if (set->n_series == 1)
    return g_strdup_printf(_("“%s” is a series of %s, from %s to %s."), set->format->target.name,
                           steps, from, to);
  return g_strdup_printf(_("“%s” has %d series of up to %s, from %s to %s."),
                         set->format->target.name, set->n_series, steps, from, to);
}

int cas_series_usual_horizon(const CasSeriesSet *set) {
  const CasClock *clock = &set->format->clock;
  double seasons[CAS_MAX_SEASONS];
  double horizon = clock->unit == CAS_CLOCK_MONTHS ? 5 : 10;
  /* A year of months, a quarter of weeks, two weeks of days, or a day of anything shorter. */
  if (cas_clock_seasons(clock, seasons) > 0 && seasons[0] <= LONGEST_USUAL_HORIZON)
    horizon = seasons[0] * (clock->unit != CAS_CLOCK_DAYS ? 1 : clock->step < 7 ? 2 : 0.25);
  int longest = 0;
  for (int s = 0; s < set->n_series; s++)
    longest = MAX(longest, set->series[s].n_steps);
  return MAX(MIN((int)round(horizon), longest / HORIZONS_A_SERIES), 1);
}

char *cas_series_suggest_forecast(const CasTable *table) {
  g_autoptr(CasSeriesSet) set = cas_table_series_likeness(table) == CAS_SERIES_PLAIN
                                    ? cas_series_from_table(table, &(CasTaskOptions){0}, NULL)
                                    : NULL;
  if (!set)
    return NULL;
  int horizon = cas_series_usual_horizon(set);
  g_autofree char *steps = cas_clock_describe(&set->format->clock, horizon);
  return g_strdup_printf(
      _("The rows look like a series. To forecast “%s” %s ahead, train with --forecast %d."),
      set->format->target.name, steps, horizon);
}
