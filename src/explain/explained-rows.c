#include "explain/explained-rows.h"

#include "core/error.h"
#include "data/pictures/rows.h"

int cas_run_explained_part(const CasRun *run) {
  int part = CAS_N_PARTS - 1;
  while (part >= 0 && !run->setup->kept[part])
    part--;
  return part;
}

static char *describe_pictures(CasPart part, int count, const char *name) {
  if (part == CAS_TRAIN)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d training picture of %s",
                                       "%d training pictures of %s", count),
                           count, name);
  if (part == CAS_VALIDATION)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d validation picture of %s",
                                       "%d validation pictures of %s", count),
                           count, name);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d test picture of %s", "%d test pictures of %s", count), count,
      name);
}

static char *describe_part(CasPart part, int count, const char *name) {
  if (part == CAS_TRAIN)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%d training row of %s", "%d training rows of %s", count),
        count, name);
  if (part == CAS_VALIDATION)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%d validation row of %s", "%d validation rows of %s", count),
        count, name);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d test row of %s", "%d test rows of %s", count), count, name);
}

static CasExplainedRows *new_rows(CasRun *run, CasPrediction *prediction, char *description) {
  CasExplainedRows *rows = g_atomic_rc_box_new(CasExplainedRows);
  *rows = (CasExplainedRows){cas_run_ref(run), prediction->cases->model,
                             cas_prediction_ref(prediction), .description = description};
  return rows;
}

CasExplainedRows *cas_explained_rows_of_part(CasRun *run, CasModel *model, int part,
                                             GCancellable *cancellable, GError **error) {
  const CasKeptRows *kept = part >= 0 ? run->setup->kept[part] : NULL;
  if (!kept) {
    cas_error_set(error, CAS_ERROR_USAGE, "%s",
                  cas_run_explained_part(run) < 0
                      ? _("This run holds no rows, so it needs its data file (--data).")
                      : _("The run has no rows in that part."));
    return NULL;
  }
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_kept_rows_cases(kept, model), cancellable, error);
  if (!prediction)
    return NULL;
  char *description = (model->encoding->pictures ? describe_pictures : describe_part)(
      part, prediction->n_rows, kept->table->name);
  CasExplainedRows *rows = new_rows(run, prediction, description);
  rows->kept = kept;
  rows->part = part;
  return rows;
}

CasExplainedRows *cas_explained_rows_of_file(CasRun *run, CasPrediction *prediction) {
  int count = prediction->n_rows;
  return new_rows(
      run, prediction,
      g_strdup_printf(
          prediction->model->encoding->pictures
              ? g_dngettext(GETTEXT_PACKAGE, "%d picture of %s", "%d pictures of %s", count)
              : g_dngettext(GETTEXT_PACKAGE, "%d row of %s", "%d rows of %s", count),
          count, prediction->cases->table->name));
}

CasExplainedRows *cas_explained_rows_ref(CasExplainedRows *rows) {
  return g_atomic_rc_box_acquire(rows);
}

static void clear(gpointer data) {
  CasExplainedRows *rows = data;
  cas_prediction_unref(rows->prediction);
  cas_run_unref(rows->run);
  g_free(rows->description);
}

void cas_explained_rows_unref(CasExplainedRows *rows) {
  g_atomic_rc_box_release_full(rows, clear);
}

int cas_explained_row_number(const CasExplainedRows *rows, int row) {
  return rows->kept ? g_array_index(rows->kept->numbers, int, row) : row + 1;
}

char *cas_explained_row_name(const CasExplainedRows *rows, int row) {
  const CasTable *table = rows->prediction->cases->table;
  if (table->pictures && cas_table_picture_path(table, row))
    return cas_table_picture_name(table, row);
  return g_strdup_printf(table->pictures ? _("Picture %d") : _("Row %d"),
                         cas_explained_row_number(rows, row));
}

int cas_explained_rows_find(const CasExplainedRows *rows, int number) {
  for (int row = 0; row < rows->prediction->n_rows; row++)
    if (cas_explained_row_number(rows, row) == number)
      return row;
  return -1;
}

char *cas_describe_some_rows(int count, int total, const char *description) {
  return count < total ? g_strdup_printf(_("%d of the %s"), count, description)
                       : g_strdup(description);
}
