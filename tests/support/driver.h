#pragma once

/* Works the real window through its widgets, as a user would. */

#include "app/window/window.h"

/* Starts the application, with any warning fatal. */
void cas_driver_init(int *argc, char ***argv);

CasWindow *cas_driver_new_window(void);

/* Short ways to the window's session. */
void cas_driver_open(CasWindow *window, const char *source);
CasDataModel *cas_driver_data(CasWindow *window);
CasPlayback *cas_driver_shown_run(CasWindow *window);
CasStudyModel *cas_driver_study(CasWindow *window);

/* Runs the main loop until the condition holds, and fails the test if it never does. */
#define cas_await(condition)                                                                       \
  G_STMT_START {                                                                                   \
    gint64 deadline = cas_driver_deadline();                                                       \
    while (!(condition))                                                                           \
      cas_driver_iterate(deadline, #condition);                                                    \
  }                                                                                                \
  G_STMT_END
gint64 cas_driver_deadline(void);
void cas_driver_iterate(gint64 deadline, const char *awaited);

/* Returns once the window has been painted again. */
void cas_driver_await_paint(gpointer window);

/* The widget with this template id, name or type name, preferring one on screen. It must exist. */
gpointer cas_driver_find(gpointer root, const char *name);

gboolean cas_driver_is_shown(gpointer root, const char *name);

/* Waits until the button or row is on screen and enabled. */
void cas_driver_click(gpointer root, const char *name);

/* Picks the first choice of a combo row that starts with the text, once there is one. */
void cas_driver_choose(gpointer root, const char *name, const char *text);

/* Searches the columns beside Train, once data is open, and takes the first that is found. */
void cas_driver_choose_target(CasWindow *window, const char *text);
void cas_driver_type(gpointer root, const char *name, const char *text);
const char *cas_driver_text(gpointer root, const char *name);

/* Gives a key to the widget that has the focus, and then to those around it, as GTK does. Returns
 * whether one took it. The key is as in "<Control>z". */
gboolean cas_driver_press(gpointer window, const char *key);

/* Presses Tab until the widget, or a part of it, has the focus. Returns what has it. */
GtkWidget *cas_driver_tab_to(gpointer window, GtkWidget *wanted);

/* The widget's own controller of this type. */
gpointer cas_driver_controller(gpointer widget, GType type);

/* The widget and all below it that are on screen. */
GPtrArray *cas_driver_on_screen(gpointer root);

/* Waits until the window's action is enabled, as its shortcut would have to. */
void cas_driver_act(gpointer window, const char *action);

/* Opens a file of this text in a new window. */
CasWindow *cas_driver_open_text(const char *name, const char *text);

/* Waits until the open data can be trained, and is on screen. */
CasProblem *cas_driver_await_problem(CasWindow *window);

/* Waits until the run that is shown is not being trained. */
const CasRun *cas_driver_await_result(CasWindow *window);

/* A window of that type that is on screen, or NULL. */
gpointer cas_driver_dialog(GType type);

/* Waits for a file dialog, and picks or types the path in it. */
void cas_driver_answer_file_dialog(const char *path);

/* Waits for the export dialog. */
gpointer cas_driver_export_dialog(void);

/* Exports the figure of a panel through that dialog, and requires the file's first bytes. With no
 * panel, the dialog is open already. */
void cas_driver_export(gpointer window, const char *panel, const char *name, const char *signature);

/* Waits for a message dialog, requires the text in it, and responds. */
void cas_driver_answer_message(const char *text, const char *response);

/* Closes the window, agrees to the question, and waits until the window has been freed. */
void cas_driver_close(CasWindow *window, const char *question);

/* Waits for a file to appear, and requires its first bytes. */
void cas_driver_await_file(const char *path, const char *signature);
