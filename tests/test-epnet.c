#include "algorithms/committee.h"
#include "algorithms/epnet/genome.h"
#include "tests/support/support.h"

#define N_INPUTS 5
#define N_OUTPUTS 2
#define N_ROWS 9

static void predict(const CasNetwork *network, float outputs[N_ROWS * N_OUTPUTS]) {
  float inputs[N_ROWS * N_INPUTS];
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, inputs, N_ROWS * N_INPUTS, 3);
  cas_network_predict(network, inputs, N_ROWS, outputs);
}

static CasGenome draw(CasRandom *random, int *next_tag) {
  return cas_genome_random(N_INPUTS, 1 + cas_random_below(random, 5), N_OUTPUTS,
                           CAS_ACTIVATION_LOGISTIC, 0.6, next_tag, random);
}

/* Every source comes before its unit, and what is absent has no weight. */
static void assert_sound(const CasNetwork *network) {
  for (const CasGroup *unit = network->groups; unit < network->groups + network->n_groups; unit++) {
    g_assert_cmpint(unit->first_source + unit->n_sources, <=, unit->first_node);
    g_assert_true(network->mask[unit->first_weight]);
  }
  for (int w = 0; w < network->n_weights; w++)
    g_assert_true(network->mask[w] || network->weights[w] == 0);
}

static void assert_same_function(const CasNetwork *a, const CasNetwork *b) {
  float first[N_ROWS * N_OUTPUTS];
  float second[N_ROWS * N_OUTPUTS];
  predict(a, first);
  predict(b, second);
  for (int i = 0; i < N_ROWS * N_OUTPUTS; i++)
    g_assert_cmpfloat_with_epsilon(first[i], second[i], 1e-6);
}

static void test_split_keeps_the_function(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_TRAINING);
  for (int trial = 0, next_tag = 0; trial < 100; trial++) {
    g_auto(CasGenome) genome = draw(&random, &next_tag);
    g_autoptr(CasNetwork) before = cas_network_copy(genome.network);
    int n_hidden = cas_network_hidden_units(before);
    cas_genome_split_node(&genome, cas_random_below(&random, n_hidden), &next_tag);
    g_assert_cmpint(cas_network_hidden_units(genome.network), ==, n_hidden + 1);
    assert_sound(genome.network);
    assert_same_function(before, genome.network);
  }
}

static void test_deletion_is_a_silenced_node(void) {
  CasRandom random = cas_random_new(2, CAS_STREAM_TRAINING);
  for (int trial = 0, next_tag = 0; trial < 100; trial++) {
    g_auto(CasGenome) genome = draw(&random, &next_tag);
    g_autoptr(CasNetwork) silenced = cas_network_copy(genome.network);
    int hidden = cas_random_below(&random, cas_network_hidden_units(silenced));
    for (int node = N_INPUTS + hidden + 1; node < silenced->n_nodes; node++)
      silenced->weights[cas_network_weight_index(silenced, N_INPUTS + hidden, node)] = 0;
    cas_genome_delete_node(&genome, hidden);
    assert_sound(genome.network);
    assert_same_function(silenced, genome.network);
  }
}

/* With importance rising along the weights, deletions must fall early and additions late. */
static void test_connections_follow_importance(void) {
  CasRandom random = cas_random_new(3, CAS_STREAM_TRAINING);
  float importance[100];
  for (int w = 0; w < 100; w++)
    importance[w] = (float)w;
  double places[2] = {0};
  for (int trial = 0, next_tag = 0; trial < 600; trial++) {
    gboolean adding = trial % 2;
    g_auto(CasGenome) genome =
        cas_genome_random(N_INPUTS, 4, N_OUTPUTS, CAS_ACTIVATION_LOGISTIC, 0.5, &next_tag, &random);
    g_autoptr(CasNetwork) before = cas_network_copy(genome.network);
    g_assert_cmpint((adding ? cas_genome_add_connections
                            : cas_genome_delete_connections)(&genome, importance, 2, &random),
                    ==, 2);
    g_assert_cmpint(cas_network_connections(genome.network) - cas_network_connections(before), ==,
                    adding ? 2 : -2);
    assert_sound(genome.network);
    for (int w = 0; w < before->n_weights; w++)
      places[adding] +=
          before->mask[w] != genome.network->mask[w] ? w / 600.0 / before->n_weights : 0;
  }
  g_assert_cmpfloat_with_epsilon(places[0], 1 / 3.0, 0.07);
  g_assert_cmpfloat_with_epsilon(places[1], 2 / 3.0, 0.07);
}

static void test_rank_selection(void) {
  CasRandom random = cas_random_new(4, CAS_STREAM_TRAINING);
  double shares[4] = {0};
  for (int trial = 0; trial < 40000; trial++)
    shares[cas_pick_by_rank(&random, 4)] += 1 / 40000.0;
  for (int rank = 0; rank < 4; rank++)
    g_assert_cmpfloat_with_epsilon(shares[rank], (4 - rank) / 10.0, 0.01);
}

static void test_committee_is_a_weighted_mean(void) {
  CasRandom random = cas_random_new(5, CAS_STREAM_TRAINING);
  int next_tag = 0;
  g_auto(CasGenome) a = draw(&random, &next_tag);
  g_auto(CasGenome) b = draw(&random, &next_tag);
  g_autoptr(CasNetwork) committee =
      cas_committee_merge((CasNetwork *[]){a.network, b.network}, (float[]){0.75f, 0.25f}, 2, TRUE);
  float outputs[3][N_ROWS * N_OUTPUTS];
  predict(a.network, outputs[0]);
  predict(b.network, outputs[1]);
  predict(committee, outputs[2]);
  for (int i = 0; i < N_ROWS * N_OUTPUTS; i++)
    g_assert_cmpfloat_with_epsilon(outputs[2][i], 0.75 * outputs[0][i] + 0.25 * outputs[1][i],
                                   1e-6);

  g_autoptr(CasProblem) problem = cas_test_problem("sample:wine", NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"epnet", .settings = "keep=committee generations=20 population=5"});
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), >=, 5L * 3);
  g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 85);
}

static void assert_change(const CasIndividual *child) {
  g_auto(CasChange) change = cas_change_of(child);
  int gained = 0;
  int lost = 0;
  int nodes = 0;
  for (int w = 0; w < change.united->n_weights; w++) {
    gained += change.weights[w] > 0;
    lost += change.weights[w] < 0;
  }
  for (int node = 0; node < change.united->n_nodes; node++)
    nodes += change.nodes[node];
  g_assert_cmpint(gained - lost, ==,
                  cas_network_connections(child->trained.network) -
                      cas_network_connections(child->parent->trained.network));
  g_assert_cmpint(gained > 0, ==, child->origin >= CAS_ORIGIN_CONNECTION_ADDITION);
  g_assert_cmpint(lost > 0, ==,
                  child->origin == CAS_ORIGIN_NODE_DELETION ||
                      child->origin == CAS_ORIGIN_CONNECTION_DELETION);
  g_assert_cmpint(nodes, ==,
                  (child->origin == CAS_ORIGIN_NODE_SPLITTING) -
                      (child->origin == CAS_ORIGIN_NODE_DELETION));
}

static void assert_generation(const CasPopulation *before, const CasPopulation *after,
                              const CasIndividual *child) {
  const CasIndividual *parent = child->parent;
  const CasIndividual *worst = cas_population_member(before, (int)before->members->len - 1);
  gboolean has_hidden = cas_network_hidden_units(parent->trained.network) > 0;
  const gboolean tried[] = {
      [CAS_ORIGIN_TRAINING] = parent->success,
      [CAS_ORIGIN_ANNEALING] = !parent->success,
      [CAS_ORIGIN_NODE_DELETION] = child->origin >= CAS_ORIGIN_NODE_DELETION && has_hidden,
      [CAS_ORIGIN_CONNECTION_DELETION] = child->origin >= CAS_ORIGIN_CONNECTION_DELETION,
      [CAS_ORIGIN_NODE_SPLITTING] = child->origin >= CAS_ORIGIN_CONNECTION_ADDITION && has_hidden,
  };
  for (int origin = CAS_ORIGIN_TRAINING; origin < CAS_N_ORIGINS; origin++)
    if (origin != CAS_ORIGIN_CONNECTION_ADDITION || child->origin < CAS_ORIGIN_CONNECTION_ADDITION)
      g_assert_cmpint(after->tried[origin] - before->tried[origin], ==, tried[origin]);
  g_assert_cmpint(parent->success, ==, child->origin == CAS_ORIGIN_TRAINING);
  g_assert_cmpint(after->members->len, ==, before->members->len);
  g_assert_false(g_ptr_array_find(after->members,
                                  child->origin <= CAS_ORIGIN_ANNEALING ? parent : worst, NULL));
  if (child->origin == CAS_ORIGIN_ANNEALING)
    g_assert_cmpfloat(child->fitness, <, 0.99 * parent->fitness);
  if (child->origin == CAS_ORIGIN_NODE_DELETION || child->origin == CAS_ORIGIN_CONNECTION_DELETION)
    g_assert_cmpfloat(child->fitness, <=, worst->fitness);
  assert_sound(child->trained.network);
  assert_change(child);
}

static void test_mutations_fall_through(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem,
      (CasTestPlan){
          "epnet", .seed = 1,
          .settings = "population=6 generations=300 patience=300 initial-epochs=5 initial-stages=1 "
                      "epochs=5 stages=1 density=0.7 annealing-moves=10 max-hidden=100"});
  const CasPopulation *before = NULL;
  for (int index = 0; index < (int)run->history.frames->len; index++) {
    const CasEvent *event = &cas_history_frame(&run->history, index)->event;
    if (event->kind != CAS_EVENT_MILESTONE)
      continue;
    for (int rank = 0; before && rank < (int)event->population->members->len; rank++) {
      const CasIndividual *member = cas_population_member(event->population, rank);
      g_assert_cmpfloat(member->fitness, >=,
                        cas_population_member(event->population, MAX(rank - 1, 0))->fitness);
      if (member->generation == event->population->generation)
        assert_generation(before, event->population, member);
    }
    before = event->population;
  }
  g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_GENERATION_LIMIT);
  for (int origin = 0; origin < CAS_N_ORIGINS; origin++)
    g_assert_cmpint(cas_run_last_frame(run)->event.population->accepted[origin], >, 0);
}

static void test_settings_come_from_the_data(void) {
  g_autoptr(CasProblem) small = cas_test_problem("sample:wine", NULL);
  g_autoptr(CasProblem) large = cas_test_problem("sample:surface", NULL);
  CasTestPlan plan = {"epnet", .settings = "generations=0 population=2 epochs=7"};
  g_autoptr(CasRun) noisy = cas_test_train(small, plan);
  g_autoptr(CasRun) smooth = cas_test_train(large, plan);
  g_assert_cmpint(cas_settings_int(noisy->setup->settings, "initial-max-hidden"), <,
                  cas_settings_int(smooth->setup->settings, "initial-max-hidden"));
  g_assert_cmpint(cas_settings_int(noisy->setup->settings, "epochs"), ==, 7);
  g_assert_cmpfloat(cas_run_last_frame(smooth)->event.population->decay, <, 0.1);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/epnet/split", test_split_keeps_the_function);
  g_test_add_func("/epnet/node-deletion", test_deletion_is_a_silenced_node);
  g_test_add_func("/epnet/connections", test_connections_follow_importance);
  g_test_add_func("/epnet/rank-selection", test_rank_selection);
  g_test_add_func("/epnet/committee", test_committee_is_a_weighted_mean);
  g_test_add_func("/epnet/fall-through", test_mutations_fall_through);
  g_test_add_func("/epnet/own-settings", test_settings_come_from_the_data);
  return g_test_run();
}
