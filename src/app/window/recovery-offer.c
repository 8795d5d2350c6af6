#include "app/window/recovery-offer.h"

#include "app/session/background.h"
#include "app/widgets/dialogs.h"
#include "core/error.h"

/* The window's data while the question is open: an array of CasLeftover. */
#define LEFTOVERS_KEY "cas-leftovers"

static gboolean is_fresh(CasSession *session) {
  return !cas_session_get_page(session) && !cas_session_is_opening(session);
}

/* Each crashed session gets a window of its own. */
static void on_recover(GtkWindow *window) {
  g_autoptr(GPtrArray) leftovers = g_object_steal_data(G_OBJECT(window), LEFTOVERS_KEY);
  for (guint i = 0; leftovers && i < leftovers->len; i++) {
    CasWindow *home = CAS_WINDOW(window);
    if (i > 0 || !is_fresh(cas_window_get_session(home)))
      home = cas_window_new(gtk_window_get_application(window));
    gtk_window_present(GTK_WINDOW(home));
    cas_session_restore(cas_window_get_session(home), leftovers->pdata[i]);
  }
}

static gboolean delete_all(gpointer data, G_GNUC_UNUSED GError **error) {
  GPtrArray *leftovers = data;
  for (guint i = 0; i < leftovers->len; i++)
    cas_recovery_discard(((CasLeftover *)leftovers->pdata[i])->folder);
  g_ptr_array_set_size(leftovers, 0);
  return TRUE;
}

static void on_discard(GtkWindow *window) {
  GPtrArray *leftovers = g_object_steal_data(G_OBJECT(window), LEFTOVERS_KEY);
  if (leftovers)
    cas_background_run(
        window, (CasBackgroundJob){delete_all, NULL, leftovers, (GDestroyNotify)g_ptr_array_unref});
}

static void describe(const CasLeftover *leftover, GString *text) {
  if (leftover->n_runs > 0)
    g_string_append_printf(
        g_string_append_c(text, '\n'),
        g_dngettext(GETTEXT_PACKAGE, "%u finished run", "%u finished runs", leftover->n_runs),
        leftover->n_runs);
  if (leftover->notes[CAS_NOTE_TRAINING])
    g_string_append_printf(text, "\n%s", _("The last checkpoint of a run under way"));
  if (leftover->notes[CAS_NOTE_STUDY])
    g_string_append_printf(text, "\n%s", _("The finished part of a study"));
}

static gboolean ask(GtkWidget *window, G_GNUC_UNUSED GdkFrameClock *clock,
                    G_GNUC_UNUSED gpointer data) {
  const GPtrArray *leftovers = g_object_get_data(G_OBJECT(window), LEFTOVERS_KEY);
  g_autoptr(GString) text = g_string_new(_("An earlier session left work that was not saved:"));
  g_string_append_c(text, '\n');
  for (guint i = 0; i < leftovers->len; i++)
    describe(leftovers->pdata[i], text);
  cas_ask_to_recover(GTK_WINDOW(window), text->str, on_recover, on_discard);
  return G_SOURCE_REMOVE;
}

static gboolean claim(gpointer leftovers, G_GNUC_UNUSED GError **error) {
  cas_leftovers_claim(leftovers);
  return TRUE;
}

static void on_claimed(gpointer window, gpointer data, G_GNUC_UNUSED const GError *error) {
  GPtrArray *leftovers = data;
  if (leftovers->len == 0)
    return;
  g_object_set_data_full(window, LEFTOVERS_KEY, g_ptr_array_ref(leftovers),
                         (GDestroyNotify)g_ptr_array_unref);
  /* At a frame, when there is a window for the question to be centred on. */
  gtk_widget_add_tick_callback(window, ask, NULL, NULL);
}

void cas_offer_recovery(CasWindow *window) {
  cas_background_run(window, (CasBackgroundJob){claim, on_claimed,
                                                g_ptr_array_new_with_free_func(cas_leftover_free),
                                                (GDestroyNotify)g_ptr_array_unref});
}
