#pragma once

/* Shared by window.c (state), window-actions.c (commands), window-data.c (opening data) and
 * window-files.c (saved runs). */

#include "app/compare-page.h"
#include "app/data-page.h"
#include "app/data-panel.h"
#include "app/method-panel.h"
#include "app/predict-page.h"
#include "app/train-page.h"
#include "app/window.h"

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
};

/* The one place that decides which commands are enabled. */
void cas_window_update(CasWindow *self);

void cas_window_add_run(CasWindow *self, CasPlayback *playback);

/* Leaves the welcome screen for the view of that name. */
void cas_window_show_view(CasWindow *self, const char *name);
void cas_window_toast(CasWindow *self, const char *text);

void cas_window_add_actions(CasWindow *self);
void cas_window_init_data(CasWindow *self);

/* Asks for a file name, and saves the run that is shown. */
void cas_window_save_run(CasWindow *self);
