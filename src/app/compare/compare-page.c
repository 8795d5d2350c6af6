#include "app/compare/compare-page.h"

#include "app/compare/compare-form.h"
#include "app/compare/estimate-line.h"
#include "app/compare/kept-list.h"
#include "app/compare/result-view.h"
#include "app/compare/study-files.h"
#include "app/compare/winner.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "study/outside.h"

#define PULSE_MILLISECONDS 120

struct _CasComparePage {
  CasSessionPage parent;
  CasCompareForm *form;
  CasEstimateLine *estimate;
  GtkWidget *race_button, *compare_button;
  GtkStack *controls;
  GtkProgressBar *progress;
  GtkStack *stack;
  CasKeptList *kept;
  CasResultView *result;

  gboolean was_busy;
  guint pulse; /* a timer, for work that sends no news */
};

G_DEFINE_FINAL_TYPE(CasComparePage, cas_compare_page, cas_session_page_get_type())

static CasStudyModel *model_of(gpointer page) {
  return cas_session_get_study(cas_session_of(page));
}

static CasDataModel *data_of(gpointer page) {
  return cas_session_get_data(cas_session_of(page));
}

static void complain(gpointer page, const char *heading, const GError *error) {
  cas_messages_error(cas_session_get_messages(cas_session_of(page)), heading, error->message);
}

/* NULL while there is none to train on. */
static CasStudySource *open_source(gpointer page) {
  CasProblem *problem = cas_data_model_get_problem(data_of(page));
  return problem ? cas_study_source_new(cas_data_model_get_state(data_of(page))->choices, problem)
                 : NULL;
}

/* The device is the Train page's. */
static CasStudyRequest *read_form(CasComparePage *self, GError **error) {
  g_autoptr(CasStudySource) open = open_source(self);
  if (cas_data_model_get_series(data_of(self))) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("Forecasts are not compared here. Train each algorithm on the Train page: all "
                    "are scored on the same backtests."));
    return NULL;
  }
  return cas_compare_form_read(
      self->form, open, cas_method_get_device(cas_session_get_method(cas_session_of(self))), error);
}

static void enable(CasComparePage *self, const char *action, gboolean enabled) {
  gtk_widget_action_set_enabled(GTK_WIDGET(self), action, enabled);
}

static void update_actions(CasComparePage *self) {
  CasSession *session = cas_session_of(self);
  const CasStudy *study = cas_study_model_get_study(model_of(self));
  gboolean idle = !cas_study_model_is_busy(model_of(self));
  gboolean has_data = cas_data_model_get_problem(data_of(self)) != NULL;
  gboolean has_results = idle && study && study->n_done > 0;
  gboolean takes_outside = idle && study && !study->plan->is_race && cas_study_takes_outside(study);
  gboolean is_race = cas_compare_form_get_kind(self->form) == CAS_STUDY_RACE;
  gboolean is_ready = !cas_estimate_line_objects(self->estimate);
  /* The one whose button is hidden has a shortcut. */
  enable(self, "compare.race", idle && (is_race ? is_ready : has_data));
  enable(self, "compare.start", idle && (is_race ? has_data : is_ready));
  enable(self, "compare.stop", !idle);
  enable(self, "compare.add-variant", has_data);
  enable(self, "compare.add-file", idle);
  enable(self, "compare.add-open-data", has_data);
  enable(self, "compare.from-runs",
         idle && g_list_model_get_n_items(cas_session_get_runs(session)) > 0);
  enable(self, "compare.open", idle);
  enable(self, "compare.gedeon", idle);
  enable(self, "compare.resume", idle && study && cas_study_is_unfinished(study));
  enable(self, "compare.train-winner",
         idle && !cas_session_get_training(session) &&
             cas_result_view_get_winner(self->result).entrant >= 0);
  enable(self, "compare.report", has_results);
  enable(self, "compare.report-folder", has_results);
  enable(self, "compare.animation", has_results && study->plan->is_race);
  enable(self, "compare.splits", takes_outside);
  enable(self, "compare.outside", takes_outside);
  gtk_stack_set_visible_child_name(self->controls, idle ? "idle" : "busy");
}

/* Timing runs costs time, so it is done only where the answer can be seen. */
static void check_form(CasComparePage *self) {
  if (!cas_session_of(self))
    return;
  CasStudyKind kind = cas_compare_form_get_kind(self->form);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasStudyRequest) request = read_form(self, &error);
  if (request && kind != CAS_STUDY_RACE && gtk_widget_get_mapped(GTK_WIDGET(self)) &&
      !cas_study_model_is_busy(model_of(self)))
    cas_estimate_line_estimate(self->estimate, g_steal_pointer(&request));
  else
    cas_estimate_line_object(self->estimate, error ? error->message : NULL);
  gtk_widget_set_visible(self->race_button, kind == CAS_STUDY_RACE);
  gtk_widget_set_visible(self->compare_button, kind != CAS_STUDY_RACE);
  gtk_button_set_label(GTK_BUTTON(self->compare_button),
                       kind == CAS_STUDY_SWEEP ? _("Start the Sweep") : _("Start the Comparison"));
  update_actions(self);
}

static void on_unmapped(CasComparePage *self) {
  cas_estimate_line_object(self->estimate, NULL);
}

static gboolean show_progress(gpointer page) {
  CasComparePage *self = page;
  CasStudyModel *model = model_of(self);
  gtk_progress_bar_set_text(self->progress, cas_study_model_get_activity(model));
  if (cas_study_model_is_running(model) || cas_study_model_get_fraction(model) > 0)
    gtk_progress_bar_set_fraction(self->progress, cas_study_model_get_fraction(model));
  else
    gtk_progress_bar_pulse(self->progress);
  return G_SOURCE_CONTINUE;
}

static void on_study_changed(CasComparePage *self, CasStudyModel *model) {
  gboolean is_busy = cas_study_model_is_busy(model);
  if (is_busy)
    show_progress(self);
  if (is_busy == self->was_busy)
    return;
  self->was_busy = is_busy;
  g_clear_handle_id(&self->pulse, g_source_remove);
  if (is_busy)
    self->pulse = g_timeout_add(PULSE_MILLISECONDS, show_progress, self);
  check_form(self);
}

static void show_result(CasComparePage *self) {
  gtk_stack_set_visible_child_name(self->stack, "result");
}

static void show_kept(CasSessionPage *page) {
  gtk_stack_set_visible_child_name(CAS_COMPARE_PAGE(page)->stack, "kept");
}

static void on_kept_chosen(CasComparePage *self, const char *folder) {
  const CasStudy *study = cas_study_model_get_study(model_of(self));
  if (study && g_strcmp0(study->folder, folder) == 0 && cas_study_model_is_busy(model_of(self)))
    show_result(self);
  else
    cas_study_model_open(model_of(self), folder);
}

static void start(CasComparePage *self) {
  g_autoptr(GError) error = NULL;
  cas_compare_form_commit(self->form);
  CasStudyRequest *request = read_form(self, &error);
  if (request)
    cas_study_model_start(model_of(self), request);
  else
    complain(self, _("The Study Could Not Start"), error);
}

static void start_race(CasSessionPage *page) {
  cas_compare_form_set_kind(CAS_COMPARE_PAGE(page)->form, CAS_STUDY_RACE);
  start(CAS_COMPARE_PAGE(page));
}

static void start_study(CasSessionPage *page) {
  CasComparePage *self = CAS_COMPARE_PAGE(page);
  if (cas_compare_form_get_kind(self->form) == CAS_STUDY_RACE)
    cas_compare_form_set_kind(self->form, CAS_STUDY_COMPARISON);
  start(self);
}

static void stop(CasSessionPage *page) {
  cas_study_model_stop(model_of(page));
}

static void resume(CasSessionPage *page) {
  cas_study_model_resume(model_of(page), open_source(page));
}

static void train_winner(CasSessionPage *page) {
  cas_study_model_find_data(model_of(page),
                            cas_result_view_get_winner(CAS_COMPARE_PAGE(page)->result),
                            open_source(page));
}

static void add_variant(CasSessionPage *page) {
  CasExperiment experiment = {0};
  g_autoptr(GError) error = NULL;
  g_autoptr(CasSettings) settings =
      cas_method_read(cas_session_get_method(cas_session_of(page)), &experiment, &error);
  if (!settings) {
    complain(page, _("Check the Train Page’s Settings"), error);
    return;
  }
  g_autofree char *id = cas_entrant_id(experiment.algorithm, experiment.preset, settings,
                                       cas_data_model_get_problem(data_of(page))->task);
  cas_compare_form_add(CAS_COMPARE_PAGE(page)->form, id);
}

static void on_data_file(GtkWidget *page, const char *path) {
  cas_study_model_read_data(model_of(page), path);
}

static void add_file(CasSessionPage *page) {
  cas_ask_data_file(GTK_WIDGET(page), _("Add a Data Set"), on_data_file);
}

static void on_data_read(CasComparePage *self, const CasStudySource *source) {
  cas_compare_form_add_data(self->form, cas_study_source_new(source->choices, source->problem));
}

static void add_open_data(CasSessionPage *page) {
  cas_compare_form_add_data(CAS_COMPARE_PAGE(page)->form, open_source(page));
}

static void compare_runs(CasSessionPage *page) {
  cas_study_model_compare_runs(model_of(page), cas_session_get_runs(cas_session_of(page)));
}

static const struct {
  const char *name;
  void (*activate)(CasSessionPage *page);
} actions[] = {
    {"compare.race", start_race},
    {"compare.start", start_study},
    {"compare.stop", stop},
    {"compare.add-variant", add_variant},
    {"compare.add-file", add_file},
    {"compare.add-open-data", add_open_data},
    {"compare.from-runs", compare_runs},
    {"compare.open", cas_ask_for_study},
    {"compare.gedeon", cas_ask_for_proben1},
    {"compare.list", show_kept},
    {"compare.resume", resume},
    {"compare.train-winner", train_winner},
    {"compare.report", cas_ask_for_report},
    {"compare.report-folder", cas_ask_for_report_folder},
    {"compare.animation", cas_ask_for_animation},
    {"compare.splits", cas_ask_for_splits},
    {"compare.outside", cas_ask_for_outside_results},
};

static void on_action(GtkWidget *page, const char *name, G_GNUC_UNUSED GVariant *parameter) {
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(actions[i].name, name))
      actions[i].activate(CAS_SESSION_PAGE(page));
}

static void constructed(GObject *page) {
  CasComparePage *self = CAS_COMPARE_PAGE(page);
  G_OBJECT_CLASS(cas_compare_page_parent_class)->constructed(page);
  cas_kept_list_follow(self->kept, model_of(page));
  cas_result_view_follow(self->result, model_of(page));
  g_object_connect(model_of(page), "swapped-object-signal::changed", on_study_changed, page,
                   "swapped-object-signal::adopted", show_result, page,
                   "swapped-object-signal::data-read", on_data_read, page,
                   "swapped-object-signal::data-found", cas_train_entrant, page, NULL);
  g_object_connect(data_of(page), "swapped-object-signal::busy", check_form, page,
                   "swapped-object-signal::changed", check_form, page, NULL);
  g_signal_connect_object(cas_session_of(page), "changed", G_CALLBACK(update_actions), page,
                          G_CONNECT_SWAPPED);
  CasMethod *method = cas_session_get_method(cas_session_of(page));
  g_signal_connect_object(method, "limited", G_CALLBACK(cas_compare_form_limit), self->form,
                          G_CONNECT_SWAPPED);
  cas_compare_form_limit(self->form, method);
}

static void dispose(GObject *page) {
  g_clear_handle_id(&CAS_COMPARE_PAGE(page)->pulse, g_source_remove);
  G_OBJECT_CLASS(cas_compare_page_parent_class)->dispose(page);
}

static void cas_compare_page_class_init(CasComparePageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->constructed = constructed;
  G_OBJECT_CLASS(class)->dispose = dispose;
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget, actions[i].name, NULL, on_action);
  g_type_ensure(cas_compare_form_get_type());
  g_type_ensure(cas_estimate_line_get_type());
  g_type_ensure(cas_kept_list_get_type());
  g_type_ensure(cas_result_view_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/compare-page"));
  gtk_widget_class_bind_template_child(widget, CasComparePage, form);
  gtk_widget_class_bind_template_child(widget, CasComparePage, estimate);
  gtk_widget_class_bind_template_child(widget, CasComparePage, race_button);
  gtk_widget_class_bind_template_child(widget, CasComparePage, compare_button);
  gtk_widget_class_bind_template_child(widget, CasComparePage, controls);
  gtk_widget_class_bind_template_child(widget, CasComparePage, progress);
  gtk_widget_class_bind_template_child(widget, CasComparePage, stack);
  gtk_widget_class_bind_template_child(widget, CasComparePage, kept);
  gtk_widget_class_bind_template_child(widget, CasComparePage, result);
  gtk_widget_class_bind_template_callback(widget, check_form);
  gtk_widget_class_bind_template_callback(widget, on_unmapped);
  gtk_widget_class_bind_template_callback(widget, update_actions);
  gtk_widget_class_bind_template_callback(widget, on_kept_chosen);
}

static void cas_compare_page_init(CasComparePage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
