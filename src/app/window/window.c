#include "app/window/window.h"

#include "app/compare/compare-page.h"
#include "app/data/data-page.h"
#include "app/draw/draw-page.h"
#include "app/explain/explain-page.h"
#include "app/help/help-window.h"
#include "app/predict/predict-page.h"
#include "app/session/preferences.h"
#include "app/train/train-page.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/paste.h"
#include "app/widgets/stage.h"
#include "app/widgets/template.h"
#include "app/window/actions.h"
#include "app/window/awake.h"
#include "app/window/closing.h"
#include "app/window/model-card.h"
#include "app/window/sources.h"
#include "core/error.h"

#define WINDOW_KEY "cas-window"
#define MAX_SIDE 16000
#define PROGRESS_MILLISECONDS 250

struct _CasWindow {
  AdwApplicationWindow parent;
  GtkStack *title_stack, *pages;
  GtkLabel *title;
  GtkWidget *draw_more_button;
  AdwSplitButton *open_button;
  GtkMenuButton *export_menu;
  GMenu *card_items, *figure_items; /* its sections */
  GtkSpinner *spinner;
  GtkWidget *progress_box;
  GtkProgressBar *progress;
  AdwToastOverlay *toasts;
  GtkWidget *recent_group;
  GtkListBox *recent_list, *sample_list;
  AdwViewStack *views;

  CasSession *session;
  CasAwake *awake;
  guint progress_timer;
  const CasSetup *exportable; /* whose figures the export menu lists; only compared */
  gboolean exports_figures, exports_card;
  AdwToast *resume_toast; /* a weak pointer */
};

G_DEFINE_FINAL_TYPE(CasWindow, cas_window, ADW_TYPE_APPLICATION_WINDOW)

/* In the switcher's order, which leaves out one with no title. Each widget has a construct-only
 * "session" property. */
static const struct {
  const char *name, *title, *icon;
  GType (*type)(void);
  const char *help; /* a link into the manual */
} pages[] = {
    {"data", N_("Data"), "cas-data-symbolic", cas_data_page_get_type, "docs/user-guide.md#data"},
    {"train", N_("Train"), "cas-cascade-symbolic", cas_train_page_get_type,
     "docs/user-guide.md#train"},
    {"compare", N_("Compare"), "cas-compare-symbolic", cas_compare_page_get_type,
     "docs/comparing.md"},
    {"explain", N_("Explain"), "cas-explain-symbolic", cas_explain_page_get_type,
     "docs/explaining.md"},
    {"predict", N_("Predict"), "cas-predict-symbolic", cas_predict_page_get_type,
     "docs/using-a-model.md"},
    {"draw", NULL, NULL, cas_draw_page_get_type, "docs/user-guide.md#drawing-data"},
};

static gboolean is_on_page(CasWindow *self, const char *name) {
  return g_strcmp0(cas_session_get_page(self->session), name) == 0;
}

/* The run that the page in view is about, or NULL. */
static const CasRun *run_in_view(CasWindow *self) {
  CasPlayback *shown = cas_session_get_shown_run(self->session);
  gboolean shows_runs =
      is_on_page(self, "train") || is_on_page(self, "explain") || is_on_page(self, "predict");
  return shown && shows_runs ? cas_playback_get_run(shown) : NULL;
}

static void on_page_changed(CasWindow *self) {
  adw_view_stack_set_visible_child_name(self->views, cas_session_get_page(self->session));
  gtk_stack_set_visible_child_name(self->pages, "work");
  gtk_stack_set_visible_child_name(self->title_stack, "work");
}

static void on_view_switched(CasWindow *self) {
  if (self->session && cas_session_get_page(self->session))
    cas_session_set_page(self->session, adw_view_stack_get_visible_child_name(self->views));
}

/* In place, since GTK keeps much of each menu that a button is given. */
static void fill_export_menu(CasWindow *self, const CasRun *run, gboolean has_figures,
                             gboolean has_card) {
  g_menu_remove_all(self->card_items);
  g_menu_remove_all(self->figure_items);
  if (has_card)
    g_menu_append(self->card_items, _("_Model Card…"), "win.model-card");
  if (has_card && !run->forecast)
    g_menu_append(self->card_items, _("Model as _C or ONNX"), "win.view::predict");
  for (int i = 0; has_figures && cas_figure_at(i); i++) {
    const CasFigure *figure = cas_figure_at(i);
    g_autofree char *action = g_strconcat("win.export::", figure->id, NULL);
    if (!cas_figure_run_objection(figure, run))
      g_menu_append(self->figure_items, cas_figure_title(figure, run->setup), action);
  }
}

static void update_export_menu(CasWindow *self) {
  const CasRun *run = run_in_view(self);
  const CasSetup *setup = run ? run->setup : NULL;
  gboolean has_figures = run && g_action_group_get_action_enabled(G_ACTION_GROUP(self), "export");
  gboolean has_card = run && cas_playback_get_result(cas_session_get_shown_run(self->session));
  if (setup == self->exportable && has_figures == self->exports_figures &&
      has_card == self->exports_card)
    return;
  self->exportable = setup;
  self->exports_figures = has_figures;
  self->exports_card = has_card;
  fill_export_menu(self, run, has_figures, has_card);
  gtk_widget_set_sensitive(GTK_WIDGET(self->export_menu), has_figures || has_card);
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), "model-card")), has_card);
}

static gboolean show_progress(gpointer window) {
  CasWindow *self = window;
  gtk_progress_bar_set_fraction(self->progress,
                                cas_data_model_get_progress(cas_session_get_data(self->session)));
  gtk_widget_show(self->progress_box);
  return G_SOURCE_CONTINUE;
}

/* Of the result in view, which may not be of the data that is open. NULL if there is neither. */
static char *name_data_in_view(CasWindow *self) {
  const CasDataState *state = cas_data_model_get_state(cas_session_get_data(self->session));
  const CasStudy *study = cas_study_model_get_study(cas_session_get_study(self->session));
  if (run_in_view(self))
    return g_strdup(run_in_view(self)->setup->data_name);
  if (study && is_on_page(self, "compare"))
    return cas_plan_data_names(study->plan);
  if (!state || is_on_page(self, "draw"))
    return NULL;
  return state->table ? g_strdup(state->table->name)
                      : g_filename_display_basename(state->choices->source);
}

static void update_title(CasWindow *self) {
  GtkWidget *draw_page = adw_view_stack_get_child_by_name(self->views, "draw");
  gtk_widget_set_visible(self->draw_more_button,
                         cas_draw_page_has_open_data(CAS_DRAW_PAGE(draw_page)) &&
                             !is_on_page(self, "draw"));
  g_autofree char *name = name_data_in_view(self);
  if (g_str_equal(name ? name : "", gtk_label_get_text(self->title)))
    return;
  g_autofree char *title =
      g_strconcat(name ? name : "", name ? " – " : "", g_get_application_name(), NULL);
  gtk_label_set_text(self->title, name ? name : "");
  gtk_window_set_title(GTK_WINDOW(self), title);
}

static void on_session_changed(CasWindow *self) {
  update_title(self);
  gtk_spinner_set_spinning(self->spinner, cas_session_is_opening(self->session));
  update_export_menu(self);
  /* Work that ends before the first tick shows no progress bar. */
  if (!cas_data_model_is_busy(cas_session_get_data(self->session))) {
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    gtk_widget_hide(self->progress_box);
  } else if (!self->progress_timer) {
    self->progress_timer = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, self);
  }
}

static AdwToast *new_toast(const char *text) {
  g_autofree char *plain = cas_without_options(text);
  g_autofree char *markup = g_markup_escape_text(plain, -1);
  return adw_toast_new(markup);
}

static void on_note(CasWindow *self, const char *text) {
  adw_toast_overlay_add_toast(self->toasts, new_toast(text));
}

static void on_warning(CasWindow *self, const char *text, const char *details) {
  g_autofree char *valid = g_utf8_make_valid(details, -1);
  AdwToast *toast = new_toast(text);
  g_object_set(toast, "button-label", _("_Details"), "action-name", "win.details", "timeout", 0,
               NULL);
  adw_toast_set_action_target(toast, "(ss)", text, valid);
  adw_toast_overlay_add_toast(self->toasts, toast);
}

static void on_interrupted(CasWindow *self) {
  if (self->resume_toast)
    adw_toast_dismiss(self->resume_toast);
  g_clear_weak_pointer(&self->resume_toast);
  if (!cas_session_is_interrupted(self->session))
    return;
  AdwToast *toast = new_toast(_("The interrupted run can go on from its last checkpoint"));
  g_object_set(toast, "button-label", _("_Resume"), "action-name", "win.train", "timeout", 0, NULL);
  g_set_weak_pointer(&self->resume_toast, toast);
  adw_toast_overlay_add_toast(self->toasts, toast);
}

static void on_data_refused(CasWindow *self, const GError *error, CasDataModel *data) {
  const char *heading = _("The File Could Not Be Opened");
  if (error->domain == G_FILE_ERROR)
    cas_show_error(GTK_WINDOW(self), heading, error->message);
  else
    cas_offer_remedy(GTK_WINDOW(self), heading, error->message, _("Choose How to _Read It"),
                     G_CALLBACK(cas_data_model_adopt_refused), data);
}

static gboolean on_drop(CasWindow *self, const GValue *value) {
  g_autofree char *path = g_file_get_path(g_value_get_object(value));
  if (path)
    cas_session_open(self->session, path);
  else
    on_note(self, _("Only local files can be opened"));
  return path != NULL;
}

static void on_pasted(GtkWidget *window, const char *path) {
  cas_session_open(CAS_WINDOW(window)->session, path);
}

/* Like a dropped file, cells are the Predict page's while that has a model to apply. */
static void paste(GtkWidget *window, G_GNUC_UNUSED const char *action,
                  G_GNUC_UNUSED GVariant *parameter) {
  CasWindow *self = CAS_WINDOW(window);
  GtkWidget *page = adw_view_stack_get_visible_child(self->views);
  if (!CAS_IS_PREDICT_PAGE(page) || !cas_predict_page_paste(CAS_PREDICT_PAGE(page)))
    cas_paste_cells(window, cas_session_get_messages(self->session), 2, on_pasted);
}

static void on_file_used(G_GNUC_UNUSED CasSession *session, const char *path) {
  cas_sources_remember(path);
}

static void show_sources(CasWindow *self, const GPtrArray *recent) {
  g_autoptr(GMenuModel) menu = cas_sources_new_menu(recent);
  adw_split_button_set_menu_model(self->open_button, menu);
  cas_sources_fill_recent(self->recent_list, recent);
  gtk_widget_set_visible(self->recent_group, recent->len > 0);
}

/* The search holds the session, and not the window, which is to be freed as soon as it closes. */
static void on_recent_found(gpointer session, const GPtrArray *recent) {
  CasWindow *self = g_object_get_data(session, WINDOW_KEY);
  if (self)
    show_sources(self, recent);
}

static void find_recent(CasWindow *self) {
  if (self->session)
    cas_sources_find_recent(self->session, on_recent_found);
}

static void on_help(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                    gpointer window) {
  const char *link = "";
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
    link = is_on_page(window, pages[i].name) ? pages[i].help : link;
  if (is_on_page(window, "train") && run_in_view(window))
    link = "docs/watching.md";
  cas_help_show(window, link);
}

static void on_model_card(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                          gpointer window) {
  if (CAS_WINDOW(window)->exports_card)
    cas_ask_to_write_card(CAS_WINDOW(window)->toasts, CAS_WINDOW(window)->session);
}

static void on_fullscreen(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                          gpointer window) {
  g_object_set(window, "fullscreened", !gtk_window_is_fullscreen(window), NULL);
}

static void restore_size(GtkWindow *window) {
  int width = 0;
  int height = 0;
  gboolean maximised = FALSE;
  cas_preferences_get("window-state", "(iib)", &width, &height, &maximised);
  if (width > 0 && height > 0)
    gtk_window_set_default_size(window, MIN(width, MAX_SIDE), MIN(height, MAX_SIDE));
  if (maximised)
    gtk_window_maximize(window);
}

static void close_now(GtkWindow *window) {
  CasWindow *self = CAS_WINDOW(window);
  int width = 0;
  int height = 0;
  gtk_window_get_default_size(window, &width, &height);
  cas_preferences_set("window-state", "(iib)", width, height, gtk_window_is_maximized(window));
  g_clear_object(&self->awake);
  cas_session_discard(self->session);
  gtk_window_destroy(window);
}

static gboolean close_request(GtkWindow *window) {
  cas_ask_to_close_window(window, CAS_WINDOW(window)->session, close_now);
  return TRUE;
}

static void dispose(GObject *object) {
  CasWindow *self = CAS_WINDOW(object);
  if (self->session) {
    g_object_set_data(G_OBJECT(self->session), WINDOW_KEY, NULL);
    cas_session_close(self->session);
  }
  g_clear_object(&self->session);
  g_clear_object(&self->awake);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
  g_clear_weak_pointer(&self->resume_toast);
  G_OBJECT_CLASS(cas_window_parent_class)->dispose(object);
}

static void cas_window_class_init(CasWindowClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WINDOW_CLASS(class)->close_request = close_request;
  gtk_widget_class_install_action(widget, "win.paste", NULL, paste);
  /* Not an accelerator of the application, which would take the key from entries. */
  gtk_widget_class_add_binding_action(widget, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
  g_type_ensure(cas_stage_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("window/window"));
  gtk_widget_class_bind_template_child(widget, CasWindow, title_stack);
  gtk_widget_class_bind_template_child(widget, CasWindow, pages);
  gtk_widget_class_bind_template_child(widget, CasWindow, title);
  gtk_widget_class_bind_template_child(widget, CasWindow, open_button);
  gtk_widget_class_bind_template_child(widget, CasWindow, draw_more_button);
  gtk_widget_class_bind_template_child(widget, CasWindow, export_menu);
  gtk_widget_class_bind_template_child(widget, CasWindow, card_items);
  gtk_widget_class_bind_template_child(widget, CasWindow, figure_items);
  gtk_widget_class_bind_template_child(widget, CasWindow, spinner);
  gtk_widget_class_bind_template_child(widget, CasWindow, progress_box);
  gtk_widget_class_bind_template_child(widget, CasWindow, progress);
  gtk_widget_class_bind_template_child(widget, CasWindow, toasts);
  gtk_widget_class_bind_template_child(widget, CasWindow, recent_group);
  gtk_widget_class_bind_template_child(widget, CasWindow, recent_list);
  gtk_widget_class_bind_template_child(widget, CasWindow, sample_list);
  gtk_widget_class_bind_template_child(widget, CasWindow, views);
  gtk_widget_class_bind_template_callback(widget, on_view_switched);
}

static void follow(CasWindow *self, gpointer source, const char *signal, GCallback handler) {
  g_signal_connect_object(source, signal, handler, self, G_CONNECT_SWAPPED);
}

static void cas_window_init(CasWindow *self) {
  static const GActionEntry actions[] = {{.name = "help", .activate = on_help},
                                         {.name = "model-card", .activate = on_model_card},
                                         {.name = "fullscreen", .activate = on_fullscreen}};
  CasSession *session = self->session = g_object_new(cas_session_get_type(), NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
  restore_size(GTK_WINDOW(self));
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
    GtkWidget *page = g_object_new(pages[i].type(), "session", session, NULL);
    if (pages[i].title)
      adw_view_stack_add_titled_with_icon(self->views, page, pages[i].name, _(pages[i].title),
                                          pages[i].icon);
    else
      adw_view_stack_add_named(self->views, page, pages[i].name);
  }
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  /* Ahead of on_session_changed(), which looks at what they allow. */
  cas_actions_add(GTK_APPLICATION_WINDOW(self), session, self->views);
  self->awake = cas_awake_new(GTK_WINDOW(self), session);

  follow(self, session, "changed", G_CALLBACK(on_session_changed));
  follow(self, session, "notify::page", G_CALLBACK(on_page_changed));
  follow(self, session, "notify::interrupted", G_CALLBACK(on_interrupted));
  follow(self, cas_session_get_data(session), "refused", G_CALLBACK(on_data_refused));
  follow(self, cas_session_get_messages(session), "note", G_CALLBACK(on_note));
  follow(self, cas_session_get_messages(session), "warning", G_CALLBACK(on_warning));
  follow(self, cas_session_get_messages(session), "error", G_CALLBACK(cas_show_error));
  follow(self, gtk_recent_manager_get_default(), "changed", G_CALLBACK(find_recent));
  g_signal_connect(session, "file-used", G_CALLBACK(on_file_used), NULL);
  cas_sources_fill_samples(self->sample_list);
  g_autoptr(GPtrArray) none = g_ptr_array_new();
  show_sources(self, none);
  g_object_set_data(G_OBJECT(session), WINDOW_KEY, self);
  find_recent(self);

  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}

CasWindow *cas_window_new(GtkApplication *application) {
  return g_object_new(cas_window_get_type(), "application", application, NULL);
}

CasSession *cas_window_get_session(CasWindow *self) {
  return self->session;
}
