#include "compute/column-device.h"

#include "network/measures.h"

void cas_fill_columns(const CasDataset *data, const CasRows *rows, int row, int age, float *to,
                      gsize stride) {
  to[CAS_COLUMN_ONES * stride] = 1;
  to[CAS_COLUMN_SHARES * stride] = 1 / (float)(age + 1);
  to[CAS_COLUMN_SCORED * stride] = (float)cas_has_loss(data, rows, row);
  to[CAS_COLUMN_FOLDS * stride] = rows->folds ? (float)rows->folds[row] : 0;
  for (int o = 0; o < data->n_outputs; o++)
    to[(CAS_COLUMN_TARGETS + o) * stride] = cas_rows_target(rows, data->n_outputs, row, o);
  for (int i = 0; i < data->n_inputs; i++)
    to[cas_node_column(data, i) * stride] = rows->inputs[(gsize)row * data->n_inputs + i];
}
