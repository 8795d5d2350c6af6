#pragma once

/* Figures whose scene is one data set of a study. */

#include "core/text-table.h"
#include "figures/export.h"

typedef struct {
  CasFigure figure;
  CasTextTable *(*numbers)(const CasScene *scene); /* those that it draws; may be NULL */
  const char *(*objection)(const CasScene *scene);
  gboolean has_panels; /* it heeds side_by_side */
} CasStudyFigure;

/* The registry; NULL past the last. */
const CasStudyFigure *cas_study_figure_at(int index);
const CasStudyFigure *cas_study_figure_find(const char *id, GError **error);

/* Why the study has no such figure, or NULL. */
const char *cas_study_figure_objection(const CasStudyFigure *entry, const CasStudy *study,
                                       int dataset);

/* The figure that best answers the study's question. */
const CasStudyFigure *cas_study_main_figure(const CasStudy *study);

/* How many entrants get a panel in the figures that have one for each. */
int cas_study_count_panels(const CasStudy *study, int dataset);

/* Writes into `folder`, which is made if need be: every figure as PDF, SVG and PNG with its numbers
 * as CSV; every table as CSV, Markdown and LaTeX; runs.csv; methods.md; and repeat.sh. It replaces
 * an earlier report, and nothing else. */
gboolean cas_study_write_report(const CasStudy *study, const CasPage *page, const char *folder,
                                GError **error);
