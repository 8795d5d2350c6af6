#include "app/compare-page.h"

#include "app/application.h"
#include "app/background.h"
#include "app/compare-form.h"
#include "app/data-command.h"
#include "app/dialogs.h"
#include "app/playback.h"
#include "app/study-view.h"
#include "app/study-work.h"
#include "core/error.h"
#include "study/study-runner.h"

#define POLL_MILLISECONDS 250

struct _CasComparePage {
  AdwBin parent;
  CasCompareForm *form;
  GtkStack *controls;
  GtkProgressBar *progress;
  GtkStack *stack;
  CasStudyView *view;

  CasDataModel *data;
  CasMethodPanel *method;
  GListModel *runs;

  CasStudy *study;
  CasStudyRunner *runner;
  guint poller;
  gboolean preparing;
  GPtrArray *by_hand; /* the CasPlaybacks that the study was made of, if it was */
  CasJob *by_hand_jobs;
};

G_DEFINE_FINAL_TYPE(CasComparePage, cas_compare_page, ADW_TYPE_BIN)

static GtkWindow *window_of(gpointer page) {
  return GTK_WINDOW(gtk_widget_get_root(page));
}

gboolean cas_compare_page_is_busy(CasComparePage *self) {
  return self->runner || self->preparing;
}

gboolean cas_compare_page_is_running(CasComparePage *self) {
  return self->runner != NULL;
}

const CasStudy *cas_compare_page_get_study(CasComparePage *self) {
  return cas_study_view_get_study(self->view);
}

static void update_actions(CasComparePage *self) {
  GtkWidget *widget = GTK_WIDGET(self);
  gboolean idle = !cas_compare_page_is_busy(self);
  gboolean has_data = self->data && cas_data_model_get_problem(self->data);
  gtk_widget_action_set_enabled(widget, "compare.start", idle && has_data);
  gtk_widget_action_set_enabled(widget, "compare.stop", self->runner != NULL);
  gtk_widget_action_set_enabled(widget, "compare.add-variant", has_data);
  gtk_widget_action_set_enabled(widget, "compare.by-hand",
                                idle && self->runs && g_list_model_get_n_items(self->runs) > 0);
  gtk_widget_action_set_enabled(widget, "compare.open", idle);
  gtk_widget_action_set_enabled(widget, "compare.gedeon", idle);
  gtk_widget_action_set_enabled(widget, "compare.report",
                                idle && self->study && self->study->n_done > 0);
  gtk_stack_set_visible_child_name(self->controls, idle ? "idle" : "busy");
  g_signal_emit_by_name(self, "busy");
}

/* Takes the study. */
static void adopt(CasComparePage *self, CasStudy *study) {
  g_clear_pointer(&self->study, cas_study_unref);
  self->study = study;
  g_ptr_array_set_size(self->by_hand, 0);
  cas_study_view_show(self->view, study);
  gtk_stack_set_visible_child_name(self->stack, "study");
}

static gboolean poll_runner(gpointer data) {
  CasComparePage *self = data;
  CasStudyProgress progress = cas_study_runner_collect(self->runner, self->study, 0);
  g_autofree char *text = cas_study_runner_describe(&progress);
  gtk_progress_bar_set_text(self->progress, text);
  gtk_progress_bar_set_fraction(self->progress, (double)progress.n_done / MAX(progress.n_jobs, 1));
  if (self->study->n_done != cas_study_view_get_study(self->view)->n_done)
    cas_study_view_show(self->view, self->study);
  if (!progress.finished)
    return G_SOURCE_CONTINUE;

  if (progress.error)
    cas_show_error(window_of(self), _("The Study Stopped"), progress.error->message);
  else if (progress.n_done < progress.n_jobs)
    g_signal_emit_by_name(self, "notice", _("Stopped. The same comparison will go on from here."));
  if (progress.notice)
    g_signal_emit_by_name(self, "device-notice", progress.notice);
  if (progress.error || progress.n_done == progress.n_jobs)
    g_signal_emit_by_name(self, "ended", progress.error ? progress.error->message : text);
  g_clear_pointer(&self->runner, cas_study_runner_free);
  self->poller = 0;
  update_actions(self);
  return G_SOURCE_REMOVE;
}

static void on_worked(GtkWidget *widget, gpointer data, const GError *error) {
  CasComparePage *self = CAS_COMPARE_PAGE(widget);
  CasStudyWork *work = data;
  self->preparing = FALSE;
  if (error) {
    cas_show_error(window_of(self), work->failure_heading, error->message);
  } else if (work->report) {
    g_autofree char *place = g_filename_display_name(work->report);
    g_autofree char *text = g_strdup_printf(_("Wrote the report to %s"), place);
    g_signal_emit_by_name(self, "notice", text);
  } else {
    adopt(self, g_steal_pointer(&work->study));
    if (work->plan) {
      self->runner = cas_study_runner_start(self->study, (CasStudyOptions){0});
      self->poller =
          g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, POLL_MILLISECONDS, poll_runner, self, NULL);
    }
  }
  update_actions(self);
}

static void begin(CasComparePage *self, gboolean (*run)(gpointer, GError **), CasStudyWork work,
                  const char *activity) {
  self->preparing = TRUE;
  gtk_progress_bar_set_text(self->progress, activity);
  gtk_progress_bar_set_fraction(self->progress, 0);
  update_actions(self);
  cas_background_run(
      self, (CasBackgroundJob){run, on_worked, g_memdup2(&work, sizeof work), cas_study_work_free});
}

/* The device is the Train page's. */
static CasSettings *read_method(CasComparePage *self, CasExperiment *experiment) {
  g_autoptr(GError) error = NULL;
  CasSettings *settings = cas_method_panel_read(self->method, experiment, &error);
  if (!settings)
    cas_show_error(window_of(self), _("Check the Train Page’s Settings"), error->message);
  return settings;
}

static void start(CasComparePage *self) {
  CasExperiment experiment = {0};
  g_autoptr(GError) error = NULL;
  g_autoptr(CasSettings) settings = read_method(self, &experiment);
  CasStudyPlan *plan =
      settings ? cas_compare_form_read(self->form, experiment.device, &error) : NULL;
  if (error)
    cas_show_error(window_of(self), _("Nothing to Compare"), error->message);
  if (!plan)
    return;
  const CasDataChoices *choices = cas_data_model_get_state(self->data)->choices;
  g_autofree char *data_options = cas_data_choices_as_options(choices);
  g_autofree char *study_options = plan->command;
  plan->command =
      g_strconcat("cascade-lab-cli compare", data_options, study_options, " --output study", NULL);
  begin(self, cas_study_work_plan,
        (CasStudyWork){_("The Study Could Not Start"), g_strdup(choices->source),
                       cas_problem_ref(cas_data_model_get_problem(self->data)), .plan = plan},
        _("Preparing"));
}

static void stop(CasComparePage *self) {
  cas_study_runner_stop(self->runner);
}

static void add_variant(CasComparePage *self) {
  CasExperiment experiment = {0};
  g_autoptr(CasSettings) settings = read_method(self, &experiment);
  g_autofree char *id = settings ? cas_entrant_id(experiment.algorithm, experiment.preset, settings,
                                                  cas_data_model_get_problem(self->data)->task)
                                 : NULL;
  if (id)
    cas_compare_form_add(self->form, id);
}

static void compare_by_hand(CasComparePage *self) {
  g_autoptr(GPtrArray) playbacks = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(GPtrArray) runs = g_ptr_array_new();
  for (int i = (int)g_list_model_get_n_items(self->runs) - 1; i >= 0; i--) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(self->runs, i);
    CasRun *run = cas_playback_get_run(playback);
    if (run && run->outcome != CAS_OUTCOME_RUNNING) {
      g_ptr_array_add(runs, run);
      g_ptr_array_add(playbacks, g_steal_pointer(&playback));
    }
  }
  g_autoptr(GError) error = NULL;
  g_autofree CasJob *jobs = g_new0(CasJob, runs->len + 1);
  CasStudy *study = runs->len > 0 ? cas_study_of_runs((const CasRun *const *)runs->pdata,
                                                      (int)runs->len, jobs, &error)
                                  : NULL;
  if (!study) {
    cas_show_error(window_of(self), _("Nothing to Compare"),
                   error ? error->message : _("No run has finished yet."));
    return;
  }
  adopt(self, study);
  g_ptr_array_extend_and_steal(self->by_hand, g_steal_pointer(&playbacks));
  g_free(self->by_hand_jobs);
  self->by_hand_jobs = g_steal_pointer(&jobs);
  update_actions(self);
}

void cas_compare_page_open(CasComparePage *self, const char *folder) {
  if (cas_compare_page_is_busy(self))
    g_signal_emit_by_name(self, "notice", _("A study is under way. Stop it first."));
  else
    begin(self, cas_study_work_open,
          (CasStudyWork){_("The Study Could Not Be Opened"), .path = g_strdup(folder)},
          _("Reading the study"));
}

static void on_study_folder(GtkWidget *page, const char *folder) {
  cas_compare_page_open(CAS_COMPARE_PAGE(page), folder);
}

static void on_proben1_folder(GtkWidget *page, const char *folder) {
  begin(CAS_COMPARE_PAGE(page), cas_study_work_gedeon,
        (CasStudyWork){_("The Study Could Not Start"), .path = g_strdup(folder)}, _("Preparing"));
}

static void on_report_folder(GtkWidget *page, const char *folder) {
  CasComparePage *self = CAS_COMPARE_PAGE(page);
  begin(self, cas_study_work_report,
        (CasStudyWork){_("The Report Could Not Be Written"), g_strdup(folder),
                       .study = cas_study_copy(self->study)},
        _("Writing the report"));
}

static void ask_study(CasComparePage *self) {
  cas_ask_folder(GTK_WIDGET(self), _("Open a Study’s Folder"), on_study_folder);
}

static void ask_proben1(CasComparePage *self) {
  cas_ask_folder(GTK_WIDGET(self), _("Choose the Proben1 Folder"), on_proben1_folder);
}

static void ask_report(CasComparePage *self) {
  cas_ask_folder(GTK_WIDGET(self), _("Choose Where the Report’s Folder Goes"), on_report_folder);
}

static void on_run_read(GtkWidget *page, gpointer data, const GError *error) {
  const CasStudyWork *work = data;
  g_autoptr(CasPlayback) playback = error ? NULL : cas_playback_new_saved(work->run);
  if (error)
    cas_show_error(window_of(page), work->failure_heading, error->message);
  else
    g_signal_emit_by_name(page, "show-run", playback);
}

static void on_run_chosen(CasComparePage *self, const CasJob *job) {
  for (guint i = 0; i < self->by_hand->len; i++)
    if (memcmp(&self->by_hand_jobs[i], job, sizeof *job) == 0)
      g_signal_emit_by_name(self, "show-run", self->by_hand->pdata[i]);
  if (!self->study->folder)
    return;
  CasStudyWork work = {_("The Run Could Not Be Opened"), g_strdup(self->study->folder),
                       .job = *job};
  cas_background_run(self, (CasBackgroundJob){cas_study_work_read_run, on_run_read,
                                              g_memdup2(&work, sizeof work), cas_study_work_free});
}

static const struct {
  const char *name;
  void (*activate)(CasComparePage *self);
} actions[] = {
    {"compare.start", start},
    {"compare.stop", stop},
    {"compare.add-variant", add_variant},
    {"compare.by-hand", compare_by_hand},
    {"compare.open", ask_study},
    {"compare.gedeon", ask_proben1},
    {"compare.report", ask_report},
};

static void on_action(GtkWidget *page, const char *name, G_GNUC_UNUSED GVariant *parameter) {
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(actions[i].name, name))
      actions[i].activate(CAS_COMPARE_PAGE(page));
}

void cas_compare_page_connect(CasComparePage *self, CasDataModel *data, CasMethodPanel *method,
                              GListModel *runs) {
  g_set_object(&self->data, data);
  g_set_object(&self->method, method);
  g_set_object(&self->runs, runs);
  g_signal_connect_object(data, "changed", G_CALLBACK(update_actions), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(data, "busy", G_CALLBACK(update_actions), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runs, "items-changed", G_CALLBACK(update_actions), self,
                          G_CONNECT_SWAPPED);
  update_actions(self);
}

static void dispose(GObject *object) {
  CasComparePage *self = CAS_COMPARE_PAGE(object);
  g_clear_handle_id(&self->poller, g_source_remove);
  g_clear_pointer(&self->runner, cas_study_runner_free);
  g_clear_pointer(&self->study, cas_study_unref);
  g_clear_pointer(&self->by_hand, g_ptr_array_unref);
  g_clear_pointer(&self->by_hand_jobs, g_free);
  g_clear_object(&self->data);
  g_clear_object(&self->method);
  g_clear_object(&self->runs);
  G_OBJECT_CLASS(cas_compare_page_parent_class)->dispose(object);
}

static void cas_compare_page_class_init(CasComparePageClass *class) {
  static const char *const with_text[] = {"notice", "device-notice", "ended"};
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("show-run", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, cas_playback_get_type());
  g_signal_new("busy", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  for (gsize i = 0; i < G_N_ELEMENTS(with_text); i++)
    g_signal_new(with_text[i], G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget, actions[i].name, NULL, on_action);
  g_type_ensure(cas_compare_form_get_type());
  g_type_ensure(cas_study_view_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare-page"));
  gtk_widget_class_bind_template_child(widget, CasComparePage, form);
  gtk_widget_class_bind_template_child(widget, CasComparePage, controls);
  gtk_widget_class_bind_template_child(widget, CasComparePage, progress);
  gtk_widget_class_bind_template_child(widget, CasComparePage, stack);
  gtk_widget_class_bind_template_child(widget, CasComparePage, view);
  gtk_widget_class_bind_template_callback(widget, on_run_chosen);
}

static void cas_compare_page_init(CasComparePage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->by_hand = g_ptr_array_new_with_free_func(g_object_unref);
}
