#include "figures/unit-effect.h"

#include "algorithms/prune.h"
#include "figures/committee.h"
#include "figures/memo.h"
#include "network/steps.h"

#define WORK 1e8 /* multiply-adds for one network's pass over the rows */
#define MIN_ROWS 50
#define SOURCE_ROWS 200
/* The error falls "mostly" on a side that has this share of the fall, and this much more than its
 * share of the rows. */
#define MOST_OF_THE_GAIN 0.6
#define LEAST_EXCESS 0.15
#define LEAST_LOCATED_ROWS 5
#define LEAST_CORRELATION 0.5
#define LEAST_DRIFT 0.01f /* of a unit's output, to count as a change */
#define LEAST_MOVE 1e-5   /* a covariance with an output, as encoded */

float cas_effect_residual(const CasUnitEffect *effect, const CasErrors *errors, int row,
                          int output) {
  int n_outputs = errors->network->n_outputs;
  return cas_rows_target(&effect->plane->rows, n_outputs, effect->rows[row], output) -
         errors->outputs[(gsize)row * n_outputs + output];
}

gboolean cas_effect_is_wrong(const CasUnitEffect *effect, const CasErrors *errors, int row) {
  int n_outputs = errors->network->n_outputs;
  return cas_class_of(errors->outputs + (gsize)row * n_outputs, n_outputs) !=
         effect->plane->rows.labels[effect->rows[row]];
}

gboolean cas_effect_mends(const CasUnitEffect *effect, int row) {
  return cas_effect_is_wrong(effect, effect->worse, row) &&
         !cas_effect_is_wrong(effect, effect->better, row);
}

/* Evenly spread ones of the plane's rows, as the networks take them. */
static float *gather_inputs(const CasRun *run, const CasPlane *plane, int count, int *rows) {
  gsize width = plane->encoding->inputs->len;
  float *inputs = g_new(float, width *count);
  for (int r = 0; r < count; r++) {
    gsize row = (gsize)r * plane->rows.n_rows / count;
    memcpy(inputs + r * width, plane->rows.inputs + row * width, width * sizeof(float));
    if (rows)
      rows[r] = (int)row;
  }
  return cas_through_encoder(run, inputs, count);
}

static int afford_rows(const CasRun *run, const CasPlane *plane, const CasNetwork *network) {
  double weights = (double)network->n_weights + (run->encoder ? run->encoder->n_weights : 0);
  return (int)fmin(fmax(WORK / weights, MIN_ROWS), plane->rows.n_rows);
}

/* Pruning renumbers units, a search's networks do not grow from one another, and what a whole sheet
 * brought is no one unit's doing. */
static gboolean came_by_growth(const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const CasEvent *event = &cas_scene_frame(scene)->event;
  return setup->algorithm->grows && !cas_scene_has_members(scene) &&
         setup->algorithm->takes != CAS_TAKES_PIXELS &&
         !(cas_wants_pruning(setup->settings) && event->kind == CAS_EVENT_FINISHED);
}

static void find_sizes(const CasScene *scene, int unit, CasNetwork *sizes[2]) {
  for (int i = 0; came_by_growth(scene) && i <= scene->frame && !sizes[1]; i++) {
    const CasEvent *event = &cas_history_frame(&scene->run->history, i)->event;
    if (event->kind == CAS_EVENT_SIZE_TRAINED)
      sizes[cas_network_hidden_units(event->network) >= unit] = event->network;
  }
  if (!sizes[0] || !sizes[0]->weights)
    sizes[0] = sizes[1] = NULL;
  if (sizes[1] && !sizes[1]->weights)
    sizes[1] = NULL;
}

/* A member's own units are the last of its hidden ones. */
static int node_in_committee(const CasNetwork *committee, int index, const CasNetwork *member,
                             int node) {
  const CasMember *own = &committee->members[index];
  return committee->groups[own->first_group + own->n_groups].first_node -
         (member->n_nodes - member->n_outputs - node);
}

static CasNetwork *hold_node(const CasNetwork *network, int held, float value) {
  CasNetwork *copy = cas_network_copy(network);
  for (int node = held + 1; node < copy->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(copy, node);
    float *weights = cas_network_weights_into(copy, node);
    for (int place = 0; place < group->n_sources; place++)
      if (cas_network_source(copy, group, node, place) == held) {
        weights[0] += value * weights[1 + place];
        weights[1 + place] = 0;
      }
  }
  return copy;
}

static CasErrors predict(const CasUnitEffect *effect, const CasNetwork *network,
                         const float *inputs) {
  if (!network)
    return (CasErrors){0};
  CasErrors errors = {cas_network_ref((CasNetwork *)network),
                      .outputs = g_new(float, (gsize)effect->n_rows * network->n_outputs)};
  cas_network_predict(network, inputs, effect->n_rows, errors.outputs);
  return errors;
}

static void score(const CasUnitEffect *effect, CasErrors *errors) {
  double squares = 0;
  for (int r = 0; errors->network && r < effect->n_rows; r++) {
    squares += pow(cas_effect_residual(effect, errors, r, effect->output), 2);
    errors->n_wrong += effect->plane->rows.labels && cas_effect_is_wrong(effect, errors, r);
  }
  errors->rmse = sqrt(squares / effect->n_rows) /
                 fabs(cas_encoding_output(effect->plane->encoding, effect->output)->factor);
}

static double mean_of(const float *values, int count) {
  double mean = 0;
  for (int i = 0; i < count; i++)
    mean += values[i] / (double)count;
  return mean;
}

/* Of several classes, it names the one that gains. */
static void find_direction(CasUnitEffect *effect, const float *values) {
  double mean = mean_of(values, effect->n_rows);
  int n_outputs = effect->with.network->n_outputs;
  gboolean has_rivals = effect->plane->rows.labels && n_outputs > 1;
  double most = LEAST_MOVE;
  for (int o = 0; o < n_outputs; o++) {
    double covariance = 0;
    double variance = 0;
    double move_squares = 0;
    for (int r = 0; r < effect->n_rows; r++) {
      double move = cas_effect_residual(effect, effect->worse, r, o) -
                    cas_effect_residual(effect, effect->better, r, o);
      covariance += (values[r] - mean) * move / effect->n_rows;
      variance += pow(values[r] - mean, 2) / effect->n_rows;
      move_squares += move * move / effect->n_rows;
    }
    if ((has_rivals ? covariance : fabs(covariance)) > most) {
      effect->output = o;
      effect->direction = covariance > 0 ? 1 : -1;
      effect->is_in_step = fabs(covariance) > LEAST_CORRELATION * sqrt(variance * move_squares);
      most = fabs(covariance);
    }
  }
}

static double gain_of(const CasUnitEffect *effect, int row) {
  if (effect->plane->rows.labels)
    return cas_effect_mends(effect, row);
  return fmax(pow(cas_effect_residual(effect, effect->worse, row, effect->output), 2) -
                  pow(cas_effect_residual(effect, effect->better, row, effect->output), 2),
              0);
}

/* Cuts the plane in two in three ways, and finds the side that has most of the gain although it has
 * few of the rows. */
static void locate_gain(CasUnitEffect *effect) {
  static const CasWhere sides[][2] = {{CAS_IN_THE_MIDDLE, CAS_AROUND_THE_EDGE},
                                      {CAS_ON_THE_LEFT, CAS_ON_THE_RIGHT},
                                      {CAS_AT_THE_BOTTOM, CAS_AT_THE_TOP}};
  double gains[3][2] = {0};
  double rows[3][2] = {0};
  gboolean is_planar = effect->plane->n_axes == 2;
  for (int r = 0; r < effect->n_rows; r++) {
    const float *place = effect->plane->places + 2 * (gsize)effect->rows[r];
    double across = place[0] - 0.5;
    double up = is_planar ? place[1] - 0.5 : 0;
    const gboolean beyond[] = {hypot(across, up) > 0.25, across > 0, up > 0};
    double gain = gain_of(effect, r);
    effect->n_mended += effect->plane->rows.labels && gain > 0;
    for (int cut = 0; cut < 3; cut++) {
      gains[cut][beyond[cut]] += gain;
      rows[cut][beyond[cut]] += 1.0 / effect->n_rows;
    }
  }
  /* A side of the plane would be taken for a side of the picture. */
  if (effect->plane->image.width > 0 ||
      (effect->plane->rows.labels && effect->n_mended < LEAST_LOCATED_ROWS))
    return;
  double most = LEAST_EXCESS;
  for (int cut = 0; cut < 3; cut++)
    for (int side = 0; side < 2; side++) {
      double share = gains[cut][side] / (gains[cut][0] + gains[cut][1]);
      if (share >= MOST_OF_THE_GAIN && share - rows[cut][side] > most) {
        effect->gain = sides[cut][side];
        most = share - rows[cut][side];
      }
    }
}

static gboolean is_indirect(const CasUnitEffect *effect) {
  const CasNetwork *network = effect->units.network;
  int index = cas_network_weight_index(network, effect->node,
                                       network->n_nodes - network->n_outputs + effect->output);
  return index < 0 ||
         (network->n_outputs == 1 && network->weights[index] * (float)effect->direction <= 0);
}

/* The change from before to after is the work of the unit as it was then. */
static void follow_unit(CasUnitEffect *effect, const float *inputs, const float *values) {
  const CasNetwork *after = effect->after.network;
  g_autofree float *then =
      after ? cas_node_values(after, effect->node, 1, inputs, effect->n_rows) : NULL;
  for (int r = 0; then && r < effect->n_rows; r++)
    if (fabsf(then[r] - values[r]) > LEAST_DRIFT)
      effect->mapped = after;
  find_direction(effect, then ? then : values);
}

static void measure(CasUnitEffect *effect, const CasScene *scene, const CasNetwork *model) {
  effect->n_rows = afford_rows(scene->run, effect->plane, model);
  if (effect->n_rows == 0)
    return;
  effect->rows = g_new(int, effect->n_rows);
  g_autofree float *inputs = gather_inputs(scene->run, effect->plane, effect->n_rows, effect->rows);
  const float *values = effect->values =
      cas_node_values(effect->units.network, effect->node, 1, inputs, effect->n_rows);
  int node =
      model == effect->units.network
          ? effect->node
          : node_in_committee(model, cas_scene_member(scene), effect->units.network, effect->node);
  g_autoptr(CasNetwork) without = hold_node(model, node, (float)mean_of(values, effect->n_rows));
  CasNetwork *sizes[2] = {0};
  find_sizes(scene, effect->unit, sizes);
  effect->before = predict(effect, sizes[0], inputs);
  effect->after = predict(effect, sizes[1], inputs);
  effect->with = predict(effect, model, inputs);
  effect->without = predict(effect, without, inputs);
  effect->worse = effect->after.network ? &effect->before : &effect->without;
  effect->better = effect->after.network ? &effect->after : &effect->with;
  follow_unit(effect, inputs, values);
  CasErrors *all[] = {&effect->before, &effect->after, &effect->with, &effect->without};
  for (gsize i = 0; i < G_N_ELEMENTS(all); i++)
    score(effect, all[i]);
  effect->is_indirect = is_indirect(effect);
  locate_gain(effect);
}

static char *name_source(const CasUnitEffect *effect, const CasRun *run, int node) {
  if (node >= effect->units.first_node)
    return g_strdup_printf(_("unit %d"), node - effect->units.first_node + 1);
  return run->encoder ? g_strdup_printf(_("code %d"), node + 1)
                      : cas_feature_label(cas_encoding_input(effect->plane->encoding, node));
}

/* The standard deviation of a column of `parts`, with the sign of its covariance with `values`. */
static double signed_spread(const float *parts, const float *values, gsize stride, int n_rows) {
  double part = 0, value = 0, square = 0, product = 0;
  for (gsize r = 0; r < (gsize)n_rows; r++) {
    part += parts[r * stride] / (double)n_rows;
    value += values[r * stride] / (double)n_rows;
    square += (double)parts[r * stride] * parts[r * stride] / n_rows;
    product += (double)parts[r * stride] * values[r * stride] / n_rows;
  }
  return copysign(sqrt(fmax(square - part * part, 0)), product - part * value);
}

/* One for each earlier node. A step counts towards its input. Without rows, they are the weights.
 */
static double *weigh_sources(const CasUnitEffect *effect, const CasRun *run) {
  const CasNetwork *network = effect->units.network;
  const CasGroup *group = cas_network_group_of(network, effect->node);
  const float *weights = cas_network_weights_into(network, effect->node) + 1;
  gsize count = effect->node;
  int n_rows = MIN(effect->n_rows, SOURCE_ROWS);
  g_autofree float *inputs = gather_inputs(run, effect->plane, n_rows, NULL);
  g_autofree float *values = cas_node_values(network, 0, effect->node, inputs, n_rows);
  g_autofree float *parts = g_new0(float, count *n_rows);
  double *strengths = g_new0(double, count);
  for (int place = 0; place < group->n_sources; place++) {
    int source = cas_network_source(network, group, effect->node, place);
    gboolean is_step = source >= network->n_inputs && source < effect->units.first_node;
    int owner = is_step ? cas_step_at(network, source).input : source;
    strengths[owner] += weights[place];
    for (gsize r = 0; r < (gsize)n_rows; r++)
      parts[r * count + owner] += weights[place] * values[r * count + source];
  }
  for (gsize node = 0; n_rows > 0 && node < count; node++)
    strengths[node] = signed_spread(parts + node, values + node, count, n_rows);
  return strengths;
}

static void rank_sources(CasUnitEffect *effect, const CasRun *run) {
  g_autofree double *strengths = weigh_sources(effect, run);
  double total = 0;
  for (int node = 0; node < effect->node; node++)
    total += fabs(strengths[node]);
  while (effect->n_sources < CAS_N_STRONGEST) {
    int best = 0;
    for (int node = 1; node < effect->node; node++)
      best = fabs(strengths[node]) > fabs(strengths[best]) ? node : best;
    if (!isnormal(strengths[best] / total))
      break;
    effect->sources[effect->n_sources++] =
        (CasSource){name_source(effect, run, best), strengths[best] / total};
    strengths[best] = 0;
  }
}

static void free_effect(gpointer data) {
  CasUnitEffect *effect = data;
  CasErrors *all[] = {&effect->before, &effect->after, &effect->with, &effect->without};
  for (gsize i = 0; i < G_N_ELEMENTS(all); i++) {
    g_clear_pointer(&all[i]->network, cas_network_unref);
    g_free(all[i]->outputs);
  }
  for (int s = 0; s < effect->n_sources; s++)
    g_free(effect->sources[s].name);
  g_free(effect->rows);
  g_free(effect->values);
  g_free(effect);
}

const CasUnitEffect *cas_unit_effect(CasCanvas *canvas, const CasScene *scene, CasUnits units,
                                     int unit) {
  const CasPlane *plane = cas_plane_of(canvas, scene->run);
  CasMemoKey key = {units.network, "effect", unit, scene->run->setup,
                    .first = (int)cas_scene_frame(scene)->event.kind};
  CasUnitEffect *effect = cas_memo_find(canvas, key);
  if (effect)
    return effect;
  effect = g_new(CasUnitEffect, 1);
  *effect = (CasUnitEffect){plane, unit, units.first_node + unit - 1, .units = units,
                            .mapped = units.network};
  measure(effect, scene,
          cas_scene_member(scene) >= 0 ? cas_scene_frame(scene)->event.network : units.network);
  rank_sources(effect, scene->run);
  return cas_memo_keep(canvas, key, effect, free_effect);
}
