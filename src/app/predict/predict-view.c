#include "app/predict/predict-view.h"

#include "app/predict/predict-row.h"
#include "app/predict/predict-table.h"
#include "app/predict/predict-work.h"
#include "app/session/background.h"
#include "app/session/data-model.h"
#include "app/widgets/figure-panel.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "figures/importance.h"
#include "model/scores.h"

#define MAX_SENTENCES 50

struct _CasPredictView {
  AdwBin parent;
  GtkStack *sections, *file_stack, *importance_stack;
  AdwStatusPage *file_status, *importance_status;
  GtkToggleButton *flagged_only;
  GtkWidget *save_csv_button;
  GtkLabel *scores, *remarks;
  GtkColumnView *table;
  CasFigurePanel *importance_panel;
  CasPredictRow *row;

  CasRun *run; /* that the model came from */
  CasPrediction *prediction;
  GCancellable *ranking; /* set once the prediction's importance has been asked for */
};

G_DEFINE_FINAL_TYPE(CasPredictView, cas_predict_view, ADW_TYPE_BIN)

static void show_status(GtkStack *stack, AdwStatusPage *status, const char *title,
                        const char *description) {
  g_autofree char *markup = g_markup_escape_text(description, -1);
  adw_status_page_set_title(status, title);
  adw_status_page_set_description(status, markup);
  gtk_stack_set_visible_child_name(stack, "status");
}

static void on_ranked(gpointer view, gpointer data, const GError *error) {
  CasPredictView *self = view;
  const CasPredictWork *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  if (error) {
    show_status(self->importance_stack, self->importance_status, _("No Importance"),
                error->message);
    return;
  }
  CasScene scene = cas_importance_scene(self->run, work->importance);
  cas_figure_panel_show(self->importance_panel, &scene);
  gtk_stack_set_visible_child_name(self->importance_stack, "result");
}

static void on_section(CasPredictView *self) {
  if (!self->table)
    return;
  const char *section = gtk_stack_get_visible_child_name(self->sections);
  gboolean has_rows = self->prediction && g_strcmp0(section, "file") == 0;
  gtk_widget_set_visible(self->save_csv_button, has_rows);
  gtk_widget_set_visible(GTK_WIDGET(self->flagged_only),
                         has_rows && self->prediction->flagged->len > 0);
  if (!self->prediction || self->ranking || g_strcmp0(section, "importance") != 0)
    return;
  self->ranking = g_cancellable_new();
  show_status(self->importance_stack, self->importance_status, _("Measuring…"),
              _("Each input is shuffled in turn, to see how much the model relies on it."));
  CasPredictWork *work = cas_predict_work_new((CasPredictWork){
      g_object_ref(self->ranking), .prediction = cas_prediction_ref(self->prediction)});
  cas_background_run(
      self, (CasBackgroundJob){cas_predict_work_rank, on_ranked, work, cas_predict_work_free});
}

static void fill_table(CasPredictView *self) {
  gboolean flagged_only = self->prediction && self->prediction->flagged->len > 0 &&
                          gtk_toggle_button_get_active(self->flagged_only);
  cas_predict_table_fill(self->table, self->prediction, flagged_only);
}

static void forget_prediction(CasPredictView *self) {
  g_cancellable_cancel(self->ranking);
  g_clear_object(&self->ranking);
  g_clear_pointer(&self->prediction, cas_prediction_unref);
}

void cas_show_sentences(GtkLabel *label, const GPtrArray *sentences) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < MIN(sentences->len, MAX_SENTENCES); i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (const char *)sentences->pdata[i]);
  g_autofree char *plain = cas_without_options(text->str);
  gtk_label_set_text(label, plain);
  gtk_widget_set_visible(GTK_WIDGET(label), text->len > 0);
}

void cas_predict_view_show(CasPredictView *self, CasPrediction *prediction,
                           const GPtrArray *scores) {
  forget_prediction(self);
  self->prediction = cas_prediction_ref(prediction);
  g_autoptr(GPtrArray) remarks = cas_prediction_remarks(prediction);
  cas_show_sentences(self->scores, scores);
  g_autoptr(PangoAttrList) styles = pango_attr_list_new();
  PangoAttribute *plain = pango_attr_weight_new(PANGO_WEIGHT_NORMAL);
  plain->start_index = strcspn(gtk_label_get_text(self->scores), "\n");
  pango_attr_list_insert(styles, plain);
  gtk_label_set_attributes(self->scores, styles);
  cas_show_sentences(self->remarks, remarks);
  fill_table(self);
  gtk_stack_set_visible_child_name(self->file_stack, "result");
  on_section(self);
}

void cas_predict_view_show_status(CasPredictView *self, const char *title,
                                  const char *description) {
  forget_prediction(self);
  fill_table(self);
  show_status(self->file_stack, self->file_status, title, description);
  show_status(self->importance_stack, self->importance_status, title, description);
  on_section(self);
}

void cas_predict_view_set_model(CasPredictView *self, CasRun *run, CasModel *model) {
  g_clear_pointer(&self->run, cas_run_unref);
  self->run = cas_run_ref(run);
  cas_predict_row_set_model(self->row, model);
}

CasPrediction *cas_predict_view_get_prediction(CasPredictView *self) {
  return self->prediction;
}

static void dispose(GObject *object) {
  CasPredictView *self = CAS_PREDICT_VIEW(object);
  forget_prediction(self);
  g_clear_pointer(&self->run, cas_run_unref);
  self->table = NULL;
  G_OBJECT_CLASS(cas_predict_view_parent_class)->dispose(object);
}

static void cas_predict_view_class_init(CasPredictViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_figure_panel_get_type());
  g_type_ensure(cas_predict_row_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("predict/predict-view"));
  gtk_widget_class_bind_template_child(widget, CasPredictView, sections);
  gtk_widget_class_bind_template_child(widget, CasPredictView, file_stack);
  gtk_widget_class_bind_template_child(widget, CasPredictView, importance_stack);
  gtk_widget_class_bind_template_child(widget, CasPredictView, file_status);
  gtk_widget_class_bind_template_child(widget, CasPredictView, importance_status);
  gtk_widget_class_bind_template_child(widget, CasPredictView, flagged_only);
  gtk_widget_class_bind_template_child(widget, CasPredictView, save_csv_button);
  gtk_widget_class_bind_template_child(widget, CasPredictView, scores);
  gtk_widget_class_bind_template_child(widget, CasPredictView, remarks);
  gtk_widget_class_bind_template_child(widget, CasPredictView, table);
  gtk_widget_class_bind_template_child(widget, CasPredictView, importance_panel);
  gtk_widget_class_bind_template_child(widget, CasPredictView, row);
  gtk_widget_class_bind_template_callback(widget, fill_table);
  gtk_widget_class_bind_template_callback(widget, on_section);
}

static void cas_predict_view_init(CasPredictView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_figure_panel_add_figure(self->importance_panel, &cas_importance_figure, NULL);
}
