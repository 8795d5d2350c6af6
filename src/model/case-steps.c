#include "model/case-steps.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/steps.h"
#include "data/table-rows.h"
#include "data/typing/name-matching.h"
#include "data/typing/typing.h"

#include <string.h>

#define BLOCK_ROWS 4096

gboolean cas_model_takes_sequences(const CasModel *model) {
  return model->encoding->sequences == CAS_SEQUENCES_WHOLE ||
         (model->encoding->sequences == CAS_SEQUENCES_EACH_STEP &&
          cas_network_has_memory(model->network));
}

/* Columns without names are the training file's, with or without its targets. */
static CasColumn *find_by_place(const CasCases *cases, const char *name) {
  const CasModel *model = cases->model;
  const GPtrArray *names = model->encoding->columns;
  guint n_absent = names->len - cases->table->columns->len;
  guint place = 0;
  if ((n_absent != 0 && n_absent != model->targets->len) ||
      !g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, &place))
    return NULL;
  guint n_before = 0;
  for (guint c = 0; n_absent > 0 && c < place; c++)
    for (int t = 0; t < (int)model->targets->len; t++)
      n_before += g_str_equal(names->pdata[c], cas_model_target(model, t)->name);
  place -= n_before;
  return place < cases->table->columns->len ? cas_table_column(cases->table, (int)place) : NULL;
}

static CasColumn *find_column(const CasCases *cases, const char *name) {
  if (cases->table->lacks_names)
    return find_by_place(cases, name);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_ptr_array_add(names, (gpointer)name);
  CasColumn *column = NULL;
  return cas_table_match_names(cases->table, names, &column, NULL) ? column : NULL;
}

const CasColumn *cas_cases_sequence_names(const CasCases *cases) {
  const char *own = cases->table->sequence_column;
  return find_column(cases, own ? own : cases->model->encoding->sequence_column);
}

static gboolean is_read(const CasCases *cases, const CasColumn *column) {
  for (int f = 0; f < cas_model_n_fields(cases->model); f++)
    if (cases->columns[f] == column)
      return TRUE;
  return FALSE;
}

/* A format that has sequences of its own has their steps in order too. */
static gboolean sort_steps(const CasCases *cases, CasSteps *steps, GError **error) {
  const CasEncoding *encoding = cases->model->encoding;
  if (!encoding->order_column || cases->table->sequence_column)
    return TRUE;
  CasColumn *order = find_column(cases, encoding->order_column);
  if (!order) {
    cas_table_remark(cases->table,
                     _("There is no column “%s”, so the steps are taken in the order of the rows."),
                     encoding->order_column);
    return TRUE;
  }
  CasReadOptions options = {.training = &encoding->conventions};
  return (is_read(cases, order) ||
          cas_column_follow_notation(cases->table, order, &encoding->order_notation, FALSE,
                                     &options, error)) &&
         cas_steps_sort(steps, order, error);
}

/* Dimensions are only numbered, so a file with more of them holds other data altogether. */
static gboolean has_further_dimension(const CasCases *cases) {
  GPtrArray *known = cases->model->encoding->columns;
  gboolean knows_first = FALSE;
  for (int c = 0; cases->table->sequence_column && c < (int)cases->table->columns->len; c++) {
    const char *name = cas_table_column(cases->table, c)->name;
    if (name[0] != 'x' || !g_ascii_isdigit(name[1]))
      continue;
    if (!g_ptr_array_find_with_equal_func(known, name, g_str_equal, NULL))
      return knows_first;
    knows_first = TRUE;
  }
  return FALSE;
}

static gboolean find_steps(const CasCases *cases, CasSteps *steps, GError **error) {
  const CasColumn *names = cas_cases_sequence_names(cases);
  if (!names)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The model takes whole sequences, so it needs a file of their steps, with "
                      "the column “%s” to tell them apart."),
                    cases->model->encoding->sequence_column);
  if (has_further_dimension(cases))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The sequences have more dimensions than those that the model learnt from."));
  return cas_steps_find(cases->table, names, steps, error) && sort_steps(cases, steps, error);
}

static gboolean predict_some(const CasCases *cases, const CasSteps *steps, int first, int end,
                             float *answers, GError **error) {
  const CasNetwork *network = cases->model->network;
  const int *rows = steps->rows + steps->firsts[first];
  gsize count = steps->firsts[end] - steps->firsts[first];
  if (!cas_memory_require((double)count * (network->n_inputs + network->n_outputs) * sizeof(float),
                          error))
    return FALSE;
  g_autofree float *inputs = g_new(float, count * network->n_inputs);
  g_autofree float *outputs = g_new(float, count * network->n_outputs);
  g_autofree guint8 *starts = g_new0(guint8, count + 1);
  for (int s = first; s <= end; s++)
    starts[steps->firsts[s] - steps->firsts[first]] = 1;
  for (gsize i = 0; i < count; i++)
    cas_cases_encode(cases, rows[i], inputs + i * network->n_inputs);
  cas_network_predict_steps(network, inputs, starts, (int)count, outputs);
  gboolean each_step = cases->model->encoding->sequences == CAS_SEQUENCES_EACH_STEP;
  for (gsize i = 0; i < count; i++)
    if (each_step || starts[i + 1])
      memcpy(answers + (gsize)(each_step ? rows[i] : first++) * network->n_outputs,
             outputs + i * network->n_outputs, network->n_outputs * sizeof(float));
  return TRUE;
}

static int flagged_row(const CasCases *cases, const CasSteps *steps, int sequence, int field) {
  int i = steps->firsts[sequence];
  while (i + 1 < steps->firsts[sequence + 1] &&
         cas_cases_flag(cases, field, steps->rows[i]) == CAS_FLAG_NONE)
    i++;
  return steps->rows[i];
}

/* Which has the sequence's name, if only one does. */
static int topmost_row(const CasSteps *steps, int sequence) {
  int row = steps->rows[steps->firsts[sequence]];
  for (int i = steps->firsts[sequence]; i < steps->firsts[sequence + 1]; i++)
    row = MIN(row, steps->rows[i]);
  return row;
}

static CasCases *one_row_each(const CasCases *cases, const CasSteps *steps, GError **error) {
  int n_fields = cas_model_n_fields(cases->model);
  g_autoptr(CasCases) ends = g_new(CasCases, 1);
  *ends =
      (CasCases){cas_model_ref(cases->model), cas_table_new_like(cases->table, steps->n_sequences),
                 .columns = g_new0(CasColumn *, n_fields)};
  const CasColumn *names = cas_cases_sequence_names(cases);
  g_autofree int *rows = g_new0(int, steps->n_sequences + 1);
  for (int c = 0; c < (int)cases->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(cases->table, c);
    int field = n_fields - 1;
    while (field >= 0 && cases->columns[field] != column)
      field--;
    for (int s = 0; s < steps->n_sequences; s++)
      rows[s] = field >= (int)cases->model->inputs->len ? cas_steps_filled_row(steps, s, column)
                : field >= 0                            ? flagged_row(cases, steps, s, field)
                : column == names                       ? topmost_row(steps, s)
                                                        : steps->rows[steps->firsts[s + 1] - 1];
    if (!cas_table_add_rows_of(ends->table, column, rows, error))
      return NULL;
    if (field >= 0)
      ends->columns[field] = cas_table_column(ends->table, c);
  }
  return g_steal_pointer(&ends);
}

gboolean cas_predict_sequences(CasCases **cases, float *outputs, GCancellable *cancellable,
                               GError **error) {
  g_auto(CasSteps) steps = {0};
  if (!find_steps(*cases, &steps, error))
    return FALSE;
  for (int first = 0, end = 0; first < steps.n_sequences; first = end) {
    while (end < steps.n_sequences && steps.firsts[end] - steps.firsts[first] < BLOCK_ROWS)
      end++;
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !predict_some(*cases, &steps, first, end, outputs, error))
      return FALSE;
  }
  if ((*cases)->model->encoding->sequences == CAS_SEQUENCES_EACH_STEP)
    return TRUE;
  CasCases *ends = one_row_each(*cases, &steps, error);
  if (!ends)
    return FALSE;
  cas_cases_free(*cases);
  *cases = ends;
  return TRUE;
}
