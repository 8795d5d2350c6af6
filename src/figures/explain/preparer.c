#include "figures/explain/preparer.h"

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
