#include "algorithms/prune.h"

#include "algorithms/objective.h"
#include "network/trim.h"

#define RETRAINING_EPOCHS 60
#define RETRAINING_STEP 0.005f
#define MAX_COMPARED_ROWS 2048

/* The first batch of connections is this share of them all; it halves at each refusal. */
#define FIRST_BATCH 0.2

/* Until the end, the run's best network keeps its shape and loses only entries of its mask. */
typedef struct {
  CasTrainer *trainer;
  float loss_limit;
  gboolean was_solved;
} Pruning;

typedef enum { REFUSED, ACCEPTED, RUN_ENDED } Removal;

static void disconnect(CasNetwork *network, int index) {
  network->weights[index] = 0;
  network->mask[index] = 0;
}

static void disconnect_unused_units(CasNetwork *network) {
  for (int node = network->n_nodes - network->n_outputs - 1; node >= network->n_inputs; node--) {
    int bias = cas_network_weight_index(network, -1, node);
    int n_sources = cas_network_group_of(network, node)->n_sources;
    if (!cas_network_uses_node(network, node))
      for (int w = bias; w <= bias + n_sources; w++)
        disconnect(network, w);
  }
}

static Removal try_smaller(const Pruning *pruning, CasNetwork *smaller) {
  CasTrainer *trainer = pruning->trainer;
  disconnect_unused_units(smaller);
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  {CAS_OPTIMIZER_RPROP, .rate = RETRAINING_STEP},
                  .rule = {.max_epochs = RETRAINING_EPOCHS}};
  g_autoptr(CasFit) fit = cas_fit_new(smaller, 0, &plan);
  if (!cas_trainer_fit_together(trainer, &fit, 1))
    return RUN_ENDED;
  if (fit->checks->len == 0)
    return REFUSED;
  g_auto(CasTrained) result = {cas_fit_best_network(fit), *cas_fit_best_measures(fit)};
  if (pruning->was_solved ? !cas_trainer_is_solved(trainer, &result.measures)
                          : cas_trainer_loss(trainer, &result.measures) > pruning->loss_limit)
    return REFUSED;
  cas_trained_set(&trainer->best, &result);
  return cas_trainer_show(trainer, CAS_EVENT_PRUNED, &result) ? ACCEPTED : RUN_ENDED;
}

/* A unit as a straight line of an earlier one: value = slope x other's + intercept. */
typedef struct {
  int unit, other; /* nodes; no other is -1 */
  double slope, intercept;
  double distinctiveness; /* the squared error that is left, in the units that it feeds */
} Likeness;

static gboolean can_stand_in(const CasNetwork *network, int other, int unit) {
  for (int node = unit + 1; node < network->n_nodes; node++)
    if (cas_network_has_weight(network, cas_network_weight_index(network, unit, node)) &&
        cas_network_weight_index(network, other, node) < 0)
      return FALSE;
  return cas_network_uses_node(network, other);
}

static Likeness compare_units(const CasNetwork *network, const float *values, int n_rows, int unit,
                              int other) {
  gsize width = network->n_nodes - network->n_inputs;
  double x_sum = 0, y_sum = 0, xx = 0, xy = 0, yy = 0;
  for (int row = 0; row < n_rows; row++, values += width) {
    double x = other < 0 ? 0 : values[other - network->n_inputs];
    double y = values[unit - network->n_inputs];
    x_sum += x;
    y_sum += y;
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  xx -= x_sum * x_sum / n_rows;
  xy -= x_sum * y_sum / n_rows;
  yy -= y_sum * y_sum / n_rows;
  double slope = xx > 1e-9 ? xy / xx : 0;
  return (Likeness){unit, other, slope, (y_sum - slope * x_sum) / n_rows, yy - slope * xy};
}

static double outgoing_squares(const CasNetwork *network, int unit) {
  double squares = 0;
  for (int node = unit + 1; node < network->n_nodes; node++) {
    int index = cas_network_weight_index(network, unit, node);
    squares += index < 0 ? 0 : pow(network->weights[index], 2);
  }
  return squares;
}

/* Gedeon and Harris compare the angle between two units' values over the rows. What the line
 * leaves is a unit's variance times the squared sine of that angle. */
static Likeness find_least_distinctive(const CasNetwork *network, const CasDataset *data) {
  const CasRows *rows = &data->parts[CAS_TRAIN];
  gsize n_rows = MIN(rows->n_rows, MAX_COMPARED_ROWS);
  g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(float));
  for (gsize i = 0; i < n_rows; i++)
    g_array_append_vals(inputs, rows->inputs + i * rows->n_rows / n_rows * data->n_inputs,
                        data->n_inputs);
  g_autofree float *values = cas_network_unit_values(network, (float *)inputs->data, (int)n_rows);

  Likeness least = {-1, .distinctiveness = INFINITY};
  for (int unit = network->n_inputs; unit < network->n_nodes - network->n_outputs; unit++) {
    double reach = outgoing_squares(network, unit);
    for (int other = network->n_inputs - 1; reach > 0 && other < unit; other++) {
      Likeness likeness =
          compare_units(network, values, (int)n_rows, unit, other < network->n_inputs ? -1 : other);
      likeness.distinctiveness *= reach;
      if (likeness.distinctiveness < least.distinctiveness &&
          (likeness.other < 0 || can_stand_in(network, other, unit)))
        least = likeness;
    }
  }
  return least;
}

static void hand_over(CasNetwork *network, Likeness likeness) {
  for (int node = likeness.unit + 1; node < network->n_nodes; node++) {
    int index = cas_network_weight_index(network, likeness.unit, node);
    if (!cas_network_has_weight(network, index))
      continue;
    double weight = network->weights[index];
    int heir = cas_network_weight_index(network, likeness.other, node);
    *cas_network_weights_into(network, node) += (float)(weight * likeness.intercept);
    network->weights[heir] += (float)(weight * likeness.slope);
    network->mask[heir] = 1;
    disconnect(network, index);
  }
}

static Removal prune_units(const Pruning *pruning) {
  Removal removal = ACCEPTED;
  while (removal == ACCEPTED) {
    g_autoptr(CasNetwork) smaller = cas_network_copy(pruning->trainer->best.network);
    Likeness least = find_least_distinctive(smaller, pruning->trainer->data);
    if (least.unit < 0)
      return REFUSED;
    hand_over(smaller, least);
    removal = try_smaller(pruning, smaller);
  }
  return removal;
}

static int compare_importance(gconstpointer a, gconstpointer b, gpointer importance) {
  float first = ((const float *)importance)[*(const int *)a];
  float second = ((const float *)importance)[*(const int *)b];
  return (first > second) - (first < second);
}

/* The connections (int), least important first. Importance is the squared weight times the sum of
 * its rows' squared gradients, which estimates how far the loss would rise without it. */
static GArray *rank_connections(CasTrainer *trainer) {
  const CasNetwork *network = trainer->best.network;
  CasPlan plan = {
      cas_choose_objective(trainer, 0), {.kind = CAS_OPTIMIZER_MEASURE}, .rule = {.max_epochs = 1}};
  plan.objective.squares_gradients = TRUE;
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  if (!cas_trainer_fit_together(trainer, &fit, 1))
    return NULL;
  GArray *ranked = g_array_new(FALSE, FALSE, sizeof(int));
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    int bias = cas_network_weight_index(network, -1, node);
    for (int w = bias + cas_network_group_of(network, node)->n_sources; w > bias; w--)
      if (network->mask[w]) {
        fit->slopes[w] *= network->weights[w] * network->weights[w];
        g_array_append_val(ranked, w);
      }
  }
  g_array_sort_with_data(ranked, compare_importance, fit->slopes);
  return ranked;
}

static void prune_connections(const Pruning *pruning) {
  CasTrainer *trainer = pruning->trainer;
  for (guint batch = G_MAXUINT; batch > 0;) {
    g_autoptr(GArray) ranked = rank_connections(trainer);
    if (!ranked || ranked->len == 0)
      return;
    batch = MIN(batch, (guint)ceil(FIRST_BATCH * ranked->len));
    g_autoptr(CasNetwork) smaller = cas_network_copy(trainer->best.network);
    for (guint i = 0; i < batch; i++)
      disconnect(smaller, g_array_index(ranked, int, i));
    Removal removal = try_smaller(pruning, smaller);
    batch = removal == ACCEPTED ? batch : removal == REFUSED ? batch / 2 : 0;
  }
}

void cas_prune(CasTrainer *trainer) {
  CasOutcome outcome = trainer->outcome;
  const CasMeasures *before = &trainer->best.measures;
  Pruning pruning = {trainer,
                     (1 + trainer->settings->prune_tolerance) * cas_trainer_loss(trainer, before),
                     cas_trainer_is_solved(trainer, before)};
  g_auto(CasTrained) whole = {cas_network_mask_zeros(trainer->best.network), *before};
  cas_trained_set(&trainer->best, &whole);
  trainer->outcome = CAS_OUTCOME_RUNNING;
  trainer->frozen_groups = 0;

  int what = trainer->settings->prune;
  gboolean going = cas_trainer_show(trainer, CAS_EVENT_PRUNED, &whole) &&
                   (!(what & CAS_PRUNE_UNITS) || prune_units(&pruning) != RUN_ENDED);
  if (going && (what & CAS_PRUNE_CONNECTIONS))
    prune_connections(&pruning);
  g_auto(CasTrained) pruned = {cas_network_trim(trainer->best.network), trainer->best.measures};
  cas_trained_set(&trainer->best, &pruned);
  cas_trainer_end(trainer, outcome);
}
