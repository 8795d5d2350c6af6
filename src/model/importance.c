#include "model/importance.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "core/text-table.h"

#include <math.h>

#define MOST_SHUFFLES 10
#define FEWEST_SHUFFLES 2
#define MOST_ROWS 5000
#define FEWEST_ROWS 64
/* Multiplications in all, which is about a second's work. Shuffles give way first, then rows. */
#define BUDGET 2e10
#define BLOCK_ROWS 64
#define MOST_REGIONS 8 /* along a side */
/* Of the largest rise, for an input to be named beside it. */
#define LEAST_NAMED 0.05

typedef struct {
  const CasPrediction *prediction;
  CasImportance *importance;
  const int *rows;
  const int *measured; /* the inputs; NULL for all */
  float *inputs;       /* the rows, encoded */
  double *wanted;      /* for each row: its class, or its targets as the network gives them */
  double usual_error;
  GCancellable *cancellable;
} Work;

CasPatch cas_importance_region(CasImageShape image, int region) {
  int columns = MIN(image.width, MOST_REGIONS);
  int rows = MIN(image.height, MOST_REGIONS);
  int x = region % columns * image.width / columns;
  int y = region / columns * image.height / rows;
  return (CasPatch){x, y, (region % columns + 1) * image.width / columns - x,
                    (region / columns + 1) * image.height / rows - y};
}

static void take_input(const Work *work, int input, float *row, const float *other) {
  const CasModel *model = work->importance->model;
  if (!work->importance->is_by_region) {
    const CasField *field = cas_model_input(model, input);
    memcpy(row + field->first_feature, other + field->first_feature,
           field->n_features * sizeof(float));
    return;
  }
  CasImageShape image = model->encoding->pictures->shape;
  CasPatch patch = cas_importance_region(image, input);
  for (int y = patch.y; y < patch.y + patch.height; y++) {
    int first = (y * image.width + patch.x) * image.channels;
    memcpy(row + first, other + first, sizeof(float) * patch.width * image.channels);
  }
}

static double lost_probability(const CasModel *model, const float *outputs, int class) {
  g_autofree float *probabilities = g_new(float, model->n_classes);
  cas_model_probabilities(model, outputs, probabilities);
  return class < 0 ? 1 : 1 - probabilities[class];
}

static double row_error(const Work *work, int index, const float *outputs) {
  const CasModel *model = work->prediction->model;
  int n_outputs = model->network->n_outputs;
  if (model->n_classes > 0 && model->encoding->pictures)
    return lost_probability(model, outputs, (int)work->wanted[index]);
  if (model->n_classes > 0)
    return cas_model_class_of(model, outputs) != work->wanted[index];
  double squares = 0;
  for (int o = 0; o < n_outputs; o++)
    squares += pow(outputs[o] - work->wanted[(gsize)index * n_outputs + o], 2);
  return squares / n_outputs;
}

/* The error when each row takes this input from the row that `order` names; NULL for none. */
static double error_with(const Work *work, int input, const int *order) {
  const CasModel *model = work->prediction->model;
  gsize width = model->network->n_inputs;
  gsize n_outputs = model->network->n_outputs;
  int n_rows = work->importance->n_rows;
  g_autofree float *block = g_new(float, BLOCK_ROWS *width);
  g_autofree float *outputs = g_new(float, BLOCK_ROWS *n_outputs);
  double total = 0;
  for (int first = 0; first < n_rows; first += BLOCK_ROWS) {
    int count = MIN(BLOCK_ROWS, n_rows - first);
    memcpy(block, work->inputs + first * width, count * width * sizeof(float));
    for (int r = 0; order && r < count; r++)
      take_input(work, input, block + r * width, work->inputs + order[first + r] * width);
    cas_network_predict(model->network, block, count, outputs);
    for (int r = 0; r < count; r++)
      total += row_error(work, first + r, outputs + r * n_outputs);
  }
  if (model->n_classes > 0)
    return 100 * total / n_rows;
  double factor = n_outputs == 1 ? cas_encoding_output(model->encoding, 0)->factor : 1;
  return sqrt(total / n_rows) / factor;
}

static void measure_input(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  int input = work->measured ? work->measured[index] : index;
  const CasImportance *importance = work->importance;
  CasRandom random = cas_random_new(input + 1, CAS_STREAM_SAMPLE);
  g_autofree int *order = g_new(int, importance->n_rows);
  for (int r = 0; r < importance->n_rows; r++)
    order[r] = r;
  double mean = 0;
  double squares = 0;
  for (int n = 1; n <= importance->n_shuffles && !g_cancellable_is_cancelled(work->cancellable);
       n++) {
    cas_random_shuffle(&random, order, importance->n_rows);
    double rise = error_with(work, input, order) - work->usual_error;
    double change = rise - mean;
    mean += change / n;
    squares += change * (rise - mean);
  }
  g_array_index(importance->rises, CasRise, index) =
      (CasRise){input, mean, sqrt(squares / (importance->n_shuffles - 1))};
}

/* The rows that have a prediction and, if that is asked, all their targets. */
static GArray *usable_rows(const CasPrediction *prediction, gboolean with_targets) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < prediction->n_rows; row++) {
    gboolean usable = cas_prediction_outputs(prediction, row) != NULL;
    for (int t = 0; with_targets && t < (int)prediction->model->targets->len; t++)
      usable &= !isnan(cas_prediction_actual(prediction, row, t));
    if (usable)
      g_array_append_val(rows, row);
  }
  return rows;
}

static double wanted_of(const Work *work, int row, int target) {
  const CasPrediction *prediction = work->prediction;
  const CasModel *model = prediction->model;
  if (!work->importance->has_targets)
    return model->n_classes > 0 ? cas_prediction_class(prediction, row)
                                : (double)cas_prediction_outputs(prediction, row)[target];
  double actual = cas_prediction_actual(prediction, row, target);
  const CasFeature *output = cas_encoding_output(model->encoding, target);
  return model->n_classes > 0 ? actual : (actual - output->offset) * output->factor;
}

static int compare_rises(gconstpointer a, gconstpointer b) {
  double first = ((const CasRise *)a)->mean;
  double second = ((const CasRise *)b)->mean;
  return (first < second) - (first > second);
}

static void measure(Work *work, int n_inputs) {
  const CasModel *model = work->prediction->model;
  gsize n_rows = work->importance->n_rows;
  gsize n_targets = model->targets->len;
  g_autofree float *inputs = g_new(float, n_rows * model->network->n_inputs);
  g_autofree double *wanted = g_new0(double, n_rows *n_targets);
  for (gsize r = 0; r < n_rows; r++) {
    cas_cases_encode(work->prediction->cases, work->rows[r], inputs + r * model->network->n_inputs);
    for (gsize t = 0; t < n_targets; t++)
      wanted[r * n_targets + t] = wanted_of(work, work->rows[r], (int)t);
  }
  work->inputs = inputs;
  work->wanted = wanted;
  work->usual_error = error_with(work, 0, NULL);
  g_autoptr(CasTeam) team = cas_team_new(0);
  g_array_set_size(work->importance->rises, n_inputs);
  cas_team_run(team, n_inputs, measure_input, work);
  g_array_sort(work->importance->rises, compare_rises);
}

CasImportance *cas_importance_of_inputs(const CasPrediction *prediction, const int *inputs,
                                        int n_inputs, double row_cost, GCancellable *cancellable,
                                        GError **error) {
  CasModel *model = prediction->cases->model;
  if (cas_network_has_memory(model->network)) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("Importance is found by shuffling rows, which would break up the sequences "
                    "that a recurrent model reads."));
    return NULL;
  }
  CasImageShape image = cas_encoding_image(model->encoding);
  if (image.width > 0) {
    inputs = NULL;
    n_inputs = MIN(image.width, MOST_REGIONS) * MIN(image.height, MOST_REGIONS);
  }
  g_autoptr(GArray) scored = usable_rows(prediction, TRUE);
  g_autoptr(GArray) rows = scored->len > 1 ? g_array_ref(scored) : usable_rows(prediction, FALSE);
  if (rows->len < 2) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("Importance is found by shuffling rows, so it needs at least two."));
    return NULL;
  }
  double affordable = BUDGET / n_inputs / row_cost;
  int n_rows =
      MIN((int)rows->len, (int)CLAMP(affordable / FEWEST_SHUFFLES, FEWEST_ROWS, MOST_ROWS));
  g_autoptr(CasImportance) importance = g_atomic_rc_box_new(CasImportance);
  *importance =
      (CasImportance){cas_model_ref(model),
                      g_strdup_printf(_("%d rows of %s"), n_rows, prediction->cases->table->name),
                      rows == scored,
                      n_rows,
                      (int)CLAMP(affordable / n_rows, FEWEST_SHUFFLES, MOST_SHUFFLES),
                      g_array_new(FALSE, TRUE, sizeof(CasRise)),
                      image.width > 0};
  CasRandom random = cas_random_new(0, CAS_STREAM_SAMPLE);
  cas_random_shuffle(&random, &g_array_index(rows, int, 0), (int)rows->len);
  measure(&(Work){prediction, importance, &g_array_index(rows, int, 0), inputs,
                  .cancellable = cancellable},
          n_inputs);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                  : g_steal_pointer(&importance);
}

CasImportance *cas_importance_new(const CasPrediction *prediction, GCancellable *cancellable,
                                  GError **error) {
  return cas_importance_of_inputs(prediction, NULL, (int)prediction->model->inputs->len,
                                  prediction->model->network->n_weights, cancellable, error);
}

static void clear(gpointer data) {
  CasImportance *importance = data;
  cas_model_unref(importance->model);
  g_free(importance->rows);
  g_array_unref(importance->rises);
}

void cas_importance_unref(CasImportance *importance) {
  g_atomic_rc_box_release_full(importance, clear);
}

const char *cas_importance_measure(const CasImportance *importance) {
  const CasModel *model = importance->model;
  if (model->n_classes > 0 && model->encoding->pictures)
    return importance->has_targets ? _("Fall in the right class’s probability (percentage points)")
                                   : _("Fall in the answer’s probability (percentage points)");
  if (model->n_classes > 0)
    return importance->has_targets ? _("Rise in error (percentage points)")
                                   : _("Predictions that change (%)");
  if (model->targets->len > 1)
    return importance->has_targets ? _("Rise in RMSE of the scaled targets")
                                   : _("RMS change in the scaled predictions");
  return importance->has_targets ? _("Rise in RMSE") : _("RMS change in the prediction");
}

char *cas_importance_name(const CasImportance *importance, int input) {
  if (!importance->is_by_region)
    return g_strdup(cas_model_input(importance->model, input)->name);
  CasPatch patch = cas_importance_region(importance->model->encoding->pictures->shape, input);
  return g_strdup_printf("x %d–%d, y %d–%d", patch.x + 1, patch.x + patch.width, patch.y + 1,
                         patch.y + patch.height);
}

/* It names the ninth of the picture whose regions matter most on average. */
static const char *describe_regions(const CasImportance *importance) {
  static const char *const sentences[] = {
      N_("The model relies most on the top left of the picture."),
      N_("The model relies most on the top of the picture."),
      N_("The model relies most on the top right of the picture."),
      N_("The model relies most on the left of the picture."),
      N_("The model relies most on the middle of the picture."),
      N_("The model relies most on the right of the picture."),
      N_("The model relies most on the bottom left of the picture."),
      N_("The model relies most on the bottom of the picture."),
      N_("The model relies most on the bottom right of the picture.")};
  CasImageShape image = importance->model->encoding->pictures->shape;
  const CasRise *rises = (const CasRise *)importance->rises->data;
  if (!(rises[0].mean > rises[0].deviation))
    return _("No single part of the picture clearly matters on these rows.");
  double sums[9] = {0};
  int counts[9] = {0};
  for (const CasRise *rise = rises; rise < rises + importance->rises->len; rise++) {
    CasPatch patch = cas_importance_region(image, rise->input);
    int ninth = 3 * (3 * (2 * patch.y + patch.height) / (2 * image.height)) +
                3 * (2 * patch.x + patch.width) / (2 * image.width);
    sums[ninth] += rise->mean;
    counts[ninth]++;
  }
  int best = 0;
  for (int ninth = 1; ninth < 9; ninth++)
    if (sums[ninth] / MAX(counts[ninth], 1) > sums[best] / MAX(counts[best], 1))
      best = ninth;
  return _(sentences[best]);
}

char *cas_importance_describe(const CasImportance *importance) {
  if (importance->is_by_region)
    return g_strdup(describe_regions(importance));
  const CasRise *rises = (const CasRise *)importance->rises->data;
  const char *names[3] = {0};
  for (guint i = 0; i < MIN(importance->rises->len, G_N_ELEMENTS(names)); i++)
    if (rises[i].mean > fmax(rises[i].deviation, LEAST_NAMED * rises[0].mean) &&
        (i == 0 || names[i - 1]))
      names[i] = cas_model_input(importance->model, rises[i].input)->name;
  if (names[2])
    return g_strdup_printf(_("The model relies most on “%s”, then on “%s” and “%s”."), names[0],
                           names[1], names[2]);
  if (names[1])
    return g_strdup_printf(_("The model relies most on “%s”, then on “%s”."), names[0], names[1]);
  return names[0] ? g_strdup_printf(_("The model relies most on “%s”."), names[0])
                  : g_strdup(_("No single input clearly matters on these rows."));
}

char *cas_importance_to_csv(const CasImportance *importance) {
  g_autoptr(CasTextTable) table = cas_text_table_new("");
  cas_text_table_add(table, "input");
  cas_text_table_add(table, "importance");
  cas_text_table_add(table, "sd");
  cas_text_table_end_header(table);
  for (guint i = 0; i < importance->rises->len; i++) {
    const CasRise *rise = &g_array_index(importance->rises, CasRise, i);
    g_autofree char *name = cas_importance_name(importance, rise->input);
    cas_text_table_add(table, name);
    cas_text_table_add_number(table, rise->mean, -6);
    cas_text_table_add_number(table, rise->deviation, -6);
  }
  return cas_text_table_to_csv(table);
}
