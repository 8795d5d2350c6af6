/* A forecast in words, and as CSV. */
#include "core/error.h"
#include "core/text-table.h"
#include "forecast/forecaster.h"

/* Of the baseline's error. Below it, a gain that is unproven is still not put down to chance, and
 * a clear season is itself evidence. */
#define SEASONAL_ERROR 0.95
#define PLAIN_ERROR 0.4

const char *cas_forecast_method_label(CasForecastMethod method) {
  static const char *const labels[] = {N_("Baseline"),      N_("Theta"),  N_("Damped trend"),
                                       N_("ARIMA"),         N_("Lags"),   N_("Adjusted lags"),
                                       N_("Other columns"), N_("Network")};
  G_STATIC_ASSERT(G_N_ELEMENTS(labels) == CAS_N_METHODS);
  return _(labels[method]);
}

static void append_text(GString *csv, const char *text) {
  cas_csv_append_cell(csv, &(CasCell){(char *)text, NAN});
  g_string_append_c(csv, ',');
}

static void append_number(GString *csv, double number, char end) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append(csv, g_ascii_formatd(text, sizeof text, "%.12g", number));
  g_string_append_c(csv, end);
}

char *cas_forecast_to_csv(const CasForecast *forecast) {
  const CasSeriesFormat *format = forecast->format;
  GString *csv = g_string_new(NULL);
  g_autoptr(GString) groups = g_string_new(NULL);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS && format->groups[g].name; g++)
    g_string_append_printf(groups, g > 0 ? " / %s" : "%s", format->groups[g].name);
  if (groups->len > 0)
    append_text(csv, groups->str);
  g_string_append(csv, "time,prediction,low,high\n");
  for (int s = 0; s < (int)forecast->ahead->len; s++) {
    const CasOutlook *outlook = cas_outlook_at(forecast->ahead, s);
    const CasSeries *series = &forecast->history->series[outlook->series];
    for (int h = 0; h < forecast->horizon; h++) {
      g_autofree char *time = cas_clock_label(&format->clock, series->first + outlook->origin + h);
      if (groups->len > 0)
        append_text(csv, series->name ? series->name : "");
      g_string_append_printf(csv, "%s,", time);
      append_number(csv, outlook->steps[h].prediction, ',');
      append_number(csv, outlook->steps[h].low, ',');
      append_number(csv, outlook->steps[h].high, '\n');
    }
  }
  return g_string_free(csv, FALSE);
}

/* Three digits, and no exponent for an ordinary large number. */
static char *describe_error(double error) {
  return g_strdup_printf(error >= 1000 && error < 1e12 ? "%.0f" : "%.3g",
                         error < 1000 && error >= 999.5 ? 999 : error);
}

char *cas_forecast_headline(const CasForecast *forecast) {
  const CasBacktestScore *score = &forecast->score;
  g_autofree char *error = describe_error(score->mae);
  g_autofree char *baseline = describe_error(score->baseline_mae);
  double gain = 100 * (1 - score->mae / score->baseline_mae);
  if (cas_forecast_has_gained(forecast) && gain >= 1)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "Mean error %s in %d backtest, %.0f%% below the baseline’s %s",
                    "Mean error %s in %d backtests, %.0f%% below the baseline’s %s",
                    score->n_origins),
        error, score->n_origins, floor(gain), baseline);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Mean error %s in %d backtest; the baseline’s is %s",
                  "Mean error %s in %d backtests; the baseline’s is %s", score->n_origins),
      error, score->n_origins, baseline);
}

char *cas_forecast_describe_baseline(const CasForecast *forecast) {
  int season = forecast->forecaster->seasons.main;
  g_autofree char *steps = cas_clock_describe(&forecast->format->clock, season);
  return season > 1 ? g_strdup_printf(_("repeating the last %s"), steps)
                    : g_strdup(_("repeating the last value"));
}

gboolean cas_forecast_has_gained(const CasForecast *forecast) {
  const CasBacktestScore *score = &forecast->score;
  double share = forecast->forecaster->seasons.main > 1 ? SEASONAL_ERROR : PLAIN_ERROR;
  return score->verdict == CAS_FORECAST_BETTER ||
         (score->verdict == CAS_FORECAST_UNCLEAR && score->mae < share * score->baseline_mae);
}

char *cas_forecast_describe_verdict(const CasForecast *forecast) {
  static const char *const sentences[] = {
      [CAS_FORECAST_BETTER] = N_("The backtests clearly beat the baseline of %s."),
      [CAS_FORECAST_UNCLEAR] = N_("The backtests do not show that the forecast is better than the "
                                  "baseline of %s: any gain could be chance."),
      [CAS_FORECAST_BASELINE] = N_("Nothing beats the baseline of %s, so that is the forecast.")};
  g_autofree char *baseline = cas_forecast_describe_baseline(forecast);
  const CasBacktestScore *score = &forecast->score;
  int season = forecast->forecaster->seasons.main;
  if (score->verdict == CAS_FORECAST_UNCLEAR && cas_forecast_has_gained(forecast))
    return g_strdup_printf(_("The backtests beat the baseline of %s, though it would take a longer "
                             "history to prove that gain."),
                           baseline);
  if (score->verdict == CAS_FORECAST_UNCLEAR && forecast->backtests->len > 0 &&
      cas_outlook_at(forecast->backtests, 0)->origin < 2 * season)
    return g_strdup_printf(_("The backtests began before the season had passed twice, so they "
                             "overstate the error, and are no fair test against %s."),
                           baseline);
  return g_strdup_printf(_(sentences[score->verdict]), baseline);
}

static void add_item(GString *list, const char *item) {
  g_string_append_printf(list, list->len > 0 ? ", %s" : "%s", item);
}

static char *describe_seasons(const CasForecast *forecast) {
  const CasSeasons *seasons = &forecast->forecaster->seasons;
  g_autoptr(GString) list = g_string_new(NULL);
  for (int s = 0; s < seasons->count; s++) {
    g_autofree char *steps =
        cas_clock_describe(&forecast->format->clock, (int)round(seasons->lengths[s]));
    add_item(list, steps);
  }
  if (seasons->count == 0)
    return g_strdup(_("No season was found."));
  return g_strdup_printf(seasons->main == 1 ? g_dngettext(GETTEXT_PACKAGE, "Possible season: %s.",
                                                          "Possible seasons: %s.", seasons->count)
                                            : g_dngettext(GETTEXT_PACKAGE, "Season: %s.",
                                                          "Seasons: %s.", seasons->count),
                         list->str);
}

static void add_transform(GString *list, const char *name, int count, int n_series) {
  g_autofree char *part = g_strdup_printf(_("%s (%d of the series)"), name, count);
  if (count > 0)
    add_item(list, count == n_series ? name : part);
}

static char *describe_transforms(const CasForecaster *forecaster) {
  int n_series = (int)forecaster->fits->len;
  int n_logarithms = 0;
  int n_roots = 0;
  int n_differenced = 0;
  for (int s = 0; s < n_series; s++) {
    const CasTransform *transform = &((CasSeriesFit *)forecaster->fits->pdata[s])->transform;
    n_logarithms += transform->power == 0;
    n_roots += transform->power == 0.5;
    n_differenced += transform->is_differenced;
  }
  g_autoptr(GString) list = g_string_new(NULL);
  add_transform(list, _("logarithm"), n_logarithms, n_series);
  add_transform(list, _("square root"), n_roots, n_series);
  if (forecaster->seasons.count > 0)
    add_item(list, _("seasonal adjustment"));
  add_transform(list, _("differences"), n_differenced, n_series);
  add_item(list, _("lags"));
  return g_strdup_printf(_("Transforms: %s."), list->str);
}

static void describe_others(const CasForecast *forecast, GPtrArray *sentences) {
  const CasSeriesFormat *format = forecast->format;
  const GArray *covariates =
      ((CasSeriesFit *)forecast->forecaster->fits->pdata[0])->transform.covariates;
  g_autoptr(GString) ahead = g_string_new(NULL);
  g_autoptr(GString) past = g_string_new(NULL);
  g_autoptr(GString) unused = g_string_new(NULL);
  for (int c = 0; c < format->n_others; c++) {
    gboolean is_used = FALSE;
    for (guint i = 0; i < covariates->len; i++)
      is_used |= g_array_index(covariates, CasCovariate, i).column == c;
    add_item(!is_used                           ? unused
             : format->others[c].is_known_ahead ? ahead
                                                : past,
             format->others[c].name);
  }
  if (ahead->len > 0)
    g_ptr_array_add(sentences, g_strdup_printf(_("Known ahead: %s."), ahead->str));
  if (past->len > 0)
    g_ptr_array_add(sentences, g_strdup_printf(_("Used through past values only: %s."), past->str));
  if (unused->len > 0)
    g_ptr_array_add(
        sentences, g_strdup_printf(_("Left out, as there are too many columns and categories: %s."),
                                   unused->str));
}

static char *describe_shares(const CasForecast *forecast) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (CasForecastMethod method = 0; method < CAS_N_METHODS; method++) {
    double share = cas_forecast_share(forecast, method);
    g_autofree char *item =
        g_strdup_printf(_("%s %.0f%%"), cas_forecast_method_label(method), fmax(100 * share, 1));
    if (share > 0)
      add_item(list, item);
  }
  return g_strdup_printf(_("Shares in the forecast: %s."), list->str);
}

static char *describe_network(const CasBacktestScore *score) {
  g_autofree char *error = describe_error(score->method_mae[CAS_METHOD_NETWORK]);
  return g_strdup_printf(_("The algorithm makes only the network, so compare algorithms by the "
                           "network’s own mean error: %s."),
                         error);
}

GPtrArray *cas_forecast_describe(const CasForecast *forecast) {
  const CasBacktestScore *score = &forecast->score;
  GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(sentences, describe_seasons(forecast));
  if (score->verdict != CAS_FORECAST_BASELINE) {
    g_ptr_array_add(sentences, describe_transforms(forecast->forecaster));
    describe_others(forecast, sentences);
    g_ptr_array_add(sentences, describe_shares(forecast));
  }
  if (isnan(score->method_mae[CAS_METHOD_NETWORK]))
    g_ptr_array_add(sentences, g_strdup(_("The network was not backtested, so it has no share.")));
  else
    g_ptr_array_add(sentences, describe_network(score));
  g_autofree char *steps = cas_clock_describe(&forecast->format->clock, forecast->horizon);
  g_ptr_array_add(sentences, g_strdup_printf(_("Each backtest forecast %s, with every choice made "
                                               "from the steps before it."),
                                             steps));
  g_ptr_array_add(sentences, g_strdup_printf(_("Their %d%% intervals held %.0f%% of the values."),
                                             CAS_FORECAST_LEVEL, score->inside));
  return sentences;
}
