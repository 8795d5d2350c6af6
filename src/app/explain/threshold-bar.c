#include "app/explain/threshold-bar.h"

#include "app/widgets/template.h"
#include "core/error.h"
#include "run/threshold.h"

struct _CasThresholdBar {
  AdwBin parent;
  GtkLabel *goal_label, *effect, *trouble;
  GtkDropDown *goal; /* in the order of CasThresholdGoal */
  GtkWidget *rate_box;
  GtkSpinButton *rate, *probability;

  CasSession *session; /* a weak pointer, as is the next */
  CasPlayback *playback;
  CasRun *run; /* whose threshold the controls were last set from */
  int class;
  gboolean is_setting;
};

G_DEFINE_FINAL_TYPE(CasThresholdBar, cas_threshold_bar, ADW_TYPE_BIN)

/* A threshold keeps its class for as long as it is in force. */
static int find_positive(const CasThresholdBar *self) {
  gboolean is_free = self->run->certainty.threshold.goal == CAS_GOAL_LIKELIEST;
  return is_free && self->class >= 0 ? self->class : cas_run_positive_class(self->run);
}

static void show_inputs(CasThresholdBar *self) {
  guint goal = gtk_drop_down_get_selected(self->goal);
  gtk_widget_set_visible(self->rate_box, goal == CAS_GOAL_RECALL || goal == CAS_GOAL_PRECISION);
  gtk_widget_set_visible(GTK_WIDGET(self->probability), goal == CAS_GOAL_TYPED);
}

static void show_effect(CasThresholdBar *self) {
  int positive = find_positive(self);
  g_autofree char *title = g_strdup_printf(
      _("Predict “%s”"), (char *)self->run->setup->encoding->classes->pdata[positive]);
  gtk_label_set_text(self->goal_label, title);
  g_autofree char *threshold = cas_run_describe_threshold(self->run);
  g_autoptr(GString) text = g_string_new(threshold);
  for (CasPart part = CAS_VALIDATION; part < CAS_N_PARTS; part++) {
    g_autofree char *rates = cas_run_describe_rates(self->run, part, positive);
    if (rates)
      g_string_append_printf(text, "%s%s",
                             text->len == 0     ? ""
                             : part == CAS_TEST ? " "
                                                : "\n",
                             rates);
  }
  gtk_label_set_text(self->effect, text->str);
}

static void follow(CasThresholdBar *self, CasRun *run) {
  g_autoptr(CasRun) old = self->run;
  self->run = run ? cas_run_ref(run) : NULL;
  gtk_widget_set_visible(GTK_WIDGET(self), run != NULL);
  if (!run)
    return;
  show_effect(self);
  if (run == old)
    return;
  const CasThreshold *threshold = &run->certainty.threshold;
  self->is_setting = TRUE;
  gtk_drop_down_set_selected(self->goal, threshold->goal);
  if (threshold->goal == CAS_GOAL_RECALL || threshold->goal == CAS_GOAL_PRECISION)
    gtk_spin_button_set_value(self->rate, threshold->wanted);
  gtk_spin_button_set_value(self->probability, threshold->goal == CAS_GOAL_LIKELIEST
                                                   ? 0.5
                                                   : cas_threshold_probability(threshold));
  self->is_setting = FALSE;
  gtk_widget_hide(GTK_WIDGET(self->trouble));
  show_inputs(self);
}

static void on_changed(CasThresholdBar *self) {
  CasRun *result = self->playback ? cas_playback_get_result(self->playback) : NULL;
  if (self->is_setting || !self->run || !self->session || !result)
    return;
  show_inputs(self);
  CasThreshold wish = {gtk_drop_down_get_selected(self->goal), .positive = find_positive(self)};
  wish.wanted =
      gtk_spin_button_get_value(wish.goal == CAS_GOAL_TYPED ? self->probability : self->rate);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasRun) changed = cas_run_with_threshold(result, wish, &error);
  gtk_widget_set_visible(GTK_WIDGET(self->trouble), error != NULL);
  if (error) {
    g_autofree char *text = g_strdup_printf(_("%s The model is unchanged."), error->message);
    gtk_label_set_text(self->trouble, text);
    return;
  }
  follow(self, changed);
  cas_session_change_model(self->session, self->playback, changed);
}

void cas_threshold_bar_show(CasThresholdBar *self, CasSession *session, CasPlayback *playback,
                            int class) {
  g_set_weak_pointer(&self->session, session);
  g_set_weak_pointer(&self->playback, playback);
  self->class = class;
  CasRun *result = playback ? cas_playback_get_result(playback) : NULL;
  follow(self, result && result->certainty.bins[CAS_TRAIN] ? result : NULL);
}

static void dispose(GObject *object) {
  CasThresholdBar *self = CAS_THRESHOLD_BAR(object);
  g_clear_weak_pointer(&self->session);
  g_clear_weak_pointer(&self->playback);
  g_clear_pointer(&self->run, cas_run_unref);
  G_OBJECT_CLASS(cas_threshold_bar_parent_class)->dispose(object);
}

static void cas_threshold_bar_class_init(CasThresholdBarClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/threshold-bar"));
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, goal_label);
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, effect);
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, trouble);
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, goal);
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, rate_box);
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, rate);
  gtk_widget_class_bind_template_child(widget, CasThresholdBar, probability);
  gtk_widget_class_bind_template_callback(widget, on_changed);
}

static void cas_threshold_bar_init(CasThresholdBar *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
