#include "core/dataset.h"

#include "core/error.h"
#include "core/memory.h"

CasDataset *cas_dataset_new_sharing(CasTask task, int n_inputs, int n_outputs,
                                    const int n_rows[CAS_N_PARTS], GBytes *const lent[CAS_N_PARTS],
                                    GError **error) {
  double cells = 0;
  for (int part = 0; part < CAS_N_PARTS; part++)
    cells += (double)n_rows[part] *
             ((lent[part] ? 0 : n_inputs) + (task == CAS_TASK_REGRESSION ? n_outputs : 1));
  if (!cas_memory_require(cells * sizeof(float), error))
    return NULL;
  CasDataset *dataset = g_new0(CasDataset, 1);
  *dataset = (CasDataset){.task = task, .n_inputs = n_inputs, .n_outputs = n_outputs};
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasRows *rows = &dataset->parts[part];
    rows->n_rows = n_rows[part];
    rows->folds = g_new0(guint8, rows->n_rows + 1);
    rows->lender = lent[part] ? g_bytes_ref(lent[part]) : NULL;
    rows->inputs = lent[part] ? (float *)g_bytes_get_data(lent[part], NULL)
                              : g_new0(float, 1 + (gsize)n_inputs * (gsize)rows->n_rows);
    if (task == CAS_TASK_CLASSIFICATION)
      rows->labels = g_new0(int, rows->n_rows + 1);
    else
      rows->targets = g_new0(float, 1 + (gsize)n_outputs * (gsize)rows->n_rows);
  }
  return dataset;
}

CasDataset *cas_dataset_new(CasTask task, int n_inputs, int n_outputs,
                            const int n_rows[CAS_N_PARTS], GError **error) {
  GBytes *const none[CAS_N_PARTS] = {0};
  return cas_dataset_new_sharing(task, n_inputs, n_outputs, n_rows, none, error);
}

void cas_dataset_free(CasDataset *dataset) {
  for (int part = 0; part < CAS_N_PARTS; part++) {
    if (dataset->parts[part].lender)
      g_bytes_unref(dataset->parts[part].lender);
    else
      g_free(dataset->parts[part].inputs);
    g_free(dataset->parts[part].targets);
    g_free(dataset->parts[part].labels);
    g_free(dataset->parts[part].folds);
    g_free(dataset->parts[part].starts);
    g_free(dataset->parts[part].answers);
    g_free(dataset->parts[part].unlabelled);
  }
  g_free(dataset);
}

int cas_class_of(const float *outputs, int n_outputs) {
  if (n_outputs == 1)
    return outputs[0] > 0.5f;
  int largest = 0;
  for (int o = 1; o < n_outputs; o++)
    if (outputs[o] > outputs[largest])
      largest = o;
  return largest;
}

const char *cas_part_id(CasPart part) {
  static const char *const ids[] = {"train", "validation", "test"};
  return ids[part];
}

const char *cas_task_id(CasTask task) {
  return task == CAS_TASK_CLASSIFICATION ? "classification" : "regression";
}

const char *cas_split_by_id(CasSplitBy split_by) {
  static const char *const ids[] = {"guess", "random", "time", "group", "file", "none"};
  return ids[split_by];
}

const char *cas_part_label(CasPart part) {
  static const char *const labels[] = {N_("Training"), N_("Validation"), N_("Test")};
  return _(labels[part]);
}
