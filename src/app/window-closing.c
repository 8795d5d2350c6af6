/* Closing a run or the window, asking first where that would lose work. */
#include "app/dialogs.h"
#include "app/preferences.h"
#include "app/window-private.h"
#include "core/error.h"

/* For a worker that hangs in a driver. */
#define WORKER_PATIENCE_SECONDS 10

static void remove_shown_run(GtkWindow *window) {
  CasWindow *self = CAS_WINDOW(window);
  guint position = 0;
  if (!self->shown || self->shown == self->training ||
      !g_list_store_find(self->runs, self->shown, &position))
    return;
  cas_window_drop_spare(self->shown);
  gtk_list_box_unselect_all(self->run_list);
  g_list_store_remove(self->runs, position);
  guint n_left = g_list_model_get_n_items(G_LIST_MODEL(self->runs));
  if (n_left > 0)
    gtk_list_box_select_row(self->run_list, gtk_list_box_get_row_at_index(
                                                self->run_list, (int)MIN(position, n_left - 1)));
  cas_window_update(self);
}

void cas_window_close_run(CasWindow *self) {
  if (cas_playback_is_saved(self->shown)) {
    remove_shown_run(GTK_WINDOW(self));
    return;
  }
  g_autofree char *message =
      g_strdup_printf(_("“%s” has not been saved."), cas_playback_get_title(self->shown));
  cas_confirm(GTK_WINDOW(self), _("Close the Run Without Saving?"), message, _("_Discard"),
              remove_shown_run);
}

static gboolean give_up_waiting(gpointer window) {
  CAS_WINDOW(window)->closing_timer = 0;
  gtk_window_destroy(window);
  return G_SOURCE_REMOVE;
}

/* The window goes at once; the program stays until the worker has let go of its device. */
static void close_now(GtkWindow *window) {
  CasWindow *self = CAS_WINDOW(window);
  if (self->closing)
    return;
  int width = 0;
  int height = 0;
  gtk_window_get_default_size(window, &width, &height);
  cas_preferences_set("window-state", "(iib)", width, height, gtk_window_is_maximized(window));
  cas_window_rest(self);
  cas_recovery_discard(self->recovery);
  g_clear_pointer(&self->recovery, cas_recovery_unref);
  self->closing = TRUE;
  g_cancellable_cancel(self->loading);
  cas_data_model_cancel(self->data);
  if (!self->training) {
    gtk_window_destroy(window);
    return;
  }
  gtk_widget_hide(GTK_WIDGET(window));
  self->closing_timer = g_timeout_add_seconds(WORKER_PATIENCE_SECONDS, give_up_waiting, self);
  cas_playback_stop(self->training);
}

static void add_sentence(GString *text, const char *sentence) {
  g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", sentence);
}

gboolean cas_window_request_close(GtkWindow *window) {
  CasWindow *self = CAS_WINDOW(window);
  guint unsaved = 0;
  for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(self->runs)); i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(G_LIST_MODEL(self->runs), i);
    unsaved += !cas_playback_is_saved(playback);
  }
  g_autoptr(GString) message = g_string_new(NULL);
  if (unsaved > 0)
    g_string_printf(message,
                    g_dngettext(GETTEXT_PACKAGE, "%u run has not been saved.",
                                "%u runs have not been saved.", unsaved),
                    unsaved);
  if (self->training)
    add_sentence(message, _("Training is under way."));
  if (cas_compare_page_is_running(self->compare_page))
    add_sentence(message, _("A study is under way. Its finished runs are kept."));
  if (unsaved > 0)
    cas_confirm(window, _("Close Without Saving?"), message->str, _("_Discard"), close_now);
  else if (message->len > 0)
    cas_confirm(window, _("Stop and Close?"), message->str, _("_Stop"), close_now);
  else
    close_now(window);
  return TRUE;
}
