#include "app/window/closing.h"

#include "app/widgets/dialogs.h"
#include "core/error.h"

static void remove_shown_run(CasSession *session) {
  if (cas_session_get_shown_run(session))
    cas_session_remove_run(session, cas_session_get_shown_run(session));
}

void cas_ask_to_close_run(GtkWindow *window, CasSession *session) {
  CasPlayback *shown = cas_session_get_shown_run(session);
  if (cas_playback_is_saved(shown)) {
    remove_shown_run(session);
    return;
  }
  g_autofree char *message =
      g_strdup_printf(_("“%s” has not been saved."), cas_playback_get_title(shown));
  cas_confirm(window, _("Close the Run Without Saving?"), message, _("_Discard"),
              G_CALLBACK(remove_shown_run), session);
}

static void add_sentence(GString *text, const char *sentence) {
  g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", sentence);
}

void cas_ask_to_close_window(GtkWindow *window, CasSession *session,
                             void (*close)(GtkWindow *window)) {
  GListModel *runs = cas_session_get_runs(session);
  guint unsaved = 0;
  for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(runs, i);
    unsaved += !cas_playback_is_saved(playback);
  }
  g_autoptr(GString) message = g_string_new(NULL);
  if (unsaved > 0)
    g_string_printf(message,
                    g_dngettext(GETTEXT_PACKAGE, "%u run has not been saved.",
                                "%u runs have not been saved.", unsaved),
                    unsaved);
  if (cas_session_get_training(session))
    add_sentence(message, _("Training is under way."));
  if (cas_study_model_is_running(cas_session_get_study(session)))
    add_sentence(message, _("A study is under way. Its finished runs are kept."));
  if (unsaved > 0)
    cas_confirm(window, _("Close Without Saving?"), message->str, _("_Discard"), G_CALLBACK(close),
                window);
  else if (message->len > 0)
    cas_confirm(window, _("Stop and Close?"), message->str, _("_Stop"), G_CALLBACK(close), window);
  else
    close(window);
}
