#include "forecast/network-rows.h"

#include "core/error.h"
#include "core/random.h"
#include "forecast/numerics.h"

/* A short series gives each value several rows, from different origins, and a long one a sample. */
#define WANTED_ROWS 400
#define MAX_ROWS 8000
#define MIN_ROWS 10
#define FIRST_ORIGIN 2
#define N_REPEATS 2
/* Inputs are held within their training range, widened by this share of it. */
#define INPUT_ROOM 0.25

/* The first is the nearest step back, and the second the farthest. */
static const int windows[][2] = {{1, 1}, {2, 2},  {3, 3},   {4, 4},   {5, 6},
                                 {7, 8}, {9, 12}, {13, 16}, {17, 24}, {25, 48}};

/* Makes a row's inputs or, with `names`, says what they are. */
typedef struct {
  const CasSeriesFormat *format;
  const CasSeasons *seasons;
  const GArray *covariates;
  int horizon;
  const CasPrepared *prepared; /* NULL when naming */
  double *levels;              /* as from cas_smoothed_levels() */
  double unit;                 /* the usual error at the horizon */
  GArray *values;              /* float */
  GPtrArray *names;
} Rows;

static void clear_rows(Rows *rows) {
  g_free(rows->levels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, clear_rows)

/* The value is worked out only for a row, and the name only for the names. */
#define ADD(rows, value, ...)                                                                      \
  ((rows)->prepared ? (void)g_array_append_vals((rows)->values, &(float){(float)(value)}, 1)       \
                    : g_ptr_array_add((rows)->names, g_strdup_printf(__VA_ARGS__)))

static double mean_back(const double *values, int origin, int nearest, int farthest) {
  int first = MAX(origin - farthest, 0);
  return cas_mean_of(values + first, MAX(origin - nearest + 1 - first, 1));
}

static double level_at(const Rows *rows, int origin) {
  return rows->prepared && rows->prepared->transform->is_differenced ? rows->levels[origin] : 0;
}

static void add_lags(const Rows *rows, int origin, int step) {
  const CasPrepared *prepared = rows->prepared;
  const char *name = rows->format->target.name;
  double level = level_at(rows, origin);
  for (gsize w = 0; w < G_N_ELEMENTS(windows); w++) {
    int nearest = windows[w][0];
    int farthest = windows[w][1];
    ADD(rows, (mean_back(prepared->adjusted, origin, nearest, farthest) - level) / rows->unit,
        nearest == farthest ? _("%s, lag %d") : _("%s, lags %d–%d"), name, nearest, farthest);
  }
  for (int s = 0; s < rows->seasons->count; s++) {
    double length = rows->seasons->lengths[s];
    for (int k = 1; k <= N_REPEATS; k++) {
      int t = origin + step - (int)round((floor(step / round(length)) + k) * length);
      ADD(rows, t < 0 ? 0 : (prepared->adjusted[MIN(t, origin - 1)] - level) / rows->unit,
          _("%s, same step of season %.0f, %d back"), name, length, k);
    }
  }
  if (rows->seasons->count > 0)
    ADD(rows, prepared->seasonal[origin + step], "%s", _("seasonal effect"));
}

static void add_wave(const Rows *rows, double share, const char *name) {
  if (isnan(share))
    return;
  ADD(rows, sin(2 * G_PI * share), _("%s (sine)"), name);
  ADD(rows, cos(2 * G_PI * share), _("%s (cosine)"), name);
}

static void add_calendar(const Rows *rows, int step) {
  const CasClock *clock = &rows->format->clock;
  CasCalendarFacts facts =
      cas_clock_facts(clock, rows->prepared ? rows->prepared->past.series->first + step : 0);
  add_wave(rows, facts.of_day, _("time of day"));
  add_wave(rows, facts.of_week, _("time of week"));
  add_wave(rows, facts.of_year, _("time of year"));
  if (facts.weekday >= 0) {
    ADD(rows, facts.weekday >= 5, "%s", _("weekend"));
    ADD(rows, facts.day, "%s", _("day of the month"));
  }
}

static char *name_covariate(const CasCovariate *covariate, const CasSeriesFormat *format) {
  const CasSeriesColumn *column = &format->others[covariate->column];
  return covariate->category < 0
             ? g_strdup(column->name)
             : g_strconcat(column->name, " = ", column->categories->pdata[covariate->category],
                           NULL);
}

static void add_covariates(const Rows *rows, int origin, int step) {
  const CasSeries *series = rows->prepared ? rows->prepared->past.series : NULL;
  for (guint c = 0; c < rows->covariates->len; c++) {
    const CasCovariate *covariate = &g_array_index(rows->covariates, CasCovariate, c);
    g_autofree char *name = rows->names ? name_covariate(covariate, rows->format) : NULL;
    ADD(rows, cas_covariate_at(covariate, series, origin - 1), _("%s, lag %d"), name, 1);
    if (cas_covariate_is_known_ahead(covariate, rows->format))
      ADD(rows, cas_covariate_at(covariate, series, origin + step), "%s", name);
    else if (rows->horizon > 1)
      ADD(rows, cas_covariate_at(covariate, series, origin + step - rows->horizon),
          _("%s, a horizon earlier"), name);
  }
}

static void add_row(const Rows *rows, int origin, int step) {
  if (rows->horizon > 1)
    ADD(rows, sqrt(step), "%s", _("steps ahead"));
  add_lags(rows, origin, step);
  add_calendar(rows, origin + step);
  add_covariates(rows, origin, step);
}

static Rows rows_of(const CasSeriesFit *fit, const CasPrepared *prepared, GArray *values) {
  double unit = cas_at_step(fit->smoothing.spreads, prepared->horizon);
  return (Rows){prepared->past.format,
                prepared->seasons,
                fit->transform.covariates,
                prepared->horizon,
                prepared,
                cas_smoothed_levels(&fit->smoothing, prepared->adjusted, prepared->n_steps),
                fmax(unit, 1e-3),
                values,
                NULL};
}

static GPtrArray *name_inputs(const CasForecaster *forecaster, const CasSeriesFormat *format,
                              const CasSeriesFit *fit) {
  Rows rows = {format, &forecaster->seasons, fit->transform.covariates, forecaster->horizon,
               .names = g_ptr_array_new_with_free_func(g_free)};
  add_row(&rows, 0, 0);
  return rows.names;
}

int cas_network_rows_width(const CasForecaster *forecaster, const CasSeriesFormat *format,
                           const CasSeriesFit *fit) {
  g_autoptr(GPtrArray) names = name_inputs(forecaster, format, fit);
  return (int)names->len;
}

typedef struct {
  gint64 tick; /* of its target */
  guint row;
} Place;

/* Each row's inputs and then its target. */
typedef struct {
  GArray *values;
  GArray *places;
  CasRandom random;
  double rows_a_step;
} Sample;

static void sample_series(Sample *sample, const CasForecaster *forecaster, const CasSeriesFit *fit,
                          CasPast past) {
  g_auto(CasPrepared) prepared =
      cas_prepare(past, &fit->transform, &forecaster->seasons, forecaster->horizon);
  g_auto(Rows) rows = rows_of(fit, &prepared, sample->values);
  for (int t = FIRST_ORIGIN; t < past.n_steps; t++) {
    int n_choices = MIN(forecaster->horizon, t - FIRST_ORIGIN + 1);
    int count = MIN((int)(sample->rows_a_step + cas_random_unit(&sample->random)), n_choices);
    double offset = cas_random_unit(&sample->random);
    for (int i = 0; i < count && cas_prepared_has_value(&prepared, t); i++) {
      int step = (int)((i + offset) * n_choices / count);
      add_row(&rows, t - step, step);
      double target = (prepared.adjusted[t] - level_at(&rows, t - step)) / rows.unit;
      g_array_append_vals(sample->values, &(float){(float)target}, 1);
      g_array_append_vals(sample->places, &(Place){past.series->first + t, sample->places->len}, 1);
    }
  }
}

static CasFeature fit_feature(const GArray *values, guint column, guint width) {
  CasFeature feature = {CAS_FEATURE_NUMBER, .low = INFINITY, .high = -INFINITY,
                        .limits = CAS_NO_LIMITS};
  double squares = 0;
  guint count = values->len / width;
  for (guint i = column; i < values->len; i += width) {
    double value = g_array_index(values, float, i);
    feature.low = fmin(feature.low, value);
    feature.high = fmax(feature.high, value);
    feature.offset += value / count;
    squares += value * value / count;
  }
  double variance = squares - feature.offset * feature.offset;
  feature.factor = variance > 1e-10 ? 1 / sqrt(variance) : 1;
  feature.fill = feature.offset;
  return feature;
}

static CasEncoding *fit_encoding(const GArray *values, const GPtrArray *names, const char *target) {
  CasEncoding *encoding = cas_encoding_new(CAS_TASK_REGRESSION);
  for (guint i = 0; i < names->len; i++) {
    CasFeature feature = fit_feature(values, i, names->len + 1);
    double room = INPUT_ROOM * (feature.high - feature.low);
    feature.limits.floor = feature.low - room;
    feature.limits.ceiling = feature.high + room;
    cas_fields_add(encoding->fields, names->pdata[i], FALSE);
    cas_encoding_add_input(encoding, feature);
  }
  CasFeature output = fit_feature(values, names->len, names->len + 1);
  output.column = g_strdup_printf(_("%s, transformed"), target);
  g_array_append_val(encoding->outputs, output);
  return encoding;
}

static void encode(const CasEncoding *encoding, const float *values, float *inputs) {
  for (int i = 0; i < (int)encoding->inputs->len; i++)
    inputs[i] = cas_feature_encode(cas_encoding_input(encoding, i), values[i]);
}

static int earlier_first(gconstpointer a, gconstpointer b) {
  return (((const Place *)a)->tick > ((const Place *)b)->tick) -
         (((const Place *)a)->tick < ((const Place *)b)->tick);
}

/* The latest fold is the first, and is the validation rows. */
static CasDataset *lay_out(const Sample *sample, const CasEncoding *encoding, GError **error) {
  int count = (int)sample->places->len;
  int n_training = count - (count + CAS_N_FOLDS - 1) / CAS_N_FOLDS;
  gsize width = encoding->inputs->len;
  CasDataset *data = cas_dataset_new(CAS_TASK_REGRESSION, (int)width, 1,
                                     (int[]){n_training, count - n_training, 0}, error);
  g_array_sort(sample->places, earlier_first);
  for (int i = 0; data && i < count; i++) {
    CasRows *rows = &data->parts[i < n_training ? CAS_TRAIN : CAS_VALIDATION];
    int row = i < n_training ? i : i - n_training;
    const float *values = &g_array_index(sample->values, float,
                                         g_array_index(sample->places, Place, i).row *(width + 1));
    encode(encoding, values, rows->inputs + row * width);
    rows->targets[row] = cas_feature_encode(cas_encoding_output(encoding, 0), values[width]);
    rows->folds[row] = i < n_training ? CAS_N_FOLDS - i * (CAS_N_FOLDS - 1) / n_training : 1;
  }
  return data;
}

CasDataset *cas_network_rows(CasForecaster *forecaster, const CasSeriesSet *set, gint64 end,
                             guint64 seed, GError **error) {
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
  g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
  double n_values = 0;
  for (int s = 0; s < set->n_series; s++)
    for (int t = cas_past_before(set, s, end).n_steps - 1; t >= 0; t--)
      n_values += !isnan(set->series[s].values[t]);
  Sample sample = {values, places, cas_random_new(seed, CAS_STREAM_SAMPLE),
                   CLAMP(n_values, WANTED_ROWS, MAX_ROWS) / fmax(n_values, 1)};
  const CasSeriesFit *any = NULL;
  for (int s = 0; s < set->n_series; s++)
    if (forecaster->fits->pdata[s]) {
      any = forecaster->fits->pdata[s];
      sample_series(&sample, forecaster, any, cas_past_before(set, s, end));
    }
  if (!any || places->len < MIN_ROWS) {
    cas_error_set(error, CAS_ERROR_DATA, _("There are too few values to train a network on."));
    return NULL;
  }
  g_autoptr(GPtrArray) names = name_inputs(forecaster, set->format, any);
  forecaster->encoding = fit_encoding(values, names, set->format->target.name);
  return lay_out(&sample, forecaster->encoding, error);
}

void cas_network_project(const CasForecaster *forecaster, const CasSeriesFit *fit,
                         const CasPrepared *prepared, double *path) {
  const CasFeature *output = cas_encoding_output(forecaster->encoding, 0);
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
  g_autofree float *answers = g_new0(float, prepared->horizon);
  g_auto(Rows) rows = rows_of(fit, prepared, values);
  int origin = prepared->n_steps;
  for (int h = 0; h < prepared->horizon; h++) {
    guint start = values->len;
    add_row(&rows, origin, h);
    encode(forecaster->encoding, (float *)values->data + start, (float *)values->data + start);
  }
  cas_network_predict(forecaster->network, (float *)values->data, prepared->horizon, answers);
  for (int h = 0; h < prepared->horizon; h++)
    path[h] = cas_feature_decode(output, answers[h]) * rows.unit + level_at(&rows, origin) +
              prepared->seasonal[origin + h];
}
