#pragma once

/* ROC, precision and recall, and calibration. Their subject is a CasClassCurves. */

#include "explain/class-curves.h"
#include "figures/explain/figures.h"

extern const CasFigure cas_roc_figure, cas_precision_recall_figure, cas_calibration_figure;

CasPreparer cas_prepare_class_curves;
