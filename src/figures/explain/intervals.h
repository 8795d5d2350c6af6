#pragma once

/* A regression's intervals, and how often they hold. Their subject is a CasIntervalCheck. */

#include "explain/interval-check.h"
#include "figures/explain/figures.h"

extern const CasFigure cas_intervals_figure, cas_coverage_figure;

CasPreparer cas_prepare_interval_check;
