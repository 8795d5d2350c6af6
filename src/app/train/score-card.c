#include "app/train/score-card.h"

#include "app/session/data-model.h"
#include "app/widgets/template.h"
#include "run/assessment.h"

struct _CasScoreCard {
  AdwBin parent;
  GtkLabel *headline, *context, *choice, *warnings, *basis;
  CasRun *run;
};

G_DEFINE_FINAL_TYPE(CasScoreCard, cas_score_card, ADW_TYPE_BIN)

/* A narrow window cuts a long text short, so its tooltip has it all. */
static void show_text(GtkLabel *label, const char *text) {
  g_autofree char *plain = cas_without_options(text ? text : "");
  gtk_label_set_text(label, plain);
  gtk_widget_set_tooltip_text(GTK_WIDGET(label), plain);
  gtk_widget_set_visible(GTK_WIDGET(label), *plain != '\0');
}

static void show_forecast(CasScoreCard *self, const CasForecast *forecast) {
  g_autofree char *headline = cas_forecast_headline(forecast);
  g_autofree char *verdict = cas_forecast_describe_verdict(forecast);
  gboolean is_better = cas_forecast_has_gained(forecast);
  show_text(self->headline, headline);
  show_text(self->context, NULL);
  show_text(self->choice, is_better ? verdict : NULL);
  show_text(self->warnings, is_better ? NULL : verdict);
  show_text(self->basis, NULL);
}

void cas_score_card_show(CasScoreCard *self, CasPlayback *playback) {
  CasRun *run = playback ? cas_playback_get_result(playback) : NULL;
  if (run == self->run)
    return;
  g_clear_pointer(&self->run, cas_run_unref);
  gtk_widget_set_visible(GTK_WIDGET(self), run != NULL);
  if (!run)
    return;
  self->run = cas_run_ref(run);
  if (run->forecast) {
    show_forecast(self, run->forecast);
    return;
  }
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  g_autoptr(GString) warnings = g_string_new(NULL);
  for (guint i = 0; i < assessment.warnings->len; i++)
    g_string_append_printf(warnings, "%s%s", i ? " " : "",
                           (const char *)assessment.warnings->pdata[i]);
  g_autofree char *basis = g_strjoin(" ", run->setup->question, run->setup->split, NULL);
  g_autofree char *headline =
      g_strdup_printf(_("%s: %s"), cas_playback_get_title(playback), assessment.headline);
  show_text(self->headline, headline);
  show_text(self->context, assessment.context);
  g_autofree char *choice = assessment.choice
                                ? g_strjoin(" ", assessment.choice, assessment.threshold, NULL)
                                : g_strdup(assessment.threshold);
  show_text(self->choice, choice);
  show_text(self->warnings, warnings->str);
  show_text(self->basis, basis);
}

static void dispose(GObject *object) {
  g_clear_pointer(&CAS_SCORE_CARD(object)->run, cas_run_unref);
  G_OBJECT_CLASS(cas_score_card_parent_class)->dispose(object);
}

static void cas_score_card_class_init(CasScoreCardClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/score-card"));
  gtk_widget_class_bind_template_child(widget, CasScoreCard, headline);
  gtk_widget_class_bind_template_child(widget, CasScoreCard, context);
  gtk_widget_class_bind_template_child(widget, CasScoreCard, choice);
  gtk_widget_class_bind_template_child(widget, CasScoreCard, warnings);
  gtk_widget_class_bind_template_child(widget, CasScoreCard, basis);
}

static void cas_score_card_init(CasScoreCard *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
