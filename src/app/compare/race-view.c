#include "app/compare/race-view.h"

#include "app/widgets/figure-panel.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "figures/race/timeline.h"

struct _CasRaceView {
  AdwBin parent;
  CasFigurePanel *race_panel;
  GtkButton *race_play_button;
  GtkAdjustment *share;
  GtkLabel *place;
  GtkDropDown *course, *race_speed;
  GtkStringList *courses;
  GtkMenuButton *racers_button;
  GMenu *racers;

  CasReplay *replay;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasRaceView, cas_race_view, ADW_TYPE_BIN)

/* The choices are in the order of CasCourse, whose last is the one that a race may lack. */
static void offer_courses(CasRaceView *self, const CasRace *race) {
  gboolean has_units = g_list_model_get_n_items(G_LIST_MODEL(self->courses)) > CAS_BY_UNITS;
  if (has_units && !cas_race_can_go_by_units(race->study->plan))
    gtk_string_list_remove(self->courses, CAS_BY_UNITS);
  else if (!has_units && cas_race_can_go_by_units(race->study->plan))
    gtk_string_list_append(self->courses, _("By units"));
  gtk_drop_down_set_selected(self->course, race->course);
}

static void refresh(CasRaceView *self) {
  const CasRace *race = cas_replay_get_race(self->replay);
  if (!race)
    return;
  CasScene scene = cas_replay_get_scene(self->replay);
  g_autofree char *place = cas_race_describe_place(race, scene.epoch);
  self->updating = TRUE;
  offer_courses(self, race);
  gtk_adjustment_set_value(self->share, cas_race_share(race, scene.epoch));
  self->updating = FALSE;
  gtk_label_set_text(self->place, place);
  const char *icon = cas_replay_is_playing(self->replay) ? "media-playback-pause-symbolic"
                                                         : "media-playback-start-symbolic";
  if (!g_str_equal(gtk_button_get_icon_name(self->race_play_button), icon))
    gtk_button_set_icon_name(self->race_play_button, icon);
  cas_figure_panel_show(self->race_panel, &scene);
}

static gboolean is_steered(CasRaceView *self) {
  return !self->updating && self->replay && cas_replay_get_race(self->replay);
}

static void on_scrubbed(CasRaceView *self) {
  if (is_steered(self))
    cas_replay_seek(self->replay, gtk_adjustment_get_value(self->share));
}

static void on_course_chosen(CasRaceView *self) {
  if (is_steered(self))
    cas_replay_set_course(self->replay, gtk_drop_down_get_selected(self->course));
}

static void on_speed_chosen(CasRaceView *self) {
  static const double speeds[] = {0.25, 0.5, 1, 2, 4, 16};
  if (self->replay)
    cas_replay_set_speed(self->replay, speeds[gtk_drop_down_get_selected(self->race_speed)]);
}

static void fill_menu(G_GNUC_UNUSED GtkMenuButton *button, gpointer view) {
  CasRaceView *self = view;
  const CasRace *race = cas_replay_get_race(self->replay);
  g_menu_remove_all(self->racers);
  for (int i = 0; race && i < race->n_racers; i++) {
    /* A menu takes an underscore for a mnemonic. */
    g_autoptr(GString) label = g_string_new(race->racers[i].entrant->label);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    /* An item whose action does not exist is dimmed. */
    g_menu_item_set_action_and_target(item, race->racers[i].is_training ? "none" : "page.select",
                                      "i", i + 1);
    g_menu_append_item(self->racers, item);
  }
}

static void on_select(GtkWidget *view, G_GNUC_UNUSED const char *action, GVariant *id) {
  const CasRace *race = cas_replay_get_race(CAS_RACE_VIEW(view)->replay);
  CasJob job = {.entrant = g_variant_get_int32(id) - 1};
  if (race && job.entrant >= 0 && job.entrant < race->n_racers)
    g_signal_emit_by_name(view, "run-chosen", &job);
}

void cas_race_view_follow(CasRaceView *self, CasReplay *replay) {
  self->replay = g_object_ref(replay);
  g_signal_connect_object(replay, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  g_clear_object(&CAS_RACE_VIEW(object)->replay);
  G_OBJECT_CLASS(cas_race_view_parent_class)->finalize(object);
}

static void cas_race_view_class_init(CasRaceViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("run-chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_type_ensure(cas_figure_panel_get_type());
  gtk_widget_class_install_action(widget, "page.select", "i", on_select);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/race-view"));
  gtk_widget_class_bind_template_child(widget, CasRaceView, race_panel);
  gtk_widget_class_bind_template_child(widget, CasRaceView, race_play_button);
  gtk_widget_class_bind_template_child(widget, CasRaceView, share);
  gtk_widget_class_bind_template_child(widget, CasRaceView, place);
  gtk_widget_class_bind_template_child(widget, CasRaceView, course);
  gtk_widget_class_bind_template_child(widget, CasRaceView, race_speed);
  gtk_widget_class_bind_template_child(widget, CasRaceView, courses);
  gtk_widget_class_bind_template_child(widget, CasRaceView, racers_button);
  gtk_widget_class_bind_template_child(widget, CasRaceView, racers);
  gtk_widget_class_bind_template_callback(widget, on_scrubbed);
  gtk_widget_class_bind_template_callback(widget, on_course_chosen);
  gtk_widget_class_bind_template_callback(widget, on_speed_chosen);
}

static void cas_race_view_init(CasRaceView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  cas_figure_panel_add_figure(self->race_panel, &cas_race_figure, NULL);
  gtk_menu_button_set_create_popup_func(self->racers_button, fill_menu, self, NULL);
}
