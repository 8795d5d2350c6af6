#pragma once

/* Every use of a dialog class that later GTK and libadwaita versions deprecate. */

#include "app/session/session.h"

#include <adwaita.h>

typedef void (*CasPathChosen)(GtkWidget *asker, const char *path);

void cas_ask_file_to_open(GtkWindow *window, CasPathChosen chosen);
void cas_ask_folder(GtkWidget *asker, const char *title, CasPathChosen chosen);
void cas_ask_data_file(GtkWidget *asker, const char *title, CasPathChosen chosen);
void cas_ask_weights_file(GtkWidget *asker, CasPathChosen chosen);

/* A picture, or data that names or holds pictures. */
void cas_ask_picture_file(GtkWidget *asker, const char *title, CasPathChosen chosen);

typedef struct {
  const char *label;
  const char *extension; /* with its dot */
} CasFileType;

/* A name typed without one of the types' extensions gets that of the selected type. `data` is
 * released with `free_data` when the dialog has gone. */
void cas_ask_file_to_save(GtkWindow *window, const char *title, const char *stem,
                          const CasFileType *types, int n_types,
                          void (*chosen)(GtkWindow *window, const char *path, gpointer data),
                          gpointer data, GDestroyNotify free_data);

/* Has the session save the finished run under the name that the user gives. */
void cas_ask_to_save_run(GtkWindow *window, const char *title, const char *stem,
                         CasSession *session, CasPlayback *playback);

void cas_show_error(GtkWindow *window, const char *heading, const char *message);

/* An error, with a button that leads on. The callback gets the GObject, if that still exists. */
void cas_offer_remedy(GtkWindow *window, const char *heading, const char *message, const char *verb,
                      GCallback accepted, gpointer object);

/* Asks before something is thrown away. The callback is as above. */
void cas_confirm(GtkWindow *window, const char *heading, const char *message, const char *verb,
                 GCallback confirmed, gpointer object);

void cas_ask_to_recover(GtkWindow *window, const char *message, void (*recover)(GtkWindow *window),
                        void (*discard)(GtkWindow *window));

void cas_show_about(GtkWindow *window);
