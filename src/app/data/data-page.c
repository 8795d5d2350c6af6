#include "app/data/data-page.h"

#include "app/data/data-chart.h"
#include "app/data/data-columns.h"
#include "app/data/data-form.h"
#include "app/data/data-grid.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define MAX_NAMED_CLASSES 4

struct _CasDataPage {
  CasSessionPage parent;
  GtkStack *presence;
  GtkStack *outcome;
  GtkLabel *failure;
  CasDataForm *form;
  GtkWidget *banner;
  GtkLabel *objection;
  GtkWidget *repairs;
  GtkLabel *target_title, *target_text, *split_text, *remark_text, *shape;
  CasDataChart *target_chart, *split_chart;
  GtkStack *tables;
  CasDataColumns *columns;
  CasDataGrid *cells;

  CasDataModel *model; /* the session's */
};

G_DEFINE_FINAL_TYPE(CasDataPage, cas_data_page, cas_session_page_get_type())

static char *describe_classes(const CasProblem *problem) {
  const int *counts = (const int *)problem->class_rows->data;
  GString *text = g_string_new(NULL);
  int fewest = G_MAXINT;
  int most = 0;
  for (guint i = 0; i < problem->classes->len; i++) {
    fewest = MIN(fewest, counts[i]);
    most = MAX(most, counts[i]);
    g_string_append_printf(text, "%s%s:\u00a0%d", i ? " · " : "",
                           (const char *)problem->classes->pdata[i], counts[i]);
  }
  if (problem->classes->len > MAX_NAMED_CLASSES)
    g_string_printf(text, _("%u classes of %d to %d rows"), problem->classes->len, fewest, most);
  return g_string_free(text, FALSE);
}

static void show_target(CasDataPage *self, const CasDataState *state) {
  const CasProblem *problem = state->draft;
  gboolean classify = problem->task == CAS_TASK_CLASSIFICATION;
  const CasHistogram *histogram =
      (const CasHistogram *)g_bytes_get_data(state->histograms, NULL) + problem->target;
  const CasSpread *spread =
      (const CasSpread *)g_bytes_get_data(state->spreads, NULL) + problem->target;
  const char *name = cas_table_column(state->table, problem->target)->name;
  g_autofree char *title = g_strdup_printf(_("Target: %s"), name);
  g_autofree char *text = NULL;
  if (classify)
    text = describe_classes(problem);
  else if (problem->n_targets > 1)
    text = g_strdup_printf(_("The first of %d targets"), problem->n_targets);
  else
    text = g_strdup_printf(_("%.6g to %.6g, mean %.4g"), spread->low, spread->high, spread->mean);
  gtk_label_set_text(self->target_title, title);
  gtk_label_set_text(self->target_text, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->target_text), text);
  cas_data_chart_set_counts(self->target_chart,
                            classify ? (const int *)problem->class_rows->data : histogram->counts,
                            classify ? (int)problem->class_rows->len : histogram->n_bins);
}

static const char *describe_split(const CasProblem *problem) {
  if (problem->n_dealt == 0)
    return _("As the data gives it");
  if (problem->n_dealt < problem->table->n_rows)
    return _("Partly given, partly drawn by the seed");
  return problem->groups ? _("Drawn by the seed, in whole groups") : _("Drawn by the seed");
}

static void show_overview(CasDataPage *self, const CasDataState *state) {
  const GPtrArray *remarks = state->draft->remarks;
  g_autoptr(GString) text = g_string_new(NULL);
  if (remarks->len == 0)
    g_string_assign(text, state->draft->objection ? _("Nothing else stands out.")
                                                  : _("Nothing stands out."));
  for (guint i = 0; i < remarks->len; i++)
    g_string_append_printf(text, "%s• %s", i ? "\n" : "", (const char *)remarks->pdata[i]);
  g_autofree char *plain = cas_without_options(text->str);
  gtk_label_set_text(self->remark_text, plain);
  g_string_printf(text, _("%d training · %d validation · %d test\n%s"), state->part_rows[CAS_TRAIN],
                  state->part_rows[CAS_VALIDATION], state->part_rows[CAS_TEST],
                  describe_split(state->draft));
  gtk_label_set_text(self->split_text, text->str);
  cas_data_chart_set_counts(self->split_chart, state->part_rows, CAS_N_PARTS);
  g_autofree char *shape = cas_describe_problem(state->draft);
  gtk_label_set_text(self->shape, shape);
  show_target(self, state);
}

/* The column that the objection points at, or -1. */
static int find_misread(const CasDataState *state) {
  for (int c = 0; state->draft && state->draft->misread && c < (int)state->table->columns->len; c++)
    if (cas_table_column(state->table, c)->problem && state->draft->roles[c] != CAS_ROLE_IGNORE)
      return c;
  return -1;
}

static void on_changed(CasDataPage *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const char *objection = cas_data_state_objection(state);
  g_autofree char *text = cas_without_options(objection ? objection : "");
  gtk_stack_set_visible_child_name(self->presence, "open");
  gtk_stack_set_visible_child_name(self->outcome, state->table ? "read" : "failed");
  gtk_label_set_text(state->table ? self->objection : self->failure, text);
  gtk_widget_set_visible(self->banner, objection && state->table);
  gtk_widget_set_visible(self->repairs, find_misread(state) >= 0);
  if (state->table && state->draft)
    show_overview(self, state);
}

/* New data starts at its first cell, or at the stray word that keeps it from being used. */
static void on_opened(CasDataPage *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  int index = find_misread(state);
  GHashTable *strays = index >= 0 ? cas_table_column(state->table, index)->strays : NULL;
  int row = 0;
  while (strays && row < state->table->n_rows &&
         !g_hash_table_contains(strays, GINT_TO_POINTER(row)))
    row++;
  cas_data_grid_scroll_to(self->cells, row, index);
  gtk_stack_set_visible_child_name(self->tables, strays ? "rows" : "columns");
}

static void repair(CasDataPage *self, gboolean as_numbers) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const char *const names[] = {cas_table_column(state->table, find_misread(state))->name, NULL};
  if (as_numbers)
    cas_data_choices_set_type(cas_data_model_edit(self->model), names, CAS_COLUMN_NUMBER);
  else
    cas_data_choices_set_role(cas_data_model_edit(self->model), names, CAS_ROLE_IGNORE);
  cas_data_model_apply(self->model, as_numbers);
}

static void on_read_as_numbers(CasDataPage *self) {
  repair(self, TRUE);
}

static void on_leave_out(CasDataPage *self) {
  repair(self, FALSE);
}

static void constructed(GObject *object) {
  CasDataPage *self = CAS_DATA_PAGE(object);
  G_OBJECT_CLASS(cas_data_page_parent_class)->constructed(object);
  CasDataModel *model = self->model = cas_session_get_data(cas_session_of(self));
  cas_data_form_set_model(self->form, model);
  cas_data_columns_set_model(self->columns, model);
  cas_data_grid_set_model(self->cells, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(model, "opened", G_CALLBACK(on_opened), self, G_CONNECT_SWAPPED);
}

static void cas_data_page_class_init(CasDataPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->constructed = constructed;
  g_type_ensure(cas_data_chart_get_type());
  g_type_ensure(cas_data_columns_get_type());
  g_type_ensure(cas_data_form_get_type());
  g_type_ensure(cas_data_grid_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data/data-page"));
  gtk_widget_class_bind_template_child(widget, CasDataPage, presence);
  gtk_widget_class_bind_template_child(widget, CasDataPage, outcome);
  gtk_widget_class_bind_template_child(widget, CasDataPage, failure);
  gtk_widget_class_bind_template_child(widget, CasDataPage, form);
  gtk_widget_class_bind_template_child(widget, CasDataPage, banner);
  gtk_widget_class_bind_template_child(widget, CasDataPage, objection);
  gtk_widget_class_bind_template_child(widget, CasDataPage, repairs);
  gtk_widget_class_bind_template_child(widget, CasDataPage, target_title);
  gtk_widget_class_bind_template_child(widget, CasDataPage, target_text);
  gtk_widget_class_bind_template_child(widget, CasDataPage, split_text);
  gtk_widget_class_bind_template_child(widget, CasDataPage, remark_text);
  gtk_widget_class_bind_template_child(widget, CasDataPage, shape);
  gtk_widget_class_bind_template_child(widget, CasDataPage, target_chart);
  gtk_widget_class_bind_template_child(widget, CasDataPage, split_chart);
  gtk_widget_class_bind_template_child(widget, CasDataPage, tables);
  gtk_widget_class_bind_template_child(widget, CasDataPage, columns);
  gtk_widget_class_bind_template_child(widget, CasDataPage, cells);
  gtk_widget_class_bind_template_callback(widget, on_read_as_numbers);
  gtk_widget_class_bind_template_callback(widget, on_leave_out);
}

static void cas_data_page_init(CasDataPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_data_chart_set_stacked(self->split_chart);
}
