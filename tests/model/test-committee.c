/* Listed groups and members, through everything that a finished network meets. */
#include "algorithms/committee.h"
#include "devices/devices.h"
#include "network/forward.h"
#include "network/measures.h"
#include "network/members.h"
#include "network/trim.h"
#include "tests/support/members.h"
#include "tests/support/support.h"

#include <math.h>

#define N_INPUTS 6
#define N_OUTPUTS 3
#define N_ROWS 70
#define N_VALUES (N_ROWS * N_OUTPUTS)
#define N_MEMBERS 6

static const float shares[N_MEMBERS] = {0.3f, 0.5f, 0.2f, 0.4f, 0.1f, 0.25f};
static const CasKind kinds[N_MEMBERS] = {CAS_KIND_RULES,  CAS_KIND_CASCADE, CAS_KIND_LAYERS,
                                         CAS_KIND_LINEAR, CAS_KIND_CASCADE, CAS_KIND_LAYERS};

typedef struct {
  CasNetwork *members[N_MEMBERS];
  CasNetwork *committee;
  float inputs[N_ROWS * N_INPUTS];
} Fixture;

static void set_up(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  CasRandom random = cas_random_new(1, CAS_STREAM_TRAINING);
  CasNetwork *linear = cas_cascade_new(N_INPUTS, N_OUTPUTS, CAS_ACTIVATION_LINEAR);
  cas_random_fill(&random, linear->weights, linear->n_weights, 1);
  cas_random_fill(&random, f->inputs, N_ROWS * N_INPUTS, 2);
  f->members[0] = cas_test_rules(linear, 900, &random);
  f->members[1] = cas_test_cascade(linear, 9, &random);
  f->members[2] = cas_test_layers(linear, 270, &random);
  f->members[3] = linear;
  f->members[4] = cas_test_cascade(linear, 3, &random);
  f->members[5] = cas_test_layers(linear, 11, &random);
  f->committee = cas_committee_merge(f->members, shares, N_MEMBERS, FALSE);
}

static void tear_down(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  for (int m = 0; m < N_MEMBERS; m++)
    cas_network_unref(f->members[m]);
  cas_network_unref(f->committee);
}

/* Adds `share` of the outputs, found a unit at a time with sums in doubles. */
static void add_outputs(const Fixture *f, const CasNetwork *network, float share, double *totals) {
  g_autofree float *nodes = g_new0(float, network->n_nodes);
  for (gsize row = 0; row < N_ROWS; row++) {
    memcpy(nodes, f->inputs + row * N_INPUTS, N_INPUTS * sizeof(float));
    for (int node = N_INPUTS; node < network->n_nodes; node++) {
      const CasGroup *group = cas_network_group_of(network, node);
      const float *weights = cas_network_weights_into(network, node);
      double sum = weights[0];
      for (int s = 0; s < group->n_sources; s++)
        sum += (double)weights[1 + s] * nodes[cas_network_source(network, group, node, s)];
      nodes[node] = (float)sum;
      cas_activation_apply(group->activation, nodes + node, 1);
    }
    for (int o = 0; o < N_OUTPUTS; o++)
      totals[row * N_OUTPUTS + o] += share * nodes[network->n_nodes - N_OUTPUTS + o];
  }
}

static void assert_gives(const Fixture *f, const CasNetwork *network, const double *wanted) {
  float outputs[N_VALUES];
  cas_network_predict(network, f->inputs, N_ROWS, outputs);
  for (int i = 0; i < N_VALUES; i++)
    g_assert_cmpfloat_with_epsilon(outputs[i], wanted[i], 1e-5);
}

/* Taken apart, it has members of the right kinds that add up to it. */
static void assert_members(const Fixture *f, const CasNetwork *committee, int extra_units) {
  double totals[N_VALUES] = {0};
  g_assert_cmpint(committee->n_members, ==, N_MEMBERS);
  g_assert_cmpint(cas_network_kind(committee), ==, CAS_KIND_COMMITTEE);
  for (int m = 0; m < N_MEMBERS; m++) {
    g_autoptr(CasNetwork) member = cas_network_member(committee, m);
    g_assert_cmpint(committee->members[m].kind, ==, kinds[m]);
    g_assert_cmpfloat_with_epsilon(committee->members[m].share, shares[m], 1e-6);
    g_assert_true(extra_units > 0 || cas_network_kind(member) == kinds[m]);
    g_assert_true((member->sources != NULL) == (kinds[m] == CAS_KIND_RULES));
    g_assert_cmpint(cas_network_hidden_units(member), ==,
                    cas_network_hidden_units(f->members[m]) + extra_units);
    add_outputs(f, member, shares[m], totals);
  }
  assert_gives(f, committee, totals);
}

static void test_merge(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  double totals[N_VALUES] = {0};
  int n_units = 0;
  int n_weights = 0;
  for (int m = 0; m < N_MEMBERS; m++) {
    add_outputs(f, f->members[m], shares[m], totals);
    n_units += cas_network_hidden_units(f->members[m]);
    n_weights += f->members[m]->n_weights;
  }
  assert_gives(f, f->committee, totals);
  assert_members(f, f->committee, 0);
  /* The cascades share their steps, and only the outputs have room for more weights. */
  g_assert_cmpint(cas_network_hidden_units(f->committee), ==, n_units - N_INPUTS);
  g_assert_cmpint(f->committee->n_weights, <=, n_weights + N_OUTPUTS * n_units);
}

static void test_merge_of_committees(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  const float doubled[] = {2 * shares[3], 2 * shares[4], 2 * shares[5]};
  g_autoptr(CasNetwork) first = cas_committee_merge(f->members + 1, shares + 1, 2, FALSE);
  g_autoptr(CasNetwork) second = cas_committee_merge(f->members + 3, doubled, 3, FALSE);
  g_autoptr(CasNetwork) all =
      cas_committee_merge((CasNetwork *[]){f->members[0], first, f->members[2], second},
                          (float[]){shares[0], 1, 0, 0.5f}, 4, FALSE);
  double wanted[N_VALUES] = {0};
  add_outputs(f, f->committee, 1, wanted);
  assert_gives(f, all, wanted);
  assert_members(f, all, 0);
}

static void test_chain(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  g_autoptr(CasNetwork) identity = cas_cascade_new(N_INPUTS, N_INPUTS, CAS_ACTIVATION_LINEAR);
  for (int input = 0; input < N_INPUTS; input++)
    cas_network_weights_into(identity, N_INPUTS + input)[1 + input] = 1;
  g_autoptr(CasNetwork) chain = cas_network_chain(identity, f->committee);
  double wanted[N_VALUES] = {0};
  add_outputs(f, f->committee, 1, wanted);
  assert_gives(f, chain, wanted);
  assert_members(f, chain, N_INPUTS);
}

/* The first member keeps only its deepest rules, one of them constant, and the second goes. */
static void test_trim(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  g_autoptr(CasNetwork) cut = cas_network_copy(f->committee);
  const CasGroup *rules = cut->groups + cut->members[0].first_group;
  const CasGroup *cascade = cut->groups + cut->members[1].first_group;
  for (int output = cut->n_nodes - N_OUTPUTS; output < cut->n_nodes; output++) {
    float *weights = cas_network_weights_into(cut, output) + 1;
    for (int node = rules[0].first_node; node < cascade[2].first_node; node++)
      if (node < rules[3].first_node || node >= rules[3].first_node + 3)
        weights[node] = 0;
  }
  memset(cas_network_weights_into(cut, rules[3].first_node), 0, 9 * sizeof(float));
  memset(cas_network_weights_into(cut, rules[3].first_node + 1), 0, 7 * sizeof(float));
  memset(cas_network_weights_into(cut, rules[3].first_node + 2), 0, 4 * sizeof(float));
  g_autoptr(CasNetwork) trimmed = cas_network_trim(cut);
  double wanted[N_VALUES] = {0};
  add_outputs(f, cut, 1, wanted);
  assert_gives(f, trimmed, wanted);

  g_assert_cmpint(trimmed->members[0].n_groups, ==, 2);
  g_assert_cmpint(trimmed->members[1].n_groups, ==, 0);
  rules = trimmed->groups + trimmed->members[0].first_group;
  g_assert_cmpint(rules[0].n_units, <=, 2 + 5);
  g_assert_cmpint(rules[1].n_units, ==, 2);
  g_assert_cmpint(rules[1].n_sources, ==, 5);
  g_autoptr(CasNetwork) last = cas_network_member(trimmed, N_MEMBERS - 1);
  g_assert_cmpint(last->n_weights, ==, f->members[N_MEMBERS - 1]->n_weights);
  g_autofree gboolean *used = cas_network_used_nodes(trimmed);
  for (int node = 0; node < trimmed->n_nodes; node++)
    g_assert_cmpint(used[node], ==, node < trimmed->n_nodes - N_OUTPUTS);
}

static void test_instruction_sets(Fixture *f, G_GNUC_UNUSED gconstpointer data) {
  double wanted[N_VALUES] = {0};
  add_outputs(f, f->committee, 1, wanted);
  for (CasIsa isa = CAS_ISA_BASELINE; isa <= cas_widest_isa(); isa++) {
    float outputs[N_VALUES];
    cas_forward_for(isa)(f->committee, f->inputs, NULL, N_ROWS, outputs);
    for (int i = 0; i < N_VALUES; i++)
      g_assert_cmpfloat_with_epsilon(outputs[i], wanted[i], 1e-5);
    float alone[N_OUTPUTS];
    cas_forward_for(isa)(f->committee, &f->inputs[(N_ROWS - 1L) * N_INPUTS], NULL, 1, alone);
    g_assert_cmpmem(alone, sizeof alone, &outputs[N_VALUES - N_OUTPUTS], sizeof alone);
  }
}

static CasDataset *draw_rows(CasTask task, int n_outputs, CasRandom *random) {
  CasDataset *data = cas_dataset_new(task, N_INPUTS, n_outputs, (int[]){1100, 0, 40}, NULL);
  for (CasRows *rows = data->parts; rows < data->parts + CAS_N_PARTS; rows++) {
    cas_random_fill(random, rows->inputs, rows->n_rows * N_INPUTS, 2);
    if (rows->targets)
      cas_random_fill(random, rows->targets, rows->n_rows * n_outputs, 1);
    for (int row = 0; rows->labels && row < rows->n_rows; row++)
      rows->labels[row] = cas_random_below(random, MAX(n_outputs, 2));
  }
  return data;
}

static void assert_measures(CasTask task, int n_outputs, CasActivation activation, CasLoss loss) {
  CasRandom random = cas_random_new(2, CAS_STREAM_TRAINING);
  g_autoptr(CasDataset) data = draw_rows(task, n_outputs, &random);
  g_autoptr(CasNetwork) like = cas_cascade_new(N_INPUTS, n_outputs, activation);
  g_autoptr(CasNetwork) network = cas_test_cascade(like, 4, &random);
  g_autoptr(CasBackend) backend =
      cas_device_open("cpu", &(CasDeviceJob){CAS_PATH_NARROW, data, .threads = 1}, NULL);
  CasPlan plan = {.objective = {loss, .tolerance = 0.4f}};
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  g_assert_cmpint(cas_backend_fit(backend, &fit, 1, 1, NULL), ==, CAS_STATUS_DONE);
  CasMeasures measures = cas_network_measure(network, data, plan.objective, 2);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasTally wanted = cas_fit_last_measures(fit)->parts[part];
    g_assert_cmpfloat_with_epsilon(measures.parts[part].loss, wanted.loss, 1e-5);
    g_assert_cmpfloat(measures.parts[part].wrong, ==, wanted.wrong);
    g_assert_cmpfloat(measures.parts[part].misses, ==, wanted.misses);
  }

  g_autoptr(CasNetwork) rules = cas_test_rules(like, 3, &random);
  g_autoptr(CasFit) refused = cas_fit_new(rules, 0, &plan);
  g_autoptr(GError) error = NULL;
  g_assert_cmpint(cas_backend_fit(backend, &refused, 1, 1, &error), ==, CAS_STATUS_FAILED);
  cas_assert_contains(error->message, "units that list their own sources");
}

static void test_measures(void) {
  assert_measures(CAS_TASK_CLASSIFICATION, 3, CAS_ACTIVATION_SOFTMAX, CAS_LOSS_CROSS_ENTROPY);
  assert_measures(CAS_TASK_CLASSIFICATION, 1, CAS_ACTIVATION_LOGISTIC, CAS_LOSS_CROSS_ENTROPY);
  assert_measures(CAS_TASK_CLASSIFICATION, 3, CAS_ACTIVATION_LOGISTIC, CAS_LOSS_SQUARED);
  assert_measures(CAS_TASK_REGRESSION, 2, CAS_ACTIVATION_LINEAR, CAS_LOSS_SQUARED);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add("/committee/merge", Fixture, NULL, set_up, test_merge, tear_down);
  g_test_add("/committee/of-committees", Fixture, NULL, set_up, test_merge_of_committees,
             tear_down);
  g_test_add("/committee/chain", Fixture, NULL, set_up, test_chain, tear_down);
  g_test_add("/committee/trim", Fixture, NULL, set_up, test_trim, tear_down);
  g_test_add("/committee/instruction-sets", Fixture, NULL, set_up, test_instruction_sets,
             tear_down);
  g_test_add_func("/committee/measures", test_measures);
  return g_test_run();
}
