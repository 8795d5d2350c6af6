#include "app/window/model-card.h"

#include "app/session/background.h"
#include "app/widgets/dialogs.h"
#include "core/error.h"
#include "report/report.h"

typedef struct {
  AdwToastOverlay *toasts;
  CasMessages *messages;
  CasRun *run;
  char *path;
  GCancellable *cancellable;
  AdwToast *toast;
} Card;

static void clear_card(gpointer data) {
  Card *card = data;
  g_clear_weak_pointer(&card->toasts);
  g_object_unref(card->messages);
  cas_run_unref(card->run);
  g_free(card->path);
  g_object_unref(card->cancellable);
  g_clear_weak_pointer(&card->toast);
}

static void release_card(gpointer card) {
  g_rc_box_release_full(card, clear_card);
}

static gboolean write_card(gpointer data, GError **error) {
  const Card *card = data;
  return cas_report_write_card(card->run, card->path, FALSE, card->cancellable, error);
}

static void on_written(gpointer messages, gpointer data, const GError *error) {
  const Card *card = data;
  if (card->toast && card->toasts)
    adw_toast_dismiss(card->toast);
  if (!error || !g_cancellable_is_cancelled(card->cancellable))
    cas_messages_saved(messages, card->path, error);
}

static void start(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer data) {
  Card *card = data;
  if (!card->toasts)
    return;
  card->path = g_strdup(path);
  g_set_weak_pointer(&card->toast,
                     g_object_new(ADW_TYPE_TOAST, "title", _("Writing the model card…"),
                                  "button-label", _("_Cancel"), "timeout", 0, NULL));
  g_signal_connect_object(card->toast, "button-clicked", G_CALLBACK(g_cancellable_cancel),
                          card->cancellable, G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast(card->toasts, card->toast);
  cas_background_run(card->messages, (CasBackgroundJob){write_card, on_written,
                                                        g_rc_box_acquire(card), release_card});
}

void cas_ask_to_write_card(AdwToastOverlay *toasts, CasSession *session) {
  const CasFileType types[] = {{_("Web page"), ".html"}, {_("PDF document"), ".pdf"}};
  Card *card = g_rc_box_new0(Card);
  *card = (Card){.messages = g_object_ref(cas_session_get_messages(session)),
                 .run = cas_run_ref(cas_playback_get_result(cas_session_get_shown_run(session))),
                 .cancellable = g_cancellable_new()};
  g_set_weak_pointer(&card->toasts, toasts);
  const CasSetup *setup = card->run->setup;
  g_autofree char *stem = g_strjoin("-", setup->data_name, setup->algorithm->id, "card", NULL);
  cas_ask_file_to_save(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(toasts))), _("Save Model Card"),
                       stem, types, G_N_ELEMENTS(types), start, card, release_card);
}
