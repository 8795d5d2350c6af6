#include "app/predict/predict-pictures.h"

#include "core/error.h"
#include "explain/outputs.h"
#include "explain/ranking.h"
#include "explain/wording.h"
#include "model/results.h"

#define KEY "cas-shown"
#define MOST_LISTED 5

typedef struct {
  const CasPrediction *prediction;
  double level;
} Shown;

/* A line each for the likeliest classes, or the first targets. */
static char *list_outputs(const CasModel *model, const float *outputs) {
  int count = cas_model_n_outputs(model);
  g_autofree float *probabilities = g_new0(float, count);
  g_autofree double *keys = g_new0(double, count);
  if (model->n_classes > 0)
    cas_model_probabilities(model, outputs, probabilities);
  for (int output = 0; output < count; output++)
    keys[output] = probabilities[output];
  g_autofree int *order = cas_rank_descending(keys, count);
  GString *text = g_string_new(NULL);
  for (int rank = 0; rank < MIN(count, MOST_LISTED); rank++) {
    g_autofree char *name = cas_model_output_name(model, order[rank]);
    g_autofree char *value =
        cas_output_text(model, order[rank], cas_output_value(model, outputs, order[rank]));
    g_string_append_printf(g_string_append(text, rank > 0 ? "\n" : ""), _("%s: %s"), name, value);
  }
  return g_string_free(text, FALSE);
}

static CasCaption caption(gconstpointer data, int row) {
  const Shown *shown = data;
  const CasPrediction *prediction = shown->prediction;
  const CasModel *model = prediction->model;
  const float *outputs = cas_prediction_outputs(prediction, row);
  if (!outputs)
    return (CasCaption){.warning = g_strdup(_("No prediction"))};
  CasCaption caption = {.tooltip = list_outputs(model, outputs)};
  if (model->n_classes == 0) {
    caption.title = cas_output_text(model, 0, cas_prediction_value(prediction, row, 0));
    if (shown->level > 0)
      caption.detail = cas_prediction_describe_interval(prediction, row, 0, shown->level);
    return caption;
  }
  int class = cas_prediction_class(prediction, row);
  double actual = cas_prediction_actual(prediction, row, 0);
  g_autofree char *truth = cas_cases_text(prediction->cases, (int)model->inputs->len, row);
  caption.title = cas_prediction_label(prediction, row, 0);
  caption.detail = cas_output_text(model, class, cas_output_value(model, outputs, class));
  if (!isnan(actual) && actual != class)
    caption.warning = g_strdup_printf(_("actual %s"), truth);
  return caption;
}

void cas_predict_pictures_fill(CasPictureGrid *grid, CasPrediction *prediction,
                               gboolean flagged_only, double level) {
  Shown *shown = g_memdup2(&(Shown){prediction, level}, sizeof *shown);
  cas_picture_grid_show(grid, prediction ? prediction->cases->table : NULL,
                        prediction && flagged_only ? g_array_ref(prediction->flagged) : NULL,
                        caption, shown);
  g_object_set_data_full(G_OBJECT(grid), KEY, shown, g_free);
}
