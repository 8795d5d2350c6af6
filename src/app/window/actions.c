#include "app/window/actions.h"

#include "app/train/train-page.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/export-dialog.h"
#include "app/window/closing.h"
#include "core/error.h"

/* It belongs to the window, which owns all that it points to. */
typedef struct {
  GtkWindow *window;
  CasSession *session;
  AdwViewStack *views;
} Actions;

static void open_path(GtkWidget *window, const char *path) {
  gtk_widget_activate_action(window, "win.open-source", "^ay", path);
}

static void on_open(Actions *self) {
  cas_ask_file_to_open(self->window, open_path);
}

static void on_open_folder(Actions *self) {
  cas_ask_folder(GTK_WIDGET(self->window), _("Open a Folder of Pictures or Samples, or a Study"),
                 open_path);
}

static void on_open_source(Actions *self, GVariant *source) {
  cas_session_open(self->session, g_variant_get_bytestring(source));
}

static void on_cancel_reading(Actions *self) {
  cas_data_model_cancel(cas_session_get_data(self->session));
}

static void on_view(Actions *self, GVariant *name) {
  if (cas_session_get_page(self->session))
    cas_session_set_page(self->session, g_variant_get_string(name, NULL));
}

static gboolean is_on_page(const Actions *self, const char *name) {
  return g_strcmp0(cas_session_get_page(self->session), name) == 0;
}

/* There, the keys that train and save are the drawing's. */
static gboolean act_on_draw_page(Actions *self, const char *action) {
  gboolean is_there = is_on_page(self, "draw");
  if (is_there)
    gtk_widget_activate_action(adw_view_stack_get_visible_child(self->views), action, NULL);
  return is_there;
}

static void on_draw(Actions *self) {
  cas_session_set_page(self->session, "draw");
}

static void on_save(Actions *self) {
  if (act_on_draw_page(self, "draw.save"))
    return;
  CasPlayback *playback = cas_session_get_shown_run(self->session);
  const CasSetup *setup = cas_playback_get_run(playback)->setup;
  g_autofree char *stem = g_strjoin("-", setup->data_name, setup->algorithm->id, NULL);
  cas_ask_to_save_run(self->window, _("Save Run"), stem, self->session, playback);
}

static void on_export(Actions *self, GVariant *id) {
  const CasFigure *figure = cas_figure_find(g_variant_get_string(id, NULL), NULL);
  CasScene scene = cas_train_page_get_scene(
      CAS_TRAIN_PAGE(adw_view_stack_get_child_by_name(self->views, "train")));
  if (figure)
    cas_export_dialog_show(self->window, figure, &scene);
}

static void on_train(Actions *self) {
  if (!act_on_draw_page(self, "draw.train"))
    cas_session_train(self->session, FALSE);
}

static void on_step(Actions *self) {
  CasPlayback *training = cas_session_get_training(self->session);
  if (!training) {
    cas_session_train(self->session, TRUE);
    return;
  }
  cas_session_set_shown_run(self->session, training);
  cas_playback_go_to_end(training);
  cas_playback_step(training);
}

static void on_pause(Actions *self) {
  cas_playback_toggle_pause(cas_session_get_training(self->session));
}

/* Where several things are under way, it stops the one on the page that is shown. */
static void on_stop(Actions *self) {
  CasStudyModel *study = cas_session_get_study(self->session);
  CasPlayback *training = cas_session_get_training(self->session);
  if (cas_study_model_is_running(study) && (is_on_page(self, "compare") || !training))
    cas_study_model_stop(study);
  else if (training)
    cas_playback_stop(training);
  else
    on_cancel_reading(self);
}

static void on_close_run(Actions *self) {
  cas_ask_to_close_run(self->window, self->session);
}

/* The Compare page's actions do nothing where they are disabled. */
static void act_on_compare_page(Actions *self, const char *action) {
  if (!cas_session_get_page(self->session))
    return;
  cas_session_set_page(self->session, "compare");
  gtk_widget_activate_action(adw_view_stack_get_visible_child(self->views), action, NULL);
}

static void on_race(Actions *self) {
  act_on_compare_page(self, "compare.race");
}

static void on_compare(Actions *self) {
  act_on_compare_page(self, "compare.start");
}

static void on_report(Actions *self) {
  act_on_compare_page(self, "compare.report");
}

static void on_details(Actions *self, GVariant *texts) {
  const char *heading = NULL;
  const char *details = NULL;
  g_variant_get(texts, "(&s&s)", &heading, &details);
  cas_show_error(self->window, heading, details);
}

static const struct {
  const char *name;
  void (*move)(CasPlayback *playback);
  void (*move_race)(CasReplay *replay);
} playhead_actions[] = {
    {"play", cas_playback_toggle_play, cas_replay_toggle_play},
    {"go-to-start", cas_playback_go_to_start, cas_replay_go_to_start},
    {"previous-size", cas_playback_step_back, cas_replay_step_back},
    {"next-size", cas_playback_step, cas_replay_step},
    {"go-to-end", cas_playback_go_to_end, cas_replay_go_to_end},
};

/* NULL unless the Compare page is in view, and has a race. */
static CasReplay *shown_replay(const Actions *self) {
  CasReplay *replay = cas_study_model_get_replay(cas_session_get_study(self->session));
  return is_on_page(self, "compare") && cas_replay_get_race(replay) ? replay : NULL;
}

static void on_playhead(Actions *self, G_GNUC_UNUSED GVariant *parameter, GAction *action) {
  for (gsize i = 0; i < G_N_ELEMENTS(playhead_actions); i++) {
    if (!g_str_equal(playhead_actions[i].name, g_action_get_name(action)))
      continue;
    if (shown_replay(self))
      playhead_actions[i].move_race(shown_replay(self));
    else
      playhead_actions[i].move(cas_session_get_shown_run(self->session));
  }
}

static void enable(Actions *self, const char *action, gboolean enabled) {
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->window), action)), enabled);
}

/* The one place that decides which of them are enabled. */
static void update(Actions *self) {
  CasPlayback *shown = cas_session_get_shown_run(self->session);
  CasPlayback *training = cas_session_get_training(self->session);
  gboolean has_run = shown && cas_playback_get_run(shown);
  gboolean has_race = shown_replay(self) != NULL;
  gboolean at_start = !has_run || cas_playback_get_moment(shown) == 0;
  gboolean at_end = !has_run || (cas_playback_get_moment(shown) == cas_playback_get_end(shown) &&
                                 shown != training);
  enable(self, "train", cas_session_can_train(self->session) || is_on_page(self, "draw"));
  enable(self, "step", cas_session_can_train(self->session) || training);
  enable(self, "pause", training != NULL);
  enable(self, "stop",
         training || cas_study_model_is_running(cas_session_get_study(self->session)) ||
             cas_data_model_is_busy(cas_session_get_data(self->session)));
  enable(self, "close-run", shown && shown != training);
  enable(self, "play", has_race || has_run);
  enable(self, "go-to-start", has_race || !at_start);
  enable(self, "previous-size", has_race || !at_start);
  enable(self, "next-size", has_race || !at_end);
  enable(self, "go-to-end", has_race || !at_end);
  enable(self, "export", has_run && is_on_page(self, "train"));
  enable(self, "save", (shown && cas_playback_get_result(shown)) || is_on_page(self, "draw"));
}

static void add(Actions *self, const char *name, const GVariantType *parameter, GCallback handler) {
  g_autoptr(GSimpleAction) action = g_simple_action_new(name, parameter);
  g_signal_connect_swapped(action, "activate", handler, self);
  g_action_map_add_action(G_ACTION_MAP(self->window), G_ACTION(action));
}

void cas_actions_add(GtkApplicationWindow *window, CasSession *session, AdwViewStack *views) {
  Actions *self = g_new(Actions, 1);
  *self = (Actions){GTK_WINDOW(window), session, views};
  g_object_set_data_full(G_OBJECT(window), "cas-actions", self, g_free);
  add(self, "open", NULL, G_CALLBACK(on_open));
  add(self, "open-source", G_VARIANT_TYPE_BYTESTRING, G_CALLBACK(on_open_source));
  add(self, "open-folder", NULL, G_CALLBACK(on_open_folder));
  add(self, "draw", NULL, G_CALLBACK(on_draw));
  add(self, "cancel-reading", NULL, G_CALLBACK(on_cancel_reading));
  add(self, "view", G_VARIANT_TYPE_STRING, G_CALLBACK(on_view));
  add(self, "save", NULL, G_CALLBACK(on_save));
  add(self, "export", G_VARIANT_TYPE_STRING, G_CALLBACK(on_export));
  add(self, "train", NULL, G_CALLBACK(on_train));
  add(self, "step", NULL, G_CALLBACK(on_step));
  add(self, "pause", NULL, G_CALLBACK(on_pause));
  add(self, "stop", NULL, G_CALLBACK(on_stop));
  add(self, "close-run", NULL, G_CALLBACK(on_close_run));
  add(self, "race", NULL, G_CALLBACK(on_race));
  add(self, "compare", NULL, G_CALLBACK(on_compare));
  add(self, "report", NULL, G_CALLBACK(on_report));
  add(self, "details", G_VARIANT_TYPE("(ss)"), G_CALLBACK(on_details));
  for (gsize i = 0; i < G_N_ELEMENTS(playhead_actions); i++)
    add(self, playhead_actions[i].name, NULL, G_CALLBACK(on_playhead));
  /* The window closes the session before it goes, and a closed session emits no "changed". */
  g_signal_connect_swapped(session, "changed", G_CALLBACK(update), self);
  update(self);
}
