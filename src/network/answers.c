#include "network/answers.h"

#include "network/measures.h"
#include "network/metrics.h"

#include <math.h>

GArray *cas_scored_rows(const CasDataset *data, CasPart part) {
  GArray *scored = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < data->parts[part].n_rows; row++)
    if (cas_has_loss(data, &data->parts[part], row))
      g_array_append_val(scored, row);
  return scored;
}

int cas_count_scored_rows(const CasDataset *data, CasPart part) {
  if (cas_every_row_has_loss(data))
    return data->parts[part].n_rows;
  int count = 0;
  for (int row = 0; row < data->parts[part].n_rows; row++)
    count += cas_has_loss(data, &data->parts[part], row);
  return count;
}

int cas_answered_class(const float *outputs, int n_outputs, int label, guint32 answers,
                       gboolean must_be_clear) {
  float lowest = INFINITY;
  int rival = -1;
  for (int o = 0; o < n_outputs; o++)
    if (answers >> o & 1)
      lowest = outputs[o] >= lowest ? lowest : outputs[o];
    else if (rival < 0 || outputs[o] > outputs[rival])
      rival = o;
  if (rival < 0)
    return label;
  gboolean is_clear = lowest > 0.5f && outputs[rival] < 0.5f;
  return (must_be_clear ? is_clear : lowest > outputs[rival]) ? label : rival;
}

int *cas_answered_classes(const CasNetwork *network, const CasDataset *data, CasPart part) {
  const CasRows *rows = &data->parts[part];
  if (!rows->answers)
    return cas_classify(network, rows);
  g_autofree float *outputs = cas_predict_rows(network, rows);
  int *classes = g_new0(int, rows->n_rows + 1);
  for (gsize row = 0; row < (gsize)rows->n_rows; row++)
    classes[row] =
        cas_answered_class(outputs + row * data->n_outputs, data->n_outputs, rows->labels[row],
                           rows->answers[row], data->needs_clear_answers);
  return classes;
}

void cas_tally_answers(const CasNetwork *network, const CasDataset *data, CasPart part,
                       CasTally *tally) {
  const CasRows *rows = &data->parts[part];
  if (!rows->answers)
    return;
  g_autofree int *classes = cas_answered_classes(network, data, part);
  tally->wrong = 0;
  for (int row = 0; row < rows->n_rows; row++)
    tally->wrong += (float)(cas_has_loss(data, rows, row) && classes[row] != rows->labels[row]);
  /* Where several answers are right, no output can be near its target in every row. */
  tally->misses = data->needs_clear_answers ? tally->misses : tally->wrong;
}
