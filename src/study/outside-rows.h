#pragma once

/* A table of another tool's results, whose rows each belong to a trial of a study. */

#include "study/plan.h"

typedef struct {
  const CasStudyPlan *plan;
  CasTable *table;
  const CasColumn *dataset, *trial; /* NULL where the study has only one */
} CasOutsideRows;

/* Clear it even if this fails. */
gboolean cas_outside_rows_load(CasOutsideRows *rows, const CasStudyPlan *plan, const char *path,
                               GCancellable *cancellable, GError **error);
void cas_outside_rows_clear(CasOutsideRows *rows);

/* By its name in any letter case; or NULL. */
const CasColumn *cas_outside_column(const CasOutsideRows *rows, const char *name);

/* For g_free(); empty for an empty cell or a NULL column. */
char *cas_outside_text(const CasColumn *column, int row);

gboolean cas_outside_is_blank(const CasOutsideRows *rows, int row);

/* Where it stands in its file. */
int cas_outside_line(const CasOutsideRows *rows, int row);

/* These fail with a message that quotes the cell. A number must be finite. */
gboolean cas_outside_number(const CasOutsideRows *rows, const CasColumn *column, int row,
                            double *number, GError **error);
gboolean cas_outside_count(const CasOutsideRows *rows, const CasColumn *column, int row, int most,
                           int *count, GError **error);
gboolean cas_outside_job(const CasOutsideRows *rows, int row, CasJob *job, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasOutsideRows, cas_outside_rows_clear)
