#include "app/widgets/forecast-view.h"

#include "app/session/background.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/figure-panel.h"
#include "app/widgets/forecast-table.h"
#include "app/widgets/session-page.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "core/file.h"
#include "figures/time/forecast-figure.h"

struct _CasForecastView {
  AdwBin parent;
  GtkStack *forecast_stack;
  AdwStatusPage *forecast_status;
  CasFigurePanel *forecast_panel;
  GtkLabel *span, *account;
  GtkColumnView *forecast_table;
  GtkWidget *newer_button;
  GtkDropDown *series_chooser;

  CasRun *run;
  CasForecast *forecast; /* that is in view; it has a history */
  GCancellable *reading;
};

G_DEFINE_FINAL_TYPE(CasForecastView, cas_forecast_view, ADW_TYPE_BIN)

/* For a thread: to continue the forecast from newer data, or to write it to a file. */
typedef struct {
  CasForecast *forecast;
  CasDataChoices *newer;
  GCancellable *wanted;
  CasMessages *messages;
  char *path;
} Work;

static void clear_work(gpointer data) {
  Work *work = data;
  g_clear_pointer(&work->forecast, cas_forecast_unref);
  g_clear_pointer(&work->newer, cas_data_choices_free);
  g_clear_object(&work->wanted);
  g_clear_object(&work->messages);
  g_free(work->path);
}

static void release_work(gpointer work) {
  g_atomic_rc_box_release_full(work, clear_work);
}

const CasForecast *cas_forecast_view_get_forecast(CasForecastView *self) {
  return self->forecast;
}

int cas_forecast_view_get_series(CasForecastView *self) {
  guint selected = gtk_drop_down_get_selected(self->series_chooser);
  return self->forecast && selected <= (guint)self->forecast->history->n_series ? (int)selected : 0;
}

static void show_series(CasForecastView *self) {
  cas_forecast_table_fill(self->forecast_table, self->forecast, cas_forecast_view_get_series(self));
  if (!self->forecast)
    return;
  CasScene scene = cas_scene_new(self->run);
  scene.part = cas_forecast_view_get_series(self);
  if (self->forecast != self->run->forecast) {
    scene.subject_type = &cas_forecast_subject;
    scene.subject = self->forecast;
  }
  cas_figure_panel_show(self->forecast_panel, &scene);
}

static void show_account(CasForecastView *self) {
  const CasForecast *forecast = self->forecast;
  g_autoptr(GPtrArray) sentences = cas_forecast_describe(forecast);
  g_autofree char *series = cas_series_describe(forecast->history);
  g_autoptr(GString) text = g_string_append(g_string_new("• "), series);
  const GPtrArray *const lists[] = {forecast->remarks, sentences};
  for (gsize l = 0; l < G_N_ELEMENTS(lists); l++)
    for (guint i = 0; lists[l] && i < lists[l]->len; i++)
      g_string_append_printf(text, "\n• %s", (const char *)lists[l]->pdata[i]);
  g_autofree char *plain = cas_without_options(text->str);
  gtk_label_set_text(self->account, plain);
  g_autofree char *steps = cas_clock_describe(&forecast->format->clock, forecast->horizon);
  g_autofree char *span = g_strdup_printf(_("%s ahead"), steps);
  gtk_label_set_text(self->span, span);
}

static void show_status(CasForecastView *self, const char *title, const char *description) {
  g_clear_pointer(&self->forecast, cas_forecast_unref);
  show_series(self);
  g_autofree char *plain = cas_without_options(description);
  g_autofree char *markup = g_markup_escape_text(plain, -1);
  adw_status_page_set_title(self->forecast_status, title);
  adw_status_page_set_description(self->forecast_status, markup);
  gtk_stack_set_visible_child_name(self->forecast_stack, "status");
}

static void show_forecast(CasForecastView *self, CasForecast *forecast) {
  const CasSeriesSet *history = forecast->history;
  g_clear_pointer(&self->forecast, cas_forecast_unref);
  GtkStringList *names = gtk_string_list_new((const char *[]){_("All series"), NULL});
  for (int s = 0; history->n_series > 1 && s < history->n_series; s++)
    cas_append_name(names, history->series[s].name ? history->series[s].name : "");
  cas_chooser_fill(self->series_chooser, names, 0);
  gtk_widget_set_visible(GTK_WIDGET(self->series_chooser), history->n_series > 1);
  self->forecast = cas_forecast_ref(forecast);
  show_series(self);
  show_account(self);
  gtk_stack_set_visible_child_name(self->forecast_stack, "forecast");
}

static gboolean continue_forecast(gpointer data, GError **error) {
  Work *work = data;
  g_autoptr(CasForecast) known = g_steal_pointer(&work->forecast);
  g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
  CasReadOptions options = cas_data_choices_as_reading(work->newer, memory);
  g_autoptr(CasSeriesSet) set =
      cas_series_load(known->format, work->newer->source, &options, work->wanted, error);
  work->forecast = set ? cas_forecast_continue(known, set, error) : NULL;
  return work->forecast != NULL;
}

static void on_continued(gpointer view, gpointer data, const GError *error) {
  const Work *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  if (error)
    show_status(view, _("Nothing Was Forecast"), error->message);
  else
    show_forecast(view, work->forecast);
}

static void forget(CasForecastView *self) {
  g_cancellable_cancel(self->reading);
  g_clear_object(&self->reading);
  g_clear_pointer(&self->forecast, cas_forecast_unref);
  g_clear_pointer(&self->run, cas_run_unref);
}

void cas_forecast_view_show(CasForecastView *self, CasRun *run, const CasDataChoices *newer) {
  run = run && run->forecast ? run : NULL;
  if (run == self->run && !newer && !self->reading)
    return;
  forget(self);
  self->run = run ? cas_run_ref(run) : NULL;
  if (!run) {
    show_status(self, "", "");
  } else if (newer) {
    g_autofree char *name = g_filename_display_basename(newer->source);
    show_status(self, _("Forecasting…"), name);
    self->reading = g_cancellable_new();
    Work *work = g_atomic_rc_box_new0(Work);
    *work = (Work){cas_forecast_ref(run->forecast), cas_data_choices_copy(newer),
                   .wanted = g_object_ref(self->reading)};
    cas_background_run(self,
                       (CasBackgroundJob){continue_forecast, on_continued, work, release_work});
  } else if (run->forecast->history) {
    show_forecast(self, run->forecast);
  } else {
    show_status(self, _("Choose a Series to Continue"),
                _("This run was saved without its rows. Give it a file on the Predict page, and it "
                  "forecasts from the end of that."));
  }
}

void cas_forecast_view_offer_newer(CasForecastView *self) {
  gtk_widget_show(self->newer_button);
}

static CasMessages *messages_of(CasForecastView *self) {
  return cas_session_get_messages(
      cas_session_of(gtk_widget_get_ancestor(GTK_WIDGET(self), cas_session_page_get_type())));
}

static void on_copy(CasForecastView *self) {
  g_autofree char *text =
      cas_forecast_table_text(self->forecast, cas_forecast_view_get_series(self));
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
  cas_messages_note(messages_of(self), _("The forecast was copied"));
}

static gboolean write_csv(gpointer data, GError **error) {
  const Work *work = data;
  g_autofree char *csv = cas_forecast_to_csv(work->forecast);
  return cas_file_write(work->path, csv, strlen(csv), error);
}

static void on_written(gpointer messages, gpointer work, const GError *error) {
  cas_messages_saved(messages, ((const Work *)work)->path, error);
}

static void on_name_chosen(G_GNUC_UNUSED GtkWindow *window, const char *path, gpointer data) {
  Work *work = g_atomic_rc_box_acquire(data);
  work->path = g_strdup(path);
  cas_background_run(work->messages, (CasBackgroundJob){write_csv, on_written, work, release_work});
}

static void on_save(CasForecastView *self) {
  Work *work = g_atomic_rc_box_new0(Work);
  *work = (Work){cas_forecast_ref(self->forecast), .messages = g_object_ref(messages_of(self))};
  g_autofree char *stem = g_strdup_printf(_("%s-forecast"), self->forecast->history->name);
  cas_ask_file_to_save(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("Save Forecast"), stem,
                       &(CasFileType){_("CSV files"), ".csv"}, 1, on_name_chosen, work,
                       release_work);
}

static void dispose(GObject *object) {
  forget(CAS_FORECAST_VIEW(object));
  G_OBJECT_CLASS(cas_forecast_view_parent_class)->dispose(object);
}

static void cas_forecast_view_class_init(CasForecastViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_figure_panel_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/forecast-view"));
  gtk_widget_class_bind_template_child(widget, CasForecastView, forecast_stack);
  gtk_widget_class_bind_template_child(widget, CasForecastView, forecast_status);
  gtk_widget_class_bind_template_child(widget, CasForecastView, forecast_panel);
  gtk_widget_class_bind_template_child(widget, CasForecastView, span);
  gtk_widget_class_bind_template_child(widget, CasForecastView, account);
  gtk_widget_class_bind_template_child(widget, CasForecastView, forecast_table);
  gtk_widget_class_bind_template_child(widget, CasForecastView, newer_button);
  gtk_widget_class_bind_template_child(widget, CasForecastView, series_chooser);
  gtk_widget_class_bind_template_callback(widget, on_copy);
  gtk_widget_class_bind_template_callback(widget, on_save);
}

static void cas_forecast_view_init(CasForecastView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_figure_panel_set_tabs(self->forecast_panel, (const CasFigureTab[]){{"forecast", NULL}, {0}});
  cas_figure_panel_add_control(self->forecast_panel, GTK_WIDGET(self->series_chooser));
  g_signal_connect_object(self->series_chooser, "notify::selected", G_CALLBACK(show_series), self,
                          G_CONNECT_SWAPPED);
}
