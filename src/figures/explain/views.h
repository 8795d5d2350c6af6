#pragma once

/* The figures that explain a model, by the subject of their scenes. */

#include "core/error.h"
#include "figures/figure.h"

/* CasContributions. */
extern const CasFigure cas_waterfall_figure;
extern const CasSubjectType cas_contributions_type;

/* CasPictureMap. */
extern const CasFigure cas_picture_map_figure;
extern const CasSubjectType cas_picture_map_type;

/* CasDependence. A part is an input. */
extern const CasFigure cas_response_figure, cas_pair_figure;
extern const CasSubjectType cas_dependence_type;

/* CasErrors. A part is a row, for the first three; a group; and a cell as from cas_errors_cell().
 */
extern const CasFigure cas_residuals_figure, cas_worst_rows_figure, cas_misclassified_figure;
extern const CasFigure cas_error_groups_figure, cas_row_confusion_figure;
extern const CasSubjectType cas_errors_type;
