#include "explain/explained-rows.h"

#include "core/error.h"
#include "data/pictures/rows.h"
#include "model/case-steps.h"

int cas_run_explained_part(const CasRun *run) {
  int part = CAS_N_PARTS - 1;
  while (part >= 0 && !run->setup->kept[part])
    part--;
  return part;
}

/* These give formats for the count and the name of the data. `part` is -1 for a file. */
static const char *count_rows(int part, int count) {
  switch (part) {
  case CAS_TRAIN:
    return g_dngettext(GETTEXT_PACKAGE, "%d training row of %s", "%d training rows of %s", count);
  case CAS_VALIDATION:
    return g_dngettext(GETTEXT_PACKAGE, "%d validation row of %s", "%d validation rows of %s",
                       count);
  case CAS_TEST:
    return g_dngettext(GETTEXT_PACKAGE, "%d test row of %s", "%d test rows of %s", count);
  default:
    return g_dngettext(GETTEXT_PACKAGE, "%d row of %s", "%d rows of %s", count);
  }
}

static const char *count_pictures(int part, int count) {
  switch (part) {
  case CAS_TRAIN:
    return g_dngettext(GETTEXT_PACKAGE, "%d training picture of %s", "%d training pictures of %s",
                       count);
  case CAS_VALIDATION:
    return g_dngettext(GETTEXT_PACKAGE, "%d validation picture of %s",
                       "%d validation pictures of %s", count);
  case CAS_TEST:
    return g_dngettext(GETTEXT_PACKAGE, "%d test picture of %s", "%d test pictures of %s", count);
  default:
    return g_dngettext(GETTEXT_PACKAGE, "%d picture of %s", "%d pictures of %s", count);
  }
}

static const char *count_sequences(int part, int count) {
  switch (part) {
  case CAS_TRAIN:
    return g_dngettext(GETTEXT_PACKAGE, "%d training sequence of %s", "%d training sequences of %s",
                       count);
  case CAS_VALIDATION:
    return g_dngettext(GETTEXT_PACKAGE, "%d validation sequence of %s",
                       "%d validation sequences of %s", count);
  case CAS_TEST:
    return g_dngettext(GETTEXT_PACKAGE, "%d test sequence of %s", "%d test sequences of %s", count);
  default:
    return g_dngettext(GETTEXT_PACKAGE, "%d sequence of %s", "%d sequences of %s", count);
  }
}

static gboolean are_sequences(const CasPrediction *prediction) {
  return prediction->model->encoding->sequences == CAS_SEQUENCES_WHOLE;
}

char *cas_describe_predicted_rows(const CasPrediction *prediction, int part, const char *name) {
  int count = prediction->n_rows;
  const char *format = prediction->model->encoding->pictures ? count_pictures(part, count)
                       : are_sequences(prediction)           ? count_sequences(part, count)
                                                             : count_rows(part, count);
  return g_strdup_printf(format, count, name);
}

static CasExplainedRows *new_rows(CasRun *run, CasPrediction *prediction, char *description) {
  CasExplainedRows *rows = g_atomic_rc_box_new(CasExplainedRows);
  *rows = (CasExplainedRows){cas_run_ref(run), prediction->cases->model,
                             cas_prediction_ref(prediction), .description = description};
  return rows;
}

CasExplainedRows *cas_explained_rows_of_part(CasRun *run, CasModel *model, int part,
                                             GCancellable *cancellable, GError **error) {
  if (!cas_model_check_reads_rows(model, error))
    return NULL;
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
  CasExplainedRows *rows =
      new_rows(run, prediction, cas_describe_predicted_rows(prediction, part, kept->table->name));
  rows->kept = kept;
  rows->part = part;
  return rows;
}

CasExplainedRows *cas_explained_rows_of_file(CasRun *run, CasPrediction *prediction) {
  return new_rows(run, prediction,
                  cas_describe_predicted_rows(prediction, -1, prediction->cases->table->name));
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
  if (rows->kept && are_sequences(rows->prediction))
    row = cas_kept_rows_first_step(rows->kept, row);
  return rows->kept ? g_array_index(rows->kept->numbers, int, row) : row + 1;
}

char *cas_explained_row_name(const CasExplainedRows *rows, int row) {
  const CasTable *table = rows->prediction->cases->table;
  const CasColumn *names =
      are_sequences(rows->prediction) ? cas_cases_sequence_names(rows->prediction->cases) : NULL;
  g_autofree char *name = names ? cas_column_text(names, row) : NULL;
  if (are_sequences(rows->prediction))
    return name ? g_strdup_printf(_("Sequence %s"), name) : g_strdup(_("The sequence"));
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
