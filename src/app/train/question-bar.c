#include "app/train/question-bar.h"

#include "app/widgets/column-picker.h"
#include "app/widgets/template.h"
#include "core/error.h"

struct _CasQuestionBar {
  AdwBin parent;
  CasColumnPicker *target;
  GtkLabel *sources;
  GtkDropDown *task;
  GtkWidget *guess, *modes, *task_line, *horizon_line;
  GtkToggleButton *rows_mode, *forecast_mode, *sequences_mode;
  GtkLabel *verb, *ahead;
  GtkSpinButton *horizon;

  CasDataModel *model;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasQuestionBar, cas_question_bar, ADW_TYPE_BIN)

static void show_mode(CasQuestionBar *self, const CasDataState *state) {
  const CasDataChoices *choices = state->choices;
  gboolean forecasts = choices->horizon > 0;
  gboolean has_sequences =
      !state->table->sequence_column &&
      (choices->as_sequences || (state->draft->group_column >= 0 && !forecasts));
  gtk_widget_set_visible(self->modes, state->series.is_offered || has_sequences);
  gtk_widget_set_visible(GTK_WIDGET(self->forecast_mode), state->series.is_offered);
  gtk_widget_set_visible(GTK_WIDGET(self->sequences_mode), has_sequences);
  gtk_toggle_button_set_active(forecasts               ? self->forecast_mode
                               : choices->as_sequences ? self->sequences_mode
                                                       : self->rows_mode,
                               TRUE);
  gtk_label_set_text(self->verb, forecasts ? C_("before a column’s name", "Forecast")
                                           : C_("before a column’s name", "Predict"));
  gtk_widget_set_visible(self->task_line, !forecasts);
  gtk_widget_set_visible(self->horizon_line, forecasts);
  /* Setting the same value would wipe out a number that is half typed. */
  if (forecasts && choices->horizon != gtk_spin_button_get_value_as_int(self->horizon))
    gtk_spin_button_set_value(self->horizon, choices->horizon);
  gtk_label_set_text(self->ahead, g_dngettext(GETTEXT_PACKAGE, "step ahead", "steps ahead",
                                              MAX(choices->horizon, 1)));
}

static void on_mode_chosen(CasQuestionBar *self, GtkToggleButton *button) {
  if (self->updating || !self->model || !gtk_toggle_button_get_active(button))
    return;
  CasDataChoices *choices = cas_data_model_edit(self->model);
  choices->horizon = button == self->forecast_mode
                         ? cas_data_model_get_state(self->model)->series.usual_horizon
                         : 0;
  choices->as_sequences = button == self->sequences_mode;
  g_clear_pointer(&choices->time, g_free);
  g_clear_pointer(&choices->known_ahead, g_strfreev);
  cas_data_model_apply(self->model, FALSE);
}

static void on_horizon_chosen(CasQuestionBar *self) {
  if (self->updating || !self->model || !gtk_toggle_button_get_active(self->forecast_mode))
    return;
  cas_data_model_edit(self->model)->horizon = gtk_spin_button_get_value_as_int(self->horizon);
  cas_data_model_apply(self->model, FALSE);
}

/* A number counts as it is typed, so that a click on Train, or its shortcut, finds it ready. */
static void on_horizon_typed(CasQuestionBar *self) {
  guint64 typed = 0;
  if (g_ascii_string_to_unsigned(gtk_editable_get_text(GTK_EDITABLE(self->horizon)), 10, 1,
                                 CAS_MAX_HORIZON, &typed, NULL) &&
      (int)typed != gtk_spin_button_get_value_as_int(self->horizon))
    gtk_spin_button_set_value(self->horizon, (double)typed);
}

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
  show_mode(self, cas_data_model_get_state(self->model));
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
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, modes);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, task_line);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, horizon_line);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, rows_mode);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, forecast_mode);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, sequences_mode);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, verb);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, ahead);
  gtk_widget_class_bind_template_child(widget, CasQuestionBar, horizon);
  gtk_widget_class_bind_template_callback(widget, on_target_chosen);
  gtk_widget_class_bind_template_callback(widget, on_task_chosen);
  gtk_widget_class_bind_template_callback(widget, on_mode_chosen);
  gtk_widget_class_bind_template_callback(widget, on_horizon_chosen);
  gtk_widget_class_bind_template_callback(widget, on_horizon_typed);
}

static void cas_question_bar_init(CasQuestionBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_spin_button_set_range(self->horizon, 1, CAS_MAX_HORIZON);
}
