#include "app/predict/predict-page.h"

#include "app/predict/predict-view.h"
#include "app/predict/predict-work.h"
#include "app/session/background.h"
#include "app/session/download.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/forecast-view.h"
#include "app/widgets/paste.h"
#include "app/widgets/reading-form.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "core/file.h"
#include "run/assessment.h"
#include "run/run-file.h"

struct _CasPredictPage {
  CasSessionPage parent;
  GtkStack *stack;
  AdwComboRow *model_row;
  GtkLabel *model_summary;
  AdwActionRow *file_row, *folder_row;
  CasReadingForm *reading;
  CasPredictView *view;
  CasForecastView *forecast;
  GtkWidget *forecast_box, *export_c_button, *export_onnx_button;

  GPtrArray *listed;      /* the finished CasPlaybacks, as in the model row */
  CasPlayback *preferred; /* a weak pointer */
  gboolean listing;
  CasRun *run; /* that the model came from */
  CasModel *model;
  CasDataChoices *choices; /* NULL until a file is chosen */
  GCancellable *applying;
};

G_DEFINE_FINAL_TYPE(CasPredictPage, cas_predict_page, cas_session_page_get_type())

static const CasDataState *open_data(gpointer page) {
  return cas_data_model_get_state(cas_session_get_data(cas_session_of(page)));
}

static CasPictureFormat *pictures_of(CasPredictPage *self) {
  return self->model ? self->model->encoding->pictures : NULL;
}

/* Returns whether any are needed. */
static gboolean offer_weights(CasPredictPage *self, const GError *error) {
  const CasPretrained *missing = cas_weights_to_download(pictures_of(self), error);
  cas_predict_view_offer_weights(self->view, missing);
  if (!missing)
    return FALSE;
  g_autofree char *text = g_strdup_printf(
      _("This model reads pictures through %s, which is not on this computer."), missing->title);
  cas_predict_view_show_status(self->view, _("Weights Are Needed"), text);
  return TRUE;
}

static void on_applied(gpointer page, gpointer data, const GError *error) {
  CasPredictPage *self = page;
  const CasPredictWork *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  const CasTable *table = error ? NULL : work->prediction->cases->table;
  cas_reading_form_show(self->reading, work->choices, work->kind, work->sheets, table, error);
  gtk_widget_set_visible(GTK_WIDGET(self->reading), work->kind != CAS_SOURCE_OTHER);
  if (error && offer_weights(self, error))
    return;
  if (error) {
    g_autofree char *message = cas_without_options(error->message);
    cas_predict_view_show_status(self->view, _("Nothing Was Predicted"), message);
    return;
  }
  cas_predict_view_show(self->view, work->prediction, work->scores);
}

static void stop(CasPredictPage *self) {
  g_cancellable_cancel(self->applying);
  g_clear_object(&self->applying);
  cas_predict_view_show_progress(self->view, NULL);
}

static void apply(CasPredictPage *self) {
  stop(self);
  g_autofree char *name =
      self->choices ? g_filename_display_basename(self->choices->source) : g_strdup(_("None"));
  gboolean is_folder =
      pictures_of(self) && self->choices && g_file_test(self->choices->source, G_FILE_TEST_IS_DIR);
  adw_action_row_set_subtitle(self->file_row, is_folder ? _("None") : name);
  adw_action_row_set_subtitle(self->folder_row, is_folder ? name : _("None"));
  gtk_widget_set_visible(GTK_WIDGET(self->folder_row), pictures_of(self) != NULL);
  gboolean forecasts = self->run && self->run->forecast;
  gtk_widget_set_visible(GTK_WIDGET(self->view), !forecasts);
  gtk_widget_set_visible(self->forecast_box, forecasts);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->file_row),
                                forecasts ? _("Newer Data") : _("File to Predict"));
  cas_forecast_view_show(self->forecast, self->run, self->choices);
  if (forecasts) {
    gtk_widget_hide(GTK_WIDGET(self->reading));
    return;
  }
  if (offer_weights(self, NULL))
    return;
  if (!self->choices && pictures_of(self)) {
    cas_predict_view_show_status(self->view, _("Apply the Model to Pictures"),
                                 _("Choose a picture or a folder, or drop one here."));
    return;
  }
  if (!self->choices || !self->model) {
    cas_predict_view_show_status(self->view, _("Apply the Model to a File"),
                                 _("Choose a file, drop one here, or paste cells with Ctrl+V. "
                                   "Columns are matched by name."));
    return;
  }
  cas_predict_view_show_status(self->view, _("Predicting…"), name);
  self->applying = g_cancellable_new();
  CasPredictWork *work = cas_predict_work_new(
      (CasPredictWork){g_object_ref(self->applying), cas_model_ref(self->model),
                       .choices = cas_data_choices_copy(self->choices)});
  cas_predict_view_show_progress(self->view, &work->progress);
  cas_background_run(
      self, (CasBackgroundJob){cas_predict_work_apply, on_applied, work, cas_predict_work_free});
}

static void stop_predicting(GtkWidget *page, G_GNUC_UNUSED const char *name,
                            G_GNUC_UNUSED GVariant *parameter) {
  stop(CAS_PREDICT_PAGE(page));
  cas_predict_view_show_status(CAS_PREDICT_PAGE(page)->view, _("Stopped"),
                               _("Choose what to predict."));
}

static void retry(GtkWidget *page, G_GNUC_UNUSED const char *name,
                  G_GNUC_UNUSED GVariant *parameter) {
  apply(CAS_PREDICT_PAGE(page));
}

/* `score` goes on a line below. */
static char *describe_model(const CasModel *model, const char *score) {
  const char *target = cas_model_target(model, 0)->name;
  if (model->encoding->pictures) {
    g_autofree char *format = cas_picture_format_describe(model->encoding->pictures);
    return g_strdup_printf(_("Predicts “%s” from pictures like those of “%s”, as %s\n%s"), target,
                           model->name, format, score);
  }
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Predicts “%s” from %u column of “%s”\n%s",
                                     "Predicts “%s” from %u columns of “%s”\n%s",
                                     model->inputs->len),
                         target, model->inputs->len, model->name, score);
}

static void describe_forecast(CasPredictPage *self, const CasForecast *forecast) {
  g_autofree char *steps = cas_clock_describe(&forecast->format->clock, forecast->horizon);
  g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(
      sentences, g_strdup_printf(_("Forecasts “%s” for %s"), forecast->format->target.name, steps));
  g_ptr_array_add(sentences, cas_forecast_headline(forecast));
  g_ptr_array_add(sentences, cas_forecast_describe_verdict(forecast));
  cas_show_sentences(self->model_summary, sentences);
}

static void use_run(CasPredictPage *self, CasRun *run) {
  if (self->model && self->run == run)
    return;
  g_clear_pointer(&self->model, cas_model_unref);
  g_clear_pointer(&self->run, cas_run_unref);
  self->run = cas_run_ref(run);
  self->model = cas_run_model(run);
  gtk_widget_set_visible(self->export_c_button, cas_model_check_export(self->model, NULL));
  gtk_widget_set_visible(self->export_onnx_button, cas_model_check_export(self->model, NULL));
  if (run->forecast) {
    describe_forecast(self, run->forecast);
    apply(self);
    return;
  }
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  g_autofree char *score = g_strjoin("\n", assessment.headline, assessment.context, NULL);
  g_ptr_array_insert(assessment.warnings, 0, describe_model(self->model, score));
  if (assessment.choice)
    g_ptr_array_add(assessment.warnings, g_strdup(assessment.choice));
  if (assessment.threshold)
    g_ptr_array_add(assessment.warnings, g_strdup(assessment.threshold));
  if (self->model->intervals)
    g_ptr_array_add(assessment.warnings, cas_run_describe_intervals(run));
  if (run->setup->split)
    g_ptr_array_add(assessment.warnings, g_strdup(run->setup->split));
  cas_show_sentences(self->model_summary, assessment.warnings);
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
  GListModel *runs = cas_session_get_runs(cas_session_of(self));
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  GtkStringList *titles = gtk_string_list_new(NULL);
  guint selected = 0;
  g_ptr_array_set_size(self->listed, 0);
  for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(runs, i);
    if (!cas_playback_get_result(playback))
      continue;
    gtk_string_list_append(titles, cas_playback_get_title(playback));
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

static void on_runs_changed(CasPredictPage *self, G_GNUC_UNUSED guint position, guint removed) {
  /* A page that is not on screen lists nothing, and must not keep a closed run alive. */
  if (removed > 0)
    g_ptr_array_set_size(self->listed, 0);
  list_runs(self);
}

static void on_run_shown(CasPredictPage *self) {
  CasPlayback *shown = cas_session_get_shown_run(cas_session_of(self));
  if (shown && g_set_weak_pointer(&self->preferred, shown))
    list_runs(self);
}

/* Takes the choices. */
static void use_choices(CasPredictPage *self, CasDataChoices *choices) {
  g_clear_pointer(&self->choices, cas_data_choices_free);
  self->choices = choices;
  gtk_widget_hide(GTK_WIDGET(self->reading));
  cas_predict_view_turn_to_file(self->view);
  apply(self);
}

static void on_file_chosen(GtkWidget *page, const char *path) {
  use_choices(CAS_PREDICT_PAGE(page), cas_data_choices_new(path));
}

gboolean cas_predict_page_paste(CasPredictPage *self) {
  if (self->listed->len > 0)
    cas_paste_cells(GTK_WIDGET(self), cas_session_get_messages(cas_session_of(self)), 1,
                    on_file_chosen);
  return self->listed->len > 0;
}

static void on_reading_chosen(CasPredictPage *self) {
  cas_reading_form_read(self->reading, self->choices);
  apply(self);
}

/* A run, and anything while there is no model, is the session's to open. */
static gboolean on_drop(CasPredictPage *self, const GValue *value) {
  g_autofree char *path = g_file_get_path(g_value_get_object(value));
  if (path && self->model && !cas_file_has_extension(path, CAS_RUN_EXTENSION))
    on_file_chosen(GTK_WIDGET(self), path);
  else if (path)
    cas_session_open(cas_session_of(self), path);
  return path != NULL;
}

static void choose_file(GtkWidget *page, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED GVariant *parameter) {
  (pictures_of(CAS_PREDICT_PAGE(page)) ? cas_ask_picture_file : cas_ask_data_file)(
      page, _("Choose the File to Predict"), on_file_chosen);
}

static void choose_folder(GtkWidget *page, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED GVariant *parameter) {
  cas_ask_folder(page, _("Choose the Folder to Predict"), on_file_chosen);
}

static void use_open_data(GtkWidget *page, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED GVariant *parameter) {
  use_choices(CAS_PREDICT_PAGE(page), cas_data_choices_copy(open_data(page)->choices));
}

static void on_data_changed(CasPredictPage *self) {
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "predict.use-open-data", open_data(self) != NULL);
}

static void on_written(gpointer page, gpointer data, const GError *error) {
  const CasPredictWork *work = data;
  cas_messages_saved(cas_session_get_messages(cas_session_of(page)), work->path, error);
  const char *note =
      work->format && !error ? cas_model_export_note(work->model, work->format) : NULL;
  if (note)
    cas_messages_note(cas_session_get_messages(cas_session_of(page)), "%s", note);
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
  cas_ask_file_to_save(GTK_WINDOW(gtk_widget_get_root(page)), title, stem, &type, 1, on_name_chosen,
                       g_memdup2(&saving, sizeof saving), free_saving);
}

static void save_csv(GtkWidget *page, G_GNUC_UNUSED const char *name, GVariant *with_data) {
  CasPrediction *prediction = cas_predict_view_get_prediction(CAS_PREDICT_PAGE(page)->view);
  if (!prediction)
    return;
  g_autofree char *stem = g_strdup_printf(_("%s-predictions"), prediction->cases->table->name);
  ask_to_write(page, _("Save Predictions"), stem, (CasFileType){_("CSV files"), ".csv"},
               (CasPredictWork){.prediction = cas_prediction_ref(prediction),
                                .level = cas_predict_view_get_level(CAS_PREDICT_PAGE(page)->view),
                                .with_data = g_variant_get_boolean(with_data)});
}

static void export_model(GtkWidget *page, G_GNUC_UNUSED const char *name, GVariant *id) {
  CasModel *model = CAS_PREDICT_PAGE(page)->model;
  const CasModelFormat *format = cas_model_format_find(g_variant_get_string(id, NULL), NULL, NULL);
  if (!model || !format)
    return;
  const CasSetup *setup = CAS_PREDICT_PAGE(page)->run->setup;
  g_autofree char *stem = g_strjoin("-", setup->data_name, setup->algorithm->id, NULL);
  ask_to_write(page, _("Export Model"), stem, (CasFileType){_(format->label), format->extension},
               (CasPredictWork){.model = cas_model_ref(model), .format = format});
}

static void save_without_rows(GtkWidget *page, G_GNUC_UNUSED const char *name,
                              G_GNUC_UNUSED GVariant *parameter) {
  CasRun *run = CAS_PREDICT_PAGE(page)->run;
  if (!run)
    return;
  g_autofree char *stem =
      g_strdup_printf(_("%s-%s-without-rows"), run->setup->data_name, run->setup->algorithm->id);
  ask_to_write(page, _("Save the Run Without Rows"), stem,
               (CasFileType){_("Saved runs"), CAS_RUN_EXTENSION},
               (CasPredictWork){.run = cas_run_ref(run)});
}

static void constructed(GObject *page) {
  CasSession *session = cas_session_of(page);
  G_OBJECT_CLASS(cas_predict_page_parent_class)->constructed(page);
  g_signal_connect_object(cas_session_get_data(session), "changed", G_CALLBACK(on_data_changed),
                          page, G_CONNECT_SWAPPED);
  g_signal_connect_object(cas_session_get_runs(session), "items-changed",
                          G_CALLBACK(on_runs_changed), page, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "notify::shown-run", G_CALLBACK(on_run_shown), page,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "notify::training", G_CALLBACK(list_runs), page,
                          G_CONNECT_SWAPPED);
  on_data_changed(CAS_PREDICT_PAGE(page));
}

static void dispose(GObject *object) {
  CasPredictPage *self = CAS_PREDICT_PAGE(object);
  self->listing = TRUE;
  if (self->applying)
    stop(self);
  g_clear_weak_pointer(&self->preferred);
  g_clear_pointer(&self->listed, g_ptr_array_unref);
  g_clear_pointer(&self->model, cas_model_unref);
  g_clear_pointer(&self->run, cas_run_unref);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  G_OBJECT_CLASS(cas_predict_page_parent_class)->dispose(object);
}

static void cas_predict_page_class_init(CasPredictPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->constructed = constructed;
  gtk_widget_class_install_action(widget, "predict.choose", NULL, choose_file);
  gtk_widget_class_install_action(widget, "predict.choose-folder", NULL, choose_folder);
  gtk_widget_class_install_action(widget, "predict.stop", NULL, stop_predicting);
  gtk_widget_class_install_action(widget, "predict.retry", NULL, retry);
  gtk_widget_class_install_action(widget, "predict.use-open-data", NULL, use_open_data);
  gtk_widget_class_install_action(widget, "predict.save", "b", save_csv);
  gtk_widget_class_install_action(widget, "predict.export", "s", export_model);
  gtk_widget_class_install_action(widget, "predict.save-without-rows", NULL, save_without_rows);
  g_type_ensure(cas_forecast_view_get_type());
  g_type_ensure(cas_predict_view_get_type());
  g_type_ensure(cas_reading_form_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("predict/predict-page"));
  gtk_widget_class_bind_template_child(widget, CasPredictPage, stack);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, model_row);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, model_summary);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, file_row);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, folder_row);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, reading);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, view);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, forecast);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, forecast_box);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, export_c_button);
  gtk_widget_class_bind_template_child(widget, CasPredictPage, export_onnx_button);
  gtk_widget_class_bind_template_callback(widget, on_run_chosen);
  gtk_widget_class_bind_template_callback(widget, on_reading_chosen);
}

static void cas_predict_page_init(CasPredictPage *self) {
  self->listed = g_ptr_array_new_with_free_func(g_object_unref);
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_reading_form_follow_model(self->reading);
  g_signal_connect_after(self, "map", G_CALLBACK(list_runs), NULL);
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
