#include "app/explain/explain-page.h"

#include "app/explain/answer-panel.h"
#include "app/explain/certainty-view.h"
#include "app/explain/chooser.h"
#include "app/explain/errors-view.h"
#include "app/explain/explain-work.h"
#include "app/explain/inputs-view.h"
#include "app/explain/why-view.h"
#include "app/session/background.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/download-button.h"
#include "app/widgets/progress.h"
#include "app/widgets/reading-form.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "core/file.h"
#include "run/run-file.h"

/* A model that is still training is looked at this often. */
#define LIVE_SECONDS 3

struct _CasExplainPage {
  CasSessionPage parent;
  GtkStack *explain_stack, *content, *sections;
  GtkDropDown *run_chooser, *output_chooser;
  GtkLabel *rows_label, *live_note, *rows_note;
  GMenu *parts_menu;
  AdwStatusPage *explain_status;
  GtkWidget *busy_box, *file_box, *explain_folder_button;
  GtkProgressBar *explain_progress;
  CasDownloadButton *explain_weights;
  CasReadingForm *explain_reading;
  CasWhyView *why;
  CasInputsView *inputs;
  CasErrorsView *errors;
  CasCertaintyView *certainty;

  CasPlayback *playback;   /* a weak pointer */
  CasRun *run;             /* what it was when it was last looked at */
  CasModel *model;         /* NULL if that had none */
  CasDataChoices *choices; /* of a file; NULL for the kept rows of `part` */
  int part;                /* -1 for the last */
  GCancellable *wanted;    /* set while the rows are being found */
  CasQuestion question;    /* without rows until they are there */
  guint live_timer;
  gboolean filling, choosing_run;
};

G_DEFINE_FINAL_TYPE(CasExplainPage, cas_explain_page, cas_session_page_get_type())

static const CasDataState *open_data(gpointer page) {
  return cas_data_model_get_state(cas_session_get_data(cas_session_of(page)));
}

static gboolean is_section(CasExplainPage *self, gpointer view) {
  return gtk_stack_get_visible_child(self->sections) == view;
}

static void show_section(CasExplainPage *self) {
  if (self->filling || !self->question.rows)
    return;
  const CasModel *model = self->question.rows->model;
  self->question.output =
      (int)gtk_drop_down_get_selected(self->output_chooser) - (model->n_classes > 0);
  gtk_widget_set_visible(GTK_WIDGET(self->output_chooser),
                         cas_model_n_outputs(model) > 1 &&
                             !(model->n_classes > 0 && is_section(self, self->errors)));
  if (is_section(self, self->why))
    cas_why_view_show(self->why, &self->question, -1);
  else if (is_section(self, self->inputs))
    cas_inputs_view_show(self->inputs, &self->question);
  else if (is_section(self, self->errors))
    cas_errors_view_show(self->errors, &self->question);
  else if (is_section(self, self->certainty))
    cas_certainty_view_show(self->certainty, cas_session_of(self), self->playback,
                            self->question.rows, self->question.output);
}

static void on_row_opened(CasExplainPage *self, int row) {
  if (!self->question.background)
    return;
  cas_why_view_show(self->why, &self->question, row);
  gtk_stack_set_visible_child(self->sections, GTK_WIDGET(self->why));
}

static void stop_work(CasExplainPage *self) {
  g_cancellable_cancel(self->wanted);
  if (self->wanted)
    cas_progress_follow(self->explain_progress, NULL);
  g_clear_object(&self->wanted);
}

static const CasPictureFormat *pictures_of(CasExplainPage *self) {
  return self->model ? self->model->encoding->pictures : NULL;
}

/* Above the sections. Missing weights come first, since no other pictures can be read without them.
 */
static void show_note(CasExplainPage *self, const char *note, const GError *error) {
  const CasPretrained *missing = cas_weights_to_download(pictures_of(self), error);
  g_autofree char *text =
      missing ? g_strdup_printf(
                    _("This model reads pictures through %s, which is not on this computer."),
                    missing->title)
              : g_strdup(note ? note : "");
  cas_download_button_offer(self->explain_weights, missing);
  gtk_label_set_text(self->rows_note, text);
  gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->rows_note)), *text != '\0');
}

static void offer_section(CasExplainPage *self, gpointer view, gboolean applies, gpointer instead) {
  if (!applies && is_section(self, view))
    gtk_stack_set_visible_child(self->sections, instead);
  gtk_stack_page_set_visible(gtk_stack_get_page(self->sections, view), applies);
}

static void offer_sections(CasExplainPage *self) {
  gboolean stand_alone = self->question.background != NULL;
  self->filling = TRUE;
  offer_section(self, self->why, stand_alone, self->errors);
  offer_section(self, self->inputs, stand_alone && !pictures_of(self), self->errors);
  self->filling = FALSE;
}

/* In place of the sections, with `box` below it; that may be NULL. */
static void show_status(CasExplainPage *self, const char *title, const char *description,
                        GtkWidget *box) {
  g_autofree char *markup = g_markup_escape_text(description, -1);
  cas_question_follow(&self->question, NULL);
  cas_certainty_view_show(self->certainty, NULL, NULL, NULL, -1);
  adw_status_page_set_title(self->explain_status, title);
  adw_status_page_set_description(self->explain_status, markup);
  gtk_widget_set_visible(self->busy_box, box == self->busy_box);
  gtk_widget_set_visible(self->file_box, box == self->file_box);
  gtk_widget_set_visible(self->explain_folder_button, pictures_of(self) != NULL);
  show_note(self, NULL, NULL);
  gtk_widget_hide(GTK_WIDGET(self->explain_reading));
  gtk_widget_hide(GTK_WIDGET(self->output_chooser));
  gtk_label_set_text(self->rows_label, _("Rows"));
  gtk_stack_set_visible_child_name(self->content, "status");
}

static void on_rows_found(gpointer page, gpointer data, const GError *error) {
  CasExplainPage *self = page;
  const CasExplainWork *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  cas_progress_follow(self->explain_progress, NULL);
  g_clear_object(&self->wanted);
  if (error) {
    g_autofree char *message = cas_without_options(error->message);
    show_status(self, _("Nothing Was Explained"), message, self->file_box);
    show_note(self, NULL, error);
    if (work->choices && work->kind != CAS_SOURCE_OTHER) {
      cas_reading_form_show(self->explain_reading, work->choices, work->kind, work->sheets, NULL,
                            error);
      gtk_widget_show(GTK_WIDGET(self->explain_reading));
    }
    return;
  }
  cas_question_follow(&self->question, &(CasQuestion){work->rows, .background = work->background});
  offer_sections(self);
  show_note(self, work->note, NULL);
  gtk_label_set_text(self->rows_label, work->rows->description);
  gtk_stack_set_visible_child_name(self->content, "sections");
  show_section(self);
}

/* With `quietly`, what is on screen stays until the new rows are there. */
static void find_rows(CasExplainPage *self, gboolean quietly) {
  stop_work(self);
  if (self->run && self->run->setup->horizon > 0) {
    show_status(self, _("A Forecast Has No Rows to Explain"),
                _("The Train page says how it was made, and how well it did in backtests."), NULL);
    return;
  }
  if (!self->run || !self->model) {
    show_status(self, _("No Model Yet"), _("It is explained here as soon as training has one."),
                NULL);
    return;
  }
  int part = self->part >= 0 ? self->part : cas_run_explained_part(self->run);
  if (!self->choices && part < 0) {
    g_autofree char *text = g_strdup_printf(
        _("This run was saved without its rows. Choose “%s”, or another file with the same "
          "columns."),
        self->run->setup->data_name);
    show_status(self, _("The Data File Is Needed"), text, self->file_box);
    return;
  }
  self->wanted = g_cancellable_new();
  CasExplainWork work = {g_object_ref(self->wanted), cas_run_ref(self->run),
                         cas_model_ref(self->model),
                         self->choices ? cas_data_choices_copy(self->choices) : NULL, .part = part};
  CasBackground *known = self->question.background;
  if (known && known->model == self->model && self->run->setup->kept[CAS_TRAIN])
    work.background = cas_background_ref(known);
  if (!quietly || !self->question.rows)
    show_status(self, _("Explaining…"), self->run->setup->data_name, self->busy_box);
  CasExplainWork *started = g_memdup2(&work, sizeof work);
  cas_progress_follow(self->explain_progress, &started->progress);
  cas_background_run(
      self, (CasBackgroundJob){cas_explain_work_do, on_rows_found, started, cas_explain_work_free});
}

static void on_fetched(CasExplainPage *self) {
  find_rows(self, FALSE);
}

static void on_cancel(CasExplainPage *self) {
  stop_work(self);
  show_status(self, _("Stopped"), _("Choose the rows to explain."), self->file_box);
}

/* The outputs and the parts are the same for all of a run's models. */
static void offer_choices(CasExplainPage *self, const CasModel *model) {
  static const char *const parts[] = {N_("Training Rows"), N_("Validation Rows"), N_("Test Rows")};
  g_menu_remove_all(self->parts_menu);
  for (int part = CAS_N_PARTS - 1; part >= 0; part--) {
    g_autofree char *action = g_strdup_printf("explain.part(%d)", part);
    if (self->run->setup->kept[part])
      g_menu_append(self->parts_menu, _(parts[part]), action);
  }
  GtkStringList *names = gtk_string_list_new(NULL);
  if (model->n_classes > 0)
    gtk_string_list_append(names, _("Class: Automatic"));
  for (int output = 0; output < cas_model_n_outputs(model); output++) {
    g_autofree char *name = cas_model_output_name(model, output);
    cas_append_name(names, name);
  }
  self->filling = TRUE;
  cas_chooser_fill(self->output_chooser, names, 0);
  self->filling = FALSE;
}

/* The latest frame that holds a whole network. */
static CasModel *find_live_model(CasExplainPage *self, const CasRun *run) {
  for (int index = (int)run->history.frames->len - 1; index >= 0; index--) {
    const CasFrame *frame = cas_history_frame(&run->history, index);
    CasModel *model = cas_run_frame_model(run, frame);
    if (!model)
      continue;
    g_autofree char *moment = cas_run_describe_frame(run, frame);
    g_autofree char *note =
        g_strdup_printf(_("Training is not over. This is the network as it stood at: %s"), moment);
    gtk_label_set_text(self->live_note, note);
    return model;
  }
  return NULL;
}

static void use_run(CasExplainPage *self, CasRun *run) {
  g_autoptr(CasModel) old_model = g_steal_pointer(&self->model);
  gboolean is_over = run && run == cas_playback_get_result(self->playback);
  g_clear_pointer(&self->run, cas_run_unref);
  self->run = run ? cas_run_ref(run) : NULL;
  self->model = !run || run->setup->horizon > 0 ? NULL
                : is_over                       ? cas_run_model(run)
                                                : find_live_model(self, run);
  gtk_widget_set_visible(GTK_WIDGET(self->live_note), self->model && !is_over);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "explain.choose-folder",
                                pictures_of(self) != NULL);
  gboolean is_same = old_model && self->model && old_model->encoding == self->model->encoding;
  if (!is_same) {
    self->part = -1;
    g_clear_pointer(&self->choices, cas_data_choices_free);
    g_menu_remove_all(self->parts_menu);
    if (self->model)
      offer_choices(self, self->model);
  }
  find_rows(self, is_same);
}

static gboolean on_live_timer(gpointer page);

/* A finished run is taken at once, and a live one only when the timer has run out. */
static void follow_run(CasExplainPage *self) {
  if (!self->playback || !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  CasRun *run = cas_playback_get_run(self->playback);
  gboolean is_over = cas_playback_get_result(self->playback) != NULL;
  if (run == self->run || (!is_over && self->model && (self->live_timer || self->wanted)))
    return;
  use_run(self, run);
  if (!is_over && !self->live_timer)
    self->live_timer = g_timeout_add_seconds(LIVE_SECONDS, on_live_timer, self);
}

static gboolean on_live_timer(gpointer page) {
  CAS_EXPLAIN_PAGE(page)->live_timer = 0;
  follow_run(page);
  return G_SOURCE_REMOVE;
}

static void list_runs(CasExplainPage *self) {
  if (self->filling || self->choosing_run)
    return;
  GListModel *runs = cas_session_get_runs(cas_session_of(self));
  GtkStringList *titles = gtk_string_list_new(NULL);
  guint selected = 0;
  for (guint i = 0; i < g_list_model_get_n_items(runs); i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(runs, i);
    gtk_string_list_append(titles, cas_playback_get_title(playback));
    selected = playback == self->playback ? i : selected;
  }
  self->filling = TRUE;
  cas_chooser_fill(self->run_chooser, titles, selected);
  gtk_widget_set_visible(GTK_WIDGET(self->run_chooser), g_list_model_get_n_items(runs) > 1);
  self->filling = FALSE;
}

/* The run that is shown. While there is none, as after opening data, the same or the newest. */
static CasPlayback *pick_run(CasExplainPage *self) {
  GListModel *runs = cas_session_get_runs(cas_session_of(self));
  CasPlayback *picked = cas_session_get_shown_run(cas_session_of(self));
  for (guint i = 0, count = picked ? 0 : g_list_model_get_n_items(runs); i < count; i++) {
    g_autoptr(CasPlayback) playback = g_list_model_get_item(runs, i);
    picked = i == 0 || playback == self->playback ? playback : picked;
  }
  return picked;
}

static void on_runs_changed(CasExplainPage *self) {
  CasPlayback *picked = pick_run(self);
  if (picked != self->playback || !picked) {
    if (self->playback)
      g_signal_handlers_disconnect_by_data(self->playback, self);
    g_set_weak_pointer(&self->playback, picked);
    if (picked)
      g_signal_connect_object(picked, "changed", G_CALLBACK(follow_run), self, G_CONNECT_SWAPPED);
    gtk_stack_set_visible_child_name(self->explain_stack, picked ? "model" : "empty");
    use_run(self, NULL);
    follow_run(self);
  }
  list_runs(self);
}

static void on_run_chosen(CasExplainPage *self) {
  if (self->filling)
    return;
  g_autoptr(CasPlayback) playback = g_list_model_get_item(
      cas_session_get_runs(cas_session_of(self)), gtk_drop_down_get_selected(self->run_chooser));
  /* The list must not be replaced while it is telling of its choice. */
  self->choosing_run = TRUE;
  if (playback)
    cas_session_set_shown_run(cas_session_of(self), playback);
  self->choosing_run = FALSE;
}

/* Takes the choices, which are NULL for a part. */
static void use_rows(GtkWidget *page, CasDataChoices *choices, int part) {
  CasExplainPage *self = CAS_EXPLAIN_PAGE(page);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  self->choices = choices;
  self->part = part;
  find_rows(self, FALSE);
}

static void on_file_chosen(GtkWidget *page, const char *path) {
  use_rows(page, cas_data_choices_new(path), -1);
}

static void choose_file(GtkWidget *page, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED GVariant *parameter) {
  (pictures_of(CAS_EXPLAIN_PAGE(page)) ? cas_ask_picture_file : cas_ask_data_file)(
      page, _("Choose the File to Explain"), on_file_chosen);
}

static void choose_folder(GtkWidget *page, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED GVariant *parameter) {
  cas_ask_folder(page, _("Choose the Folder to Explain"), on_file_chosen);
}

static void use_open_data(GtkWidget *page, G_GNUC_UNUSED const char *name,
                          G_GNUC_UNUSED GVariant *parameter) {
  use_rows(page, cas_data_choices_copy(open_data(page)->choices), -1);
}

static void use_part(GtkWidget *page, G_GNUC_UNUSED const char *name, GVariant *part) {
  use_rows(page, NULL, CLAMP(g_variant_get_int32(part), 0, CAS_N_PARTS - 1));
}

static void on_reading_chosen(CasExplainPage *self) {
  if (!self->choices)
    return;
  cas_reading_form_read(self->explain_reading, self->choices);
  find_rows(self, FALSE);
}

/* A run, and anything while there is no model, is the session's to open. */
static gboolean on_drop(CasExplainPage *self, const GValue *value) {
  g_autofree char *path = g_file_get_path(g_value_get_object(value));
  if (path && self->model && !cas_file_has_extension(path, CAS_RUN_EXTENSION))
    on_file_chosen(GTK_WIDGET(self), path);
  else if (path)
    cas_session_open(cas_session_of(self), path);
  return path != NULL;
}

static void on_data_changed(CasExplainPage *self) {
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "explain.use-open-data", open_data(self) != NULL);
}

static void constructed(GObject *page) {
  CasSession *session = cas_session_of(page);
  G_OBJECT_CLASS(cas_explain_page_parent_class)->constructed(page);
  g_signal_connect_object(cas_session_get_data(session), "changed", G_CALLBACK(on_data_changed),
                          page, G_CONNECT_SWAPPED);
  g_signal_connect_object(cas_session_get_runs(session), "items-changed",
                          G_CALLBACK(on_runs_changed), page, G_CONNECT_SWAPPED);
  g_signal_connect_object(session, "notify::shown-run", G_CALLBACK(on_runs_changed), page,
                          G_CONNECT_SWAPPED);
  on_data_changed(CAS_EXPLAIN_PAGE(page));
}

static void dispose(GObject *object) {
  CasExplainPage *self = CAS_EXPLAIN_PAGE(object);
  CasSession *session = cas_session_of(self);
  self->filling = TRUE;
  g_signal_handlers_disconnect_by_data(session, self);
  g_signal_handlers_disconnect_by_data(cas_session_get_runs(session), self);
  stop_work(self);
  g_clear_handle_id(&self->live_timer, g_source_remove);
  g_clear_weak_pointer(&self->playback);
  g_clear_pointer(&self->run, cas_run_unref);
  g_clear_pointer(&self->model, cas_model_unref);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  cas_question_follow(&self->question, NULL);
  G_OBJECT_CLASS(cas_explain_page_parent_class)->dispose(object);
}

static void bind_children(GtkWidgetClass *widget) {
  gtk_widget_class_bind_template_child(widget, CasExplainPage, explain_stack);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, content);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, sections);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, run_chooser);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, output_chooser);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, rows_label);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, live_note);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, parts_menu);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, explain_status);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, busy_box);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, file_box);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, explain_folder_button);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, explain_progress);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, explain_weights);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, rows_note);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, explain_reading);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, why);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, inputs);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, errors);
  gtk_widget_class_bind_template_child(widget, CasExplainPage, certainty);
}

static void cas_explain_page_class_init(CasExplainPageClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->constructed = constructed;
  gtk_widget_class_install_action(widget, "explain.choose", NULL, choose_file);
  gtk_widget_class_install_action(widget, "explain.choose-folder", NULL, choose_folder);
  gtk_widget_class_install_action(widget, "explain.use-open-data", NULL, use_open_data);
  gtk_widget_class_install_action(widget, "explain.part", "i", use_part);
  g_type_ensure(cas_why_view_get_type());
  g_type_ensure(cas_inputs_view_get_type());
  g_type_ensure(cas_errors_view_get_type());
  g_type_ensure(cas_certainty_view_get_type());
  g_type_ensure(cas_download_button_get_type());
  g_type_ensure(cas_reading_form_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/explain-page"));
  bind_children(widget);
  gtk_widget_class_bind_template_callback(widget, show_section);
  gtk_widget_class_bind_template_callback(widget, on_row_opened);
  gtk_widget_class_bind_template_callback(widget, on_run_chosen);
  gtk_widget_class_bind_template_callback(widget, on_reading_chosen);
  gtk_widget_class_bind_template_callback(widget, on_cancel);
  gtk_widget_class_bind_template_callback(widget, on_fetched);
}

static void cas_explain_page_init(CasExplainPage *self) {
  self->question.is_hurried = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_reading_form_follow_model(self->explain_reading);
  g_signal_connect_after(self, "map", G_CALLBACK(follow_run), NULL);
  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
