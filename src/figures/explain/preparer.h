#pragma once

/* From a question about rows to the scene of a figure that answers it. */

#include "explain/background.h"
#include "figures/export.h"

/* Works the subject out, on any thread. The scene is then the caller's, for cas_scene_release(). */
typedef gboolean CasPreparer(const CasQuestion *question, CasScene *scene,
                             GCancellable *cancellable, GError **error);

/* A held scene of the rows' run. It takes the reference to the subject, and is FALSE without one.
 */
gboolean cas_row_scene_take(CasScene *scene, const CasExplainedRows *rows,
                            const CasSubjectType *type, gpointer subject);
