#pragma once

/* What a forecasting run ends with: the steps to come, the backtests and their scores. */

#include "data/series/series.h"

/* In percent. */
#define CAS_FORECAST_LEVEL 90

/* What a forecast is the weighted mean of. */
typedef enum {
  CAS_METHOD_BASELINE, /* the last season again or, without a season, the last value */
  CAS_METHOD_THETA,
  CAS_METHOD_DAMPED_TREND,
  CAS_METHOD_SEASONAL_ARIMA,
  CAS_METHOD_LAGS,          /* ridge regression on earlier values */
  CAS_METHOD_ADJUSTED_LAGS, /* the same, once the seasons are taken out */
  CAS_METHOD_OTHER_COLUMNS, /* regression on their past values */
  CAS_METHOD_NETWORK,
  CAS_N_METHODS,
} CasForecastMethod;

typedef struct {
  double prediction, low, high;
  double baseline;
} CasForecastStep;

/* The steps that follow an origin, forecast from nothing but what came before it. */
typedef struct {
  int series;             /* its index in the history */
  int origin;             /* the index in that series of the first step that is forecast */
  CasForecastStep *steps; /* as many as the horizon; a backtest's all lie within the history */
} CasOutlook;

typedef enum {
  CAS_FORECAST_BETTER,   /* the backtests beat the baseline by more than chance would */
  CAS_FORECAST_UNCLEAR,  /* they do not show that */
  CAS_FORECAST_BASELINE, /* nothing beats it, so it is the forecast */
} CasForecastVerdict;

/* Over the steps of the backtests that have a value, in the target's units. */
typedef struct {
  int n_origins;
  int n_values;
  double mae, rmse;
  double baseline_mae, baseline_rmse;
  double inside;                    /* the percentage of values within their intervals */
  double method_mae[CAS_N_METHODS]; /* of each by itself; NaN where it had no part */
  CasForecastVerdict verdict;
} CasBacktestScore;

/* The fitted transforms and methods; see forecaster.h. */
typedef struct CasForecaster CasForecaster;

/* Reference-counted and never changed once shared. */
typedef struct {
  int horizon;
  CasSeriesFormat *format;
  CasForecaster *forecaster;
  CasBacktestScore score;
  /* NULL in a run that was saved without rows, which then has no outlooks either. */
  CasSeriesSet *history;
  GArray *ahead;      /* CasOutlook: one a series, in their order, from its end */
  GArray *backtests;  /* CasOutlook: by origin in time; those of one series may overlap */
  GPtrArray *remarks; /* sentences on the data that it continues; often none, and never saved */
} CasForecast;

CasForecast *cas_forecast_ref(CasForecast *forecast);
void cas_forecast_unref(CasForecast *forecast);

static inline const CasOutlook *cas_outlook_at(const GArray *outlooks, int index) {
  return &g_array_index(outlooks, CasOutlook, index);
}

/* Fails, giving what is needed, if the series are too short for the horizon, or if a column that is
 * known ahead lacks its future values. It is quick, and a run checks the same. */
gboolean cas_forecast_check(const CasSeriesSet *set, int horizon, GError **error);

/* Forecasts from the end of newer data, as from cas_series_load() with the forecast's format, and
 * trains nothing. What came before that data is taken from the forecast's own history. The result
 * has the joined history, no backtests, and the score of the original. Any thread may call it. */
CasForecast *cas_forecast_continue(const CasForecast *forecast, const CasSeriesSet *newer,
                                   GError **error);

/* The steps ahead as CSV: time,prediction,low,high, after any group columns. */
char *cas_forecast_to_csv(const CasForecast *forecast);

/* The rest is for users, as plain text. */

/* Such as "Mean error 13.2 in 8 backtests, 64% below the baseline’s 36.9". */
char *cas_forecast_headline(const CasForecast *forecast);

/* Whether the backtests beat the baseline, if not beyond doubt. Otherwise the verdict is a warning.
 */
gboolean cas_forecast_has_gained(const CasForecast *forecast);

/* Sentences: whether the baseline is beaten, and what follows from that. */
char *cas_forecast_describe_verdict(const CasForecast *forecast);

/* Such as "repeating the last 12 months". */
char *cas_forecast_describe_baseline(const CasForecast *forecast);

/* Sentences: the seasons and transforms, the methods' shares, the backtests and the intervals. */
GPtrArray *cas_forecast_describe(const CasForecast *forecast);

/* The method's share in the forecast, from 0 to 1. */
double cas_forecast_share(const CasForecast *forecast, CasForecastMethod method);

/* Untranslated names, in the order of their enums and NULL-terminated. */
extern const char *const cas_forecast_method_ids[];
extern const char *const cas_forecast_verdict_ids[];

const char *cas_forecast_method_label(CasForecastMethod method);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasForecast, cas_forecast_unref)
