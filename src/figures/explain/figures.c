#include "figures/explain/figures.h"

#include "figures/importance.h"

static gboolean prepare_importance(const CasQuestion *question, CasScene *scene,
                                   GCancellable *cancellable, GError **error) {
  return cas_row_scene_take(scene, question->rows, &cas_importance_type,
                            cas_importance_new(question->rows->prediction, cancellable, error));
}

static const CasRowFigure figures[] = {
    {&cas_importance_figure, prepare_importance, FALSE},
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
  return TRUE;
}
