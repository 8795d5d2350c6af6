#include "app/compare/compare-page.h"

#include "app/compare/compare-form.h"
#include "app/compare/study-view.h"
#include "app/session/data-command.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/template.h"
#include "core/error.h"

struct _CasComparePage {
  CasSessionPage parent;
  CasCompareForm *form;
  GtkStack *controls;
  GtkProgressBar *progress;
  GtkStack *stack;
  CasStudyView *view;
};

G_DEFINE_FINAL_TYPE(CasComparePage, cas_compare_page, cas_session_page_get_type())

static CasStudyModel *model_of(gpointer page) {
  return cas_session_get_study(cas_session_of(page));
}

static CasDataModel *data_of(gpointer page) {
  return cas_session_get_data(cas_session_of(page));
}

static void complain(CasComparePage *self, const char *heading, const GError *error) {
  cas_messages_error(cas_session_get_messages(cas_session_of(self)), heading, error->message);
}

static void update_actions(CasComparePage *self, CasSession *session) {
  GtkWidget *widget = GTK_WIDGET(self);
  const CasStudy *study = cas_study_model_get_study(model_of(self));
  gboolean idle = !cas_study_model_is_busy(model_of(self));
  gboolean has_data = cas_data_model_get_problem(data_of(self)) != NULL;
  gboolean has_runs = g_list_model_get_n_items(cas_session_get_runs(session)) > 0;
  gtk_widget_action_set_enabled(widget, "compare.start", idle && has_data);
  gtk_widget_action_set_enabled(widget, "compare.stop", cas_study_model_is_running(model_of(self)));
  gtk_widget_action_set_enabled(widget, "compare.add-variant", has_data);
  gtk_widget_action_set_enabled(widget, "compare.from-runs", idle && has_runs);
  gtk_widget_action_set_enabled(widget, "compare.open", idle);
  gtk_widget_action_set_enabled(widget, "compare.gedeon", idle);
  gtk_widget_action_set_enabled(widget, "compare.report", idle && study && study->n_done > 0);
  gtk_stack_set_visible_child_name(self->controls, idle ? "idle" : "busy");
}

static void on_study_changed(CasComparePage *self, CasStudyModel *model) {
  const CasStudy *study = cas_study_model_get_study(model);
  gtk_progress_bar_set_text(self->progress, cas_study_model_get_activity(model));
  gtk_progress_bar_set_fraction(self->progress, cas_study_model_get_fraction(model));
  if (!study)
    return;
  cas_study_view_show(self->view, study);
  gtk_stack_set_visible_child_name(self->stack, "study");
}

/* The device is the Train page's. */
static CasSettings *read_method(CasComparePage *self, CasExperiment *experiment) {
  g_autoptr(GError) error = NULL;
  CasSettings *settings =
      cas_method_read(cas_session_get_method(cas_session_of(self)), experiment, &error);
  if (!settings)
    complain(self, _("Check the Train Page’s Settings"), error);
  return settings;
}

static void start(CasComparePage *self) {
  CasExperiment experiment = {0};
  g_autoptr(GError) error = NULL;
  g_autoptr(CasSettings) settings = read_method(self, &experiment);
  CasStudyPlan *plan =
      settings ? cas_compare_form_read(self->form, experiment.device, &error) : NULL;
  if (error)
    complain(self, _("Nothing to Compare"), error);
  if (!plan)
    return;
  CasProblem *problem = cas_data_model_get_problem(data_of(self));
  CasDataChoices *choices = cas_data_choices_copy(cas_data_model_get_state(data_of(self))->choices);
  choices->for_preset |= cas_compare_form_has_preset(self->form) && problem->split_guessed;
  g_autofree char *data_options = cas_data_choices_as_options(choices);
  g_autofree char *study_options = plan->command;
  plan->command =
      g_strconcat("cascade-lab-cli compare", data_options, study_options, " --output study", NULL);
  cas_study_model_start(model_of(self), plan, choices, problem);
}

static void stop(CasComparePage *self) {
  cas_study_model_stop(model_of(self));
}

static void add_variant(CasComparePage *self) {
  CasExperiment experiment = {0};
  g_autoptr(CasSettings) settings = read_method(self, &experiment);
  g_autofree char *id = settings ? cas_entrant_id(experiment.algorithm, experiment.preset, settings,
                                                  cas_data_model_get_problem(data_of(self))->task)
                                 : NULL;
  if (id)
    cas_compare_form_add(self->form, id);
}

static void compare_runs(CasComparePage *self) {
  cas_study_model_compare_runs(model_of(self), cas_session_get_runs(cas_session_of(self)));
}

static void on_study_folder(GtkWidget *page, const char *folder) {
  cas_study_model_open(model_of(page), folder);
}

static void on_proben1_folder(GtkWidget *page, const char *folder) {
  cas_study_model_start_gedeon(model_of(page), folder);
}

static void on_report_folder(GtkWidget *page, const char *folder) {
  cas_study_model_write_report(model_of(page), folder);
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

static void on_run_chosen(CasComparePage *self, const CasJob *job) {
  cas_study_model_open_run(model_of(self), *job);
}

static const struct {
  const char *name;
  void (*activate)(CasComparePage *self);
} actions[] = {
    {"compare.start", start},
    {"compare.stop", stop},
    {"compare.add-variant", add_variant},
    {"compare.from-runs", compare_runs},
    {"compare.open", ask_study},
    {"compare.gedeon", ask_proben1},
    {"compare.report", ask_report},
};

static void on_action(GtkWidget *page, const char *name, G_GNUC_UNUSED GVariant *parameter) {
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(actions[i].name, name))
      actions[i].activate(CAS_COMPARE_PAGE(page));
}

static void constructed(GObject *page) {
  G_OBJECT_CLASS(cas_compare_page_parent_class)->constructed(page);
  g_signal_connect_object(cas_session_of(page), "changed", G_CALLBACK(update_actions), page,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(model_of(page), "changed", G_CALLBACK(on_study_changed), page,
                          G_CONNECT_SWAPPED);
  update_actions(CAS_COMPARE_PAGE(page), cas_session_of(page));
}

static void cas_compare_page_class_init(CasComparePageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->constructed = constructed;
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget, actions[i].name, NULL, on_action);
  g_type_ensure(cas_compare_form_get_type());
  g_type_ensure(cas_study_view_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/compare-page"));
  gtk_widget_class_bind_template_child(widget, CasComparePage, form);
  gtk_widget_class_bind_template_child(widget, CasComparePage, controls);
  gtk_widget_class_bind_template_child(widget, CasComparePage, progress);
  gtk_widget_class_bind_template_child(widget, CasComparePage, stack);
  gtk_widget_class_bind_template_child(widget, CasComparePage, view);
  gtk_widget_class_bind_template_callback(widget, on_run_chosen);
}

static void cas_compare_page_init(CasComparePage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
