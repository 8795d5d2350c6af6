#include "core/dataset.h"

#include "core/error.h"

CasDataset *cas_dataset_new(CasTask task, int n_inputs, int n_outputs,
                            const int n_rows[CAS_N_PARTS], GError **error) {
  g_autoptr(CasDataset) dataset = g_new0(CasDataset, 1);
  *dataset = (CasDataset){.task = task, .n_inputs = n_inputs, .n_outputs = n_outputs};
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasRows *rows = &dataset->parts[part];
    rows->n_rows = n_rows[part];
    rows->inputs = g_try_new0(float, (gsize)rows->n_rows *n_inputs + 1);
    if (task == CAS_TASK_CLASSIFICATION)
      rows->labels = g_try_new0(int, rows->n_rows + 1);
    else
      rows->targets = g_try_new0(float, 1 + (gsize)n_outputs * (gsize)rows->n_rows);
    if (!rows->inputs || (!rows->targets && !rows->labels)) {
      guint64 all_rows = (guint64)n_rows[CAS_TRAIN] + n_rows[CAS_VALIDATION] + n_rows[CAS_TEST];
      g_autofree char *size = g_format_size(
          all_rows * (n_inputs + (task == CAS_TASK_REGRESSION ? n_outputs : 1)) * sizeof(float));
      cas_error_set(error, CAS_ERROR_DATA, _("There is not enough memory: the data needs %s."),
                    size);
      return NULL;
    }
  }
  return g_steal_pointer(&dataset);
}

void cas_dataset_free(CasDataset *dataset) {
  for (int part = 0; part < CAS_N_PARTS; part++) {
    g_free(dataset->parts[part].inputs);
    g_free(dataset->parts[part].targets);
    g_free(dataset->parts[part].labels);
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

const char *cas_part_label(CasPart part) {
  static const char *const labels[] = {N_("Training"), N_("Validation"), N_("Test")};
  return _(labels[part]);
}
