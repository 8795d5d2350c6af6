#pragma once

/* Shared by window.c, which holds the state, and the window-*.c files beside it. */

#include "app/compare-page.h"
#include "app/data-page.h"
#include "app/data-panel.h"
#include "app/method-panel.h"
#include "app/predict-page.h"
#include "app/train-page.h"
#include "app/window.h"
#include "run/recovery.h"

struct _CasWindow {
  AdwApplicationWindow parent;
  GtkStack *title_stack;
  GtkLabel *title;
  GtkWidget *progress_box;
  GtkProgressBar *progress;
  AdwSplitButton *open_button;
  GtkMenuButton *export_menu;
  GtkSpinner *spinner;
  AdwToastOverlay *toasts;
  GtkStack *pages;
  AdwViewStack *views;
  CasDataPage *data_page;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
  GtkListBox *sample_list;
  CasDataPanel *data_panel;
  CasMethodPanel *method_panel;
  GtkStack *controls;
  GtkButton *pause_button;
  GtkWidget *runs_group;
  GtkListBox *run_list;
  CasTrainPage *train_page;
  CasComparePage *compare_page;
  CasPredictPage *predict_page;

  CasDataModel *data;
  guint progress_timer;
  GListStore *runs; /* CasPlayback, newest first */
  CasPlayback *shown;
  CasPlayback *training;
  const CasSetup *exportable; /* whose figures the export menu lists; only compared */
  GCancellable *loading;      /* of a saved run */
  gboolean closing;
  guint closing_timer;
  char *device_notice; /* the latest */

  CasRecovery *recovery; /* NULL once closing */
  GPtrArray *abandoned;  /* CasRecovery, on offer */
  char *training_note;   /* of the latest run that was started */
  gboolean has_noted_training;
  gboolean is_restoring; /* the data being opened comes with recovered runs and settings */
  gboolean has_noted_study;
  gboolean was_warned_of_spares;
  AdwToast *resume_toast; /* a weak pointer */

  struct {
    guint timer;
    guint cookie; /* 0 where the desktop has no way to stay awake */
    gboolean is_inhibiting;
    gboolean is_long;
  } awake;
};

/* The one place that decides which commands are enabled. */
void cas_window_update(CasWindow *self);

void cas_window_add_run(CasWindow *self, CasPlayback *playback);

/* Leaves the welcome screen for the view of that name. */
void cas_window_show_view(CasWindow *self, const char *name);
void cas_window_toast(CasWindow *self, const char *text);

/* A toast that stays, with a button for the details. */
void cas_window_tell(CasWindow *self, const char *text, const char *details);

void cas_window_add_actions(CasWindow *self);
void cas_window_init_data(CasWindow *self);

/* Asks for a file name, and saves the run that is shown. */
void cas_window_save_run(CasWindow *self);

void cas_window_close_run(CasWindow *self);
gboolean cas_window_request_close(GtkWindow *window);

/* Until a finished run is saved or closed, a copy of it is kept for recovery. */
void cas_window_keep_spare(CasWindow *self, CasPlayback *playback);
void cas_window_drop_spare(CasPlayback *playback);

/* These two follow the training and the study under way: one on disk, one on the desktop. */
void cas_window_note_jobs(CasWindow *self);
void cas_window_watch_jobs(CasWindow *self);

/* Lets the machine sleep again. */
void cas_window_rest(CasWindow *self);

/* Sends a notification, if the job that has just ended was a long one. */
void cas_window_announce(CasWindow *self, const char *title, const char *body);
