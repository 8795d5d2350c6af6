/* Painting data, training on it, and keeping it. */
#include "app/draw/drawing.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define STEPS 200

static void paint_spiral(CasDrawing *drawing, int label) {
  double x = 0;
  double y = 0;
  for (int step = STEPS / 6; step <= STEPS; step++) {
    double angle = 2 * G_PI * (1.5 * step / STEPS + label / 2.0);
    double next_x = 4.5 * step / STEPS * cos(angle);
    double next_y = 4.5 * step / STEPS * sin(angle);
    if (step > STEPS / 6)
      cas_drawing_paint(drawing, label, x, y, next_x, next_y);
    x = next_x;
    y = next_y;
  }
  cas_drawing_end_stroke(drawing);
}

static void test_no_near_copies(void) {
  g_autoptr(CasDrawing) drawing = cas_drawing_new(FALSE);
  for (int pass = 0; pass < 30; pass++)
    cas_drawing_paint(drawing, 0, -6, 4.9, 6, 4.9);
  const CasDot *dots = (const CasDot *)drawing->dots->data;
  g_assert_cmpint(drawing->dots->len, >, 50);
  for (guint i = 0; i < drawing->dots->len; i++) {
    g_assert_cmpfloat(fmax(fabs(dots[i].x), fabs(dots[i].y)), <=, CAS_DRAWING_REACH);
    for (guint j = 0; j < i; j++)
      g_assert_cmpfloat(hypot(dots[i].x - dots[j].x, dots[i].y - dots[j].y), >, 0.1);
  }
}

/* Opens the drawing as any saved file, and trains from the page. */
static double train_on(const CasDrawing *drawing, CasTask task) {
  g_autofree char *text = cas_drawing_to_csv(drawing);
  CasWindow *window = cas_driver_open_text("saved.csv", text);
  const CasProblem *problem = cas_driver_await_problem(window);
  g_assert_cmpint(problem->task, ==, task);
  g_assert_cmpint(problem->split_by, ==, CAS_SPLIT_RANDOM);
  g_assert_cmpint(cas_count_inputs(problem), ==, drawing->is_curve ? 1 : 2);
  cas_driver_click(window, "draw_more_button");
  cas_driver_click(window, "train_drawing_button");
  const CasRun *run = cas_driver_await_result(window);
  g_assert_true(run->setup->algorithm->grows);
  g_assert_cmpint(cas_driver_await_problem(window)->rows->len, ==, drawing->dots->len);
  double score = cas_test_score(run, CAS_TEST);
  gtk_window_destroy(GTK_WINDOW(window));
  return score;
}

static void test_learns_spirals(void) {
  g_autoptr(CasDrawing) drawing = cas_drawing_new(FALSE);
  paint_spiral(drawing, 0);
  paint_spiral(drawing, 1);
  g_assert_cmpfloat(train_on(drawing, CAS_TASK_CLASSIFICATION), >, 90);
}

static void test_learns_a_wiggle(void) {
  g_autoptr(CasDrawing) drawing = cas_drawing_new(TRUE);
  for (int step = 0; step < STEPS; step++) {
    double from = 9.0 * step / STEPS - 4.5;
    double to = from + 9.0 / STEPS;
    cas_drawing_paint(drawing, 0, from, 2 * sin(3.4 * from), to, 2 * sin(3.4 * to));
  }
  g_assert_cmpfloat(train_on(drawing, CAS_TASK_REGRESSION), >, 0.9);
}

static int count_points(CasWindow *window) {
  return (int)strtol(cas_driver_text(cas_driver_find(window, "CasDrawPage"), "summary"), NULL, 10);
}

static void press_often(CasWindow *window, const char *key, int times) {
  for (; times > 0; times--)
    g_assert_true(cas_driver_press(window, key));
}

static void paint_stroke(CasWindow *window, const char *key) {
  press_often(window, key, 5);
  g_signal_emit_by_name(
      cas_driver_controller(cas_driver_find(window, "pad"), GTK_TYPE_EVENT_CONTROLLER_KEY),
      "key-released", GDK_KEY_Shift_L, 0, 0);
}

static char *await_kept_file(CasWindow *window) {
  GtkWidget *page = cas_driver_find(window, "CasDrawPage");
  cas_await(strstr(cas_driver_text(page, "summary"), "drawing-"));
  const char *name = strstr(cas_driver_text(page, "summary"), "drawing-");
  return g_strdup_printf("%s/cascade-lab/drawings/%.*s", g_get_user_data_dir(),
                         (int)strcspn(name, ","), name);
}

static int count_rows(const char *path) {
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  return table ? table->n_rows : 0;
}

static void test_by_keys(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_press(window, "<Control>d");
  paint_stroke(window, "<Shift>Left");
  int first = count_points(window);
  g_assert_cmpint(first, >, 5);
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(window, "train_drawing_button")));
  press_often(window, "2", 1);
  press_often(window, "Up", 5);
  paint_stroke(window, "<Shift>Right");
  int both = count_points(window);
  press_often(window, "<Control>z", 1);
  g_assert_cmpint(count_points(window), ==, first);
  press_often(window, "<Control><Shift>z", 1);
  g_assert_cmpint(count_points(window), ==, both);

  cas_driver_press(window, "<Control>Return");
  cas_driver_await_result(window);
  g_autofree char *trained = await_kept_file(window);
  g_assert_cmpint(cas_driver_await_problem(window)->classes->len, ==, 2);

  cas_driver_press(window, "<Control>d");
  press_often(window, "e", 1);
  press_often(window, "space", 1);
  int erased = count_points(window);
  g_assert_cmpint(erased, <, both);
  g_autofree char *later = await_kept_file(window);
  g_autofree char *copy = cas_test_path("copy.csv");
  cas_driver_press(window, "<Control>s");
  cas_driver_answer_file_dialog(copy);
  cas_driver_await_file(copy, "x,y,class\n");

  /* Neither what was trained on nor what is cleared is overwritten. */
  press_often(window, "Delete", 1);
  g_assert_cmpint(count_points(window), ==, 0);
  press_often(window, "1", 1);
  press_often(window, "space", 1);
  g_assert_cmpint(count_rows(trained), ==, both);
  g_assert_cmpint(count_rows(later), ==, erased);
  g_assert_cmpint(count_rows(copy), ==, erased);
  cas_driver_close(window, "1 run has not been saved");
}

static void test_closing_loses_nothing(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, "draw_button");
  cas_driver_click(window, "curve");
  paint_stroke(window, "<Shift>Left");
  g_autofree char *path = await_kept_file(window);
  paint_stroke(window, "<Shift>Up");
  int count = count_points(window);
  gtk_window_close(GTK_WINDOW(window));
  cas_await(count_rows(path) == count);

  window = cas_driver_new_window();
  g_autofree char *name = g_path_get_basename(path);
  cas_driver_click(window, name);
  cas_driver_click(window, "draw_more_button");
  g_assert_cmpint(count_points(window), ==, count);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void count_call(int *calls) {
  (*calls)++;
}

static void test_failure_is_told(void) {
  g_autofree char *folder =
      g_build_filename(g_get_user_data_dir(), "cascade-lab", "drawings", NULL);
  g_autofree char *aside = g_strconcat(folder, "-aside", NULL);
  g_mkdir_with_parents(folder, 0700);
  g_assert_no_errno(g_rename(folder, aside));
  g_assert_true(g_file_set_contents(folder, "", 0, NULL));
  CasWindow *window = cas_driver_new_window();
  int warnings = 0;
  g_signal_connect_swapped(cas_session_get_messages(cas_window_get_session(window)), "warning",
                           G_CALLBACK(count_call), &warnings);
  cas_driver_press(window, "<Control>d");
  press_often(window, "space", 1);
  cas_await(warnings == 1);
  g_assert_no_errno(g_remove(folder));
  g_assert_no_errno(g_rename(aside, folder));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/drawing/no-near-copies", test_no_near_copies);
  g_test_add_func("/drawing/keys", test_by_keys);
  g_test_add_func("/drawing/closing", test_closing_loses_nothing);
  g_test_add_func("/drawing/failure", test_failure_is_told);
  g_test_add_func("/drawing/spirals", test_learns_spirals);
  g_test_add_func("/drawing/wiggle", test_learns_a_wiggle);
  return g_test_run();
}
