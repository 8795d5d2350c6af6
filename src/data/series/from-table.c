/* Reads a table as series for the first time, which settles their format. */
#include "core/error.h"
#include "data/series/assemble.h"
#include "data/series/roles.h"

#include <math.h>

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

/* Rows beyond the target's last value are usually there for such a column. */
static void remark_on_future(CasSeriesSet *set) {
  const CasSeries *series = set->series;
  for (int o = 0; series->n_ahead > 0 && o < set->format->n_others; o++)
    if (!set->format->others[o].is_known_ahead && !isnan(series->others[o][series->n_steps])) {
      g_ptr_array_add(set->remarks,
                      g_strdup_printf(_("“%s” has values for the steps ahead. They are used only "
                                        "if it is marked as known ahead (--known-ahead)."),
                                      set->format->others[o].name));
      return;
    }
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
    remark_on_future(set);
  }
  return set;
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
