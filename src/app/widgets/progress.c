#include "app/widgets/progress.h"

#define KEY "cas-progress"
#define MILLISECONDS 150

typedef struct {
  GtkProgressBar *bar;
  const int *thousandths;
  guint timer;
} Follower;

static gboolean update(gpointer data) {
  const Follower *follower = data;
  int done = g_atomic_int_get(follower->thousandths);
  if (done > 0)
    gtk_progress_bar_set_fraction(follower->bar, done / 1000.0);
  else
    gtk_progress_bar_pulse(follower->bar);
  return G_SOURCE_CONTINUE;
}

static void free_follower(gpointer follower) {
  g_source_remove(((Follower *)follower)->timer);
  g_free(follower);
}

void cas_progress_follow(GtkProgressBar *bar, const int *thousandths) {
  g_object_set_data(G_OBJECT(bar), KEY, NULL);
  gtk_widget_set_visible(GTK_WIDGET(bar), thousandths != NULL);
  if (!thousandths)
    return;
  Follower *follower = g_new(Follower, 1);
  *follower = (Follower){bar, thousandths, g_timeout_add(MILLISECONDS, update, follower)};
  g_object_set_data_full(G_OBJECT(bar), KEY, follower, free_follower);
  gtk_progress_bar_set_fraction(bar, 0);
}
