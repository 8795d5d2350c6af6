#include "explain/background.h"

#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "explain/balance.h"
#include "explain/orders.h"
#include "explain/outputs.h"
#include "explain/ranking.h"
#include "model/case-steps.h"

#define MOST_ROWS 8000
#define MOST_CELLS 4000000
#define FEWEST_ROWS 64
#define BLOCK_ROWS 128
#define INFLUENCE_ROWS 32

/* Multiplications for one explained row. */
#define BUDGET 4e9
#define MOST_DRAWS 16384
#define USUAL_DRAWS 512
#define FEWEST_DRAWS 48
#define MOST_ORDERS 256
#define WORTHWHILE_GAIN 1.5
/* Up to this many inputs are permuted whatever it costs. */
#define ALWAYS_PERMUTED 64
/* A backward pass for one row takes as long as this many forward ones among many rows. */
#define SECANT_COST 12
#define MOST_TRACES 256

/* Some rows of some cases, evenly spread. */
typedef struct {
  const CasCases *cases;
  int count;
} Source;

typedef struct {
  CasBackground *background;
  GCancellable *cancellable;
} Work;

static void predict_block(int block, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  const CasBackground *background = work->background;
  int first = block * BLOCK_ROWS;
  if (!g_cancellable_is_cancelled(work->cancellable))
    cas_network_predict(background->model->network, cas_background_inputs(background, first),
                        MIN(BLOCK_ROWS, background->n_rows - first),
                        (float *)cas_background_outputs(background, first));
}

static void gather(CasBackground *background, const Source *source) {
  int n_inputs = (int)background->model->inputs->len;
  int available = source->cases->table->n_rows;
  g_autofree int *rows = g_new0(int, available);
  for (int r = 0; r < available; r++)
    rows[r] = r;
  CasRandom random = cas_random_new(0, CAS_STREAM_SAMPLE);
  cas_random_shuffle(&random, rows, available);
  for (int r = 0; r < source->count; r++) {
    gsize row = background->n_rows++;
    cas_cases_encode(source->cases, rows[r], (float *)cas_background_inputs(background, (int)row));
    for (int i = 0; i < n_inputs; i++)
      background->values[row * n_inputs + i] = cas_input_value(source->cases, i, rows[r]);
  }
}

/* One row that overflows the network would spoil every explanation. */
static void drop_overflows(CasBackground *background) {
  gsize n_values = background->model->inputs->len;
  gsize n_inputs = background->model->network->n_inputs;
  gsize n_outputs = background->model->network->n_outputs;
  int kept = 0;
  for (int row = 0; row < background->n_rows; row++) {
    const float *outputs = cas_background_outputs(background, row);
    gboolean is_finite = TRUE;
    for (gsize o = 0; o < n_outputs; o++)
      is_finite &= isfinite(outputs[o]) != 0;
    memmove(background->outputs + kept * n_outputs, outputs, n_outputs * sizeof(float));
    memmove(background->inputs + kept * n_inputs, cas_background_inputs(background, row),
            n_inputs * sizeof(float));
    memmove(background->values + kept * n_values, background->values + row * n_values,
            n_values * sizeof(double));
    kept += is_finite;
  }
  background->n_rows = kept;
}

/* Each of the first rows takes the input from the next. */
static void swap_input(int input, G_GNUC_UNUSED int member, gpointer data) {
  const CasBackground *background = ((const Work *)data)->background;
  const CasNetwork *network = background->model->network;
  gsize count = MIN(INFLUENCE_ROWS, background->n_rows - 1);
  g_autofree float *inputs =
      g_memdup2(background->inputs, count * network->n_inputs * sizeof(float));
  g_autofree float *outputs = g_new(float, count * network->n_outputs);
  for (gsize r = 0; r < count; r++)
    cas_copy_input(cas_model_input(background->model, input),
                   cas_background_inputs(background, (int)r + 1), inputs + r * network->n_inputs);
  cas_network_predict(network, inputs, (int)count, outputs);
  for (gsize i = 0; i < count * network->n_outputs; i++)
    background->influence[input] += pow(outputs[i] - background->outputs[i], 2);
}

static void trace_draw(int draw, G_GNUC_UNUSED int member, gpointer data) {
  const CasBackground *background = ((const Work *)data)->background;
  background->traces->pdata[draw] = cas_trace(
      background->model->network, cas_background_inputs(background, background->draws.rows[draw]));
}

static void add_secant_influence(CasBackground *background) {
  const CasModel *model = background->model;
  for (int draw = 0; draw < MIN(background->draws.count / 2, INFLUENCE_ROWS); draw++) {
    g_autofree double *shares = g_new0(double, model->inputs->len);
    int other = draw + background->draws.count / 2;
    cas_add_secant_shares(
        model, background->traces->pdata[draw], background->traces->pdata[other],
        cas_row_output(model, cas_background_outputs(background, background->draws.rows[other])),
        shares);
    for (guint i = 0; i < model->inputs->len; i++)
      background->influence[i] += shares[i] * shares[i];
  }
}

/* From sums of squares. */
static void rank_inputs(CasBackground *background) {
  int n_inputs = (int)background->model->inputs->len;
  background->ranked = cas_rank_descending(background->influence, n_inputs);
  double largest = background->influence[background->ranked[0]];
  for (int i = 0; i < n_inputs; i++) {
    double share = sqrt(background->influence[i] / largest);
    background->influence[i] = isfinite(share) ? share : 0;
  }
}

static CasDraws choose_draws(const CasBackground *background, int count) {
  int n_rows = background->n_rows;
  if (count < n_rows)
    return (CasDraws){count, cas_balanced_sample(background, count)};
  int repeats = background->traces ? 1 : count / n_rows;
  CasDraws draws = {repeats * n_rows, g_new(int, (gsize)repeats *n_rows)};
  for (int draw = 0; draw < draws.count; draw++)
    draws.rows[draw] = draw / repeats;
  return draws;
}

static void trace_draws(Work *work, CasTeam *team, int count) {
  CasBackground *background = work->background;
  g_free(background->draws.rows);
  background->draws = choose_draws(background, count);
  g_ptr_array_set_size(background->traces, 0);
  g_ptr_array_set_size(background->traces, background->draws.count);
  cas_team_run(team, background->draws.count, trace_draw, work);
}

static void plan_draws(Work *work, CasTeam *team) {
  CasBackground *background = work->background;
  int n_inputs = (int)background->model->inputs->len;
  double evaluations = BUDGET / cas_evaluation_cost(background->model);
  double draws = evaluations / (2 * n_inputs);
  if (n_inputs <= ALWAYS_PERMUTED || draws >= 2 * FEWEST_DRAWS) {
    cas_team_run(team, n_inputs, swap_input, work);
    rank_inputs(background);
    background->draws = choose_draws(background, (int)CLAMP(draws, FEWEST_DRAWS, USUAL_DRAWS));
    /* With that many, each row has had each input in each place. */
    double more = MIN(MIN(draws, MOST_DRAWS), (double)background->n_rows * n_inputs);
    /* Several classes share their draws, so that an input's contributions to them cancel. */
    if (more >= WORTHWHILE_GAIN * USUAL_DRAWS && background->model->n_classes <= 2)
      background->more_draws = choose_draws(background, (int)more);
    int longest = MAX(background->draws.count, background->more_draws.count);
    background->n_orders = MIN(longest / n_inputs + 1, MOST_ORDERS);
    background->orders = cas_even_orders(background->ranked, n_inputs, background->n_orders);
    return;
  }
  /* A first few show which inputs the rest should be balanced on. */
  background->traces = g_ptr_array_new_with_free_func(g_free);
  trace_draws(work, team, INFLUENCE_ROWS);
  add_secant_influence(background);
  rank_inputs(background);
  trace_draws(work, team, (int)CLAMP(evaluations / SECANT_COST, FEWEST_DRAWS, MOST_TRACES));
}

static int most_rows(const CasModel *model) {
  return CLAMP(MOST_CELLS / model->network->n_inputs, FEWEST_ROWS, MOST_ROWS);
}

gboolean cas_check_rows_stand_alone(const CasModel *model, GError **error) {
  if (cas_model_takes_sequences(model))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("This network is recurrent: its answers depend on earlier steps too, so a "
                      "row’s own columns cannot explain them."));
  return cas_model_check_reads_rows(model, error);
}

/* The second source may have no rows. The description is left to the caller. */
static CasBackground *new_background(CasModel *model, const Source sources[2],
                                     GCancellable *cancellable, GError **error) {
  if (!cas_check_rows_stand_alone(model, error))
    return NULL;
  gsize n_rows = sources[0].count + sources[1].count;
  g_autoptr(CasBackground) background = g_atomic_rc_box_new(CasBackground);
  *background =
      (CasBackground){cas_model_ref(model), .values = g_new(double, n_rows * model->inputs->len),
                      .inputs = g_new(float, n_rows * model->network->n_inputs),
                      .outputs = g_new0(float, n_rows * model->network->n_outputs),
                      .influence = g_new0(double, model->inputs->len)};
  for (int s = 0; s < 2 && sources[s].count > 0; s++)
    gather(background, &sources[s]);
  Work work = {background, cancellable};
  g_autoptr(CasTeam) team = cas_team_new(0);
  cas_team_run(team, (background->n_rows + BLOCK_ROWS - 1) / BLOCK_ROWS, predict_block, &work);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  drop_overflows(background);
  if (background->n_rows < 2) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("An explanation compares rows with each other, so it needs at least two."));
    return NULL;
  }
  plan_draws(&work, team);
  return g_steal_pointer(&background);
}

CasBackground *cas_background_of_rows(const CasExplainedRows *rows, GCancellable *cancellable,
                                      GError **error) {
  const CasPrediction *prediction = rows->prediction;
  Source sources[2] = {{prediction->cases, MIN(prediction->n_rows, most_rows(rows->model))}};
  CasBackground *background = new_background(rows->model, sources, cancellable, error);
  if (background)
    background->description =
        cas_describe_some_rows(background->n_rows, prediction->n_rows, rows->description);
  return background;
}

CasBackground *cas_background_new(const CasExplainedRows *rows, GCancellable *cancellable,
                                  GError **error) {
  const CasSetup *setup = rows->run->setup;
  if (!setup->kept[CAS_TRAIN])
    return cas_background_of_rows(rows, cancellable, error);
  g_autoptr(CasCases) training = cas_kept_rows_cases(setup->kept[CAS_TRAIN], rows->model);
  g_autoptr(CasCases) validation =
      setup->kept[CAS_VALIDATION] ? cas_kept_rows_cases(setup->kept[CAS_VALIDATION], rows->model)
                                  : NULL;
  /* The two parts keep the proportions that they had in the data. */
  double ratio = validation ? (double)setup->n_rows[CAS_VALIDATION] / setup->n_rows[CAS_TRAIN] : 0;
  int count = MIN(training->table->n_rows, (int)ceil(most_rows(rows->model) / (1 + ratio)));
  Source sources[2] = {
      {training, count},
      {validation, validation ? MIN(validation->table->n_rows, (int)round(count * ratio)) : 0}};
  CasBackground *background = new_background(rows->model, sources, cancellable, error);
  if (background)
    background->description = g_strdup_printf(
        sources[1].count > 0
            ? g_dngettext(GETTEXT_PACKAGE, "%d training or validation row of %s",
                          "%d training and validation rows of %s", background->n_rows)
            : g_dngettext(GETTEXT_PACKAGE, "%d training row of %s", "%d training rows of %s",
                          background->n_rows),
        background->n_rows, setup->data_name);
  return background;
}

const CasResnet *cas_background_resnet(CasBackground *background, GError **error) {
  const CasPictureFormat *format = background->model->encoding->pictures;
  if (g_atomic_pointer_get(&background->resnet))
    return background->resnet;
  CasResnet *opened = cas_resnet_open(format->features, format->checksum, error);
  if (opened && !g_atomic_pointer_compare_and_exchange(&background->resnet, NULL, opened))
    cas_resnet_free(opened);
  return opened ? g_atomic_pointer_get(&background->resnet) : NULL;
}

CasBackground *cas_background_ref(CasBackground *background) {
  return g_atomic_rc_box_acquire(background);
}

static void clear(gpointer data) {
  CasBackground *background = data;
  cas_model_unref(background->model);
  g_free(background->description);
  g_free(background->values);
  g_free(background->inputs);
  g_free(background->outputs);
  g_free(background->influence);
  g_free(background->ranked);
  g_free(background->draws.rows);
  g_free(background->more_draws.rows);
  g_free(background->orders);
  g_clear_pointer(&background->resnet, cas_resnet_free);
  g_clear_pointer(&background->traces, g_ptr_array_unref);
}

void cas_background_unref(CasBackground *background) {
  g_atomic_rc_box_release_full(background, clear);
}
