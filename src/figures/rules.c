#include "figures/rules.h"

#include "core/error.h"
#include "figures/rule-text.h"
#include "network/steps.h"

/* The steps that a rule wants off and on, on one input; -1 for an open end. */
typedef struct {
  int input;
  int above, below; /* the input lies above the one step's threshold, and below the other's */
} Interval;

static void narrow(const CasNetwork *network, Interval *interval, int node, gboolean is_above) {
  int *bound = is_above ? &interval->above : &interval->below;
  if (*bound < 0 ||
      (cas_step_at(network, node).threshold > cas_step_at(network, *bound).threshold) == is_above)
    *bound = node;
}

static void find_intervals(const CasNetwork *network, int n_steps, int node, GArray *intervals) {
  const CasGroup *group = cas_network_group_of(network, node);
  const float *weights = cas_network_weights_into(network, node) + 1;
  g_array_set_size(intervals, 0);
  for (int place = 0; place < group->n_sources; place++) {
    int source = cas_network_source(network, group, node, place);
    if (weights[place] == 0 || source < network->n_inputs || source >= network->n_inputs + n_steps)
      continue;
    CasStep step = cas_step_at(network, source);
    guint i = 0;
    while (i < intervals->len && g_array_index(intervals, Interval, i).input != step.input)
      i++;
    if (i == intervals->len)
      g_array_append_vals(intervals, &(Interval){step.input, -1, -1}, 1);
    narrow(network, &g_array_index(intervals, Interval, i), source,
           step.rises == (weights[place] > 0));
  }
}

typedef struct {
  CasStep step;
  int index;
} Placed;

static int compare_placed(gconstpointer a, gconstpointer b) {
  const CasStep *first = &((const Placed *)a)->step;
  const CasStep *second = &((const Placed *)b)->step;
  if (first->input != second->input)
    return first->input - second->input;
  return (first->threshold > second->threshold) - (first->threshold < second->threshold);
}

/* The share of the rows below each step. A run keeps no rows, but steps stand at quantiles. */
static double *estimate_quantiles(const CasNetwork *network, int n_steps) {
  g_autofree Placed *placed = g_new(Placed, n_steps + 1);
  double *quantiles = g_new0(double, n_steps + 1);
  for (int i = 0; i < n_steps; i++)
    placed[i] = (Placed){cas_step_at(network, network->n_inputs + i), i};
  qsort(placed, n_steps, sizeof *placed, compare_placed);
  for (int first = 0, end = 0; first < n_steps; first = end) {
    while (end < n_steps && placed[end].step.input == placed[first].step.input)
      end++;
    for (int i = first; i < end; i++)
      quantiles[placed[i].index] = (i - first + 1.0) / (end - first + 1);
  }
  return quantiles;
}

static double weight_into(const CasNetwork *network, int output, int node) {
  int index =
      cas_network_weight_index(network, node, network->n_nodes - network->n_outputs + output);
  return index < 0 ? 0 : network->weights[index];
}

/* Among classes only the differences count, and the one that gains most is named. */
static CasRankedRule find_effect(const CasNetwork *network, int node) {
  gboolean is_relative =
      network->groups[network->n_groups - 1].activation == CAS_ACTIVATION_SOFTMAX;
  double mean = 0;
  for (int output = 0; is_relative && output < network->n_outputs; output++)
    mean += weight_into(network, output, node) / network->n_outputs;
  CasRankedRule rule = {.node = node};
  for (int output = 0; output < network->n_outputs; output++) {
    double effect = weight_into(network, output, node) - mean;
    if (fabs(effect) >= 0.999 * fabs(rule.effect))
      rule = (CasRankedRule){node, output, .effect = effect};
  }
  return rule;
}

static int compare_rules(gconstpointer a, gconstpointer b) {
  double first = ((const CasRankedRule *)a)->strength;
  double second = ((const CasRankedRule *)b)->strength;
  return (first < second) - (first > second);
}

GArray *cas_rank_rules(const CasNetwork *network) {
  int n_steps = cas_count_steps(network);
  g_autofree double *quantiles = estimate_quantiles(network, n_steps);
  g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
  GArray *rules = g_array_new(FALSE, FALSE, sizeof(CasRankedRule));
  int first_step = network->n_inputs;
  for (int node = first_step + n_steps; node < network->n_nodes - network->n_outputs; node++) {
    find_intervals(network, n_steps, node, intervals);
    double cover = 1;
    for (guint i = 0; i < intervals->len; i++) {
      Interval interval = g_array_index(intervals, Interval, i);
      cover *= fmax((interval.below < 0 ? 1 : quantiles[interval.below - first_step]) -
                        (interval.above < 0 ? 0 : quantiles[interval.above - first_step]),
                    0);
    }
    CasRankedRule rule = find_effect(network, node);
    rule.strength = fabs(rule.effect) * sqrt(cover * (1 - cover));
    if (intervals->len > 0 && isfinite(rule.strength))
      g_array_append_val(rules, rule);
  }
  g_array_sort(rules, compare_rules);
  return rules;
}

char **cas_rule_conditions(const CasNetwork *network, const CasEncoding *encoding,
                           const CasRankedRule *rule) {
  g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
  find_intervals(network, cas_count_steps(network), rule->node, intervals);
  char **conditions = g_new0(char *, intervals->len + 1);
  for (guint i = 0; i < intervals->len; i++) {
    Interval interval = g_array_index(intervals, Interval, i);
    conditions[i] = cas_describe_condition(
        network->n_inputs == (int)encoding->inputs->len ? encoding : NULL, interval.input,
        interval.above < 0 ? -INFINITY : cas_step_at(network, interval.above).threshold,
        interval.below < 0 ? INFINITY : cas_step_at(network, interval.below).threshold);
  }
  return conditions;
}

char *cas_describe_effect(const CasEncoding *encoding, const CasRankedRule *rule) {
  const CasFeature *output = cas_encoding_output(encoding, rule->output);
  const GPtrArray *classes = encoding->classes;
  if (classes->len == 2) {
    gboolean is_second = rule->output == (int)encoding->outputs->len - 1;
    return g_strdup(classes->pdata[is_second == (rule->effect > 0)]);
  }
  if (classes->len > 0)
    return rule->effect > 0 ? g_strdup(classes->pdata[rule->output])
                            : g_strdup_printf(_("not %s"), (char *)classes->pdata[rule->output]);
  /* At the target's centre, which matters only where it is learnt as a logarithm. */
  double change = cas_feature_decode(output, rule->effect) - cas_feature_decode(output, 0);
  g_autofree char *size = cas_describe_value(&(CasFeature){0}, fabs(change));
  return g_strconcat(change < 0 ? "−" : "+", size, encoding->outputs->len > 1 ? " " : NULL,
                     output->column, NULL);
}
