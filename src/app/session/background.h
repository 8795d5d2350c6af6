#pragma once

#include <gio/gio.h>

/* Work for a thread, which owns `data` meanwhile. */
typedef struct {
  gboolean (*work)(gpointer data, GError **error);
  /* On the main thread, even if the window has closed since. `error` is NULL after a success. */
  void (*done)(gpointer owner, gpointer data, const GError *error);
  gpointer data;
  GDestroyNotify free_data;
} CasBackgroundJob;

/* The owner, a GObject, and the application both stay until the job is over. */
void cas_background_run(gpointer owner, CasBackgroundJob job);
