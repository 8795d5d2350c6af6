#include "app/compare/result-view.h"

#include "app/compare/race-view.h"
#include "app/compare/study-view.h"
#include "app/session/data-model.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "study/kept.h"
#include "study/standings.h"

struct _CasResultView {
  AdwBin parent;
  GtkLabel *study_title, *study_details;
  GtkDropDown *dataset;
  GtkWidget *resume_button, *winner_button;
  GtkStack *kinds;
  CasStudyView *study_view;
  CasRaceView *race_view;

  CasStudyModel *model;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasResultView, cas_result_view, ADW_TYPE_BIN)

static int chosen_dataset(CasResultView *self, const CasStudy *study) {
  return (int)MIN(gtk_drop_down_get_selected(self->dataset), study->plan->datasets->len - 1);
}

CasJob cas_result_view_get_winner(CasResultView *self) {
  const CasStudy *study = cas_study_model_get_study(self->model);
  int dataset = study ? chosen_dataset(self, study) : 0;
  return (CasJob){dataset, study ? cas_sweep_winner(study, dataset) : -1, 0};
}

gboolean cas_study_is_unfinished(const CasStudy *study) {
  return study->folder && !study->plan->is_race && study->n_done < study->n_jobs;
}

static char *describe(const CasStudy *study, int dataset) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  g_autofree char *name = cas_plan_name(study->plan);
  g_autofree char *runs =
      study->plan->is_race ? g_strdup_printf(_("seed %lld"), (long long)study->plan->first_seed)
      : study->n_done < study->n_jobs
          ? g_strdup_printf(_("%d of %d runs"), study->n_done, study->n_jobs)
          : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d run", "%d runs", study->n_done),
                            study->n_done);
  g_autofree char *question = data->question ? cas_without_options(data->question) : NULL;
  return g_strjoin(" · ", name, runs, question, NULL);
}

static void refresh(CasResultView *self) {
  const CasStudy *study = cas_study_model_get_study(self->model);
  if (!study || self->updating)
    return;
  int dataset = chosen_dataset(self, study);
  g_autofree char *details = describe(study, dataset);
  if (!g_str_equal(details, gtk_label_get_text(self->study_details))) {
    gtk_label_set_text(self->study_details, details);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->study_details), details);
  }
  gtk_widget_set_visible(self->resume_button, cas_study_is_unfinished(study) &&
                                                  !cas_study_model_is_running(self->model));
  gtk_widget_set_visible(self->winner_button, cas_result_view_get_winner(self).entrant >= 0);
  if (!study->plan->is_race)
    cas_study_view_show(self->study_view, study, dataset);
}

static void on_data_chosen(CasResultView *self) {
  if (self->updating)
    return;
  refresh(self);
  g_signal_emit_by_name(self, "data-chosen");
}

static void on_adopted(CasResultView *self) {
  const CasStudyPlan *plan = cas_study_model_get_study(self->model)->plan;
  g_autofree char *data = cas_plan_data_names(plan);
  g_autofree char *title =
      g_strdup_printf(_("%s on %s"), cas_study_kind_label(cas_plan_kind(plan)), data);
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    gtk_string_list_append(names, cas_plan_data(plan, dataset)->name);
  self->updating = TRUE;
  gtk_drop_down_set_model(self->dataset, G_LIST_MODEL(names));
  self->updating = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self->dataset), plan->datasets->len > 1);
  gtk_label_set_text(self->study_title, title);
  gtk_stack_set_visible_child_name(self->kinds, plan->is_race ? "race" : "study");
}

static void on_run_chosen(CasResultView *self, const CasJob *job) {
  cas_study_model_open_run(self->model, *job);
}

void cas_result_view_follow(CasResultView *self, CasStudyModel *model) {
  self->model = g_object_ref(model);
  cas_race_view_follow(self->race_view, cas_study_model_get_replay(model));
  g_signal_connect_object(model, "adopted", G_CALLBACK(on_adopted), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(model, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  g_clear_object(&CAS_RESULT_VIEW(object)->model);
  G_OBJECT_CLASS(cas_result_view_parent_class)->finalize(object);
}

static void cas_result_view_class_init(CasResultViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("data-chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_type_ensure(cas_study_view_get_type());
  g_type_ensure(cas_race_view_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/result-view"));
  gtk_widget_class_bind_template_child(widget, CasResultView, study_title);
  gtk_widget_class_bind_template_child(widget, CasResultView, study_details);
  gtk_widget_class_bind_template_child(widget, CasResultView, dataset);
  gtk_widget_class_bind_template_child(widget, CasResultView, resume_button);
  gtk_widget_class_bind_template_child(widget, CasResultView, winner_button);
  gtk_widget_class_bind_template_child(widget, CasResultView, kinds);
  gtk_widget_class_bind_template_child(widget, CasResultView, study_view);
  gtk_widget_class_bind_template_child(widget, CasResultView, race_view);
  gtk_widget_class_bind_template_callback(widget, on_data_chosen);
  gtk_widget_class_bind_template_callback(widget, on_run_chosen);
}

static void cas_result_view_init(CasResultView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
