#include "compute/general/program.h"

/* A program while it is written. The live units, from node `first_live` on, have their values where
 * their nodes' columns would be kept, and further scratch columns that lie alike. */
typedef struct {
  CasProgram *program;
  const CasDataset *data;
  const CasNetwork *network;
  int first_live;
  int slopes, deltas, befores; /* the first columns; `befores` has the loops' earlier values */
} Writer;

static int take_columns(Writer *writer, int count) {
  return (writer->program->n_columns += count) - count;
}

static Writer begin(const CasDataset *data, const CasNetwork *network, int first_live, int end,
                    const CasPlan *plan) {
  CasProgram *program = g_new(CasProgram, 1);
  *program = (CasProgram){{cas_node_column(data, first_live), data->task == CAS_TASK_CLASSIFICATION,
                           plan->held_fold, G_MAXINT, plan->objective},
                          cas_node_column(data, end),
                          g_array_new(FALSE, FALSE, sizeof(CasOp)),
                          g_array_new(FALSE, FALSE, sizeof(CasTerm)),
                          g_array_new(FALSE, TRUE, sizeof(int)),
                          g_array_new(FALSE, FALSE, sizeof(int))};
  g_array_set_size(program->lists, 1);
  Writer writer = {program, data, network, .first_live = first_live};
  writer.slopes = take_columns(&writer, end - first_live);
  writer.deltas = take_columns(&writer, end - first_live);
  writer.befores = take_columns(&writer, end - first_live);
  return writer;
}

void cas_program_free(CasProgram *program) {
  g_array_unref(program->ops);
  g_array_unref(program->terms);
  g_array_unref(program->lists);
  g_array_unref(program->sums);
  g_free(program);
}

/* The number of the list that the next terms go into. */
static int next_list(const Writer *writer) {
  return (int)writer->program->lists->len - 1;
}

static void add_term(Writer *writer, int unit, int column, int weight) {
  g_array_append_vals(writer->program->terms, &(CasTerm){unit, column, weight}, 1);
}

static void end_list(Writer *writer) {
  g_array_append_val(writer->program->lists, writer->program->terms->len);
}

static void add_op(Writer *writer, CasOp op) {
  CasProgram *program = writer->program;
  const int *lists = (const int *)program->lists->data + op.first_list;
  op.first_sum = (int)program->sums->len;
  for (int term = lists[0]; op.kind == CAS_OP_PRODUCTS && term < lists[op.count]; term++)
    g_array_append_val(program->sums, term);
  g_array_append_val(program->ops, op);
}

void cas_program_collect(const CasProgram *program, const float *sums, int first, float *totals) {
  const CasTerm *terms = (const CasTerm *)program->terms->data;
  for (guint i = first; i < program->sums->len; i++)
    totals[terms[g_array_index(program->sums, int, i)].weight] += sums[i];
}

/* Tied weights all go by the first, so that their gradients add up there. */
static int weight_to_use(const Writer *writer, int weight) {
  return writer->network->ties ? writer->network->ties[weight] : weight;
}

static int bias_of(const CasGroup *group, int unit) {
  return group->first_weight + unit * cas_group_stride(*group);
}

/* One live group's columns, and its lists of terms. */
typedef struct {
  const CasGroup *group;
  int values, slopes, deltas, befores;
  int sources, loops;
} Units;

static Units list_units(Writer *writer, const CasGroup *group) {
  const CasNetwork *network = writer->network;
  int live = group->first_node - writer->first_live;
  Units units = {group,
                 cas_node_column(writer->data, group->first_node),
                 writer->slopes + live,
                 writer->deltas + live,
                 writer->befores + live,
                 .sources = next_list(writer)};
  for (int u = 0; u < group->n_units; u++, end_list(writer))
    for (int s = -1, w = bias_of(group, u); s < group->n_sources; s++, w++) {
      int column =
          s < 0 ? CAS_COLUMN_ONES
                : cas_node_column(writer->data,
                                  cas_network_source(network, group, group->first_node + u, s));
      if (cas_network_has_weight(network, w))
        add_term(writer, u, column, weight_to_use(writer, w));
    }
  units.loops = next_list(writer);
  for (int u = 0; group->memory == CAS_MEMORY_LOOP && u < group->n_units; u++, end_list(writer))
    add_term(writer, u, units.befores + u, weight_to_use(writer, bias_of(group, u + 1) - 1));
  return units;
}

static void add_forward(Writer *writer, const Units *units, gboolean leaves_sums) {
  const CasGroup *group = units->group;
  int count = group->n_units;
  add_op(writer, (CasOp){CAS_OP_COMBINE, count, units->values, .first_list = units->sources});
  if (group->memory == CAS_MEMORY_MEAN)
    add_op(writer, (CasOp){CAS_OP_MEAN, count, .to = units->values});
  if (!leaves_sums)
    add_op(writer, (CasOp){group->memory == CAS_MEMORY_LOOP ? CAS_OP_LOOP : CAS_OP_ACTIVATE, count,
                           units->values, units->slopes, units->befores, units->loops,
                           .activation = group->activation});
}

/* Turns dE/d(value) into dE/d(sum). */
static void add_derivative(Writer *writer, const Units *units, float flat_spot) {
  add_op(writer, (CasOp){units->group->memory == CAS_MEMORY_LOOP ? CAS_OP_BACK_LOOP : CAS_OP_DERIVE,
                         units->group->n_units, units->deltas, units->slopes,
                         .first_list = units->loops, .flat_spot = flat_spot});
}

static void add_gradient(Writer *writer, const Units *units) {
  CasOp op = {CAS_OP_PRODUCTS, units->group->n_units, .from = units->deltas,
              .first_list = units->sources};
  add_op(writer, op);
  op.first_list = units->loops;
  if (units->group->memory == CAS_MEMORY_LOOP)
    add_op(writer, op);
}

static gboolean is_entropy(const Writer *writer) {
  return writer->program->rules.objective.loss == CAS_LOSS_CROSS_ENTROPY;
}

/* Returns the first column of the rows' notes. */
static int add_score(Writer *writer, int signals) {
  const CasNetwork *network = writer->network;
  int notes = take_columns(writer, CAS_N_ROW_NOTES);
  add_op(writer, (CasOp){CAS_OP_SCORE, network->n_outputs, signals,
                         cas_node_column(writer->data, network->n_nodes - network->n_outputs),
                         .other = notes});
  return notes;
}

static void add_tallies(Writer *writer, int notes) {
  CasOp op = {CAS_OP_PRODUCTS, 1 + (writer->program->rules.held_fold > 0),
              .from = notes + CAS_ROW_PLAIN, .first_list = next_list(writer)};
  for (int held = 0; held < op.count; held++, end_list(writer))
    for (int note = CAS_ROW_LOSS; note <= CAS_ROW_MISSES; note++)
      add_term(writer, held, notes + note, 0);
  add_op(writer, op);
}

/* For each live node, a list of the deltas and weights of the units that it feeds: the forward
 * terms, sorted by their sources. Returns the first list. */
static int list_readers(Writer *writer, const Units *live, int n_groups) {
  CasProgram *program = writer->program;
  int n_live = writer->network->n_nodes - writer->first_live;
  int first_list = next_list(writer);
  g_array_set_size(program->lists, first_list + n_live + 1);
  int *lists = (int *)program->lists->data;
  g_autofree int *next = g_new0(int, n_live);
  for (int places = 0; places <= 1; places++) {
    for (const Units *units = live; units < live + n_groups; units++)
      for (int t = lists[units->sources]; t < lists[units->loops]; t++) {
        CasTerm term = g_array_index(program->terms, CasTerm, t);
        int source = term.column - program->rules.n_kept;
        int place = source >= 0 ? next[source]++ : -1;
        if (places && place >= 0)
          g_array_index(program->terms, CasTerm, place) =
              (CasTerm){0, units->deltas + term.unit, term.weight};
      }
    for (int node = 0; !places && node < n_live; node++) {
      lists[first_list + node + 1] = lists[first_list + node] + next[node];
      next[node] = lists[first_list + node];
    }
    g_array_set_size(program->terms, lists[first_list + n_live]);
  }
  return first_list;
}

static void add_backward(Writer *writer, const Units *live, int n_groups) {
  const CasNetwork *network = writer->network;
  const CasObjective *objective = &writer->program->rules.objective;
  int readers = list_readers(writer, live, n_groups);
  int first_output = network->n_nodes - network->n_outputs;
  for (int g = n_groups - 1; g >= 0; g--) {
    const Units *units = &live[g];
    const CasGroup *group = units->group;
    gboolean is_hidden = group->first_node < first_output;
    /* An output that feeds another keeps its own error signal too. */
    if (g < n_groups - 1)
      add_op(writer, (CasOp){CAS_OP_COMBINE, group->n_units, units->deltas, .adds = !is_hidden,
                             .first_list = readers + group->first_node - writer->first_live});
    if (is_hidden || !is_entropy(writer))
      add_derivative(writer, units,
                     is_hidden ? objective->hidden_flat_spot : objective->output_flat_spot);
    if (group->memory == CAS_MEMORY_MEAN)
      add_op(writer, (CasOp){CAS_OP_BACK_MEAN, group->n_units, .to = units->deltas});
    add_gradient(writer, units);
  }
}

CasProgram *cas_program_for_fit(const CasDataset *data, const CasFit *fit,
                                CasMeasuring *measuring) {
  const CasNetwork *network = fit->network;
  Writer writer = begin(data, network, cas_fit_first_node(fit), network->n_nodes, &fit->plan);
  int n_groups = network->n_groups - fit->frozen_groups;
  g_autofree Units *live = g_new(Units, n_groups);
  for (int g = 0; g < n_groups; g++) {
    live[g] = list_units(&writer, &network->groups[fit->frozen_groups + g]);
    add_forward(&writer, &live[g], g == n_groups - 1 && is_entropy(&writer));
  }
  int first_output = network->n_nodes - network->n_outputs;
  add_tallies(&writer, add_score(&writer, writer.deltas + first_output - writer.first_live));
  CasProgram *program = writer.program;
  *measuring = (CasMeasuring){(int)program->ops->len, (int)program->sums->len};
  if (fit->plan.objective.squares_gradients)
    program->rules.first_squared = measuring->n_sums;
  add_backward(&writer, live, n_groups);
  return program;
}

CasProgram *cas_program_for_freezing(const CasDataset *data, const CasNetwork *network, int group) {
  const CasGroup *frozen = &network->groups[group];
  int end = frozen->first_node + frozen->n_units;
  Writer writer = begin(data, network, frozen->first_node, end, &(CasPlan){0});
  writer.program->rules.n_kept = cas_node_column(data, end);
  Units units = list_units(&writer, frozen);
  add_forward(&writer, &units, FALSE);
  return writer.program;
}

CasProgram *cas_program_for_residuals(const CasDataset *data, const CasPool *pool) {
  const CasNetwork *cascade = pool->cascade;
  const CasGroup *outputs = &cascade->groups[cascade->n_groups - 1];
  Writer writer = begin(data, cascade, outputs->first_node, cascade->n_nodes, &pool->plan);
  Units units = list_units(&writer, outputs);
  units.deltas = cas_residual_column(data, 0);
  add_forward(&writer, &units, is_entropy(&writer));
  add_score(&writer, units.deltas);
  if (!is_entropy(&writer))
    add_derivative(&writer, &units, pool->plan.objective.output_flat_spot);
  int first_list = next_list(&writer);
  for (int o = 0; o < data->n_outputs; o++, end_list(&writer)) {
    add_term(&writer, o, CAS_COLUMN_SCORED, 0);
    add_term(&writer, o, units.deltas + o, 0);
  }
  add_op(&writer,
         (CasOp){CAS_OP_PRODUCTS, data->n_outputs, .from = units.deltas, .first_list = first_list});
  return writer.program;
}

CasProgram *cas_program_for_centring(const CasDataset *data) {
  Writer writer = begin(data, NULL, data->n_inputs, data->n_inputs, &(CasPlan){0});
  for (int o = 0; o < data->n_outputs; o++, end_list(&writer)) {
    add_term(&writer, o, cas_residual_column(data, o), 2 * o);
    add_term(&writer, o, CAS_COLUMN_SCORED, 2 * o + 1);
  }
  add_op(&writer, (CasOp){CAS_OP_COMBINE, data->n_outputs, .to = cas_residual_column(data, 0)});
  return writer.program;
}

CasProgram *cas_program_for_pool(const CasDataset *data, const CasPool *pool) {
  const CasGroup *outputs = &pool->cascade->groups[pool->cascade->n_groups - 1];
  gboolean takes_means = outputs->memory == CAS_MEMORY_MEAN;
  /* They follow all hidden units, and not just their sources, so that those stay kept. */
  CasGroup group = {outputs->first_node, pool->n_candidates, .n_sources = pool->fan_in - 1,
                    .activation = pool->activation, .memory = pool->memory};
  int count = group.n_units;
  const CasNetwork plain = {0};
  Writer writer = begin(data, &plain, group.first_node, group.first_node + count, &pool->plan);
  Units units = list_units(&writer, &group);
  add_forward(&writer, &units, FALSE);
  if (takes_means)
    add_op(&writer, (CasOp){CAS_OP_MEAN, count, .to = units.values});
  /* The residuals are zero in rows without a loss, but the energy must leave those out too. */
  if (pool->fits_residuals)
    add_op(&writer, (CasOp){CAS_OP_MASK, count, .to = units.values});

  int scores = next_list(&writer);
  for (int c = 0; c < count; c++, end_list(&writer)) {
    int first = cas_pool_n_weights(pool) + c * (data->n_outputs + 1);
    for (int o = 0; o < data->n_outputs; o++)
      add_term(&writer, c, cas_residual_column(data, o), first + o);
    if (pool->fits_residuals)
      add_term(&writer, c, units.values + c, first + data->n_outputs);
  }
  add_op(&writer, (CasOp){CAS_OP_PRODUCTS, count, .from = units.values, .first_list = scores});
  add_op(&writer, (CasOp){CAS_OP_COMBINE, count, units.deltas, .first_list = scores});
  if (takes_means)
    add_op(&writer, (CasOp){CAS_OP_BACK_MEAN, count, .to = units.deltas});
  add_derivative(&writer, &units, 0);
  add_gradient(&writer, &units);
  return writer.program;
}
