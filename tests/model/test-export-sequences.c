/* Both exports of recurrent models. */
#include "tests/model/exports.h"
#include "tests/support/support.h"

#define N_SEQUENCES 40

/* Sequences of 1 to 12 steps. Each target needs earlier steps. */
static char *write_sequences(const char *stem, guint64 seed) {
  GString *text = g_string_new("name,level,kind,echo,rose,mean,side\n");
  CasRandom random = cas_random_new(seed, CAS_STREAM_SAMPLE);
  for (int s = 0; s < N_SEQUENCES; s++) {
    int last = 0;
    int drift = s % 5 - 2;
    for (int step = 0; step <= s % 12; step++) {
      int level = 3 * drift + cas_random_below(&random, 20);
      g_string_append_printf(text, "s%d,%d,%s,%d,%s,%d.5,%s\n", s, level,
                             cas_random_below(&random, 2) ? "on" : "off", last,
                             level > last ? "yes" : "no", drift + 2,
                             (const char *[]){"low", "middle", "high"}[(drift > 0) + (drift >= 0)]);
      last = level;
    }
  }
  g_autofree char *csv_name = g_strconcat(stem, ".csv", NULL);
  g_autofree char *rows_name = g_strconcat(stem, ".rows", NULL);
  char *path = cas_test_write(csv_name, text->str);
  g_string_replace(text, ",", CELL_END, 0);
  g_string_replace(text, "\n", CELL_END ROW_END, 0);
  g_free(cas_test_write(rows_name, text->str));
  g_string_free(text, TRUE);
  return path;
}

typedef struct {
  const char *target, *ignored;
  CasTask task;
  CasSequences sequences;
  const char *preset;
} Task;

static const Task tasks[] = {
    {"echo", "5-7", CAS_TASK_REGRESSION, CAS_SEQUENCES_EACH_STEP, NULL},
    {"rose", "4,6,7", CAS_TASK_CLASSIFICATION, CAS_SEQUENCES_EACH_STEP, "fahlman"},
    {"mean", "4,5,7", CAS_TASK_REGRESSION, CAS_SEQUENCES_WHOLE, NULL},
    {"side", "4-6", CAS_TASK_CLASSIFICATION, CAS_SEQUENCES_WHOLE, NULL},
};

static CasPrediction *predict(CasModel *model, const char *stem) {
  g_autoptr(GError) error = NULL;
  g_autofree char *path = write_sequences(stem, 2);
  CasCases *cases = cas_cases_load(model, path, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  CasPrediction *prediction = cas_predict(cases, NULL, NULL);
  export_and_check_c(prediction, stem);
  return prediction;
}

/* Blocks of looped units either side of a plain one, under the model's own kind of outputs. */
static CasModel *with_random_loops(const CasModel *model) {
  const CasNetwork *trained = model->network;
  g_autoptr(CasNetwork) network = cas_network_new(trained->n_inputs, trained->n_outputs);
  for (int g = 0; g < 3; g++)
    cas_network_add(network,
                    (CasGroup){.n_units = 3 - g,
                               .n_sources = network->n_nodes,
                               .activation = g ? CAS_ACTIVATION_SIGMOID : CAS_ACTIVATION_TANH,
                               .memory = g == 1 ? CAS_MEMORY_NONE : CAS_MEMORY_LOOP},
                    NULL);
  CasGroup outputs = trained->groups[trained->n_groups - 1];
  outputs.first_source = 0;
  outputs.n_sources = network->n_nodes;
  cas_network_add(network, outputs, NULL);
  CasRandom random = cas_random_new(1, CAS_STREAM_TRAINING);
  cas_random_fill(&random, network->weights, network->n_weights, 1);
  return cas_model_assemble(model->encoding, network, NULL, "random");
}

static void test_task(gconstpointer data) {
  const Task *task = data;
  g_autofree char *path = write_sequences("training", 1);
  g_autoptr(CasProblem) problem = cas_test_problem(
      path, &(CasTaskOptions){task->target, task->task, (const char *[]){task->ignored, NULL},
                              .group = "name", .as_sequences = TRUE});
  g_assert_cmpint(problem->sequences, ==, task->sequences);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"rcc", task->preset, "max-hidden=8", .seed = 1});
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasModel) looped = with_random_loops(model);
  g_assert_true(cas_network_has_memory(model->network));
  g_autoptr(CasPrediction) trained = predict(model, "trained");
  g_autoptr(CasPrediction) random = predict(looped, "random");
  if (!run_onnx_runtime())
    return;
  assert_answers(trained, "trained", "onnx");
  assert_answers(random, "random", "onnx");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(tasks); i++) {
    g_autofree char *path = g_strconcat("/export/sequences/", tasks[i].target, NULL);
    g_test_add_data_func(path, &tasks[i], test_task);
  }
  return g_test_run();
}
