#pragma once

/* A regression's intervals, and how often they hold. Their subject is a CasIntervalCheck. */

#include "explain/interval-check.h"
#include "figures/figure.h"

extern const CasFigure cas_intervals_figure, cas_coverage_figure;

extern const CasSubjectType cas_interval_check_type;
