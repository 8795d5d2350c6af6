#include "app/train/data-panel.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define MAX_REMARKS 2

struct _CasDataPanel {
  AdwBin parent;
  GtkLabel *summary;
  AdwComboRow *target;
  AdwComboRow *task;
  GtkLabel *remarks;

  CasDataModel *model;
  CasTable *listed;   /* whose columns the target row offers */
  int listed_targets; /* if several, they are offered together, ahead of the columns */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasDataPanel, cas_data_panel, ADW_TYPE_BIN)

static char *join_remarks(const GPtrArray *remarks) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < MIN(remarks->len, MAX_REMARKS); i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (const char *)remarks->pdata[i]);
  if (remarks->len > MAX_REMARKS)
    g_string_append_printf(text, _("\n(%u more on the Data page)"), remarks->len - MAX_REMARKS);
  return cas_without_options(text->str);
}

static void list_targets(CasDataPanel *self, const CasProblem *problem) {
  gboolean several = problem->n_targets > 1;
  guint selected = several ? 0 : problem->target;
  if (problem->table == self->listed && problem->n_targets == self->listed_targets) {
    adw_combo_row_set_selected(self->target, selected);
    return;
  }
  g_clear_pointer(&self->listed, cas_table_unref);
  self->listed = cas_table_ref(problem->table);
  self->listed_targets = problem->n_targets;
  GtkStringList *names = gtk_string_list_new(NULL);
  if (several)
    gtk_string_list_take(names, g_strdup_printf(_("%d columns"), problem->n_targets));
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    cas_append_name(names, cas_table_column(problem->table, c)->name);
  cas_choice_row_fill(self->target, names, selected);
}

static void on_changed(CasDataPanel *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const char *objection = cas_data_state_objection(state);
  g_autofree char *summary = objection ? g_strdup("") : cas_describe_problem(state->draft);
  g_autofree char *remarks =
      objection ? cas_without_options(objection) : join_remarks(state->draft->remarks);
  gtk_label_set_text(self->summary, summary);
  gtk_label_set_text(self->remarks, remarks);
  gtk_widget_set_visible(GTK_WIDGET(self->remarks), *remarks != '\0');
  gtk_widget_set_css_classes(GTK_WIDGET(self->remarks),
                             (const char *[]){"caption", objection ? "error" : "dim-label", NULL});
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->target)), state->draft != NULL);
  gtk_widget_show(GTK_WIDGET(self));
  if (!state->draft) {
    g_clear_pointer(&self->listed, cas_table_unref);
    return;
  }
  self->updating = TRUE;
  list_targets(self, state->draft);
  adw_combo_row_set_selected(self->task, state->draft->task == CAS_TASK_REGRESSION);
  self->updating = FALSE;
}

static void on_chosen(CasDataPanel *self, G_GNUC_UNUSED GParamSpec *property, AdwComboRow *row) {
  if (self->updating || !self->listed)
    return;
  int column = (int)adw_combo_row_get_selected(self->target) - (self->listed_targets > 1);
  CasDataChoices *choices = cas_data_model_edit(self->model);
  if (row == self->task)
    choices->task = adw_combo_row_get_selected(row) ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
  else if (column >= 0)
    cas_data_choices_set_role(choices,
                              (const char *[]){cas_table_column(self->listed, column)->name, NULL},
                              CAS_ROLE_TARGET);
  cas_data_model_apply(self->model, FALSE);
}

void cas_data_panel_set_model(CasDataPanel *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
  CasDataPanel *self = CAS_DATA_PANEL(object);
  g_clear_object(&self->model);
  g_clear_pointer(&self->listed, cas_table_unref);
  G_OBJECT_CLASS(cas_data_panel_parent_class)->dispose(object);
}

static void cas_data_panel_class_init(CasDataPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/data-panel"));
  gtk_widget_class_bind_template_child(widget, CasDataPanel, summary);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, target);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, task);
  gtk_widget_class_bind_template_child(widget, CasDataPanel, remarks);
  gtk_widget_class_bind_template_callback(widget, on_chosen);
}

static void cas_data_panel_init(CasDataPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  const char *const tasks[] = {_("Classification"), _("Regression"), NULL};
  cas_choice_row_fill(self->task, gtk_string_list_new(tasks), 0);
}
