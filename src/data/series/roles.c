#include "data/series/roles.h"

#include "core/error.h"
#include "data/names.h"
#include "data/target.h"
#include "data/typing/date.h"

#define SEARCHED_COLUMNS 60 /* for a time or a group */
#define MAX_OTHERS 100
#define MAX_OTHER_CATEGORIES 50
#define LEAST_ROWS 8
#define LEAST_YEAR_COLUMNS 2

/* Beside these, a price or a cost is not what is forecast. */
#define SALES_WORDS " sales revenue turnover demand umsatz absatz ventes ventas vendite omzet "

/* Adds the columns that the lists name to `columns`. */
static gboolean take_named(CasRoleSearch *search, const char *const *wanted, GPtrArray *columns,
                           GError **error) {
  for (; wanted && *wanted; wanted++) {
    g_autoptr(GArray) found = cas_table_select(search->table, *wanted, error);
    if (!found)
      return FALSE;
    for (guint i = 0; i < found->len; i++) {
      const CasColumn *column = NULL;
      cas_role_take(search, g_array_index(found, int, i), &column);
      if (!g_ptr_array_find(columns, column, NULL))
        g_ptr_array_add(columns, (gpointer)column);
    }
  }
  return TRUE;
}

static gboolean names_year(const CasColumn *column) {
  return g_regex_match_simple("^(19|20)[0-9][0-9]$", column->name, 0, 0);
}

/* Leaves only the columns of sales fit, if there are any. */
static void prefer_sales(const CasTable *table, gboolean *unfit) {
  int n_columns = (int)table->columns->len;
  g_autofree gboolean *is_other = g_new0(gboolean, n_columns + 1);
  gboolean has_sales = FALSE;
  for (int c = 0; c < n_columns; c++) {
    g_auto(GStrv) words = cas_name_words(cas_table_column(table, c)->name);
    is_other[c] = unfit[c] || !cas_name_is_in(words, SALES_WORDS);
    has_sales |= !is_other[c];
  }
  if (has_sales)
    memcpy(unfit, is_other, n_columns * sizeof *unfit);
}

static gboolean guess_target(CasRoleSearch *search, GError **error) {
  const CasTable *table = search->table;
  g_autofree gboolean *unfit = g_new0(gboolean, table->columns->len + 1);
  int n_months = 0;
  int n_years = 0;
  for (int c = 0; c < (int)table->columns->len; c++) {
    unfit[c] = search->taken[c] || !cas_holds_numbers(cas_table_column(table, c));
    n_months += !unfit[c] && cas_month_named(cas_table_column(table, c)->name);
    n_years += !unfit[c] && names_year(cas_table_column(table, c));
  }
  if (n_months >= 12)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The months stand side by side as columns. A series needs a row for each "
                      "month; or name the one month to forecast (--target)."));
  if (n_years >= LEAST_YEAR_COLUMNS)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The years stand side by side as columns. Put them one below the other, with "
                      "a column of dates and a column of values."));
  prefer_sales(table, unfit);
  int guess = cas_guess_target(table, unfit);
  if (guess < 0)
    return cas_fail(error, CAS_ERROR_DATA, _("There is no column of numbers to forecast."));
  cas_role_take(search, guess, &search->roles->source.target);
  search->roles->target_guessed = TRUE;
  return TRUE;
}

static gboolean check_target(const CasColumn *target, GError **error) {
  if (target->problem)
    return cas_fail(error, CAS_ERROR_DATA, "%s", target->problem);
  return cas_holds_numbers(target) ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("Only numbers can be forecast, and “%s” holds none. Choose another column "
                    "(--target)."),
                  target->name);
}

static gboolean can_help(const CasColumn *column) {
  return column->type == CAS_COLUMN_NUMBER ||
         (column->type == CAS_COLUMN_CATEGORY && column->categories->len <= MAX_OTHER_CATEGORIES);
}

static gboolean has_role(const CasSeriesSource *source, const CasColumn *column) {
  gboolean found = column == source->target;
  for (int part = 0; part < CAS_N_TIME_PARTS; part++)
    found |= column == source->time[part];
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS; g++)
    found |= column == source->groups[g];
  return found;
}

/* The columns that the user named come first. */
static gboolean find_others(CasRoleSearch *search, const CasTaskOptions *options, GError **error) {
  CasSeriesRoles *roles = search->roles;
  g_ptr_array_extend(roles->others, roles->known_ahead, NULL, NULL);
  if (!take_named(search, options->inputs, roles->others, error))
    return FALSE;
  for (guint i = roles->others->len; i > 0; i--) {
    const CasColumn *column = roles->others->pdata[i - 1];
    if (column == roles->source.target && i <= roles->known_ahead->len)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("“%s” is what is forecast, so it cannot be known ahead."), column->name);
    if (has_role(&roles->source, column))
      g_ptr_array_remove_index(roles->others, i - 1);
    else if (column->problem)
      return cas_fail(error, CAS_ERROR_DATA, "%s", column->problem);
    else if (!can_help(column))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("“%s” cannot help a forecast: it must hold numbers, or at most %d "
                        "categories."),
                      column->name, MAX_OTHER_CATEGORIES);
  }
  for (int c = 0; c < (int)search->table->columns->len && roles->others->len < MAX_OTHERS; c++) {
    CasColumn *column = cas_table_column(search->table, c);
    if (!search->taken[c] && can_help(column) && !column->is_identifier &&
        !cas_column_is_constant(column))
      g_ptr_array_add(column->problem ? roles->unread : roles->others, column);
  }
  return TRUE;
}

static gboolean take_options(CasRoleSearch *search, const CasTaskOptions *options, GError **error) {
  CasSeriesSource *source = &search->roles->source;
  g_autoptr(GPtrArray) ignored = g_ptr_array_new();
  g_autoptr(GPtrArray) targets = g_ptr_array_new();
  g_autoptr(GPtrArray) times = g_ptr_array_new();
  g_autoptr(GPtrArray) groups = g_ptr_array_new();
  if (!take_named(search, options->ignored, ignored, error) ||
      !take_named(search, options->known_ahead, search->roles->known_ahead, error) ||
      !take_named(search, (const char *[]){options->target, NULL}, targets, error) ||
      !take_named(search, options->targets, targets, error) ||
      !take_named(search, (const char *[]){options->time, NULL}, times, error) ||
      !take_named(search, (const char *[]){options->group, NULL}, groups, error))
    return FALSE;
  if (targets->len > 1)
    return cas_fail(error, CAS_ERROR_DATA, _("A forecast is of one column. Choose it (--target)."));
  if (times->len > 1)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Name one column as the time (--time): the date or the year. A month or an "
                      "hour beside it is found by its name."));
  if (groups->len > CAS_MAX_GROUP_COLUMNS)
    return cas_fail(error, CAS_ERROR_DATA, _("At most %d columns can name the series."),
                    CAS_MAX_GROUP_COLUMNS);
  source->target = targets->len > 0 ? targets->pdata[0] : NULL;
  source->time[CAS_TIME_MAIN] = times->len > 0 ? times->pdata[0] : NULL;
  for (guint g = 0; g < groups->len; g++)
    source->groups[g] = groups->pdata[g];
  if (source->target && (source->target == source->time[CAS_TIME_MAIN] ||
                         g_ptr_array_find(groups, source->target, NULL)))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” is what is forecast, so it cannot be the time or the group."),
                    source->target->name);
  return TRUE;
}

gboolean cas_series_find_roles(const CasTable *table, const CasTaskOptions *options,
                               CasSeriesRoles *roles, GError **error) {
  *roles = (CasSeriesRoles){.source.table = table,
                            .others = g_ptr_array_new(),
                            .known_ahead = g_ptr_array_new(),
                            .unread = g_ptr_array_new()};
  if (table->n_rows == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("There are no rows of data."));
  if (table->pictures)
    return cas_fail(error, CAS_ERROR_DATA, _("Pictures cannot be forecast."));
  g_autofree gboolean *taken = g_new0(gboolean, table->columns->len + 1);
  CasRoleSearch search = {table, roles, taken, MIN((int)table->columns->len, SEARCHED_COLUMNS)};
  if (!take_options(&search, options, error))
    return FALSE;
  if (!cas_find_keys(&search, error) || (!roles->source.target && !guess_target(&search, error)))
    return FALSE;
  g_assert(roles->source.target);
  return check_target(roles->source.target, error) && find_others(&search, options, error);
}

void cas_series_roles_clear(CasSeriesRoles *roles) {
  g_clear_pointer(&roles->others, g_ptr_array_unref);
  g_clear_pointer(&roles->known_ahead, g_ptr_array_unref);
  g_clear_pointer(&roles->unread, g_ptr_array_unref);
}

CasSeriesLikeness cas_table_series_likeness(const CasTable *table) {
  g_auto(CasSeriesRoles) roles = {0};
  if (table->n_rows < LEAST_ROWS || table->is_encoded || table->is_sparse ||
      table->sequence_column || table->columns->len > 2 * MAX_OTHERS ||
      !cas_series_find_roles(table, &(CasTaskOptions){0}, &roles, NULL) || roles.repeats_times)
    return CAS_SERIES_NO;
  const CasColumn *time = roles.source.time[CAS_TIME_MAIN];
  gboolean is_alone = roles.others->len + roles.unread->len == 0;
  if (!time)
    return table->columns->len == 1 ? CAS_SERIES_PLAIN : CAS_SERIES_NO;
  /* Rows are counted off in any table, and x and y may be a function to fit. */
  if (roles.source.time_code == CAS_TIME_AS_STEPS && !cas_names_steps(time))
    return !is_alone ? CAS_SERIES_NO : time->is_identifier ? CAS_SERIES_PLAIN : CAS_SERIES_POSSIBLE;
  return is_alone ? CAS_SERIES_PLAIN : CAS_SERIES_POSSIBLE;
}
