#include "app/predict/predict-view.h"

#include "app/predict/predict-pictures.h"
#include "app/predict/predict-row.h"
#include "app/predict/predict-table.h"
#include "app/predict/predict-work.h"
#include "app/session/background.h"
#include "app/session/data-model.h"
#include "app/widgets/download-button.h"
#include "app/widgets/progress.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "explain/explained-rows.h"
#include "model/case-steps.h"
#include "model/scores.h"

#define MAX_SENTENCES 50

struct _CasPredictView {
  AdwBin parent;
  GtkStack *sections, *file_stack;
  AdwStatusPage *file_status;
  GtkToggleButton *flagged_only;
  GtkWidget *save_csv_button, *level_bar;
  GtkSpinButton *level;
  GtkLabel *source, *scores, *coverage, *remarks;
  GtkWidget *section_switcher, *choice_box, *choose_folder_button, *predicting_box, *table_card;
  GtkButton *choose_button;
  GtkProgressBar *predicting_progress;
  CasDownloadButton *model_weights;
  GtkColumnView *table;
  CasPictureGrid *predicted_pictures;
  CasPredictRow *row;

  CasModel *model;
  CasPrediction *prediction;
  GCancellable *covering; /* while the intervals are set against the file's own values */
};

G_DEFINE_FINAL_TYPE(CasPredictView, cas_predict_view, ADW_TYPE_BIN)

static void on_section(CasPredictView *self) {
  if (!self->table)
    return;
  gboolean is_file = g_strcmp0(gtk_stack_get_visible_child_name(self->sections), "file") == 0;
  gboolean has_rows = self->prediction && is_file;
  gtk_widget_set_visible(self->save_csv_button, has_rows);
  gtk_widget_set_visible(GTK_WIDGET(self->flagged_only),
                         has_rows && self->prediction->flagged->len > 0);
  gtk_widget_set_visible(self->level_bar,
                         self->model && self->model->intervals && (has_rows || !is_file));
}

double cas_predict_view_get_level(CasPredictView *self) {
  double level = gtk_spin_button_get_value(self->level);
  return self->model && cas_model_check_level(self->model, level, NULL) ? level : 0;
}

static void fill_table(CasPredictView *self) {
  gboolean flagged_only = self->prediction && self->prediction->flagged->len > 0 &&
                          gtk_toggle_button_get_active(self->flagged_only);
  gboolean of_pictures = self->prediction && self->prediction->cases->table->pictures;
  double level = cas_predict_view_get_level(self);
  cas_predict_table_fill(self->table, of_pictures ? NULL : self->prediction, flagged_only, level);
  cas_predict_pictures_fill(self->predicted_pictures, of_pictures ? self->prediction : NULL,
                            flagged_only, level);
  gtk_widget_set_visible(self->table_card, !of_pictures);
  gtk_widget_set_visible(GTK_WIDGET(self->predicted_pictures), of_pictures);
}

static void stop_covering(CasPredictView *self) {
  g_cancellable_cancel(self->covering);
  g_clear_object(&self->covering);
}

static void forget_prediction(CasPredictView *self) {
  stop_covering(self);
  if (self->table) {
    cas_predict_pictures_fill(self->predicted_pictures, NULL, FALSE, 0);
    cas_predict_view_show_progress(self, NULL);
  }
  g_clear_pointer(&self->prediction, cas_prediction_unref);
}

static void on_covered(gpointer view, gpointer data, G_GNUC_UNUSED const GError *error) {
  const CasPredictWork *work = data;
  if (!g_cancellable_is_cancelled(work->wanted))
    cas_show_sentences(CAS_PREDICT_VIEW(view)->coverage, work->scores);
}

static void on_level(CasPredictView *self) {
  if (!self->model)
    return;
  double level = gtk_spin_button_get_value(self->level);
  cas_predict_row_set_level(self->row, level);
  fill_table(self);
  stop_covering(self);
  if (!self->prediction || self->model->n_classes > 0)
    return;
  self->covering = g_cancellable_new();
  CasPredictWork *work = cas_predict_work_new(
      (CasPredictWork){g_object_ref(self->covering),
                       .prediction = cas_prediction_ref(self->prediction), .level = level});
  cas_background_run(
      self, (CasBackgroundJob){cas_predict_work_cover, on_covered, work, cas_predict_work_free});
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
  g_autofree char *name = g_strdup_printf(_("“%s”"), prediction->cases->table->name);
  g_autofree char *rows = cas_describe_predicted_rows(prediction, -1, name);
  g_autofree char *source =
      g_strdup_printf(_("%s, by a model that learnt from “%s”"), rows, prediction->model->name);
  gtk_label_set_text(self->source, source);
  gtk_widget_hide(GTK_WIDGET(self->coverage));
  on_level(self);
  gtk_stack_set_visible_child_name(self->file_stack, "result");
  on_section(self);
}

void cas_predict_view_show_status(CasPredictView *self, const char *title,
                                  const char *description) {
  forget_prediction(self);
  fill_table(self);
  g_autofree char *markup = g_markup_escape_text(description, -1);
  adw_status_page_set_title(self->file_status, title);
  adw_status_page_set_description(self->file_status, markup);
  gtk_stack_set_visible_child_name(self->file_stack, "status");
  on_section(self);
}

static void show_buttons(CasPredictView *self) {
  gtk_widget_set_visible(self->choice_box,
                         !gtk_widget_get_visible(self->predicting_box) &&
                             !gtk_widget_get_visible(GTK_WIDGET(self->model_weights)));
}

void cas_predict_view_turn_to_file(CasPredictView *self) {
  gtk_stack_set_visible_child_name(self->sections, "file");
}

void cas_predict_view_show_progress(CasPredictView *self, const int *thousandths) {
  cas_progress_follow(self->predicting_progress, thousandths);
  gtk_widget_set_visible(self->predicting_box, thousandths != NULL);
  show_buttons(self);
}

void cas_predict_view_offer_weights(CasPredictView *self, const CasPretrained *pretrained) {
  cas_download_button_offer(self->model_weights, pretrained);
  show_buttons(self);
}

static void on_fetched(GtkWidget *view) {
  gtk_widget_activate_action(view, "predict.retry", NULL);
}

void cas_predict_view_set_model(CasPredictView *self, CasModel *model) {
  g_clear_pointer(&self->model, cas_model_unref);
  self->model = cas_model_ref(model);
  gboolean of_pictures = model->encoding->pictures != NULL;
  gboolean takes_row = !of_pictures && !cas_model_takes_sequences(model);
  gtk_widget_set_visible(GTK_WIDGET(self->row), takes_row);
  gtk_widget_set_visible(self->section_switcher, takes_row);
  gtk_widget_set_visible(self->choose_folder_button, of_pictures);
  gtk_button_set_label(self->choose_button,
                       of_pictures ? _("Choose a Picture…") : _("Choose a File…"));
  if (takes_row)
    cas_predict_row_set_model(self->row, model);
}

CasPrediction *cas_predict_view_get_prediction(CasPredictView *self) {
  return self->prediction;
}

static void dispose(GObject *object) {
  CasPredictView *self = CAS_PREDICT_VIEW(object);
  forget_prediction(self);
  g_clear_pointer(&self->model, cas_model_unref);
  self->table = NULL;
  G_OBJECT_CLASS(cas_predict_view_parent_class)->dispose(object);
}

static void cas_predict_view_class_init(CasPredictViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_download_button_get_type());
  g_type_ensure(cas_picture_grid_get_type());
  g_type_ensure(cas_predict_row_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("predict/predict-view"));
  gtk_widget_class_bind_template_child(widget, CasPredictView, sections);
  gtk_widget_class_bind_template_child(widget, CasPredictView, file_stack);
  gtk_widget_class_bind_template_child(widget, CasPredictView, level_bar);
  gtk_widget_class_bind_template_child(widget, CasPredictView, file_status);
  gtk_widget_class_bind_template_child(widget, CasPredictView, level);
  gtk_widget_class_bind_template_child(widget, CasPredictView, flagged_only);
  gtk_widget_class_bind_template_child(widget, CasPredictView, save_csv_button);
  gtk_widget_class_bind_template_child(widget, CasPredictView, scores);
  gtk_widget_class_bind_template_child(widget, CasPredictView, remarks);
  gtk_widget_class_bind_template_child(widget, CasPredictView, table);
  gtk_widget_class_bind_template_child(widget, CasPredictView, coverage);
  gtk_widget_class_bind_template_child(widget, CasPredictView, source);
  gtk_widget_class_bind_template_child(widget, CasPredictView, row);
  gtk_widget_class_bind_template_child(widget, CasPredictView, section_switcher);
  gtk_widget_class_bind_template_child(widget, CasPredictView, choice_box);
  gtk_widget_class_bind_template_child(widget, CasPredictView, choose_button);
  gtk_widget_class_bind_template_child(widget, CasPredictView, choose_folder_button);
  gtk_widget_class_bind_template_child(widget, CasPredictView, predicting_box);
  gtk_widget_class_bind_template_child(widget, CasPredictView, predicting_progress);
  gtk_widget_class_bind_template_child(widget, CasPredictView, model_weights);
  gtk_widget_class_bind_template_child(widget, CasPredictView, table_card);
  gtk_widget_class_bind_template_child(widget, CasPredictView, predicted_pictures);
  gtk_widget_class_bind_template_callback(widget, on_fetched);
  gtk_widget_class_bind_template_callback(widget, fill_table);
  gtk_widget_class_bind_template_callback(widget, on_section);
  gtk_widget_class_bind_template_callback(widget, on_level);
}

static void cas_predict_view_init(CasPredictView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_predict_row_set_level(self->row, gtk_spin_button_get_value(self->level));
}
