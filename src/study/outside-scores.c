#include "study/outside-scores.h"

#include "data/cell.h"
#include "run/scoring.h"
#include "study/outside-rows.h"
#include "study/splits-file.h"

#define NO_ROW (-1)

/* One data set's part of the file. */
typedef struct {
  const CasOutsideRows *rows;
  int dataset;
  const CasStudyData *data;
  CasPart part; /* that is scored */
  CasSavedSplits *splits;
  CasEncoding *classes;
  GHashTable *class_numbers; /* from 1, by name */
  /* Either an error for each trial, or predictions for each of its rows. */
  const CasColumn *error;
  const CasColumn *row;
  GPtrArray *predictions; /* CasColumn, one a target */
  GPtrArray *trials;      /* GArray of Entry */
} Scorer;

typedef struct {
  int index; /* among the splits' rows */
  int row;   /* of the file */
} Entry;

static void clear_scorer(Scorer *scorer) {
  g_clear_pointer(&scorer->splits, cas_saved_splits_free);
  cas_encoding_unref(scorer->classes);
  g_hash_table_unref(scorer->class_numbers);
  g_ptr_array_unref(scorer->predictions);
  g_ptr_array_unref(scorer->trials);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scorer, clear_scorer)

/* Another tool may write the class 1 as 1.0, or "Yes" as "yes". */
static char *loose_name(const char *name) {
  double number = 0;
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean is_number = cas_cell_plain_number(name, '.', &number);
  g_autofree char *key =
      cas_label_key(is_number ? g_ascii_formatd(text, sizeof text, "%.15g", number) : name);
  return g_strconcat("\n", key, NULL);
}

static void note_classes(Scorer *scorer) {
  for (guint c = 0; c < scorer->splits->classes->len; c++) {
    const char *name = scorer->splits->classes->pdata[c];
    g_ptr_array_add(scorer->classes->classes, g_strdup(name));
    g_hash_table_insert(scorer->class_numbers, loose_name(name), GUINT_TO_POINTER(c + 1));
    g_hash_table_insert(scorer->class_numbers, g_strdup(name), GUINT_TO_POINTER(c + 1));
  }
}

static gboolean read_class(const Scorer *scorer, int row, int *class, GError **error) {
  g_autofree char *text = cas_outside_text(scorer->predictions->pdata[0], row);
  g_autofree char *loose = loose_name(text);
  const char *const spellings[] = {text, loose, text + (*text == '\'')};
  *class = -1;
  for (gsize i = 0; i < G_N_ELEMENTS(spellings) && *class < 0; i++)
    *class = GPOINTER_TO_INT(g_hash_table_lookup(scorer->class_numbers, spellings[i])) - 1;
  if (*class >= 0)
    return TRUE;
  g_autofree char *shown = cas_cell_excerpt(text);
  return cas_fail(error, CAS_ERROR_DATA, _("“%s” is no class of %s, whose first is “%s”."), shown,
                  scorer->data->name, (const char *)scorer->splits->classes->pdata[0]);
}

/* They are named as `predict` names them. */
static gboolean find_columns(Scorer *scorer, GError **error) {
  const CasOutsideRows *rows = scorer->rows;
  scorer->row = cas_outside_column(rows, "row");
  scorer->error = scorer->row ? NULL : cas_outside_column(rows, "error");
  if (!scorer->row)
    return scorer->error ||
           cas_fail(error, CAS_ERROR_DATA,
                    _("It needs the columns “row” and “prediction”, or the column “error”."));
  for (guint t = 0; t < scorer->splits->target_names->len; t++) {
    g_autofree char *name =
        g_strconcat("prediction:", (const char *)scorer->splits->target_names->pdata[t], NULL);
    const CasColumn *column = cas_outside_column(rows, name);
    column = column || t > 0 ? column : cas_outside_column(rows, "prediction");
    if (!column)
      return cas_fail(error, CAS_ERROR_DATA, _("It needs the column “%s”."),
                      t > 0 ? name : "prediction");
    g_ptr_array_add(scorer->predictions, (gpointer)column);
  }
  return TRUE;
}

static int by_int(const void *a, const void *b) {
  return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static const guint8 *parts_of(const Scorer *scorer, int trial) {
  return scorer->splits->parts + (gsize)trial * scorer->splits->n_rows;
}

/* `index` gets NO_ROW for a row of another part that says so itself. */
static gboolean place_row(const Scorer *scorer, int row, int trial, int *index, GError **error) {
  const CasSavedSplits *splits = scorer->splits;
  int number = 0;
  if (!cas_outside_count(scorer->rows, scorer->row, row, splits->numbers[splits->n_rows - 1],
                         &number, error))
    return FALSE;
  const int *found = bsearch(&number, splits->numbers, splits->n_rows, sizeof number, by_int);
  int part = found ? parts_of(scorer, trial)[found - splits->numbers] : CAS_N_PARTS;
  if (part >= CAS_N_PARTS)
    return cas_fail(error, CAS_ERROR_DATA, _("Row %d of %s has no part in trial %d."), number,
                    scorer->data->name, trial + 1);
  *index = part == (int)scorer->part ? (int)(found - splits->numbers) : NO_ROW;
  g_autofree char *claimed = cas_outside_text(cas_outside_column(scorer->rows, "part"), row);
  return g_ascii_strcasecmp(*claimed ? claimed : cas_part_id(scorer->part), cas_part_id(part)) ==
             0 ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("In trial %d, row %d of %s is in the part “%s”, not “%s”."), trial + 1, number,
                  scorer->data->name, cas_part_id(part),
                  *claimed ? claimed : cas_part_id(scorer->part));
}

static gboolean blame(const Scorer *scorer, int row, GError **error) {
  g_prefix_error(error, _("Line %d: "), cas_outside_line(scorer->rows, row));
  return FALSE;
}

static gboolean sort_into_trials(Scorer *scorer, GCancellable *cancellable, GError **error) {
  for (int trial = 0; trial < cas_plan_trials(scorer->rows->plan, scorer->dataset); trial++)
    g_ptr_array_add(scorer->trials, g_array_new(FALSE, FALSE, sizeof(Entry)));
  for (int row = 0; row < scorer->rows->table->n_rows; row++) {
    CasJob job = {0};
    Entry entry = {0, row};
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    if (cas_outside_is_blank(scorer->rows, row))
      continue;
    if (!cas_outside_job(scorer->rows, row, &job, error))
      return blame(scorer, row, error);
    if (job.dataset != scorer->dataset)
      continue;
    if (scorer->row && !place_row(scorer, row, job.trial, &entry.index, error))
      return blame(scorer, row, error);
    if (entry.index != NO_ROW)
      g_array_append_val(scorer->trials->pdata[job.trial], entry);
  }
  return TRUE;
}

/* Puts the entries in the order of the rows. Each row that is scored must have exactly one. */
static gboolean check_entries(const Scorer *scorer, int trial, GArray *entries, GError **error) {
  const char *name = scorer->data->name;
  if (entries->len == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("Trial %d of %s is missing."), trial + 1, name);
  g_array_sort(entries, by_int);
  for (const Entry *entry = (Entry *)entries->data + 1;
       entry < (Entry *)entries->data + entries->len; entry++)
    if (entry->index == entry[-1].index)
      return cas_fail(error, CAS_ERROR_DATA, _("Line %d repeats line %d, in trial %d of %s."),
                      cas_outside_line(scorer->rows, entry->row),
                      cas_outside_line(scorer->rows, entry[-1].row), trial + 1, name);
  guint next = 0;
  for (int i = 0; scorer->row && i < scorer->splits->n_rows; i++)
    if (parts_of(scorer, trial)[i] == scorer->part &&
        (next == entries->len || g_array_index(entries, Entry, next++).index != i))
      return cas_fail(error, CAS_ERROR_DATA, _("Row %d of %s has no prediction in trial %d."),
                      scorer->splits->numbers[i], name, trial + 1);
  return TRUE;
}

/* As cas_effective_rows() takes it. */
static gboolean read_loss(const Scorer *scorer, Entry entry, CasTrial *trial, double *loss,
                          GError **error) {
  guint n_targets = scorer->predictions->len;
  const double *targets = scorer->splits->targets + (gsize)entry.index * n_targets;
  if (trial->counts) {
    CasConfusion cell = {(int)targets[0], .count = 1};
    if (!read_class(scorer, entry.row, &cell.predicted, error))
      return FALSE;
    cas_count_class(trial->counts, cell);
    *loss = cell.actual != cell.predicted;
    return TRUE;
  }
  for (guint t = 0; t < n_targets; t++) {
    double value = 0;
    if (!cas_outside_number(scorer->rows, scorer->predictions->pdata[t], entry.row, &value, error))
      return FALSE;
    *loss += pow(value - targets[t], 2) / n_targets;
  }
  return TRUE;
}

static gboolean score_predictions(const Scorer *scorer, const GArray *entries, CasTrial *trial,
                                  GError **error) {
  const CasSavedSplits *splits = scorer->splits;
  int n_rows = (int)entries->len;
  int n_classes = (int)splits->classes->len;
  if (n_classes > 0) {
    trial->counts = g_new0(CasClassCount, n_classes + 1);
    trial->classes = cas_encoding_ref(scorer->classes);
  }
  g_autofree double *losses = g_new0(double, n_rows);
  g_autofree int *keys = g_new0(int, n_rows);
  double mean = 0;
  for (int i = 0; i < n_rows; i++) {
    Entry entry = g_array_index(entries, Entry, i);
    if (!read_loss(scorer, entry, trial, &losses[i], error))
      return blame(scorer, entry.row, error);
    keys[i] = splits->keys[entry.index];
    mean += losses[i];
  }
  mean /= n_rows;
  trial->metrics[CAS_METRIC_ERROR] = n_classes > 0 ? 100 * mean : sqrt(mean);
  if (n_classes > 0) {
    trial->metrics[CAS_METRIC_BALANCED_ACCURACY] = cas_balanced_accuracy(trial->counts, n_classes);
    trial->metrics[CAS_METRIC_F1] = cas_macro_f1(trial->counts, n_classes);
  }
  if (splits->has_moments)
    cas_group_by_time(keys, n_rows);
  const int *groups = splits->has_groups || splits->has_moments ? keys : NULL;
  if (scorer->part != CAS_TRAIN)
    trial->score.effective_rows = cas_effective_rows(scorer->data->task, losses, groups, n_rows);
  if (groups && scorer->part == CAS_TEST && scorer->data->split_by == CAS_SPLIT_TIME)
    trial->stretches = cas_mean_by_stretch(losses, groups, n_rows);
  return TRUE;
}

/* A trial's first row gives the figures that are not worked out from predictions. */
static gboolean read_metrics(const Scorer *scorer, int row, CasTrial *trial, GError **error) {
  const CasColumn *const columns[] = {
      scorer->error, cas_outside_column(scorer->rows, "hidden_units"),
      cas_outside_column(scorer->rows, "connections"), cas_outside_column(scorer->rows, "seconds")};
  for (gsize metric = 0; metric < G_N_ELEMENTS(columns); metric++) {
    double *value = &trial->metrics[metric];
    gboolean is_percent = metric == CAS_METRIC_ERROR && scorer->splits->classes->len > 0;
    g_autofree char *text = cas_outside_text(columns[metric], row);
    if (!columns[metric] || (!*text && metric != CAS_METRIC_ERROR))
      continue;
    if (!cas_outside_number(scorer->rows, columns[metric], row, value, error))
      return FALSE;
    if (*value < 0 || (is_percent && *value > 100))
      return cas_fail(error, CAS_ERROR_DATA,
                      is_percent ? _("“%s” is a percentage from 0 to 100, not %g.")
                                 : _("“%s” cannot be negative, as %g is."),
                      columns[metric]->name, *value);
  }
  return TRUE;
}

/* A share of 0.2 would pass for 0.2 percent, but for being less than one wrong row. */
static gboolean check_is_percent(const Scorer *scorer, const CasTrial *trial, GError **error) {
  double percent = trial->metrics[CAS_METRIC_ERROR];
  int n_rows = scorer->data->n_rows[scorer->part];
  return !scorer->error || scorer->splits->classes->len == 0 || scorer->splits->has_groups ||
         percent == 0 || percent * n_rows / 100 >= 0.5 ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("An error of %g percent is less than one of %d rows. Give a percentage, not a "
                    "share."),
                  percent, n_rows);
}

static gboolean score_trial(const Scorer *scorer, int number, CasTrial *trial, GError **error) {
  GArray *entries = scorer->trials->pdata[number];
  int first = entries->len > 0 ? g_array_index(entries, Entry, 0).row : NO_ROW;
  if (!check_entries(scorer, number, entries, error) ||
      (scorer->row && !score_predictions(scorer, entries, trial, error)))
    return FALSE;
  if (!read_metrics(scorer, first, trial, error) || !check_is_percent(scorer, trial, error))
    return blame(scorer, first, error);
  const GArray *baseline = scorer->data->baseline;
  trial->score.error = trial->metrics[CAS_METRIC_ERROR];
  trial->score.baseline =
      number < (int)baseline->len ? g_array_index(baseline, double, number) : NAN;
  trial->score.balanced_accuracy = trial->metrics[CAS_METRIC_BALANCED_ACCURACY];
  return trial->score.error <= 2 * CAS_MAX_MAGNITUDE ||
         cas_fail(error, CAS_ERROR_DATA, _("The error in trial %d of %s is too large to keep."),
                  number + 1, scorer->data->name);
}

static gboolean score_dataset(const CasOutsideRows *rows, const char *folder, int dataset,
                              GPtrArray *results, GCancellable *cancellable, GError **error) {
  const CasStudyData *data = cas_plan_data(rows->plan, dataset);
  g_auto(Scorer) scorer = {rows,
                           dataset,
                           data,
                           cas_study_data_shown_part(data),
                           cas_saved_splits_load(rows->plan, folder, dataset, error),
                           cas_encoding_new(data->task),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .predictions = g_ptr_array_new(),
                           .trials = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  if (!scorer.splits)
    return FALSE;
  note_classes(&scorer);
  gboolean fits = find_columns(&scorer, error) && sort_into_trials(&scorer, cancellable, error);
  for (int number = 0; fits && number < (int)scorer.trials->len; number++) {
    CasTrial *trial = cas_trial_new_failed(NULL);
    g_ptr_array_add(results, trial);
    fits = score_trial(&scorer, number, trial, error);
  }
  if (!fits)
    g_prefix_error(error, "%s: ", rows->table->name);
  return fits;
}

gboolean cas_score_outside(const CasStudyPlan *plan, const char *folder, const char *path,
                           GPtrArray *results, GCancellable *cancellable, GError **error) {
  g_auto(CasOutsideRows) rows = {0};
  gboolean fits = cas_outside_rows_load(&rows, plan, path, cancellable, error);
  for (int dataset = 0; fits && dataset < (int)plan->datasets->len; dataset++)
    fits = score_dataset(&rows, folder, dataset, results, cancellable, error);
  return fits;
}
