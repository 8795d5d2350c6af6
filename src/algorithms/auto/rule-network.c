#include "algorithms/auto/rule-network.h"

#include <math.h>
#include <stdlib.h>

/* A step's sum changes by this much between the values on either side of its threshold ... */
#define SHARPNESS 24
/* ... but by no more than this over the size of the input, so that rounding stays small. */
#define MAX_SLOPE 2000
/* A rule's sum is half of this above zero or at least as far below. */
#define RULE_GAIN 20

/* Each term is a threshold, as input x CAS_MAX_BINS + edge, times 2, plus 1 if the input must be
 * above it. They are in order. */
typedef struct {
  int n_terms;
  int terms[CAS_MAX_RULE_STEPS];
} Terms;

typedef struct {
  Terms when;
  float weights[]; /* one an output */
} Rule;

typedef struct {
  int n_outputs;
  GPtrArray *rules;
  GHashTable *by_terms;
  GHashTable *steps; /* threshold -> its node; 0 until the nodes are numbered */
  float *biases;
} Rulebook;

static guint hash_rule(gconstpointer key) {
  const Terms *rule = key;
  guint hash = 0;
  for (int i = 0; i < rule->n_terms; i++)
    hash = hash * 1000003 + rule->terms[i];
  return hash;
}

static gboolean have_same_terms(gconstpointer a, gconstpointer b) {
  return memcmp(a, b, sizeof(Terms)) == 0;
}

/* A later threshold of a path is the stricter, so it replaces one on the same side of its input. */
static Terms with_term(Terms rule, const CasTreeNode *fork, int above) {
  int term = 2 * (fork->input * CAS_MAX_BINS + fork->edge) + above;
  Terms longer = {0};
  for (int i = 0; i < rule.n_terms; i++)
    if (rule.terms[i] / (2 * CAS_MAX_BINS) != fork->input || rule.terms[i] % 2 != above)
      longer.terms[longer.n_terms++] = rule.terms[i];
  int place = longer.n_terms++;
  for (; place > 0 && longer.terms[place - 1] > term; place--)
    longer.terms[place] = longer.terms[place - 1];
  longer.terms[place] = term;
  return longer;
}

static float *weights_of(Rulebook *book, const Terms *terms) {
  Rule *rule = g_hash_table_lookup(book->by_terms, terms);
  if (rule)
    return rule->weights;
  rule = g_malloc0(sizeof *rule + book->n_outputs * sizeof(float));
  rule->when = *terms;
  g_ptr_array_add(book->rules, rule);
  g_hash_table_add(book->by_terms, rule);
  for (int i = 0; i < terms->n_terms; i++)
    g_hash_table_insert(book->steps, GINT_TO_POINTER(terms->terms[i] / 2), NULL);
  return rule->weights;
}

static const float *lowest_leaf(const CasTree *tree, int node, gsize n_outputs) {
  while (tree->nodes[node].lower > 0)
    node = tree->nodes[node].lower;
  return tree->values + node * n_outputs;
}

/* A tree is the value of its lowest leaf, plus for each fork the change that its upper side makes.
 */
static void add_tree(Rulebook *book, const CasTree *tree) {
  Terms paths[2 * CAS_MAX_LEAVES] = {{0}};
  for (int o = 0; o < book->n_outputs; o++)
    book->biases[o] += lowest_leaf(tree, 0, book->n_outputs)[o];
  for (int node = 0; node < tree->n_nodes; node++) {
    const CasTreeNode *fork = &tree->nodes[node];
    if (fork->lower == 0)
      continue;
    for (int above = 0; above < 2; above++)
      paths[fork->lower + above] = with_term(paths[node], fork, above);
    float *weights = weights_of(book, &paths[fork->lower + 1]);
    const float *lower = lowest_leaf(tree, fork->lower, book->n_outputs);
    const float *upper = lowest_leaf(tree, fork->lower + 1, book->n_outputs);
    for (int o = 0; o < book->n_outputs; o++)
      weights[o] += upper[o] - lower[o];
  }
}

static int compare_pointers(const void *a, const void *b) {
  return GPOINTER_TO_INT(*(gconstpointer const *)a) - GPOINTER_TO_INT(*(gconstpointer const *)b);
}

static void add_steps(CasNetwork *network, Rulebook *book, const CasBins *bins) {
  guint count = 0;
  g_autofree gpointer *thresholds = g_hash_table_get_keys_as_array(book->steps, &count);
  qsort(thresholds, count, sizeof *thresholds, compare_pointers);
  g_autofree int *inputs = g_new(int, count);
  for (guint s = 0; s < count; s++)
    inputs[s] = GPOINTER_TO_INT(thresholds[s]) / CAS_MAX_BINS;
  cas_network_add_listed(network, (int)count, CAS_ACTIVATION_SIGMOID, 1, inputs);
  for (gsize s = 0; s < count; s++) {
    int threshold = GPOINTER_TO_INT(thresholds[s]);
    const float *edges = bins->edges + (gsize)inputs[s] * CAS_MAX_BINS;
    float size =
        fabsf(bins->edges[threshold]) + (edges[bins->n_edges[inputs[s]] - 1] - edges[0]) / 8;
    float slope = fminf(SHARPNESS / bins->gaps[threshold], MAX_SLOPE / size);
    network->weights[2 * s] = -slope * bins->edges[threshold];
    network->weights[2 * s + 1] = slope;
    g_hash_table_insert(book->steps, thresholds[s], GINT_TO_POINTER(network->n_inputs + s));
  }
}

/* The rules from `first` up to `end` have the same number of terms. A step's value is +-0.5. */
static void add_rules(CasNetwork *network, const Rulebook *book, guint first, guint end) {
  Rule *const *rules = (Rule *const *)book->rules->pdata + first;
  gsize n_terms = rules[0]->when.n_terms;
  g_autofree int *sources = g_new(int, (end - first) * n_terms);
  for (gsize i = 0; i < (end - first) * n_terms; i++)
    sources[i] = GPOINTER_TO_INT(g_hash_table_lookup(
        book->steps, GINT_TO_POINTER(rules[i / n_terms]->when.terms[i % n_terms] / 2)));
  int first_weight = network->n_weights;
  cas_network_add_listed(network, (int)(end - first), CAS_ACTIVATION_LOGISTIC, (int)n_terms,
                         sources);
  float *weights = network->weights + first_weight;
  for (guint r = 0; r < end - first; r++) {
    *weights++ = -RULE_GAIN * (float)(n_terms - 1) / 2;
    for (gsize t = 0; t < n_terms; t++)
      *weights++ = rules[r]->when.terms[t] % 2 ? RULE_GAIN : -RULE_GAIN;
  }
}

static int shortest_first(gconstpointer a, gconstpointer b) {
  return (*(Rule *const *)a)->when.n_terms - (*(Rule *const *)b)->when.n_terms;
}

static CasNetwork *build(Rulebook *book, const CasBins *bins, CasActivation output_activation) {
  CasNetwork *network = cas_network_new(bins->n_inputs, book->n_outputs);
  GPtrArray *rules = book->rules;
  if (rules->len > 0)
    add_steps(network, book, bins);
  int first_rule = network->n_nodes;
  g_ptr_array_sort(rules, shortest_first);
  for (guint first = 0, end = 1; first < rules->len; end++)
    if (end == rules->len || shortest_first(&rules->pdata[first], &rules->pdata[end]) != 0) {
      add_rules(network, book, first, end);
      first = end;
    }
  int first_weight = network->n_weights;
  cas_network_add_group(network, book->n_outputs, output_activation, first_rule, (int)rules->len);
  float *weights = network->weights + first_weight;
  for (int o = 0; o < book->n_outputs; o++) {
    *weights++ = book->biases[o];
    for (guint r = 0; r < rules->len; r++)
      *weights++ = ((Rule *)rules->pdata[r])->weights[o];
  }
  return network;
}

CasNetwork *cas_rule_network_new(const CasBoosting *boosting, const CasBooster *booster,
                                 int n_trees, int max_hidden, CasActivation output_activation) {
  int n_outputs = boosting->data->n_outputs;
  g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) by_terms = g_hash_table_new(hash_rule, have_same_terms);
  g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
  g_autofree float *biases = g_memdup2(booster->start, n_outputs * sizeof(float));
  Rulebook book = {n_outputs, rules, by_terms, steps, biases};
  for (int t = 0; t < n_trees; t++) {
    const CasTree *tree = booster->trees->pdata[t];
    /* Each fork brings a rule and a step at most. */
    if ((int)(rules->len + g_hash_table_size(steps)) + tree->n_nodes - 1 > max_hidden)
      break;
    add_tree(&book, tree);
  }
  return build(&book, boosting->bins, output_activation);
}
