#include "figures/explain/figures.h"

#include "explain/contributions.h"
#include "explain/dependence.h"
#include "explain/errors.h"
#include "explain/outputs.h"
#include "explain/picture-map.h"
#include "figures/explain/class-curves.h"
#include "figures/explain/intervals.h"
#include "figures/explain/views.h"
#include "figures/importance.h"

/* Where inputs x multiplications a row pass this, only the most influential inputs are shuffled. */
#define MOST_SHUFFLED_COST 2e8
#define SHORTLIST 48

static CasImportance *measure_importance(const CasQuestion *question, GCancellable *cancellable,
                                         GError **error) {
  const CasPrediction *prediction = question->rows->prediction;
  if (!cas_check_rows_stand_alone(prediction->model, error))
    return NULL;
  int n_inputs = (int)prediction->model->inputs->len;
  double cost = question->is_hurried ? cas_evaluation_cost(prediction->model)
                                     : prediction->model->network->n_weights;
  const CasPictureFormat *pictures = prediction->model->encoding->pictures;
  /* Pixels are shuffled by regions, which are few. */
  if (n_inputs <= SHORTLIST || (pictures && !pictures->features) ||
      n_inputs * cost < MOST_SHUFFLED_COST)
    return cas_importance_of_inputs(prediction, NULL, n_inputs, cost, cancellable, error);
  g_autoptr(CasBackground) background =
      question->background ? cas_background_ref(question->background)
                           : cas_background_new(question->rows, cancellable, error);
  return background ? cas_importance_of_inputs(prediction, background->ranked, SHORTLIST, cost,
                                               cancellable, error)
                    : NULL;
}

static gboolean prepare_importance(const CasQuestion *question, CasScene *scene,
                                   GCancellable *cancellable, GError **error) {
  CasImportance *importance = measure_importance(question, cancellable, error);
  if (importance) {
    g_free(importance->rows);
    importance->rows = cas_describe_some_rows(
        importance->n_rows, question->rows->prediction->n_rows, question->rows->description);
  }
  return cas_row_scene_take(scene, question->rows, &cas_importance_type, importance);
}

static gboolean prepare_response(const CasQuestion *question, CasScene *scene,
                                 GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_dependence_type,
                            cas_response_curves_new(question, cancellable, error));
}

static gboolean prepare_pair(const CasQuestion *question, CasScene *scene,
                             GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_dependence_type,
                            cas_pair_map_new(question, cancellable, error));
}

static gboolean prepare_waterfall(const CasQuestion *question, CasScene *scene,
                                  GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_contributions_type,
                            cas_contributions_new(question, cancellable, error));
}

static gboolean prepare_errors(const CasQuestion *question, CasScene *scene,
                               GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_errors_type,
                            cas_errors_new(question, cancellable, error));
}

static gboolean prepare_misclassified(const CasQuestion *question, CasScene *scene,
                                      GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_errors_type,
                            cas_errors_with_pictures(question, cancellable, error));
}

static gboolean prepare_picture_map(const CasQuestion *question, CasScene *scene,
                                    GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_picture_map_type,
                            cas_picture_map_new(question, cancellable, error));
}

static gboolean prepare_class_curves(const CasQuestion *question, CasScene *scene,
                                     GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(
      scene, question->rows, &cas_class_curves_type,
      cas_class_curves_new(question->rows, question->output, cancellable, error));
}

static gboolean prepare_interval_check(const CasQuestion *question, CasScene *scene,
                                       G_GNUC_UNUSED GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(
      scene, question->rows, &cas_interval_check_type,
      cas_interval_check_new(question->rows, MAX(question->output, 0),
                             question->level > 0 ? question->level : CAS_USUAL_LEVEL, error));
}

static const CasRowFigure figures[] = {
    {&cas_importance_figure, .prepare = prepare_importance},
    {&cas_response_figure, prepare_response, .needs_background = TRUE},
    {&cas_pair_figure, prepare_pair, .needs_background = TRUE},
    {&cas_waterfall_figure, prepare_waterfall, .needs_background = TRUE, .is_of_one_row = TRUE},
    {&cas_residuals_figure, .prepare = prepare_errors},
    {&cas_row_confusion_figure, .prepare = prepare_errors},
    {&cas_error_groups_figure, .prepare = prepare_errors},
    {&cas_worst_rows_figure, .prepare = prepare_errors},
    {&cas_misclassified_figure, .prepare = prepare_misclassified},
    {&cas_picture_map_figure, prepare_picture_map, .needs_background = TRUE, .is_of_one_row = TRUE},
    {&cas_roc_figure, .prepare = prepare_class_curves},
    {&cas_precision_recall_figure, .prepare = prepare_class_curves},
    {&cas_calibration_figure, .prepare = prepare_class_curves},
    {&cas_intervals_figure, .prepare = prepare_interval_check},
    {&cas_coverage_figure, .prepare = prepare_interval_check},
};

const CasRowFigure *cas_row_figure_at(int index) {
  return index < (int)G_N_ELEMENTS(figures) ? &figures[index] : NULL;
}

const CasRowFigure *cas_row_figure_find(const char *id) {
  for (gsize i = 0; i < G_N_ELEMENTS(figures); i++)
    if (g_ascii_strcasecmp(figures[i].figure->id, id) == 0)
      return &figures[i];
  return NULL;
}

gboolean cas_row_scene_take(CasScene *scene, const CasExplainedRows *rows,
                            const CasSubjectType *type, gpointer subject) {
  if (!subject)
    return FALSE;
  *scene = cas_scene_new(cas_run_ref(rows->run));
  scene->subject_type = type;
  scene->subject = subject;
  scene->part = -1;
  return TRUE;
}
