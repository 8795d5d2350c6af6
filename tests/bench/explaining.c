/* How long one row takes to explain, and how long the real Explain page takes to fill with the rows
 * of a file. It needs a display. */
#include "app/explain/answer-panel.h"
#include "explain/contributions.h"
#include "explain/ranking.h"
#include "run/run-file.h"
#include "tests/bench/bench.h"
#include "tests/support/driver.h"

#include <stdio.h>

#define N_ROWS 21

static void time_rows(CasRun *run, const char *source) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasModel) model = cas_run_model(run);
  CasCases *cases = cas_cases_load(model, source, &(CasReadOptions){0}, NULL, &error);
  g_autoptr(CasPrediction) prediction = cases ? cas_predict(cases, NULL, &error) : NULL;
  g_autoptr(CasExplainedRows) rows =
      prediction ? cas_explained_rows_of_file(run, prediction) : NULL;
  g_autoptr(CasBackground) background = rows ? cas_background_new(rows, NULL, &error) : NULL;
  cas_bench_check(error);
  if (!background)
    return;
  printf("%u columns, %d weights, %d rows, %u processors; %d draws, %s\n", model->inputs->len,
         model->network->n_weights, prediction->n_rows, g_get_num_processors(),
         background->draws.count, background->traces ? "backward passes" : "permutations");
  double seconds[N_ROWS];
  clock_t processor = clock();
  for (int i = 0; i < N_ROWS; i++) {
    gint64 start = g_get_monotonic_time();
    cas_contributions_unref(cas_contributions_new(
        &(CasQuestion){rows, background, -1, .row = i % prediction->n_rows}, NULL, NULL));
    seconds[i] = cas_bench_seconds_since(start);
  }
  cas_sort_numbers(seconds, N_ROWS);
  printf("one row   %.0f ms (median), %.0f ms (longest), %.0f ms of processor time\n",
         1e3 * seconds[N_ROWS / 2], 1e3 * seconds[N_ROWS - 1],
         1e3 * (double)(clock() - processor) / CLOCKS_PER_SEC / N_ROWS);
}

static void await_answer(GtkWidget *page, const char *section, const char *panel) {
  gtk_stack_set_visible_child_name(cas_driver_find(page, "sections"), section);
  cas_await(cas_answer_panel_get_scene(cas_driver_find(page, panel)));
  cas_driver_await_paint(page);
}

static void report(const char *step, gint64 start, clock_t processor) {
  printf("%-9s %.2f s from the start, %.2f s of processor time\n", step,
         cas_bench_seconds_since(start), (double)(clock() - processor) / CLOCKS_PER_SEC);
}

static void time_page(const char *run, const char *source) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, source);
  cas_driver_await_problem(window);
  cas_driver_open(window, run);
  cas_driver_await_result(window);
  cas_driver_await_paint(window);
  GtkWidget *page = cas_driver_find(window, "CasExplainPage");
  gint64 start = g_get_monotonic_time();
  clock_t processor = clock();
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "explain");
  gtk_widget_activate_action(page, "explain.use-open-data", NULL);
  await_answer(page, "why", "waterfall_panel");
  report("Why", start, processor);
  await_answer(page, "inputs", "importance_panel");
  await_answer(page, "inputs", "response_panel");
  report("Inputs", start, processor);
  await_answer(page, "errors", "errors_panel");
  report("Errors", start, processor);
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  if (argc != 3) {
    g_printerr("Usage: explaining RUN DATA\n");
    return EXIT_FAILURE;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(CasRun) run = cas_run_load(argv[1], &error);
  cas_bench_check(error);
  time_rows(run, argv[2]);
  time_page(argv[1], argv[2]);
  return EXIT_SUCCESS;
}
