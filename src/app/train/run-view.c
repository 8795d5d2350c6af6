#include "app/train/run-view.h"

#include "app/train/score-card.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/detail-layout.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/figure-panel.h"
#include "app/widgets/forecast-view.h"
#include "app/widgets/session-page.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "figures/narration.h"
#include "figures/time/states.h"

struct _CasRunView {
  AdwBin parent;
  GtkStack *stack;
  AdwStatusPage *ready;
  GtkLabel *plan;
  CasScoreCard *score_card;
  GtkWidget *play_button;
  GtkAdjustment *position;
  GtkDropDown *speed, *stride;
  GtkStringList *strides;
  GtkToggleButton *logarithmic;
  GtkLabel *narration, *status, *other_data;
  CasFigurePanel *unit_panel;
  GtkWidget *leave_unit_button;
  GtkLabel *device;
  AdwStatusPage *preparation;
  GtkStack *views;
  GtkStackPage *forecast_page, *population_page, *overview_page;
  GtkWidget *view_bar, *population_bar, *timeline;
  CasForecastView *forecast;
  CasFigurePanel *result_panel;
  GtkDropDown *sequence_chooser;
  gboolean lists_sequences; /* of this playback */

  GPtrArray *panels;
  GSignalGroup *playback_signals;
  CasPlayback *playback;
  char *open_data;                        /* the name of what Train would train on, or NULL */
  int selected, descendant, member, unit; /* as in CasScene */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasRunView, cas_run_view, ADW_TYPE_BIN)

static const struct {
  const char *id;     /* in the template */
  gboolean gives_way; /* to a selected unit */
  CasFigureTab tabs[6];
} panels[] = {
    {"network_panel",
     FALSE,
     {{"topology", N_("Network")},
      {"units", NULL},
      {"regions", N_("Regions")},
      {"candidates", N_("Candidates")},
      {"grid", N_("Grid")}}},
    {"result_panel",
     TRUE,
     {{"states", N_("States")},
      {"surface", NULL},
      {"confusion", N_("Confusion")},
      {"predicted", N_("Predicted")}}},
    {"loss_panel", FALSE, {{"loss", NULL}, {"loss-by-units", N_("By size")}}},
    {"accuracy_panel",
     TRUE,
     {{"frontier", N_("Choose a size")}, {"accuracy", NULL}, {"accuracy-by-units", N_("By size")}}},
    {"reconstruction_panel", TRUE, {{"reconstruction", NULL}}},
    {"gallery_panel", TRUE, {{"population", NULL}}},
    {"individual_panel", FALSE, {{"individual", NULL}, {"matrices", NULL}}},
    {"ancestry_panel", TRUE, {{"ancestry", NULL}}},
    {"fitness_panel",
     FALSE,
     {{"fitness", NULL},
      {"population-connections", N_("Connections")},
      {"population-units", N_("Units")}}},
    {"steps_panel", TRUE, {{"steps", N_("Steps")}, {"pareto", N_("Pareto front")}}},
};

CasScene cas_run_view_get_scene(CasRunView *self) {
  CasScene scene = cas_playback_get_scene(self->playback);
  scene.linear_loss = !gtk_toggle_button_get_active(self->logarithmic);
  scene.selected = self->selected;
  scene.descendant = self->descendant;
  scene.member = self->member;
  scene.unit = self->unit;
  guint sequence = gtk_drop_down_get_selected(self->sequence_chooser);
  if (scene.run->forecast)
    scene.part = cas_forecast_view_get_series(self->forecast);
  else if (self->lists_sequences && sequence != GTK_INVALID_LIST_POSITION)
    scene.part = (int)sequence;
  return scene;
}

static void show_status(CasRunView *self, const CasScene *scene) {
  const CasFrame *frame = cas_scene_frame(scene);
  g_autofree char *activity = cas_run_describe_frame(scene->run, frame);
  g_autofree char *score = cas_run_describe_score(scene->run, frame);
  g_autofree char *left =
      cas_playback_is_training(self->playback) ? cas_run_describe_time_left(scene->run) : NULL;
  const char *remark = cas_playback_is_paused(self->playback) ? _("Paused") : left;
  gboolean has_ended = frame->event.kind == CAS_EVENT_FINISHED;
  if (has_ended)
    remark = cas_outcome_describe(scene->run->outcome);
  /* At the end the score stands above the figures, and leaves its room to the reason. */
  g_autofree char *status = has_ended ? g_strjoin(" · ", activity, remark, NULL)
                                      : g_strjoin(" · ", activity, score, remark, NULL);
  g_autofree char *tuning = cas_playback_describe_activity(self->playback);
  gtk_label_set_text(self->status, tuning ? tuning : status);
  g_autofree char *sentence = cas_narrate(scene);
  gtk_label_set_text(self->narration, sentence);
  /* A narrow window cuts off the reason for the end. */
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->status), has_ended ? remark : NULL);
  g_autofree char *device = g_strjoin(" · ", scene->run->setup->device_name,
                                      cas_playback_get_checkpoint_remark(self->playback), NULL);
  gtk_label_set_text(self->device, device);
  const char *reason = scene->run->setup->device_reason;
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->device), reason ? reason : _("The device in use"));
}

static void show_timeline(CasRunView *self) {
  gboolean playing = cas_playback_is_playing(self->playback);
  double end = cas_playback_get_end(self->playback);
  gtk_button_set_icon_name(GTK_BUTTON(self->play_button), playing
                                                              ? "media-playback-pause-symbolic"
                                                              : "media-playback-start-symbolic");
  self->updating = TRUE;
  gtk_adjustment_configure(self->position, cas_playback_get_moment(self->playback), 0, end,
                           MAX(end / 200, 1), MAX(end / 10, 1), 0);
  self->updating = FALSE;
}

static void show_other_data(CasRunView *self, const CasSetup *setup) {
  gboolean differs = self->open_data && !g_str_equal(self->open_data, setup->data_name);
  g_autofree char *text =
      differs ? g_strdup_printf(_("This run is of “%s”. The side bar sets up a new run on “%s”."),
                                setup->data_name, self->open_data)
              : NULL;
  gtk_label_set_text(self->other_data, text);
  gtk_widget_set_visible(GTK_WIDGET(self->other_data), differs);
}

/* The selected unit belongs to whichever network is in view. */
static void show_panels(CasRunView *self, CasScene scene) {
  if (g_strcmp0(gtk_stack_get_visible_child_name(self->views), "overview") == 0)
    scene.selected = 0;
  for (guint i = 0; i < self->panels->len; i++)
    if (scene.unit > 0 && panels[i].gives_way)
      gtk_widget_hide(self->panels->pdata[i]);
    else
      cas_figure_panel_show(self->panels->pdata[i], &scene);
  if (scene.unit > 0)
    cas_figure_panel_show(self->unit_panel, &scene);
  else
    gtk_widget_hide(GTK_WIDGET(self->unit_panel));
}

static void show_sequence_chooser(CasRunView *self) {
  const CasFigure *figure = cas_figure_panel_get_figure(self->result_panel);
  gtk_widget_set_visible(GTK_WIDGET(self->sequence_chooser),
                         figure && g_str_equal(figure->id, "states"));
}

static void list_sequences(CasRunView *self, const CasSetup *setup) {
  if (self->lists_sequences)
    return;
  GtkStringList *names = gtk_string_list_new(NULL);
  for (int part = 0, count = cas_count_shown_sequences(setup); part < count; part++)
    gtk_string_list_take(names, cas_describe_shown_sequence(setup, part));
  self->lists_sequences = TRUE;
  cas_chooser_fill(self->sequence_chooser, names, 0);
  /* The button is narrow, and the figure's legend names the sequence. */
  g_autoptr(GtkListItemFactory) button =
      gtk_builder_list_item_factory_new_from_resource(NULL, CAS_UI("train/sequence-item"));
  gtk_drop_down_set_factory(self->sequence_chooser, button);
}

/* A forecast comes to the front when it arrives. It has no timeline. */
static void show_views(CasRunView *self) {
  CasRun *result = self->playback ? cas_playback_get_result(self->playback) : NULL;
  gboolean has_forecast = result && result->forecast;
  gboolean evolves = self->playback && cas_playback_evolves(self->playback);
  cas_forecast_view_show(self->forecast, result, NULL);
  gtk_widget_set_visible(self->view_bar, evolves || has_forecast);
  if (has_forecast != gtk_stack_page_get_visible(self->forecast_page)) {
    gtk_stack_page_set_visible(self->forecast_page, has_forecast);
    if (has_forecast) {
      self->unit = 0;
      gtk_stack_set_visible_child_name(self->views, "forecast");
    }
  }
  gboolean is_forecast = gtk_stack_get_visible_child(self->views) == GTK_WIDGET(self->forecast);
  self->unit = is_forecast ? 0 : self->unit;
  gtk_widget_set_visible(self->population_bar, evolves && !is_forecast);
  gtk_widget_set_visible(self->timeline, !is_forecast);
}

static void refresh(CasRunView *self) {
  if (!self->panels)
    return;
  show_views(self);
  cas_score_card_show(self->score_card, self->unit > 0 ? NULL : self->playback);
  if (!self->playback || !cas_playback_get_run(self->playback)) {
    g_autofree char *activity =
        self->playback ? cas_playback_describe_activity(self->playback) : NULL;
    g_autofree char *markup = g_markup_escape_text(activity ? activity : "", -1);
    adw_status_page_set_description(self->preparation, markup);
    gtk_stack_set_visible_child_name(self->stack, self->playback ? "preparing" : "ready");
    return;
  }
  list_sequences(self, cas_playback_get_run(self->playback)->setup);
  CasScene scene = cas_run_view_get_scene(self);
  show_other_data(self, scene.run->setup);
  show_panels(self, scene);
  show_sequence_chooser(self);
  const CasIndividual *individual = cas_scene_individual(&scene);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "page.select-parent",
                                individual && individual->parent);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "page.select-child",
                                individual != cas_scene_descendant(&scene));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "page.save-individual",
                                individual && !scene.run->setup->horizon);
  show_status(self, &scene);
  show_timeline(self);
  gtk_stack_set_visible_child_name(self->stack, "run");
}

static void on_scrubbed(CasRunView *self) {
  if (!self->updating && self->playback)
    cas_playback_seek(self->playback, gtk_adjustment_get_value(self->position));
}

static void apply_speed(CasRunView *self) {
  static const double speeds[] = {0.25, 0.5, 1, 2, 4, 16};
  if (self->playback)
    cas_playback_set_speed(self->playback, speeds[gtk_drop_down_get_selected(self->speed)]);
}

static void apply_stride(CasRunView *self) {
  if (self->playback && !self->updating)
    cas_playback_set_stride(self->playback, gtk_drop_down_get_selected(self->stride));
}

/* The longest stride is a unit only where units are added one by one. */
static void name_strides(CasRunView *self, const CasAlgorithm *algorithm) {
  const char *longest = algorithm->evolves                                ? _("By generation")
                        : algorithm->takes == CAS_TAKES_PIXELS            ? _("By sheet")
                        : algorithm->grows && !algorithm->cross_validates ? _("By unit")
                        : algorithm->grows                                ? _("By network")
                                                                          : _("By milestone");
  guint chosen = gtk_drop_down_get_selected(self->stride);
  self->updating = TRUE;
  gtk_string_list_splice(self->strides, CAS_STRIDE_UNIT, 1, (const char *[]){longest, NULL});
  gtk_drop_down_set_selected(self->stride, chosen);
  self->updating = FALSE;
}

static char *describe_plan(const CasDataState *state) {
  if (cas_data_state_objection(state))
    return g_strdup(state->choices->horizon > 0 ? cas_data_state_objection(state)
                                                : _("The Data page says what stands in the way."));
  if (state->series.set)
    return cas_series_describe_plan(state->series.set, state->choices->horizon);
  g_autofree char *question = cas_problem_describe_question(state->draft);
  g_autofree char *split = cas_problem_describe_split(state->draft);
  return g_strjoin("\n\n", question, split, NULL);
}

void cas_run_view_set_data(CasRunView *self, const CasDataState *state) {
  gboolean is_ready = !cas_data_state_objection(state);
  g_free(self->open_data);
  self->open_data = is_ready ? g_strdup(state->table->name) : NULL;
  refresh(self);
  g_autofree char *plan = describe_plan(state);
  g_autofree char *plain = cas_without_options(plan);
  gtk_label_set_text(self->plan, plain);
  adw_status_page_set_title(self->ready, is_ready ? _("Ready to Train") : _("Not Ready to Train"));
}

void cas_run_view_set_playback(CasRunView *self, CasPlayback *playback) {
  g_signal_group_set_target(self->playback_signals, playback);
  g_set_object(&self->playback, playback);
  self->selected = self->descendant = self->member = self->unit = 0;
  self->lists_sequences = FALSE;
  if (playback)
    name_strides(self, cas_playback_get_algorithm(playback));
  gboolean evolves = playback && cas_playback_evolves(playback);
  gboolean has_forecast =
      playback && cas_playback_get_result(playback) && cas_playback_get_result(playback)->forecast;
  show_views(self);
  gtk_stack_page_set_title(self->overview_page, evolves ? _("Best Network") : _("Network"));
  gtk_stack_page_set_visible(self->population_page, evolves);
  gtk_stack_set_visible_child_name(self->views, has_forecast ? "forecast"
                                                : evolves    ? "population"
                                                             : "overview");
  apply_speed(self);
  apply_stride(self);
  refresh(self);
}

static void select_individual(CasRunView *self, int id) {
  if (!self->playback || !cas_playback_get_run(self->playback))
    return;
  CasScene scene = cas_run_view_get_scene(self);
  cas_scene_select(&scene, id);
  self->selected = scene.selected;
  self->descendant = scene.descendant;
  refresh(self);
}

static void on_select(GtkWidget *view, G_GNUC_UNUSED const char *action, GVariant *id) {
  select_individual(CAS_RUN_VIEW(view), g_variant_get_int32(id));
}

static void on_show_member(GtkWidget *view, G_GNUC_UNUSED const char *action, GVariant *member) {
  CAS_RUN_VIEW(view)->member = g_variant_get_int32(member);
  CAS_RUN_VIEW(view)->unit = 0;
  refresh(CAS_RUN_VIEW(view));
}

static void on_select_unit(GtkWidget *view, G_GNUC_UNUSED const char *action, GVariant *unit) {
  CAS_RUN_VIEW(view)->unit = g_variant_get_int32(unit);
  refresh(CAS_RUN_VIEW(view));
}

static void on_leave_unit(CasRunView *self) {
  self->unit = 0;
  refresh(self);
}

static void on_close_detail(GtkWidget *view, G_GNUC_UNUSED const char *action,
                            G_GNUC_UNUSED GVariant *parameter) {
  on_leave_unit(CAS_RUN_VIEW(view));
}

static gboolean on_escape(GtkWidget *view, G_GNUC_UNUSED GVariant *arguments,
                          G_GNUC_UNUSED gpointer data) {
  gboolean has_unit = CAS_RUN_VIEW(view)->unit > 0;
  on_leave_unit(CAS_RUN_VIEW(view));
  return has_unit;
}

static void on_choose_size(GtkWidget *view, G_GNUC_UNUSED const char *action, GVariant *point) {
  if (CAS_RUN_VIEW(view)->playback)
    cas_session_choose_size(
        cas_session_of(gtk_widget_get_ancestor(view, cas_session_page_get_type())),
        CAS_RUN_VIEW(view)->playback, g_variant_get_int32(point));
}

/* The actions below can be reached by key while no population is shown. */
static const CasIndividual *shown_individual(CasRunView *self, CasScene *scene) {
  if (!self->playback || !cas_playback_get_run(self->playback))
    return NULL;
  *scene = cas_run_view_get_scene(self);
  return cas_scene_individual(scene);
}

static void on_select_relative(GtkWidget *view, const char *action,
                               G_GNUC_UNUSED GVariant *parameter) {
  CasScene scene;
  const CasIndividual *individual = shown_individual(CAS_RUN_VIEW(view), &scene);
  if (!individual)
    return;
  const CasIndividual *child = cas_scene_descendant(&scene);
  while (child && child->parent != individual)
    child = child->parent;
  const CasIndividual *relative =
      g_str_equal(action, "page.select-parent") ? individual->parent : child;
  if (relative)
    select_individual(CAS_RUN_VIEW(view), relative->id);
}

static void on_save_individual(GtkWidget *view, G_GNUC_UNUSED const char *action,
                               G_GNUC_UNUSED GVariant *parameter) {
  CasScene scene;
  const CasIndividual *individual = shown_individual(CAS_RUN_VIEW(view), &scene);
  if (!individual)
    return;
  g_autofree char *stem =
      g_strdup_printf("%s-individual-%d", scene.run->setup->data_name, individual->id);
  g_autoptr(CasRun) run = cas_run_of_individual(scene.run, individual);
  g_autoptr(CasPlayback) model = cas_playback_new_saved(run);
  cas_ask_to_save_run(GTK_WINDOW(gtk_widget_get_root(view)), _("Save Individual as a Model"), stem,
                      cas_session_of(gtk_widget_get_ancestor(view, cas_session_page_get_type())),
                      model);
}

static void dispose(GObject *object) {
  CasRunView *self = CAS_RUN_VIEW(object);
  g_clear_object(&self->playback_signals);
  g_clear_object(&self->playback);
  g_clear_pointer(&self->open_data, g_free);
  g_clear_pointer(&self->panels, g_ptr_array_unref);
  G_OBJECT_CLASS(cas_run_view_parent_class)->dispose(object);
}

static void cas_run_view_class_init(CasRunViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_detail_layout_get_type());
  g_type_ensure(cas_figure_panel_get_type());
  g_type_ensure(cas_forecast_view_get_type());
  g_type_ensure(cas_score_card_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/run-view"));
  gtk_widget_class_bind_template_child(widget, CasRunView, stack);
  gtk_widget_class_bind_template_child(widget, CasRunView, plan);
  gtk_widget_class_bind_template_child(widget, CasRunView, ready);
  gtk_widget_class_bind_template_child(widget, CasRunView, score_card);
  gtk_widget_class_bind_template_child(widget, CasRunView, play_button);
  gtk_widget_class_bind_template_child(widget, CasRunView, position);
  gtk_widget_class_bind_template_child(widget, CasRunView, speed);
  gtk_widget_class_bind_template_child(widget, CasRunView, logarithmic);
  gtk_widget_class_bind_template_child(widget, CasRunView, stride);
  gtk_widget_class_bind_template_child(widget, CasRunView, strides);
  gtk_widget_class_bind_template_child(widget, CasRunView, narration);
  gtk_widget_class_bind_template_child(widget, CasRunView, other_data);
  gtk_widget_class_bind_template_child(widget, CasRunView, unit_panel);
  gtk_widget_class_bind_template_child(widget, CasRunView, leave_unit_button);
  gtk_widget_class_bind_template_child(widget, CasRunView, status);
  gtk_widget_class_bind_template_child(widget, CasRunView, device);
  gtk_widget_class_bind_template_child(widget, CasRunView, preparation);
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++)
    gtk_widget_class_bind_template_child_full(widget, panels[i].id, FALSE, 0);
  gtk_widget_class_bind_template_child(widget, CasRunView, views);
  gtk_widget_class_bind_template_child(widget, CasRunView, population_bar);
  gtk_widget_class_bind_template_child(widget, CasRunView, sequence_chooser);
  gtk_widget_class_bind_template_child(widget, CasRunView, view_bar);
  gtk_widget_class_bind_template_child(widget, CasRunView, timeline);
  gtk_widget_class_bind_template_child(widget, CasRunView, forecast);
  gtk_widget_class_bind_template_child(widget, CasRunView, forecast_page);
  gtk_widget_class_bind_template_child(widget, CasRunView, population_page);
  gtk_widget_class_bind_template_child(widget, CasRunView, overview_page);
  gtk_widget_class_install_action(widget, "page.select", "i", on_select);
  gtk_widget_class_install_action(widget, "page.show-member", "i", on_show_member);
  gtk_widget_class_install_action(widget, "page.select-unit", "i", on_select_unit);
  gtk_widget_class_install_action(widget, "page.close-detail", NULL, on_close_detail);
  gtk_widget_class_install_action(widget, "page.choose-size", "i", on_choose_size);
  gtk_widget_class_install_action(widget, "page.select-parent", NULL, on_select_relative);
  gtk_widget_class_install_action(widget, "page.select-child", NULL, on_select_relative);
  gtk_widget_class_install_action(widget, "page.save-individual", NULL, on_save_individual);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_p, 0, "page.select-parent", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_c, 0, "page.select-child", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_b, 0, "page.select", "i", 0);
  gtk_widget_class_add_binding(widget, GDK_KEY_Escape, 0, on_escape, NULL);
  gtk_widget_class_bind_template_callback(widget, on_leave_unit);
  gtk_widget_class_bind_template_callback(widget, apply_stride);
  gtk_widget_class_bind_template_callback(widget, on_scrubbed);
  gtk_widget_class_bind_template_callback(widget, apply_speed);
  gtk_widget_class_bind_template_callback(widget, refresh);
}

static void cas_run_view_init(CasRunView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->panels = g_ptr_array_new();
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++) {
    GObject *panel =
        gtk_widget_get_template_child(GTK_WIDGET(self), G_OBJECT_TYPE(self), panels[i].id);
    cas_figure_panel_set_tabs(CAS_FIGURE_PANEL(panel), panels[i].tabs);
    if (g_str_equal(panels[i].id, "loss_panel"))
      cas_figure_panel_add_control(CAS_FIGURE_PANEL(panel), GTK_WIDGET(self->logarithmic));
    if (g_str_equal(panels[i].id, "network_panel") || g_str_equal(panels[i].id, "individual_panel"))
      cas_figure_panel_set_detail(CAS_FIGURE_PANEL(panel), self->unit_panel);
    if (g_str_equal(panels[i].id, "result_panel"))
      self->result_panel = CAS_FIGURE_PANEL(panel);
    g_ptr_array_add(self->panels, panel);
  }
  cas_figure_panel_add_figure(self->unit_panel, cas_figure_find("unit", NULL), NULL);
  cas_figure_panel_add_control(self->unit_panel, self->leave_unit_button);
  cas_figure_panel_add_control(self->result_panel, GTK_WIDGET(self->sequence_chooser));
  g_signal_connect_object(self->result_panel, "tab-chosen", G_CALLBACK(show_sequence_chooser), self,
                          G_CONNECT_SWAPPED);
  cas_forecast_view_offer_newer(self->forecast);
  self->playback_signals = g_signal_group_new(cas_playback_get_type());
  g_signal_group_connect_swapped(self->playback_signals, "changed", G_CALLBACK(refresh), self);
}
