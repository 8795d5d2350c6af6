#pragma once

#include <adwaita.h>

/* Work for a thread, which owns `data` meanwhile. */
typedef struct {
  gboolean (*work)(gpointer data, GError **error);
  /* On the main thread, unless the widget's window has closed. `error` is NULL after a success. */
  void (*done)(GtkWidget *widget, gpointer data, const GError *error);
  gpointer data;
  GDestroyNotify free_data;
} CasBackgroundJob;

/* The application stays until the job is over. */
void cas_background_run(gpointer widget, CasBackgroundJob job);
