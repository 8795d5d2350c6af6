/* The optimisers and stopping rules, against values worked out from their definitions. */
#include "tests/support/support.h"

#define assert_near(a, b) g_assert_cmpfloat_with_epsilon(a, b, 1e-6)

static void test_rprop(void) {
  const struct {
    float slope, value, step;
  } epochs[] = {{3, 0.9f, 0.1f}, {0.001f, 0.78f, 0.12f}, {-5, 0.78f, 0.06f}, {-5, 0.84f, 0.06f}};
  CasWeight weight = {1, 0.1f, 0, 0};
  for (gsize i = 0; i < G_N_ELEMENTS(epochs); i++) {
    cas_rprop(&weight, epochs[i].slope, CAS_RPROP_MAX_STEP);
    assert_near(weight.value, epochs[i].value);
    assert_near(weight.step, epochs[i].step);
  }
  CasWeight fast = {0, 49, 1, 0};
  CasWeight slow = {0, 1e-6f, 1, 0};
  cas_rprop(&fast, 1, CAS_RPROP_MAX_STEP);
  cas_rprop(&slow, -1, CAS_RPROP_MAX_STEP);
  g_assert_cmpfloat(fast.step, ==, 50);
  g_assert_cmpfloat(slow.step, ==, 1e-6f);
}

/* Noise is added only where the slope flips under a small step, and it fades with the heat. */
static void test_sarprop(void) {
  CasOptimizer sarprop = {.kind = CAS_OPTIMIZER_SARPROP};
  cas_optimizer_advance(&sarprop, 200);
  assert_near(sarprop.heat, 0.125);
  CasWeight coasting = {2, 0.1f, 0, 0};
  cas_update_weight(sarprop, &coasting, 0);
  assert_near(coasting.slope, 0.01 * 0.125 * 2 / 5);
  double mean_step = 0;
  for (int index = 0; index < 1000; index++) {
    CasWeight stuck = {0, 0.002f, 1, index};
    CasWeight moving = {0, 0.1f, 1, index};
    cas_update_weight(sarprop, &stuck, -1);
    cas_update_weight(sarprop, &moving, -1);
    assert_near(moving.step, 0.05);
    mean_step += stuck.step / 1000;
  }
  g_assert_cmpfloat_with_epsilon(mean_step, 0.001 + 0.4 * 0.125 * 0.125, 4e-4);
}

/* The minimum of (w - t)^2 / 2 + |w| is t moved 1 towards zero, or zero itself. */
static void test_sparse_rprop(void) {
  const float targets[] = {3, -1.5f, 0.9f, -0.2f};
  const float minima[] = {2, -0.5f, 0, 0};
  for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
    CasWeight weight = {0.7f, 0.1f, 0, 0};
    for (int epoch = 0; epoch < 100; epoch++)
      cas_sparse_rprop(&weight, weight.value - targets[i], 1);
    g_assert_cmpfloat(fabsf(weight.value - minima[i]), <=, minima[i] == 0 ? 0 : 1e-4);
  }
}

static void test_quickprop(void) {
  const struct {
    float last_move, last_slope, slope, move;
  } table[] = {
      {0, 0, 2, -0.2f},             /* no last move: plain descent */
      {-1, 4, 3, -2.3f},            /* the slope barely fell: mu times the move, plus descent */
      {-1, 4, 1, -1 / 3.0f - 0.1f}, /* the parabola's minimum, plus descent */
      {-1, 4, -4, 0.5f},            /* past the minimum: back, without descent */
      {1, -4, -3, 2.3f},
      {1, -4, -1, 1 / 3.0f + 0.1f},
      {1, -4, 4, -0.5f},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(table); i++) {
    CasWeight weight = {0, table[i].last_move, table[i].last_slope, 0};
    cas_quickprop(&weight, table[i].slope, 0.1f);
    assert_near(weight.value, table[i].move);
  }
}

static void test_annealed_decay_shrinks_weights(void) {
  CasOptimizer casper = {CAS_OPTIMIZER_RPROP, .annealed_decay = 0.5f};
  cas_optimizer_advance(&casper, 100);
  assert_near(casper.annealed_decay, 0.25);
  CasWeight weight = {-2, 0.1f, 0, 0};
  cas_update_weight(casper, &weight, 0);
  assert_near(weight.slope, -1);
  assert_near(weight.value, -1.9);
}

/* Under a constant slope, Adam's bias correction makes every step exactly its rate. */
static void test_adam_and_sgd(void) {
  CasWeight weight = {1, 0, 0, 0};
  for (int updates = 0; updates < 3; updates++) {
    CasOptimizer adam = {CAS_OPTIMIZER_ADAM, .rate = 0.01f};
    cas_optimizer_advance(&adam, updates);
    cas_update_weight(adam, &weight, 7);
  }
  assert_near(weight.value, 0.97);
  cas_update_weight((CasOptimizer){CAS_OPTIMIZER_SGD, .rate = 0.01f}, &weight, 7);
  assert_near(weight.value, 0.9);
}

typedef float Curve(int epoch);

static CasPhase follow(CasStopRule rule, Curve *training, Curve *validation) {
  CasPhase phase = {0};
  while (!phase.finished)
    cas_judge_fit(&phase, rule,
                  (CasTally){training(phase.epoch), 0, training(phase.epoch) > 0.1f ? 1.0f : 0.0f},
                  validation != NULL, validation ? validation(phase.epoch) : 0);
  return phase;
}

static float flat_from_21(int epoch) {
  return powf(0.95f, (float)MIN(epoch, 21));
}

static float falling(int epoch) {
  return powf(0.95f, (float)epoch);
}

static float lowest_at_10(int epoch) {
  return 1 + 0.001f * (float)abs(epoch - 10);
}

static float exploding(int epoch) {
  return powf(100, (float)epoch);
}

static void assert_end(CasPhase phase, CasPhaseEnd end, int epoch) {
  g_assert_cmpint(phase.end, ==, end);
  g_assert_cmpint(phase.epoch, ==, epoch);
}

static void test_stopping(void) {
  assert_end(follow((CasStopRule){.max_epochs = 13}, falling, NULL), CAS_END_EPOCHS, 13);
  assert_end(follow((CasStopRule){99, .patience = 8, .min_change = 0.01f}, flat_from_21, NULL),
             CAS_END_STAGNANT, 29);
  assert_end(follow((CasStopRule){99, .period = 15, .min_change = 0.01f}, flat_from_21, NULL),
             CAS_END_STAGNANT, 45);
  assert_end(follow((CasStopRule){99, .min_progress = 0.4f}, flat_from_21, NULL), CAS_END_STAGNANT,
             25);
  assert_end(follow((CasStopRule){99, 40, .min_progress = 0.4f}, flat_from_21, NULL),
             CAS_END_STAGNANT, 40);
  assert_end(follow((CasStopRule){99, .stop_when_solved = TRUE}, falling, NULL), CAS_END_SOLVED,
             45);
  assert_end(follow((CasStopRule){99, .validation_patience = 20}, falling, lowest_at_10),
             CAS_END_OVERFITTING, 30);
  assert_end(follow((CasStopRule){.max_epochs = 99}, exploding, NULL), CAS_END_DIVERGED, 4);
  CasPhase phase =
      follow((CasStopRule){99, .max_generalisation_loss = 2.2f}, falling, lowest_at_10);
  assert_end(phase, CAS_END_OVERFITTING, 35);
  g_assert_cmpint(phase.best_epoch, ==, 10);
}

static void test_pool_clock_starts_at_first_move(void) {
  CasStopRule rule = {100, .patience = 8, .min_change = 0.03f};
  CasPhase phase = {0};
  g_assert_cmpint(cas_judge_pool(&phase, rule, 1), ==, 0);
  while (!phase.finished)
    cas_judge_pool(&phase, rule, phase.epoch < 30 ? 1 : 2);
  assert_end(phase, CAS_END_STAGNANT, 38);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/rules/rprop", test_rprop);
  g_test_add_func("/rules/sarprop", test_sarprop);
  g_test_add_func("/rules/sparse-rprop", test_sparse_rprop);
  g_test_add_func("/rules/quickprop", test_quickprop);
  g_test_add_func("/rules/annealed-decay", test_annealed_decay_shrinks_weights);
  g_test_add_func("/rules/adam-and-sgd", test_adam_and_sgd);
  g_test_add_func("/rules/stopping", test_stopping);
  g_test_add_func("/rules/pool-clock", test_pool_clock_starts_at_first_move);
  return g_test_run();
}
