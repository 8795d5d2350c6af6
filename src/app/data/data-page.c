#include "app/data/data-page.h"

#include "app/data/data-chart.h"
#include "app/data/data-columns.h"
#include "app/data/data-form.h"
#include "app/data/data-gallery.h"
#include "app/data/data-grid.h"
#include "app/widgets/remedies.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define MAX_NAMED_CLASSES 4

struct _CasDataPage {
  CasSessionPage parent;
  GtkStack *presence;
  GtkStack *outcome;
  GtkLabel *failure;
  CasDataForm *form;
  GtkWidget *banner, *remarks_card;
  GtkLabel *objection;
  CasRemedies *repairs, *rereadings, *suggestions; /* for an objection, a failure and remarks */
  GtkLabel *target_title, *target_text, *split_text, *split_reason, *remark_text, *shape;
  CasDataChart *target_chart, *split_chart;
  GtkStack *tables;
  CasDataGallery *gallery;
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
  if (problem->classes->len > MAX_NAMED_CLASSES && fewest == most)
    g_string_printf(text, _("%u classes of %d each"), problem->classes->len, most);
  else if (problem->classes->len > MAX_NAMED_CLASSES)
    g_string_printf(text,
                    problem->table->pictures ? _("%u classes of %d to %d pictures")
                                             : _("%u classes of %d to %d rows"),
                    problem->classes->len, fewest, most);
  return g_string_free(text, FALSE);
}

static void show_target(CasDataPage *self, const CasDataState *state) {
  const CasProblem *problem = state->draft;
  gboolean classify = problem->task == CAS_TASK_CLASSIFICATION;
  const CasHistogram *histogram =
      (const CasHistogram *)g_bytes_get_data(state->histograms, NULL) + problem->target;
  const CasSpread *spread =
      (const CasSpread *)g_bytes_get_data(state->spreads, NULL) + problem->target;
  const CasColumn *column = cas_table_column(state->table, problem->target);
  g_autofree char *title = g_strdup_printf(
      problem->target_guessed ? _("Guessed target: %s") : _("Target: %s"), column->name);
  g_autofree char *text = NULL;
  if (classify)
    text = describe_classes(problem);
  else if (problem->n_targets > 1)
    text = g_strdup_printf(_("The first of %d targets"), problem->n_targets);
  else
    text = cas_describe_values(column, spread);
  gtk_label_set_text(self->target_title, title);
  gtk_label_set_text(self->target_text, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->target_text), text);
  cas_data_chart_set_counts(self->target_chart,
                            classify ? (const int *)problem->class_rows->data : histogram->counts,
                            classify ? (int)problem->class_rows->len : histogram->n_bins);
}

static void show_overview(CasDataPage *self, const CasDataState *state) {
  g_autoptr(GPtrArray) remarks = cas_list_remarks(state->draft);
  g_autoptr(GString) text = g_string_new(NULL);
  gtk_widget_set_visible(self->remarks_card, remarks->len > 0);
  for (guint i = 0; i < remarks->len; i++)
    g_string_append_printf(text, "%s• %s", i ? "\n" : "", (const char *)remarks->pdata[i]);
  g_autofree char *plain = cas_without_options(text->str);
  gtk_label_set_text(self->remark_text, plain);
  g_string_printf(text, _("%d training · %d validation · %d test"), state->part_rows[CAS_TRAIN],
                  state->part_rows[CAS_VALIDATION], state->part_rows[CAS_TEST]);
  gtk_label_set_text(self->split_text, text->str);
  g_autofree char *split = cas_problem_describe_split(state->draft);
  g_autofree char *reason = cas_without_options(split);
  gtk_label_set_text(self->split_reason, reason);
  cas_data_chart_set_counts(self->split_chart, state->part_rows, CAS_N_PARTS);
  g_autofree char *shape = cas_describe_problem(state->draft);
  gtk_label_set_text(self->shape, shape);
  show_target(self, state);
}

/* A forecast is tested by backtests, and has no split. */
static void show_series(CasDataPage *self, const CasDataState *state) {
  const CasSeriesSet *set = state->series.set;
  gtk_widget_set_visible(GTK_WIDGET(self->split_chart), set == NULL);
  if (!set)
    return;
  g_autofree char *size = cas_series_describe_size(set);
  g_autofree char *plan = cas_series_describe_plan(set, state->choices->horizon);
  gtk_label_set_text(self->shape, size);
  gtk_label_set_text(self->split_text, _("Tested by backtests"));
  gtk_label_set_text(self->split_reason, plan);
}

static void on_changed(CasDataPage *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const char *objection = cas_data_state_objection(state);
  g_autofree char *text = cas_without_options(objection ? objection : "");
  gtk_stack_set_visible_child_name(self->presence, "open");
  gtk_stack_set_visible_child_name(self->outcome, state->table ? "read" : "failed");
  gtk_label_set_text(state->table ? self->objection : self->failure, text);
  GtkStackPage *gallery = gtk_stack_get_page(self->tables, GTK_WIDGET(self->gallery));
  gboolean had_pictures = gtk_stack_page_get_visible(gallery);
  gboolean has_pictures = state->table && state->table->pictures;
  gtk_stack_page_set_visible(gallery, has_pictures);
  if (has_pictures != had_pictures)
    gtk_stack_set_visible_child_name(self->tables, has_pictures ? "pictures" : "columns");
  gtk_widget_set_visible(self->banner, objection && state->table);
  if (objection)
    gtk_widget_hide(GTK_WIDGET(self->suggestions));
  if (state->table && state->draft)
    show_overview(self, state);
  show_series(self, state);
}

/* New data starts at its first cell, or at the stray word that keeps it from being used. */
static void on_opened(CasDataPage *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  int index = cas_data_state_misread(state);
  GHashTable *strays = index >= 0 ? cas_table_column(state->table, index)->strays : NULL;
  int row = 0;
  while (strays && row < state->table->n_rows &&
         !g_hash_table_contains(strays, GINT_TO_POINTER(row)))
    row++;
  cas_data_grid_scroll_to(self->cells, row, index);
  const char *usual = state->table && state->table->pictures ? "pictures" : "columns";
  gtk_stack_set_visible_child_name(
      self->tables, strays || cas_is_pasted(state->choices->source) ? "rows" : usual);
}

static void constructed(GObject *object) {
  CasDataPage *self = CAS_DATA_PAGE(object);
  G_OBJECT_CLASS(cas_data_page_parent_class)->constructed(object);
  CasDataModel *model = self->model = cas_session_get_data(cas_session_of(self));
  cas_data_form_set_model(self->form, model);
  cas_data_columns_set_model(self->columns, model);
  cas_data_gallery_set_model(self->gallery, model);
  cas_data_grid_set_model(self->cells, model);
  cas_remedies_set_model(self->repairs, model);
  cas_remedies_set_model(self->rereadings, model);
  cas_remedies_set_model(self->suggestions, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(model, "opened", G_CALLBACK(on_opened), self, G_CONNECT_SWAPPED);
}

static void cas_data_page_class_init(CasDataPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->constructed = constructed;
  g_type_ensure(cas_data_chart_get_type());
  g_type_ensure(cas_data_columns_get_type());
  g_type_ensure(cas_data_form_get_type());
  g_type_ensure(cas_data_gallery_get_type());
  g_type_ensure(cas_data_grid_get_type());
  g_type_ensure(cas_remedies_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data/data-page"));
  gtk_widget_class_bind_template_child(widget, CasDataPage, presence);
  gtk_widget_class_bind_template_child(widget, CasDataPage, outcome);
  gtk_widget_class_bind_template_child(widget, CasDataPage, failure);
  gtk_widget_class_bind_template_child(widget, CasDataPage, form);
  gtk_widget_class_bind_template_child(widget, CasDataPage, banner);
  gtk_widget_class_bind_template_child(widget, CasDataPage, remarks_card);
  gtk_widget_class_bind_template_child(widget, CasDataPage, objection);
  gtk_widget_class_bind_template_child(widget, CasDataPage, repairs);
  gtk_widget_class_bind_template_child(widget, CasDataPage, rereadings);
  gtk_widget_class_bind_template_child(widget, CasDataPage, suggestions);
  gtk_widget_class_bind_template_child(widget, CasDataPage, split_reason);
  gtk_widget_class_bind_template_child(widget, CasDataPage, target_title);
  gtk_widget_class_bind_template_child(widget, CasDataPage, target_text);
  gtk_widget_class_bind_template_child(widget, CasDataPage, split_text);
  gtk_widget_class_bind_template_child(widget, CasDataPage, remark_text);
  gtk_widget_class_bind_template_child(widget, CasDataPage, shape);
  gtk_widget_class_bind_template_child(widget, CasDataPage, target_chart);
  gtk_widget_class_bind_template_child(widget, CasDataPage, split_chart);
  gtk_widget_class_bind_template_child(widget, CasDataPage, tables);
  gtk_widget_class_bind_template_child(widget, CasDataPage, gallery);
  gtk_widget_class_bind_template_child(widget, CasDataPage, columns);
  gtk_widget_class_bind_template_child(widget, CasDataPage, cells);
}

static void cas_data_page_init(CasDataPage *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_data_chart_set_stacked(self->split_chart);
}
