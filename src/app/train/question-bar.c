#include "app/train/question-bar.h"

#include "app/widgets/column-picker.h"
#include "app/widgets/template.h"
#include "core/error.h"

struct _CasQuestionBar {
  AdwBin parent;
  CasColumnPicker *target;
  GtkLabel *sources;
  GtkDropDown *task;
  GtkWidget *guess;

  CasDataModel *model;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasQuestionBar, cas_question_bar, ADW_TYPE_BIN)

static void on_changed(CasQuestionBar *self) {
  const CasProblem *problem = cas_data_model_get_state(self->model)->draft;
  gtk_widget_set_visible(GTK_WIDGET(self), problem != NULL);
  if (!problem) {
    cas_column_picker_show(self->target, NULL, "");
    return;
  }
  g_autofree char *target = problem->n_targets > 1
                                ? g_strdup_printf(_("%d columns"), problem->n_targets)
                                : g_strdup(cas_table_column(problem->table, problem->target)->name);
  g_autofree char *sources = cas_describe_sources(problem);
  cas_column_picker_show(self->target, problem->table, target);
  gtk_label_set_text(self->sources, sources);
  gtk_widget_set_visible(self->guess, problem->target_guessed);
  self->updating = TRUE;
  gtk_drop_down_set_selected(self->task, problem->task == CAS_TASK_REGRESSION);
  self->updating = FALSE;
}

static void on_target_chosen(CasQuestionBar *self, const char *name) {
  cas_data_choices_set_role(cas_data_model_edit(self->model), (const char *[]){name, NULL},
                            CAS_ROLE_TARGET);
  cas_data_model_apply(self->model, FALSE);
}

static void on_task_chosen(CasQuestionBar *self) {
  if (self->updating || !self->model)
    return;
  cas_data_model_edit(self->model)->task =
      gtk_drop_down_get_selected(self->task) ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
  cas_data_model_apply(self->model, FALSE);
}

void cas_question_bar_set_model(CasQuestionBar *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  g_clear_object(&CAS_QUESTION_BAR(object)->model);
  G_OBJECT_CLASS(cas_question_bar_parent_class)->dispose(object);
}

static void cas_question_bar_class_init(CasQuestionBarClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_column_picker_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/question-bar"));
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, target);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, sources);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, task);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, guess);
  gtk_widget_class_bind_template_callback(widget, on_target_chosen);
  gtk_widget_class_bind_template_callback(widget, on_task_chosen);
}

static void cas_question_bar_init(CasQuestionBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
