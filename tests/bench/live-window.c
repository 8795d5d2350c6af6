/* The longest time for which the window does not answer while it opens a source, changes the
 * target and scrolls the rows. It needs a display. */
#include "tests/support/driver.h"

#include <stdio.h>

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

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  if (argc != 2) {
    g_printerr("Usage: live-window DATA\n");
    return EXIT_FAILURE;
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
