#pragma once

/* What the Explain page does on a thread before any view can start, as the `work` and `data` of a
 * CasBackgroundJob. */

#include "app/session/data-choices.h"
#include "explain/background.h"

/* It owns all that it points to. */
typedef struct {
  GCancellable *wanted; /* cancelled once the result is of no use */
  CasRun *run;
  CasModel *model;
  CasDataChoices *choices; /* of a file; NULL for the kept rows of `part` */
  int part;

  int progress; /* of reading, in thousandths */
  CasSourceKind kind;
  GStrv sheets;
  CasExplainedRows *rows;
  CasBackground *background; /* found, unless it was there at the start; none if recurrent */
  char *note;                /* on what cannot be shown, and why; or NULL */
} CasExplainWork;

gboolean cas_explain_work_do(gpointer work, GError **error);
void cas_explain_work_free(gpointer work);
