#include "app/data-panel.h"

#include "app/application.h"
#include "app/choice-row.h"
#include "core/error.h"

#define MAX_REMARKS 6

struct _CasDataPanel {
  AdwBin parent;
  GtkLabel *summary;
  AdwComboRow *target;
  AdwComboRow *task;
  GtkLabel *remarks;

  CasTable *table;
  CasProblem *problem;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasDataPanel, cas_data_panel, ADW_TYPE_BIN)

/* A table with several targets offers them together, ahead of its columns. */
static guint first_column_choice(CasDataPanel *self) {
  return self->table->n_targets > 1;
}

static char *describe(const CasProblem *problem) {
  int n_inputs = 0;
  for (guint c = 0; c < problem->table->columns->len; c++)
    n_inputs += problem->roles[c] == CAS_ROLE_INPUT;
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  g_dngettext(GETTEXT_PACKAGE, "%u rows, %d input", "%u rows, %d inputs", n_inputs),
                  problem->rows->len, n_inputs);
  if (problem->task == CAS_TASK_CLASSIFICATION)
    g_string_append_printf(text, _(", %u classes"), problem->classes->len);
  return g_string_free(text, FALSE);
}

static char *join_remarks(const GPtrArray *remarks) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < MIN(remarks->len, MAX_REMARKS); i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (const char *)remarks->pdata[i]);
  if (remarks->len > MAX_REMARKS)
    g_string_append_printf(text, _("\n(and %u more)"), remarks->len - MAX_REMARKS);
  return g_string_free(text, FALSE);
}

static void settle(CasDataPanel *self, const CasTaskOptions *options) {
  g_autoptr(GError) error = NULL;
  g_clear_pointer(&self->problem, cas_problem_unref);
  self->problem = cas_problem_new(self->table, options, &error);
  g_autofree char *summary = self->problem ? describe(self->problem) : NULL;
  g_autofree char *remarks =
      self->problem ? join_remarks(self->problem->remarks) : g_strdup(error->message);
  gtk_label_set_text(self->summary, summary ? summary : "");
  gtk_label_set_text(self->remarks, remarks);
  gtk_widget_set_visible(GTK_WIDGET(self->remarks), *remarks != '\0');
  gtk_widget_set_css_classes(GTK_WIDGET(self->remarks),
                             (const char *[]){"caption", error ? "error" : "dim-label", NULL});
  self->updating = TRUE;
  if (self->problem)
    adw_combo_row_set_selected(self->task, self->problem->task == CAS_TASK_REGRESSION);
  self->updating = FALSE;
  g_signal_emit_by_name(self, "changed");
}

static void on_chosen(CasDataPanel *self, G_GNUC_UNUSED GParamSpec *property, AdwComboRow *row) {
  if (self->updating || !self->table)
    return;
  int column = (int)(adw_combo_row_get_selected(self->target) - first_column_choice(self));
  CasTaskOptions options = {.target =
                                column >= 0 ? cas_table_column(self->table, column)->name : NULL};
  if (row == self->task)
    options.task = adw_combo_row_get_selected(row) ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
  settle(self, &options);
}

void cas_data_panel_set_table(CasDataPanel *self, CasTable *table) {
  g_clear_pointer(&self->table, cas_table_unref);
  self->table = cas_table_ref(table);
  settle(self, &(CasTaskOptions){0});

  GtkStringList *names = gtk_string_list_new(NULL);
  if (first_column_choice(self))
    gtk_string_list_take(names, g_strdup_printf(_("All %d outputs"), table->n_targets));
  for (int c = 0; c < (int)table->columns->len; c++)
    gtk_string_list_append(names, cas_table_column(table, c)->name);
  guint target = self->problem ? (guint)self->problem->target : table->columns->len - 1;
  self->updating = TRUE;
  cas_choice_row_fill(self->target, names, first_column_choice(self) ? 0 : target);
  self->updating = FALSE;
  gtk_widget_show(GTK_WIDGET(self));
}

CasProblem *cas_data_panel_get_problem(CasDataPanel *self) {
  return self->problem;
}

static void finalize(GObject *object) {
  CasDataPanel *self = CAS_DATA_PANEL(object);
  g_clear_pointer(&self->problem, cas_problem_unref);
  g_clear_pointer(&self->table, cas_table_unref);
  G_OBJECT_CLASS(cas_data_panel_parent_class)->finalize(object);
}

static void cas_data_panel_class_init(CasDataPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data-panel"));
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
