#pragma once

/* The figures that need rows to be worked out, beside a run. */

#include "explain/background.h"
#include "figures/export.h"

/* Works the subject out, on any thread. The scene is then the caller's, for cas_scene_release(). */
typedef gboolean CasPreparer(const CasQuestion *question, CasScene *scene,
                             GCancellable *cancellable, GError **error);

typedef struct {
  const CasFigure *figure;
  CasPreparer *prepare;
  gboolean needs_background;
  gboolean is_of_one_row;
} CasRowFigure;

/* The registry; NULL past the last, and for an unknown id. */
const CasRowFigure *cas_row_figure_at(int index);
const CasRowFigure *cas_row_figure_find(const char *id);

/* A held scene of the rows' run. It takes the reference to the subject, and is FALSE without one.
 */
gboolean cas_row_scene_take(CasScene *scene, const CasExplainedRows *rows,
                            const CasSubjectType *type, gpointer subject);
