/* What sets each variant of the cascades apart from its parent, and pruning. */
#include "network/cascade.h"
#include "network/trim.h"
#include "tests/support/cases.h"
#include "tests/support/support.h"

static int count_layers(const CasNetwork *cascade) {
  int depth = 0;
  for (int g = 0; g < cascade->n_groups - 1; g++)
    depth += g == 0 || cascade->groups[g].n_sources != cascade->groups[g - 1].n_sources;
  return depth;
}

#define N_SEEDS 16

typedef struct {
  double depth, units, connections, training_loss, validation_loss;
} Means;

static Means train_seeds(const char *source, const char *algorithm, const char *settings) {
  g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
  Means means = {0};
  for (int seed = 1; seed <= N_SEEDS; seed++) {
    g_autoptr(CasRun) run =
        cas_test_train(problem, (CasTestPlan){algorithm, NULL, settings, .seed = seed});
    const CasEvent *kept = &cas_run_last_frame(run)->event;
    means.depth += (double)count_layers(kept->network) / N_SEEDS;
    means.units += (double)cas_network_hidden_units(kept->network) / N_SEEDS;
    means.connections += (double)cas_network_connections(kept->network) / N_SEEDS;
    means.training_loss += kept->measures.parts[CAS_TRAIN].loss / N_SEEDS;
    means.validation_loss += kept->measures.parts[CAS_VALIDATION].loss / N_SEEDS;
  }
  g_test_message("%s %s: depth %.1f, units %.1f, connections %.0f, losses %.4g and %.4g", algorithm,
                 settings, means.depth, means.units, means.connections, means.training_loss,
                 means.validation_loss);
  return means;
}

/* The covariance is highest once a unit is saturated, which suits a smooth curve badly. */
static void test_cascade2_does_not_overshoot(void) {
  g_autoptr(GString) text = g_string_new("x,y\n");
  for (int i = -100; i <= 100; i++)
    g_string_append_printf(text, "%f,%f\n", i / 50.0, tanh(1.5 * i / 50));
  g_autofree char *path = cas_test_write("curve.csv", text->str);
  Means covariance = train_seeds(path, "cascor", "score=covariance max-hidden=1");
  Means cascade2 = train_seeds(path, "cascade2", "max-hidden=1");
  g_assert_cmpfloat(cascade2.training_loss, <, 0.92 * covariance.training_loss);
}

static void test_siblings_are_shallower(void) {
  Means deep = train_seeds("sample:two-spirals", "cascor", "");
  Means shallow = train_seeds("sample:two-spirals", "sibling-cascor", "");
  g_assert_cmpfloat(deep.depth, ==, deep.units);
  g_assert_cmpfloat(shallow.depth, <, 0.7 * deep.depth);
}

static void test_layers_fill_in_turn(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"layered-casper", .settings = "layer-size=3 max-hidden=7 epochs=50"});
  int largest = 0;
  for (int i = 0; i < (int)run->history.frames->len; i++) {
    const CasNetwork *network = cas_history_frame(&run->history, i)->event.network;
    int units = cas_network_hidden_units(network);
    g_assert_cmpint(count_layers(network), ==, (units + 2) / 3);
    largest = MAX(largest, units);
  }
  g_assert_cmpint(largest, ==, 7);
}

static void test_a_mixed_pool_needs_fewer_units(void) {
  Means plain = train_seeds("sample:parity-8", "cascor", "");
  Means mixed = train_seeds("sample:parity-8", "cascor", "activation=mixed");
  g_assert_cmpfloat(mixed.units, <, plain.units);
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"cascor", .settings = "activation=mixed"});
  const CasNetwork *network = cas_test_network(run);
  guint kinds = 0;
  for (int g = 0; g < network->n_groups - 1; g++)
    kinds |= 1U << network->groups[g].activation;
  g_assert_cmpint(__builtin_popcount(kinds), >=, 2);
}

static void test_sarprop_escapes_where_rprop_sticks(void) {
  Means rprop = train_seeds("sample:parity-4", "mlp", "hidden=4 epochs=1000 optimizer=rprop");
  Means sarprop = train_seeds("sample:parity-4", "mlp", "hidden=4 epochs=1000 optimizer=sarprop");
  g_assert_cmpfloat(sarprop.training_loss, <, rprop.training_loss);
}

static void test_pruning_shrinks_within_its_tolerance(void) {
  Means whole = train_seeds("sample:wine", "mlp", "hidden=12");
  Means units = train_seeds("sample:wine", "mlp", "hidden=12 prune=units");
  Means both = train_seeds("sample:wine", "mlp", "hidden=12 prune=both");
  g_assert_cmpfloat(units.units, <, 0.7 * whole.units);
  g_assert_cmpfloat(both.connections, <, 0.8 * units.connections);
  g_assert_cmpfloat(both.validation_loss, <=, 1.0201 * whole.validation_loss);
}

static void test_removals_are_on_the_timeline(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:surface", NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"casper", .settings = "max-hidden=8 prune=both prune-tolerance=0.2"});
  int steps = 0;
  int connections = G_MAXINT;
  for (int i = 0; i < (int)run->history.frames->len; i++) {
    const CasEvent *event = &cas_history_frame(&run->history, i)->event;
    if (event->kind != CAS_EVENT_PRUNED)
      continue;
    g_assert_cmpint(cas_network_connections(event->network), <, connections);
    connections = cas_network_connections(event->network);
    steps++;
  }
  g_assert_cmpint(steps, >=, 2);
  g_assert_cmpint(cas_network_connections(cas_test_network(run)), <=, connections);
}

static void test_trimming_keeps_the_function(void) {
  for (int c = 1; cas_case_at(c); c++) {
    g_autoptr(CasDataset) data = cas_case_data(cas_case_at(c));
    g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(c));
    memset(network->weights + 1, 0, network->n_inputs * sizeof(float));
    for (int w = 0; w < network->n_weights; w += 3)
      network->weights[w] = w == 0 ? 1 : 0;
    g_autoptr(CasNetwork) trimmed = cas_network_trim(network);
    g_assert_cmpint(cas_network_hidden_units(trimmed), <, cas_network_hidden_units(network));
    int count = data->parts->n_rows * data->n_outputs;
    g_autofree float *before = g_new(float, count);
    g_autofree float *after = g_new(float, count);
    cas_network_predict(network, data->parts->inputs, data->parts->n_rows, before);
    cas_network_predict(trimmed, data->parts->inputs, data->parts->n_rows, after);
    for (int i = 0; i < count; i++)
      g_assert_cmpfloat_with_epsilon(before[i], after[i], 1e-5);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/family/cascade2", test_cascade2_does_not_overshoot);
  g_test_add_func("/family/siblings", test_siblings_are_shallower);
  g_test_add_func("/family/layers", test_layers_fill_in_turn);
  g_test_add_func("/family/mixed-pool", test_a_mixed_pool_needs_fewer_units);
  g_test_add_func("/family/sarprop", test_sarprop_escapes_where_rprop_sticks);
  g_test_add_func("/family/pruning", test_pruning_shrinks_within_its_tolerance);
  g_test_add_func("/family/removals", test_removals_are_on_the_timeline);
  g_test_add_func("/family/trimming", test_trimming_keeps_the_function);
  return g_test_run();
}
