#include "app/predict-page.h"

#include "app/application.h"
#include "app/background.h"
#include "app/choice-row.h"
#include "app/dialogs.h"
#include "app/predict-view.h"
#include "app/predict-work.h"
#include "app/reading-form.h"
#include "core/error.h"
#include "core/file.h"
#include "run/run-file.h"

struct _CasPredictPage {
  AdwBin parent;
  GtkStack *stack;
  AdwComboRow *model_row;
  GtkLabel *model_summary;
  AdwActionRow *file_row;
  CasReadingForm *reading;
  CasPredictView *view;

  CasDataModel *data;
  GListModel *runs;
  GPtrArray *listed;      /* the finished CasPlaybacks, as in the model row */
  CasPlayback *preferred; /* a weak pointer */
  gboolean listing;
  CasModel *model;
  CasDataChoices *choices; /* NULL until a file is chosen */
  GCancellable *applying;
};

G_DEFINE_FINAL_TYPE(CasPredictPage, cas_predict_page, ADW_TYPE_BIN)

static GtkWindow *window_of(gpointer page) {
  return GTK_WINDOW(gtk_widget_get_root(page));
}

static void on_applied(GtkWidget *widget, gpointer data, const GError *error) {
  CasPredictPage *self = CAS_PREDICT_PAGE(widget);
  const CasPredictWork *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  const CasTable *table = error ? NULL : work->prediction->cases->table;
  cas_reading_form_show(self->reading, work->choices, work->kind, work->sheets, table);
  gtk_widget_set_visible(GTK_WIDGET(self->reading), work->kind != CAS_SOURCE_OTHER);
  if (error) {
    g_autofree char *message = cas_without_options(error->message);
    cas_predict_view_show_status(self->view, _("Nothing Was Predicted"), message);
    return;
  }
  gboolean seen = g_str_equal(table->name, work->model->run->setup->data_name);
  cas_predict_view_show(self->view, work->prediction, work->scores,
                        seen ? _("The model was trained on a file of this name. Rows that it has "
                                 "learnt score better than new ones will.")
                             : NULL);
}

static void apply(CasPredictPage *self) {
  g_cancellable_cancel(self->applying);
  g_clear_object(&self->applying);
  g_autofree char *name =
      self->choices ? g_filename_display_basename(self->choices->source) : g_strdup(_("None"));
  adw_action_row_set_subtitle(self->file_row, name);
  if (!self->choices || !self->model) {
    cas_predict_view_show_status(
        self->view, _("Apply the Model to a File"),
        _("Choose a file, or drop one here. Its columns are matched by name."));
    return;
  }
  cas_predict_view_show_status(self->view, _("Predicting…"), name);
  self->applying = g_cancellable_new();
  CasPredictWork *work = cas_predict_work_new(
      (CasPredictWork){g_object_ref(self->applying), cas_model_ref(self->model),
                       .choices = cas_data_choices_copy(self->choices)});
  cas_background_run(
      self, (CasBackgroundJob){cas_predict_work_apply, on_applied, work, cas_predict_work_free});
}

static void use_run(CasPredictPage *self, CasRun *run) {
  if (self->model && self->model->run == run)
    return;
  g_clear_pointer(&self->model, cas_model_unref);
  self->model = cas_model_new(run);
  g_autofree char *score = cas_run_describe_score(run, cas_run_last_frame(run));
  guint n_inputs = self->model->inputs->len;
  g_autofree char *summary =
      g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Predicts “%s” from %u input · %s",
                                  "Predicts “%s” from %u inputs · %s", n_inputs),
                      cas_model_target(self->model, 0)->name, n_inputs, score);
  gtk_label_set_text(self->model_summary, summary);
  cas_predict_view_set_model(self->view, self->model);
  apply(self);
}

static void on_run_chosen(CasPredictPage *self) {
  guint index = adw_combo_row_get_selected(self->model_row);
  if (self->listing || index >= self->listed->len)
    return;
  g_set_weak_pointer(&self->preferred, self->listed->pdata[index]);
  use_run(self, cas_playback_get_run(self->preferred));
}

static void list_runs(CasPredictPage *self) {
  if (!self->runs || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  GtkStringList *titles = gtk_string_list_new(NULL);
  guint selected = 0;
  g_ptr_array_set_size(self->listed, 0);
  for (guint i = 0; i < g_list_model_get_n_items(self->runs); i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(self->runs, i);
    const CasRun *run = cas_playback_get_run(playback);
    if (!run || run->outcome == CAS_OUTCOME_RUNNING)
      continue;
    /* Numbered from the oldest, since titles repeat. */
    gtk_string_list_take(titles, g_strdup_printf(_("%s (%u)"), cas_playback_get_title(playback),
                                                 g_list_model_get_n_items(self->runs) - i));
    selected = playback == self->preferred ? self->listed->len : selected;
    g_ptr_array_add(self->listed, g_steal_pointer(&playback));
  }
  self->listing = TRUE;
  cas_choice_row_fill(self->model_row, titles, selected);
  self->listing = FALSE;
  gtk_stack_set_visible_child_name(self->stack, self->listed->len > 0 ? "model" : "empty");
  if (self->listed->len > 0)
    use_run(self, cas_playback_get_run(self->listed->pdata[selected]));
}

static void on_runs_changed(CasPredictPage *self, guint position, guint removed, guint added) {
  /* A page that is not on screen lists nothing, and must not keep a closed run alive. */
  if (self->runs && removed > 0)
    g_ptr_array_set_size(self->listed, 0);
  for (guint i = position; self->runs && i < position + added; i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(self->runs, i);
    g_signal_connect_object(playback, "ended", G_CALLBACK(list_runs), self, G_CONNECT_SWAPPED);
  }
  list_runs(self);
}

void cas_predict_page_prefer(CasPredictPage *self, CasPlayback *playback) {
  if (playback && g_set_weak_pointer(&self->preferred, playback))
    list_runs(self);
}

/* Takes the choices. */
static void use_choices(CasPredictPage *self, CasDataChoices *choices) {
  g_clear_pointer(&self->choices, cas_data_choices_free);
  self->choices = choices;
  gtk_widget_hide(GTK_WIDGET(self->reading));
  apply(self);
}

static void on_file_chosen(GtkWidget *page, const char *path) {
  use_choices(CAS_PREDICT_PAGE(page), cas_data_choices_new(path));
}

static void on_reading_chosen(CasPredictPage *self) {
  cas_reading_form_read(self->reading, self->choices);
  apply(self);
}

/* A run, and anything while there is no model, is the window's to open. */
static gboolean on_drop(CasPredictPage *self, const GValue *value) {
  g_autofree char *path = g_file_get_path(g_value_get_object(value));
  if (path && self->model && !cas_file_has_extension(path, CAS_RUN_EXTENSION))
    on_file_chosen(GTK_WIDGET(self), path);
  else if (path)
    gtk_widget_activate_action(GTK_WIDGET(self), "win.open-source", "^ay", path);
  return path != NULL;
}

static void choose_file(GtkWidget *page, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED GVariant *parameter) {
  cas_ask_data_file(page, _("Choose the File to Predict"), on_file_chosen);
}

static void use_open_data(GtkWidget *page, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED GVariant *parameter) {
  CasPredictPage *self = CAS_PREDICT_PAGE(page);
  use_choices(self, cas_data_choices_copy(cas_data_model_get_state(self->data)->choices));
}

static void on_data_changed(CasPredictPage *self) {
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "predict.use-open-data",
                                self->data && cas_data_model_get_state(self->data));
}

static void on_written(GtkWidget *page, gpointer data, const GError *error) {
  g_autofree char *name = g_filename_display_basename(((const CasPredictWork *)data)->path);
  g_autofree char *text = g_strdup_printf(_("Saved “%s”"), name);
  if (error)
    cas_show_error(window_of(page), _("Nothing Was Saved"), error->message);
  else
    g_signal_emit_by_name(page, "notice", text);
}

/* What is to be written is settled when the dialog opens, since a run may finish meanwhile. */
typedef struct {
  GtkWidget *page;
  CasPredictWork *work;
} Saving;

static void free_saving(gpointer data) {
  Saving *saving = data;
  g_clear_pointer(&saving->work, cas_predict_work_free);
  g_object_unref(saving->page);
  g_free(saving);
}

static void on_name_chosen(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer data) {
  Saving *saving = data;
  saving->work->path = g_strdup(path);
  cas_background_run(saving->page,
                     (CasBackgroundJob){cas_predict_work_write, on_written,
                                        g_steal_pointer(&saving->work), cas_predict_work_free});
}

static void ask_to_write(GtkWidget *page, const char *title, const char *stem, CasFileType type,
                         CasPredictWork work) {
  Saving saving = {g_object_ref(page), cas_predict_work_new(work)};
  cas_ask_file_to_save(window_of(page), title, stem, &type, 1, on_name_chosen,
                       g_memdup2(&saving, sizeof saving), free_saving);
}

static void save_csv(GtkWidget *page, G_GNUC_UNUSED const char *name, GVariant *with_data) {
  CasPrediction *prediction = cas_predict_view_get_prediction(CAS_PREDICT_PAGE(page)->view);
  if (!prediction)
    return;
  g_autofree char *stem = g_strdup_printf(_("%s-predictions"), prediction->cases->table->name);
  ask_to_write(page, _("Save Predictions"), stem, (CasFileType){_("CSV files"), ".csv"},
               (CasPredictWork){.prediction = cas_prediction_ref(prediction),
                                .with_data = g_variant_get_boolean(with_data)});
}

static void export_model(GtkWidget *page, G_GNUC_UNUSED const char *name, GVariant *id) {
  CasModel *model = CAS_PREDICT_PAGE(page)->model;
  const CasModelFormat *format = cas_model_format_find(g_variant_get_string(id, NULL), NULL, NULL);
  if (!model || !format)
    return;
  const CasSetup *setup = model->run->setup;
  g_autofree char *stem = g_strjoin("-", setup->data_name, setup->algorithm->id, NULL);
  ask_to_write(page, _("Export Model"), stem, (CasFileType){_(format->label), format->extension},
               (CasPredictWork){.model = cas_model_ref(model), .format = format});
}

void cas_predict_page_connect(CasPredictPage *self, CasDataModel *data, GListModel *runs) {
  g_set_object(&self->data, data);
  g_set_object(&self->runs, runs);
  g_signal_connect_object(data, "changed", G_CALLBACK(on_data_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(runs, "items-changed", G_CALLBACK(on_runs_changed), self,
                          G_CONNECT_SWAPPED);
  on_data_changed(self);
}

static void dispose(GObject *object) {
  CasPredictPage *self = CAS_PREDICT_PAGE(object);
  self->listing = TRUE;
  g_cancellable_cancel(self->applying);
  g_clear_object(&self->applying);
  g_clear_object(&self->data);
  g_clear_object(&self->runs);
  g_clear_weak_pointer(&self->preferred);
  g_clear_pointer(&self->listed, g_ptr_array_unref);
  g_clear_pointer(&self->model, cas_model_unref);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  G_OBJECT_CLASS(cas_predict_page_parent_class)->dispose(object);
}

static void cas_predict_page_class_init(CasPredictPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("notice", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_install_action(widget, "predict.choose", NULL, choose_file);
  gtk_widget_class_install_action(widget, "predict.use-open-data", NULL, use_open_data);
  gtk_widget_class_install_action(widget, "predict.save", "b", save_csv);
  gtk_widget_class_install_action(widget, "predict.export", "s", export_model);
  g_type_ensure(cas_predict_view_get_type());
  g_type_ensure(cas_reading_form_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("predict-page"));
  gtk_widget_class_bind_template_child(widget, CasPredictPage, stack);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, model_row);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, model_summary);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, file_row);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, reading);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, view);
  gtk_widget_class_bind_template_callback(widget, on_run_chosen);
  gtk_widget_class_bind_template_callback(widget, on_reading_chosen);
}

static void cas_predict_page_init(CasPredictPage *self) {
  self->listed = g_ptr_array_new_with_free_func(g_object_unref);
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_after(self, "map", G_CALLBACK(list_runs), NULL);
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
