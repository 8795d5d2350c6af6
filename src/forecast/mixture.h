#pragma once

/* Chooses the methods' shares and the intervals' widths, from the errors at earlier origins. */

#include "forecast/projection.h"

/* One series, forecast from one origin. */
typedef struct {
  CasOutlook outlook;
  gint64 tick;          /* of its first step */
  const double *actual; /* from that step on */
  int n_actual;         /* at most the horizon */
  CasProjection projection;
  double shares[CAS_N_METHODS]; /* that it would have had, had the baseline not been preferred */
} CasOriginTrial;

/* From what `trials`, which are in time order, show before the tick `end`. `unpreferred` gets the
 * shares for a CasOriginTrial. */
CasMixture cas_choose_mixture(const GArray *trials, gint64 end, const CasForecaster *forecaster,
                              gboolean has_network, double *unpreferred);

/* Whether the forecasts of the complete trials beat the baseline by more than chance would. */
gboolean cas_trials_beat_baseline(const GArray *trials);
