/* Reads newer data by the format that a run kept. */
#include "core/error.h"
#include "data/load.h"
#include "data/series/assemble.h"
#include "data/typing/name-matching.h"
#include "data/typing/typing.h"

#include <math.h>

/* Each of the format's columns, with the place for the table's. */
typedef struct {
  const CasSeriesColumn *known;
  const CasColumn **found;
  gboolean is_needed;
} Wanted;

static void want(GArray *wanted, const CasSeriesColumn *known, const CasColumn **found,
                 gboolean is_needed) {
  if (known->name)
    g_array_append_vals(wanted, &(Wanted){known, found, is_needed}, 1);
}

static gboolean read_alike(CasTable *table, CasColumn *column, const CasSeriesColumn *known,
                           const CasReadOptions *options, GError **error) {
  if (known->categories->len > 0)
    return cas_column_follow_labels(column, known->categories, &known->notation, options, error);
  if (known->notation.form == CAS_FORM_UNKNOWN) {
    /* Until its texts are typed, a column only passes for one of labels. */
    if (column->texts)
      column->type = CAS_COLUMN_NUMBER;
    return cas_column_convert(table, column, CAS_COLUMN_CATEGORY, options, error);
  }
  return cas_column_follow_notation(table, column, &known->notation, FALSE, options, error) &&
         (!column->problem || cas_fail(error, CAS_ERROR_DATA, "%s", column->problem));
}

static gboolean find_columns(CasTable *table, const GArray *wanted, const CasReadOptions *options,
                             GError **error) {
  const Wanted *all = (const Wanted *)wanted->data;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (guint i = 0; i < wanted->len; i++)
    g_ptr_array_add(names, all[i].known->name);
  g_autofree CasColumn **columns = g_new0(CasColumn *, wanted->len + 1);
  if (!cas_table_match_names(table, names, columns, error))
    return FALSE;
  for (guint i = 0; i < wanted->len; i++) {
    *all[i].found = columns[i];
    if (!columns[i] && all[i].is_needed)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("The forecast needs the column “%s”, which is missing."),
                      all[i].known->name);
    if (columns[i] && !read_alike(table, columns[i], all[i].known, options, error))
      return FALSE;
  }
  return TRUE;
}

/* A word in place of a value would otherwise pass for a gap, unremarked. */
static gboolean check_values(const CasSeriesSource *source, GError **error) {
  for (int row = 0; source->target->strays && row < source->table->n_rows; row++)
    if (cas_column_stray(source->target, row))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d has “%.40s” for “%s”, which is no number. Correct it, or name it "
                        "as missing (--missing)."),
                      source->table->lines ? g_array_index(source->table->lines, int, row)
                                           : row + 1,
                      cas_column_stray(source->target, row), source->target->name);
  return TRUE;
}

/* Too few rows may show no step, or a longer one by chance. */
static gboolean check_step(const CasSeriesFormat *format, const CasSeriesSource *source,
                           GError **error) {
  CasClock own;
  if (source->table->n_rows < 6 || !cas_series_find_clock(source, &own, NULL) ||
      fabs(log(cas_clock_stride(&own) / cas_clock_stride(&format->clock))) < 0.1)
    return TRUE;
  g_autofree char *found = cas_clock_describe(&own, 1);
  g_autofree char *known = cas_clock_describe(&format->clock, 1);
  if (own.unit == CAS_CLOCK_NUMBERS)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The steps of this data are %g apart, but the forecast was made for %g."),
                    own.step, format->clock.step);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("The rows of this data are %s apart, but the forecast was made for %s."), found,
                  known);
}

static CasSeriesSet *follow(CasSeriesFormat *format, CasTable *table, const CasReadOptions *options,
                            GError **error) {
  CasSeriesSource source = {table, .time_code = format->time_code};
  g_autofree const CasColumn **others = g_new0(const CasColumn *, format->n_others + 1);
  g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(Wanted));
  want(wanted, &format->target, &source.target, TRUE);
  for (int part = 0; part < CAS_N_TIME_PARTS; part++)
    want(wanted, &format->time[part], &source.time[part], TRUE);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS; g++)
    want(wanted, &format->groups[g], &source.groups[g], TRUE);
  for (int o = 0; o < format->n_others; o++)
    want(wanted, &format->others[o], &others[o], format->others[o].is_known_ahead);
  if (!find_columns(table, wanted, options, error) || !source.target ||
      !check_values(&source, error) || !check_step(format, &source, error))
    return NULL;
  return cas_series_assemble(format, &source, others, error);
}

static GStrv join_lists(const char *const *first, GStrv second) {
  g_autoptr(GStrvBuilder) both = g_strv_builder_new();
  for (; first && *first; first++)
    g_strv_builder_add(both, *first);
  for (; second && *second; second++)
    g_strv_builder_add(both, *second);
  return g_strv_builder_end(both);
}

CasSeriesSet *cas_series_load(CasSeriesFormat *format, const char *source,
                              const CasReadOptions *options, GCancellable *cancellable,
                              GError **error) {
  CasReadOptions reading = options ? *options : (CasReadOptions){0};
  g_auto(GStrv) missing = join_lists(reading.missing, format->conventions.missing);
  g_auto(GStrv) not_missing = join_lists(reading.not_missing, format->conventions.not_missing);
  reading.training = &format->conventions;
  reading.encoding = reading.encoding ? reading.encoding : format->conventions.encoding;
  reading.missing = (const char *const *)missing;
  reading.not_missing = (const char *const *)not_missing;
  g_autoptr(CasTable) table = cas_table_load(source, &reading, cancellable, error);
  if (!table)
    return NULL;
  CasSeriesSet *set = follow(format, table, &reading, error);
  if (!set)
    g_prefix_error(error, "%s: ", table->name);
  return set;
}
