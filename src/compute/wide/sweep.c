#include "compute/wide/sweep.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(CasRowTally) == CAS_ROW_TALLY_FLOATS * sizeof(float));

/* Multiplications in one chunk, which keeps a launch well inside a GPU's watchdog. */
#define MAX_CHUNK_WORK 4e9

static int first_output(const CasNetwork *network) {
  return network->n_nodes - network->n_outputs;
}

static int column_of(const CasSweep *sweep, int node) {
  return g_array_index(sweep->wide->columns, int, node);
}

/* The columns from node `first` up to node `end`. */
static int count_columns(const CasSweep *sweep, int first, int end) {
  return column_of(sweep, end - 1) + 1 - column_of(sweep, first);
}

/* `matrix` is the derivatives or the deltas. */
static CasMatrix at_unit(const CasSweep *sweep, CasMatrix matrix, int node) {
  return cas_matrix_from(matrix, 0, column_of(sweep, node) - 1 - sweep->network->n_inputs);
}

static gboolean gives_sums(const CasSweep *sweep, const CasGroup *group) {
  return !sweep->has_split_outputs && group->first_node == first_output(sweep->network);
}

static CasMatrix deltas_of(const CasSweep *sweep, const CasGroup *group) {
  return gives_sums(sweep, group) ? sweep->outputs
                                  : at_unit(sweep, sweep->deltas, group->first_node);
}

/* A group's weights, from the `place` in each unit's row on. */
static CasMatrix weights_of(const CasGroup *group, gpointer block, int place) {
  return (CasMatrix){block, group->first_weight + place, 1 + group->n_sources};
}

static gboolean is_inside(int node, int first, int count) {
  return node > first && node < first + count;
}

static gboolean has_room_for_one(const CasNetwork *network, int frozen_groups, int node) {
  gboolean has_room =
      node >= network->groups[frozen_groups].first_node && node <= first_output(network);
  for (int g = frozen_groups; has_room && g < network->n_groups; g++) {
    const CasGroup *group = &network->groups[g];
    has_room = !is_inside(node, group->first_node, group->n_units) &&
               !is_inside(node, group->first_source, group->n_sources);
  }
  return has_room;
}

static void lay_out(GArray *layout, const CasNetwork *network, int frozen_groups) {
  int *columns = (int *)g_array_set_size(layout, network->n_nodes + 1)->data;
  memset(columns, 0, layout->len * sizeof(int));
  for (const CasGroup *group = network->groups + frozen_groups;
       group < network->groups + network->n_groups; group++)
    columns[group->first_source] |=
        group->n_sources > 0 && has_room_for_one(network, frozen_groups, group->first_source);
  columns[0] = 1;
  for (int node = 1; node <= network->n_nodes; node++)
    columns[node] += columns[node - 1] + 1;
}

static gboolean follows_one(const CasSweep *sweep, int node) {
  return node == 0 || column_of(sweep, node) - column_of(sweep, node - 1) > 1;
}

/* `count` columns of the values, and the place of the first one's weight in each unit's row. */
typedef struct {
  int column, place, count;
} Term;

/* The one or two products that make up a group's sums. */
static int terms_of(const CasSweep *sweep, const CasGroup *group, Term terms[2]) {
  int column = column_of(sweep, group->first_source);
  if (group->n_sources > 0 && follows_one(sweep, group->first_source)) {
    terms[0] = (Term){column - 1, 0, 1 + group->n_sources};
    return 1;
  }
  terms[0] = (Term){0, 0, 1};
  terms[1] = (Term){column, 1, group->n_sources};
  return group->n_sources > 0 ? 2 : 1;
}

static void copy_rows(CasWide *wide, CasMatrix to, CasMatrix from, int n_rows, int n_columns) {
  wide->device->class->gather(wide->device, to, from, (CasSpan){.count = n_rows}, 0, n_columns);
}

static int choose_rows(const CasWide *wide, const CasNetwork *network) {
  const CasMatrixDevice *device = wide->device;
  double row_bytes = (double)sizeof(float) * (network->n_nodes + network->n_groups);
  double most = MIN(MAX_CHUNK_WORK / network->n_weights, (double)device->largest_block / row_bytes);
  return (int)CLAMP(most, 1, MIN(device->chunk_rows, wide->first_row[CAS_N_PARTS]));
}

CasSweep cas_sweep_resume(CasWide *wide, const CasNetwork *network, int frozen_groups, int max_rows,
                          gboolean has_weights) {
  int n_rows = max_rows > 0 ? max_rows : choose_rows(wide, network);
  CasSweep sweep = {wide, network, frozen_groups, n_rows,
                    .has_split_outputs =
                        network->groups[network->n_groups - 1].n_units < network->n_outputs};
  lay_out(wide->columns, network, frozen_groups);
  int width = column_of(&sweep, sweep.has_split_outputs ? network->n_nodes : first_output(network));
  sweep.weights.block =
      has_weights ? wide->blocks[CAS_SLOT_WEIGHTS]
                  : cas_wide_upload(wide, CAS_SLOT_WEIGHTS, network->weights, network->n_weights);
  wide->kept = NULL;
  sweep.values = cas_wide_slot(wide, CAS_SLOT_VALUES, n_rows, width);
  sweep.derivatives =
      cas_wide_slot(wide, CAS_SLOT_DERIVATIVES, n_rows, width - 1 - network->n_inputs);
  sweep.deltas = cas_wide_slot(wide, CAS_SLOT_DELTAS, n_rows, sweep.derivatives.stride);
  sweep.outputs = cas_wide_slot(wide, CAS_SLOT_OUTPUTS, n_rows, network->n_outputs);
  sweep.targets = cas_wide_slot(wide, CAS_SLOT_TARGETS, n_rows, wide->targets[CAS_TRAIN].width);
  sweep.tallies =
      cas_wide_slot(wide, CAS_SLOT_TALLIES, wide->first_row[CAS_N_PARTS], CAS_ROW_TALLY_FLOATS);
  for (int node = 0; node < network->n_nodes; node++)
    if (follows_one(&sweep, node))
      copy_rows(wide, cas_matrix_from(sweep.values, 0, column_of(&sweep, node) - 1),
                cas_wide_slot(wide, CAS_SLOT_ONE, 1, 0), n_rows, 1);
  /* These steps may be far longer than the last sweep's. */
  wide->steps_between_waits = MAX(
      1, (int)(wide->steps_between_waits * MIN(1, wide->step_work / n_rows / network->n_weights)));
  wide->step_work = (double)n_rows * network->n_weights;
  return sweep;
}

gboolean cas_sweep_next(const CasSweep *sweep, CasSpan span, CasSpan *chunk) {
  int first = chunk->count > 0 ? chunk->first + chunk->count : span.first;
  *chunk = (CasSpan){first, MIN(sweep->max_rows, span.first + span.count - first), span.order,
                     span.order_block};
  return chunk->count > 0 && cas_wide_goes_on(sweep->wide);
}

void cas_sweep_load(const CasSweep *sweep, CasSpan chunk) {
  CasWide *wide = sweep->wide;
  int n_inputs = sweep->network->n_inputs;
  int n_frozen = sweep->network->groups[sweep->frozen_groups].first_node - n_inputs;
  cas_row_buffers_get(&wide->staging, wide->inputs, chunk, n_inputs,
                      cas_matrix_from(sweep->values, 0, 1));
  if (n_frozen > 0)
    cas_row_buffers_get(&wide->staging, wide->frozen, chunk, n_frozen,
                        cas_matrix_from(sweep->values, 0, 1 + n_inputs));
}

void cas_sweep_forward(const CasSweep *sweep, int n_rows, int end_group) {
  for (int g = sweep->frozen_groups; g < end_group; g++) {
    const CasGroup *group = &sweep->network->groups[g];
    Term terms[2];
    int n_terms = terms_of(sweep, group, terms);
    for (int t = 0; t < n_terms; t++) {
      CasProduct product = {{n_rows, group->n_units, terms[t].count, .b_transposed = TRUE,
                             .alpha = 1, .beta = (float)t, .activation = group->activation},
                            cas_matrix_from(sweep->values, 0, terms[t].column),
                            weights_of(group, sweep->weights.block, terms[t].place),
                            .c = sweep->outputs};
      if (!gives_sums(sweep, group)) {
        product.plan.finish = t == n_terms - 1 ? CAS_FINISH_ACTIVATE : CAS_FINISH_STORE;
        product.c = cas_matrix_from(sweep->values, 0, column_of(sweep, group->first_node));
        product.derivatives = at_unit(sweep, sweep->derivatives, group->first_node);
      }
      cas_wide_multiply(sweep->wide, product);
    }
  }
}

void cas_sweep_score(const CasSweep *sweep, CasSpan chunk, const CasObjective *objective) {
  CasWide *wide = sweep->wide;
  const CasNetwork *network = sweep->network;
  cas_sweep_load(sweep, chunk);
  cas_sweep_forward(sweep, chunk.count, network->n_groups);
  CasMatrix targets = cas_matrix_from(sweep->values, 0, 1);
  if (sweep->targets.stride > 0) {
    targets = sweep->targets;
    cas_row_buffers_get(&wide->staging, wide->targets, chunk, targets.stride, targets);
  }
  CasScorePlan plan = {chunk.count, network->n_outputs,
                       network->groups[network->n_groups - 1].activation, wide->classes != NULL,
                       *objective};
  /* Split outputs are values already, and get their derivatives on the way back. */
  if (sweep->has_split_outputs) {
    copy_rows(wide, sweep->outputs,
              cas_matrix_from(sweep->values, 0, column_of(sweep, first_output(network))),
              chunk.count, network->n_outputs);
    plan.activation = CAS_ACTIVATION_LINEAR;
    plan.objective.output_flat_spot = 0;
  }
  wide->device->class->score(wide->device, &plan, sweep->outputs, targets,
                             cas_matrix_from(sweep->tallies, chunk.first, 0));
}

/* Multiplies each element by its factor plus `flat_spot`. */
static void scale(const CasSweep *sweep, int n_rows, int n_columns, CasMatrix matrix,
                  CasMatrix factors, float flat_spot) {
  if (n_columns > 0)
    cas_wide_multiply(sweep->wide,
                      (CasProduct){{n_rows, n_columns, .beta = 1, .finish = CAS_FINISH_DERIVE,
                                    .flat_spot = flat_spot},
                                   .c = matrix,
                                   .derivatives = factors});
}

/* Zeroes the deltas of nodes from `first` up to *begun, which then moves down. */
static void begin_deltas(const CasSweep *sweep, int n_rows, int first, int *begun) {
  if (first >= *begun)
    return;
  cas_wide_multiply(sweep->wide, (CasProduct){{n_rows, count_columns(sweep, first, *begun), .k = 0},
                                              .c = at_unit(sweep, sweep->deltas, first)});
  *begun = first;
}

static float flat_spot_of(const CasSweep *sweep, const CasGroup *group,
                          const CasObjective *objective) {
  return group->first_node < first_output(sweep->network) ? objective->hidden_flat_spot
                                                          : objective->output_flat_spot;
}

/* From the last group down, each adds to the deltas of its live sources. A group's own deltas take
 * their derivatives once all later groups have added: within the product of the next group if that
 * reads all of them, as in layers and cascades, and otherwise in a step of their own. */
static void pass_deltas_back(const CasSweep *sweep, int n_rows, const CasObjective *objective) {
  const CasNetwork *network = sweep->network;
  const CasGroup *first_live = network->groups + sweep->frozen_groups;
  int begun = first_output(network); /* the nodes from here on have a sum in their deltas */
  gboolean is_derived = !sweep->has_split_outputs;
  if (sweep->has_split_outputs)
    copy_rows(sweep->wide, at_unit(sweep, sweep->deltas, begun), sweep->outputs, n_rows,
              network->n_outputs);
  for (int g = network->n_groups - 1; g >= sweep->frozen_groups; g--) {
    const CasGroup *group = &network->groups[g];
    begin_deltas(sweep, n_rows, group->first_node, &begun);
    if (!is_derived)
      scale(sweep, n_rows, group->n_units, deltas_of(sweep, group),
            at_unit(sweep, sweep->derivatives, group->first_node),
            flat_spot_of(sweep, group, objective));
    int first = MAX(group->first_source, first_live->first_node);
    int end = group->first_source + group->n_sources;
    is_derived = first < end && end == group->first_node && first <= group[-1].first_node;
    if (first >= end)
      continue;
    CasProduct back = {
        {n_rows, end - first, group->n_units, .alpha = 1, .beta = end == begun ? 0 : 1},
        deltas_of(sweep, group),
        weights_of(group, sweep->weights.block, 1 + first - group->first_source),
        at_unit(sweep, sweep->deltas, first),
        .derivatives = at_unit(sweep, sweep->derivatives, first)};
    if (is_derived) {
      back.plan.finish = CAS_FINISH_DERIVE;
      back.plan.flat_spot = flat_spot_of(sweep, group - 1, objective);
      back.plan.split = group[-1].first_node - first;
    }
    begun = end == begun ? first : begun;
    begin_deltas(sweep, n_rows, first, &begun);
    cas_wide_multiply(sweep->wide, back);
  }
}

void cas_sweep_backward(const CasSweep *sweep, int n_rows, const CasObjective *objective,
                        const CasProduct *pattern) {
  pass_deltas_back(sweep, n_rows, objective);
  /* A row's gradient is delta x value, so its square is the product of their squares. */
  const CasMatrix operands[] = {sweep->values, sweep->deltas, sweep->outputs};
  for (gsize i = 0; objective->squares_gradients && i < G_N_ELEMENTS(operands); i++)
    scale(sweep, n_rows, operands[i].stride, operands[i], operands[i], 0);

  for (int g = sweep->network->n_groups - 1; g >= sweep->frozen_groups; g--) {
    const CasGroup *group = &sweep->network->groups[g];
    Term terms[2];
    for (int t = terms_of(sweep, group, terms) - 1; t >= 0; t--) {
      CasProduct product = *pattern;
      product.plan.m = group->n_units;
      product.plan.n = terms[t].count;
      product.plan.k = n_rows;
      product.plan.a_transposed = TRUE;
      product.a = deltas_of(sweep, group);
      product.b = cas_matrix_from(sweep->values, 0, terms[t].column);
      product.c = weights_of(group, pattern->c.block, terms[t].place);
      cas_wide_multiply(sweep->wide, product);
    }
  }
}

gboolean cas_sweep_read_tallies(const CasSweep *sweep, CasSpan span) {
  CasWide *wide = sweep->wide;
  if (span.count > 0)
    wide->device->class->read(wide->device, cas_matrix_from(sweep->tallies, span.first, 0),
                              wide->tallies, (gsize)span.count * CAS_ROW_TALLY_FLOATS);
  return cas_wide_wait(wide);
}
