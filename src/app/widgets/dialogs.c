#include "app/widgets/dialogs.h"

#include "app/session/preferences.h"
#include "core/error.h"
#include "core/file.h"
#include "data/load.h"
#include "data/pictures/picture.h"
#include "run/run-file.h"

#define EXTENSION_KEY "extension"
#define CHOOSER_GRACE_SECONDS 5

typedef struct {
  GtkWindow *window;
  CasPathChosen opened;
  void (*saved)(GtkWindow *window, const char *path, gpointer data);
  gpointer data;
  GDestroyNotify free_data;
} Request;

static GtkFileFilter *add_filter(GtkFileChooserNative *chooser, const char *label) {
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
  gtk_file_filter_set_name(filter, label);
  gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(chooser), filter);
  return filter;
}

static const char *extension_of(gpointer filter) {
  return g_object_get_data(filter, EXTENSION_KEY);
}

static void save_to(const Request *request, GtkFileChooser *chooser, const char *path) {
  g_autoptr(GListModel) filters = gtk_file_chooser_get_filters(chooser);
  for (guint i = 0; i < g_list_model_get_n_items(filters); i++) {
    g_autoptr(GtkFileFilter) filter = g_list_model_get_item(filters, i);
    if (cas_file_has_extension(path, extension_of(filter))) {
      request->saved(request->window, path, request->data);
      return;
    }
  }
  g_autoptr(GtkFileFilter) first = g_list_model_get_item(filters, 0);
  GtkFileFilter *selected = gtk_file_chooser_get_filter(chooser);
  g_autofree char *completed = g_strconcat(path, extension_of(selected ? selected : first), NULL);
  /* The dialog has not asked about replacing this name. */
  if (g_file_test(completed, G_FILE_TEST_EXISTS))
    cas_show_error(
        request->window, _("Nothing Was Saved"),
        _("A file of that name exists. To replace it, type the name with its extension."));
  else
    request->saved(request->window, completed, request->data);
}

static gboolean release(gpointer chooser) {
  g_object_unref(chooser);
  return G_SOURCE_REMOVE;
}

static void on_response(GtkFileChooserNative *chooser, int response, gpointer data) {
  g_autofree Request *request = data;
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser)) : NULL;
  g_autofree char *path = file ? g_file_get_path(file) : NULL;
  if (file && !path)
    cas_show_error(request->window, _("That Place Cannot Be Used"), _("Choose a local folder."));
  else if (path && request->opened)
    request->opened(request->data, path);
  else if (path)
    save_to(request, GTK_FILE_CHOOSER(chooser), path);
  if (request->free_data)
    request->free_data(request->data);
  g_object_unref(request->window);
  /* GTK 4.18 writes to freed memory if a chooser goes while it still looks up a folder's name. */
  g_timeout_add_seconds(CHOOSER_GRACE_SECONDS, release, chooser);
}

static void show_chooser(GtkFileChooserNative *chooser, Request request) {
  g_object_ref(request.window);
  g_signal_connect(chooser, "response", G_CALLBACK(on_response),
                   g_memdup2(&request, sizeof request));
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static GtkFileChooserNative *new_chooser(GtkWidget *asker, const char *title,
                                         GtkFileChooserAction action) {
  return gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(asker)), action, NULL,
                                     NULL);
}

static void show_for_opening(GtkFileChooserNative *chooser, GtkWidget *asker,
                             CasPathChosen chosen) {
  show_chooser(chooser, (Request){GTK_WINDOW(gtk_widget_get_root(asker)), chosen,
                                  .data = g_object_ref(asker), .free_data = g_object_unref});
}

static GtkFileFilter *add_data_filters(GtkFileChooserNative *chooser, const char *label) {
  GtkFileFilter *known = add_filter(chooser, label);
  for (int i = 0; cas_data_extension(i); i++)
    gtk_file_filter_add_suffix(known, cas_data_extension(i) + 1);
  gtk_file_filter_add_pattern(add_filter(chooser, _("All files")), "*");
  return known;
}

void cas_ask_file_to_open(GtkWindow *window, CasPathChosen chosen) {
  GtkFileChooserNative *chooser =
      new_chooser(GTK_WIDGET(window), _("Open Data or a Saved Run"), GTK_FILE_CHOOSER_ACTION_OPEN);
  gtk_file_filter_add_suffix(add_data_filters(chooser, _("Data and saved runs")),
                             &CAS_RUN_EXTENSION[1]);
  show_for_opening(chooser, GTK_WIDGET(window), chosen);
}

void cas_ask_folder(GtkWidget *asker, const char *title, CasPathChosen chosen) {
  show_for_opening(new_chooser(asker, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER), asker, chosen);
}

void cas_ask_data_file(GtkWidget *asker, const char *title, CasPathChosen chosen) {
  GtkFileChooserNative *chooser = new_chooser(asker, title, GTK_FILE_CHOOSER_ACTION_OPEN);
  add_data_filters(chooser, _("Data"));
  show_for_opening(chooser, asker, chosen);
}

void cas_ask_weights_file(GtkWidget *asker, CasPathChosen chosen) {
  GtkFileChooserNative *chooser =
      new_chooser(asker, _("Choose a ResNet’s Weights"), GTK_FILE_CHOOSER_ACTION_OPEN);
  gtk_file_filter_add_suffix(add_filter(chooser, _("Safetensors files")), "safetensors");
  gtk_file_filter_add_pattern(add_filter(chooser, _("All files")), "*");
  show_for_opening(chooser, asker, chosen);
}

void cas_ask_picture_file(GtkWidget *asker, const char *title, CasPathChosen chosen) {
  GtkFileChooserNative *chooser = new_chooser(asker, title, GTK_FILE_CHOOSER_ACTION_OPEN);
  GtkFileFilter *known = add_data_filters(chooser, _("Pictures and data"));
  for (int i = 0; cas_picture_extension(i); i++)
    gtk_file_filter_add_suffix(known, cas_picture_extension(i) + 1);
  show_for_opening(chooser, asker, chosen);
}

void cas_ask_file_to_save(GtkWindow *window, const char *title, const char *stem,
                          const CasFileType *types, int n_types,
                          void (*chosen)(GtkWindow *window, const char *path, gpointer data),
                          gpointer data, GDestroyNotify free_data) {
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new(title, window, GTK_FILE_CHOOSER_ACTION_SAVE, NULL, NULL);
  for (int i = 0; i < n_types; i++) {
    GtkFileFilter *filter = add_filter(chooser, types[i].label);
    gtk_file_filter_add_suffix(filter, types[i].extension + 1);
    g_object_set_data(G_OBJECT(filter), EXTENSION_KEY, (gpointer)types[i].extension);
  }
  g_autofree char *name = g_strconcat(stem, types[0].extension, NULL);
  gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), g_strdelimit(name, "/", '-'));
  show_chooser(chooser, (Request){window, NULL, chosen, data, free_data});
}

typedef struct {
  CasSession *session;
  CasPlayback *playback;
} RunToSave;

static void save_run(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer data) {
  const RunToSave *run = data;
  cas_session_save_run(run->session, run->playback, path);
}

static void free_run_to_save(gpointer data) {
  RunToSave *run = data;
  g_object_unref(run->session);
  g_object_unref(run->playback);
  g_free(run);
}

void cas_ask_to_save_run(GtkWindow *window, const char *title, const char *stem,
                         CasSession *session, CasPlayback *playback) {
  const CasFileType type = {_("Saved runs"), CAS_RUN_EXTENSION};
  RunToSave run = {g_object_ref(session), g_object_ref(playback)};
  cas_ask_file_to_save(window, title, stem, &type, 1, save_run, g_memdup2(&run, sizeof run),
                       free_run_to_save);
}

void cas_show_error(GtkWindow *window, const char *heading, const char *message) {
  g_autofree char *valid = cas_without_options(message);
  GtkWidget *dialog = adw_message_dialog_new(window, heading, valid);
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  adw_message_dialog_set_default_response(ADW_MESSAGE_DIALOG(dialog), "close");
  gtk_window_present(GTK_WINDOW(dialog));
}

void cas_offer_remedy(GtkWindow *window, const char *heading, const char *message, const char *verb,
                      GCallback accepted, gpointer object) {
  g_autofree char *valid = cas_without_options(message);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(window, heading, valid));
  adw_message_dialog_add_responses(dialog, "close", _("_Close"), "remedy", verb, NULL);
  adw_message_dialog_set_default_response(dialog, "close");
  g_signal_connect_object(dialog, "response::remedy", accepted, object, G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void leave_parent(GtkWindow *dialog) {
  gtk_window_set_transient_for(dialog, NULL);
}

void cas_confirm(GtkWindow *window, const char *heading, const char *message, const char *verb,
                 GCallback confirmed, gpointer object) {
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(window, heading, message));
  adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "confirm", verb, NULL);
  adw_message_dialog_set_response_appearance(dialog, "confirm", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "close");
  /* Confirming may free the window, and GTK would leave a closed dialog pointing at it. */
  g_signal_connect(dialog, "response::confirm", G_CALLBACK(leave_parent), NULL);
  g_signal_connect_object(dialog, "response::confirm", confirmed, object, G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

void cas_ask_to_recover(GtkWindow *window, const char *message, void (*recover)(GtkWindow *window),
                        void (*discard)(GtkWindow *window)) {
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG(adw_message_dialog_new(window, _("Recover Unsaved Work?"), message));
  adw_message_dialog_add_responses(dialog, "close", _("_Not Now"), "discard", _("_Discard"),
                                   "recover", _("_Recover"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance(dialog, "recover", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "recover");
  g_signal_connect_object(dialog, "response::recover", G_CALLBACK(recover), window,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(dialog, "response::discard", G_CALLBACK(discard), window,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

void cas_show_about(GtkWindow *window) {
  adw_show_about_window(
      window, "application-name", "Cascade Lab", "application-icon", CAS_APPLICATION_ID, "version",
      CAS_VERSION, "comments",
      _("Neural networks that design themselves.\n\nThe Iris sample is from R. A. Fisher (1936) "
        "and "
        "the Wine sample from M. Forina and others, both through the UCI Machine Learning "
        "Repository and scikit-learn."),
      NULL);
}
