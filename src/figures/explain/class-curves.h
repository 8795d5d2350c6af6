#pragma once

/* ROC, precision and recall, and calibration. Their subject is a CasClassCurves. */

#include "explain/class-curves.h"
#include "figures/figure.h"

extern const CasFigure cas_roc_figure, cas_precision_recall_figure, cas_calibration_figure;

extern const CasSubjectType cas_class_curves_type;
