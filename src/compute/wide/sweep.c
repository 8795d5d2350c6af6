/* A batch's way through a network and back, as products. */
#include "compute/wide/wide-private.h"

G_STATIC_ASSERT(sizeof(CasRowTally) == CAS_ROW_TALLY_FLOATS * sizeof(float));

/* Multiplications in one chunk, which keeps a launch well inside a GPU's watchdog. */
#define MAX_CHUNK_WORK 4e9

/* Where a group's sources lie in a row of values, from the 1 in front of them. A cascade's groups
 * share one 1; in a layered network each layer has its own. */
static int sources_column(const CasNetwork *network, int group) {
  int first_source = network->groups[group].first_source;
  return first_source + (first_source > 0 ? group : 0);
}

/* A hidden group's units are the last sources of the next group. */
static int units_column(const CasNetwork *network, int group) {
  const CasGroup *next = &network->groups[group + 1];
  return sources_column(network, group + 1) + 1 + next->n_sources - network->groups[group].n_units;
}

/* `matrix` is the derivatives or the deltas. */
static CasMatrix at_column(const CasSweep *sweep, CasMatrix matrix, int column) {
  return cas_matrix_from(matrix, 0, column - 1 - sweep->network->n_inputs);
}

static CasMatrix weights_of(const CasSweep *sweep, const CasGroup *group) {
  return (CasMatrix){sweep->weights.block, group->first_weight, 1 + group->n_sources};
}

static int choose_rows(const CasWide *wide, const CasNetwork *network) {
  const CasMatrixDevice *device = wide->device;
  double row_bytes = (double)sizeof(float) * (network->n_nodes + network->n_groups);
  double most = MIN(MAX_CHUNK_WORK / network->n_weights, (double)device->largest_block / row_bytes);
  return (int)CLAMP(most, 1, MIN(device->chunk_rows, wide->inputs[CAS_TRAIN].n_rows));
}

CasSweep cas_sweep_begin(CasWide *wide, const CasNetwork *network, int frozen_groups,
                         int max_rows) {
  g_assert(!network->mask);
  CasMatrixDevice *device = wide->device;
  int last = network->n_groups - 1;
  int width = sources_column(network, last) + 1 + network->groups[last].n_sources;
  int hidden = width - 1 - network->n_inputs;
  int n_rows = max_rows > 0 ? max_rows : choose_rows(wide, network);
  int n_targets = wide->classes[CAS_TRAIN] ? 1 : network->n_outputs;
  CasSweep sweep = {wide,
                    network,
                    frozen_groups,
                    n_rows,
                    cas_wide_slot(wide, CAS_SLOT_WEIGHTS, 1, network->n_weights),
                    cas_wide_slot(wide, CAS_SLOT_VALUES, n_rows, width),
                    cas_wide_slot(wide, CAS_SLOT_DERIVATIVES, n_rows, hidden),
                    cas_wide_slot(wide, CAS_SLOT_DELTAS, n_rows, hidden),
                    cas_wide_slot(wide, CAS_SLOT_OUTPUTS, n_rows, network->n_outputs),
                    cas_wide_slot(wide, CAS_SLOT_TARGETS, n_rows, n_targets),
                    cas_wide_slot(wide, CAS_SLOT_TALLIES, 1, CAS_ROW_TALLY_FLOATS)};
  device->class->write(device, sweep.weights, network->weights, network->n_weights);
  for (int g = 0; g <= last; g++)
    if (g == 0 || network->groups[g].first_source > 0)
      device->class->gather(device, cas_matrix_from(sweep.values, 0, sources_column(network, g)),
                            cas_wide_slot(wide, CAS_SLOT_ONE, 1, 0), NULL, 0, n_rows, 1);
  /* These steps may be far longer than the last sweep's. */
  wide->steps_between_waits = MAX(
      1, (int)(wide->steps_between_waits * MIN(1, wide->step_work / n_rows / network->n_weights)));
  wide->step_work = (double)n_rows * network->n_weights;
  return sweep;
}

CasSpan cas_sweep_next(const CasSweep *sweep, CasSpan span, int size) {
  span.first += span.count;
  span.count =
      MIN(size > 0 ? size : sweep->max_rows, sweep->wide->inputs[span.part].n_rows - span.first);
  return span;
}

void cas_sweep_load(const CasSweep *sweep, CasSpan span) {
  CasWide *wide = sweep->wide;
  int n_inputs = sweep->network->n_inputs;
  int n_frozen = sweep->network->groups[sweep->frozen_groups].first_node - n_inputs;
  cas_shelf_get(&wide->depot, &wide->inputs[span.part], span, n_inputs,
                cas_matrix_from(sweep->values, 0, 1));
  if (n_frozen > 0)
    cas_shelf_get(&wide->depot, &wide->frozen[span.part], span, n_frozen,
                  cas_matrix_from(sweep->values, 0, 1 + n_inputs));
}

void cas_sweep_forward(const CasSweep *sweep, int n_rows, int end_group) {
  const CasNetwork *network = sweep->network;
  for (int g = sweep->frozen_groups; g < end_group; g++) {
    const CasGroup *group = &network->groups[g];
    CasProduct product = {
        {n_rows, group->n_units, 1 + group->n_sources, .b_turned = TRUE, .alpha = 1},
        cas_matrix_from(sweep->values, 0, sources_column(network, g)),
        weights_of(sweep, group),
        .c = sweep->outputs};
    if (g < network->n_groups - 1) {
      product.plan.finish = CAS_FINISH_ACTIVATE;
      product.plan.activation = group->activation;
      product.c = cas_matrix_from(sweep->values, 0, units_column(network, g));
      product.asides[0] = at_column(sweep, sweep->derivatives, units_column(network, g));
    }
    sweep->wide->device->class->multiply(sweep->wide->device, &product);
  }
}

void cas_sweep_score(const CasSweep *sweep, CasSpan span, const CasObjective *objective) {
  CasWide *wide = sweep->wide;
  const CasNetwork *network = sweep->network;
  cas_sweep_load(sweep, span);
  cas_sweep_forward(sweep, span.count, network->n_groups);
  CasMatrix targets = cas_matrix_from(sweep->values, 0, 1);
  if (wide->targets[span.part].n_rows > 0) {
    targets = sweep->targets;
    cas_shelf_get(&wide->depot, &wide->targets[span.part], span, targets.stride, targets);
  }
  CasScorePlan plan = {span.count, network->n_outputs,
                       network->groups[network->n_groups - 1].activation,
                       wide->classes[CAS_TRAIN] != NULL, *objective};
  wide->device->class->score(wide->device, &plan, sweep->outputs, targets,
                             cas_matrix_from(sweep->tallies, span.first, 0));
}

CasProduct cas_sweep_backward(const CasSweep *sweep, int group, int n_rows, float flat_spot) {
  const CasNetwork *network = sweep->network;
  const CasGroup *units = &network->groups[group];
  gboolean is_last = group == network->n_groups - 1;
  CasMatrix deltas =
      is_last ? sweep->outputs : at_column(sweep, sweep->deltas, units_column(network, group));
  int sources = sources_column(network, group);

  /* No later group adds to the deltas of the group before this one, so those are finished here. */
  if (group > sweep->frozen_groups) {
    gboolean layered = units->first_source > 0;
    int first = units_column(network, layered ? group - 1 : sweep->frozen_groups);
    CasProduct back = {{n_rows, sources + 1 + units->n_sources - first, units->n_units, .alpha = 1,
                        .beta = is_last || layered ? 0 : 1, .finish = CAS_FINISH_DERIVE,
                        .flat_spot = flat_spot, .split = units_column(network, group - 1) - first},
                       deltas,
                       cas_matrix_from(weights_of(sweep, units), 0, first - sources),
                       at_column(sweep, sweep->deltas, first),
                       {at_column(sweep, sweep->derivatives, first)}};
    sweep->wide->device->class->multiply(sweep->wide->device, &back);
  }
  return (CasProduct){{units->n_units, 1 + units->n_sources, n_rows, .a_turned = TRUE, .alpha = 1},
                      deltas,
                      cas_matrix_from(sweep->values, 0, sources),
                      .c = weights_of(sweep, units)};
}

gboolean cas_sweep_tally(const CasSweep *sweep, CasPart part, const int *order,
                         const CasObjective *objective, CasTally *total) {
  CasWide *wide = sweep->wide;
  const CasRows *rows = &wide->base.data->parts[part];
  wide->device->class->read(wide->device, sweep->tallies, wide->tallies,
                            (gsize)rows->n_rows * CAS_ROW_TALLY_FLOATS);
  if (!cas_wide_wait(wide))
    return FALSE;
  double loss = 0;
  double misses = 0;
  int wrong = 0;
  for (int i = 0; i < rows->n_rows; i++) {
    loss += wide->tallies[i].loss;
    misses += wide->tallies[i].misses;
    wrong += rows->labels && rows->labels[order ? order[i] : i] != (int)wide->tallies[i].predicted;
  }
  *total =
      (CasTally){cas_mean_loss(*objective, (float)loss, rows->n_rows, sweep->network->n_outputs),
                 (float)wrong, (float)misses};
  return TRUE;
}
