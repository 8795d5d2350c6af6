#pragma once

/* The transforms and methods that have been fitted to some series up to one moment. */

#include "data/encoding.h"
#include "forecast/forecast.h"
#include "forecast/lags.h"
#include "forecast/smoothing.h"
#include "network/network.h"

/* As an end: the whole history. */
#define CAS_END_OF_HISTORY G_MAXINT64

/* What belongs to one series. */
typedef struct {
  char *name; /* as in CasSeries */
  CasTransform transform;
  CasSmoothing smoothing;
  GArray *lags, *adjusted_lags, *leads; /* CasTerm */
} CasSeriesFit;

CasSeriesFit *cas_series_fit_new(CasPast past, const CasSeasons *seasons, int horizon);
void cas_series_fit_free(CasSeriesFit *fit);

/* What is chosen from the errors at earlier origins. Nothing but doubles. */
typedef struct {
  double shares[CAS_N_METHODS]; /* which add up to 1 */
  double widths[CAS_N_SPANS];   /* half an interval, as a multiple of a series' spread */
} CasMixture;

/* Reference-counted and never changed once shared. */
struct CasForecaster {
  int horizon;
  CasSeasons seasons;
  GPtrArray *fits; /* CasSeriesFit, one a series; NULL for one that had hardly begun */
  /* One network serves all series; see network-rows.h. Either may be NULL. */
  CasEncoding *encoding;
  CasNetwork *network;
  CasMixture mixture;
};

/* With no fits yet. */
CasForecaster *cas_forecaster_new(int horizon);

/* Fits all but the network and the mixture, to the steps before the tick `end`. */
CasForecaster *cas_forecaster_fit(const CasSeriesSet *set, gint64 end, int horizon);
CasForecaster *cas_forecaster_ref(CasForecaster *forecaster);
void cas_forecaster_unref(CasForecaster *forecaster);

/* Whether it has anything to give that method a part. */
gboolean cas_forecaster_has(const CasForecaster *forecaster, CasForecastMethod method);

CasPast cas_past_before(const CasSeriesSet *set, int series, gint64 end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasForecaster, cas_forecaster_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSeriesFit, cas_series_fit_free)
