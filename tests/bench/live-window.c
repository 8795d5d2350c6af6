/* With a source: the longest time for which the window does not answer while it opens that, changes
 * the target and scrolls the rows. Without: what it costs to watch a network with 30 unit maps. It
 * needs a display. */
#include "app/widgets/figure-view.h"
#include "figures/memo.h"
#include "run/timeline.h"
#include "tests/support/driver.h"

#include <stdio.h>
#include <time.h>

#define N_UNITS 30
#define N_FRAMES 40
#define N_TRIALS 3

typedef struct {
  gint64 start, last, longest;
} Watch;

static gboolean tick(gpointer data) {
  Watch *watch = data;
  gint64 now = g_get_monotonic_time();
  watch->longest = MAX(watch->longest, now - watch->last);
  watch->last = now;
  return G_SOURCE_CONTINUE;
}

static void report(Watch *watch, const char *step) {
  tick(watch);
  printf("%-14s %.2f s, longest pause %.0f ms\n", step, (double)(watch->last - watch->start) / 1e6,
         (double)watch->longest / 1e3);
  *watch = (Watch){watch->last, watch->last, 0};
}

static double own_milliseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
  qsort(values, count, sizeof(double), compare_doubles);
  return values[count / 2];
}

/* Noisy spirals, which no cascade finishes early. */
static CasWindow *open_spirals(int n_rows, const char *epochs) {
  g_autoptr(GString) text = g_string_new("x,y,arm\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < n_rows; row++) {
    double radius = cas_random_unit(&random);
    double angle = 18 * radius + G_PI * (row % 2) + 4 * cas_random_unit(&random);
    g_string_append_printf(text, "%f,%f,%c\n", radius * cos(angle), radius * sin(angle),
                           'A' + row % 2);
  }
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *path = g_build_filename(folder, "spirals.csv", NULL);
  g_file_set_contents(path, text->str, -1, NULL);
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, path);
  cas_driver_await_problem(window);
  remove(path);
  remove(folder);
  cas_driver_choose(window, "algorithm", "Cascade-Correlation");
  cas_driver_type(window, "max-hidden", G_STRINGIFY(N_UNITS));
  cas_driver_type(window, "unit-patience", "0");
  cas_driver_type(window, "candidate-patience", "0");
  cas_driver_type(window, "candidate-epochs", epochs);
  return window;
}

/* Each frame has another network, as in a replay, so no map is remembered. */
static double time_figure(CasFigureView *view, GArray *memos) {
  int width = gtk_widget_get_width(GTK_WIDGET(view));
  int height = gtk_widget_get_height(GTK_WIDGET(view));
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  cairo_t *cr = cairo_create(surface);
  double start = own_milliseconds();
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), width, height);
  canvas.memos = g_array_ref(memos);
  cas_figure_draw(cas_figure_view_get_figure(view), &canvas, cas_figure_view_get_scene(view));
  cas_memos_sweep(memos);
  double taken = own_milliseconds() - start;
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return taken;
}

static void time_frames(void) {
  CasWindow *window = open_spirals(320, "100");
  cas_driver_act(window, "train");
  const CasHistory *history = &cas_driver_await_result(window)->history;
  CasPlayback *playback = cas_driver_shown_run(window);
  CasFigureView *view = cas_driver_find(cas_driver_find(window, "network_panel"), "view");
  double moments[2] = {cas_timeline_previous_size(history, cas_timeline_end(history))};
  moments[1] = cas_timeline_previous_step(history, moments[0], CAS_STRIDE_PHASE);
  g_autoptr(GArray) memos = cas_memos_new();
  double figure[N_FRAMES];
  double whole[N_FRAMES];
  for (int i = 0; i < N_FRAMES; i++) {
    double start = own_milliseconds();
    cas_playback_seek(playback, moments[i % 2]);
    cas_driver_await_paint(window);
    whole[i] = own_milliseconds() - start;
    figure[i] = time_figure(view, memos);
    g_assert_cmpint(
        cas_network_hidden_units(cas_scene_frame(cas_figure_view_get_scene(view))->event.network),
        ==, N_UNITS);
  }
  printf("A frame with %d unit maps: the network %.1f ms, the whole %d x %d window %.1f ms\n",
         N_UNITS, median(figure, N_FRAMES), gtk_widget_get_width(GTK_WIDGET(window)),
         gtk_widget_get_height(GTK_WIDGET(window)), median(whole, N_FRAMES));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void time_training(int n_rows, const char *epochs) {
  CasWindow *window = open_spirals(n_rows, epochs);
  CasSession *session = cas_window_get_session(window);
  CasExperiment experiment = {.problem = cas_driver_await_problem(window)};
  G_GNUC_UNUSED g_autoptr(CasSettings) settings =
      cas_method_read(cas_session_get_method(session), &experiment, NULL);
  double alone[N_TRIALS];
  double watched[N_TRIALS];
  double drawing[N_TRIALS];
  double work[2][N_TRIALS]; /* training's own processor time, which other programs spoil less */
  for (int trial = 0; trial < N_TRIALS; trial++) {
    clock_t first = clock();
    g_autoptr(CasRun) run = cas_run_experiment(&experiment, NULL);
    clock_t second = clock();
    alone[trial] = run->seconds;
    double start = own_milliseconds();
    cas_driver_act(window, "train");
    cas_playback_go_to_end(cas_driver_shown_run(window));
    watched[trial] = cas_driver_await_result(window)->seconds;
    drawing[trial] = (own_milliseconds() - start) / 1e3;
    work[0][trial] = (double)(second - first) / CLOCKS_PER_SEC;
    work[1][trial] = (double)(clock() - second) / CLOCKS_PER_SEC - drawing[trial];
  }
  printf("Growing them on %d rows: %.2f s alone, %.2f s watched, speed lost %.1f%%\n", n_rows,
         median(alone, N_TRIALS), median(watched, N_TRIALS),
         100 - 100 * median(alone, N_TRIALS) / median(watched, N_TRIALS));
  printf("  processor time: %.2f s alone, %.2f s watched, and %.2f s for the window\n",
         median(work[0], N_TRIALS), median(work[1], N_TRIALS), median(drawing, N_TRIALS));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  if (argc > 2) {
    g_printerr("Usage: live-window [DATA]\n");
    return EXIT_FAILURE;
  }
  if (argc == 1) {
    time_frames();
    time_training(2000, "4000");
    time_training(100000, "100");
    return EXIT_SUCCESS;
  }
  CasWindow *window = cas_driver_new_window();
  CasDataModel *model = cas_driver_data(window);
  Watch watch = {g_get_monotonic_time(), g_get_monotonic_time(), 0};
  g_timeout_add(1, tick, &watch);
  cas_driver_open(window, argv[1]);
  cas_await(cas_data_model_get_state(model));
  cas_driver_await_paint(window);
  report(&watch, "opening");

  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "data");
  cas_driver_choose_target(window, "");
  cas_await(!cas_data_model_is_busy(model));
  cas_driver_await_paint(window);
  report(&watch, "new target");

  gtk_stack_set_visible_child_name(cas_driver_find(window, "tables"), "rows");
  GtkAdjustment *down = gtk_scrollable_get_vadjustment(cas_driver_find(window, "cells"));
  for (int jump = 0; jump < 50; jump++) {
    gtk_adjustment_set_value(down, gtk_adjustment_get_upper(down) * jump / 49);
    cas_driver_await_paint(window);
  }
  report(&watch, "50 jumps");
  return EXIT_SUCCESS;
}
