#include "app/explain/certainty-view.h"

#include "app/explain/threshold-bar.h"
#include "app/session/background.h"
#include "app/widgets/figure-panel.h"
#include "app/widgets/template.h"
#include "figures/explain/class-curves.h"
#include "figures/explain/figures.h"
#include "figures/explain/intervals.h"
#include "run/assessment.h"

struct _CasCertaintyView {
  AdwBin parent;
  GtkLabel *answer, *footnote;
  GtkWidget *level_bar;
  GtkSpinButton *level;
  CasThresholdBar *threshold_bar;
  GtkStack *stack;
  AdwStatusPage *status;
  CasFigurePanel *first_panel, *middle_panel, *last_panel;

  CasExplainedRows *rows;
  int output;
  GCancellable *wanted;
};

G_DEFINE_FINAL_TYPE(CasCertaintyView, cas_certainty_view, ADW_TYPE_BIN)

typedef struct {
  GCancellable *wanted;
  CasQuestion question; /* it has a reference to the rows */
  CasScene scene;
} Work;

static void free_work(gpointer data) {
  Work *work = data;
  g_object_unref(work->wanted);
  cas_explained_rows_unref(work->question.rows);
  cas_scene_release(&work->scene);
  g_free(work);
}

static gboolean prepare(gpointer data, GError **error) {
  Work *work = data;
  /* A model's figures here all have one subject. */
  const char *id = work->question.rows->model->n_classes > 0 ? "roc" : "intervals";
  return cas_row_figure_find(id)->prepare(&work->question, &work->scene, work->wanted, error);
}

static void set_sentence(GtkLabel *label, const char *text) {
  gtk_label_set_text(label, text ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(label), text && *text);
}

static void show_footnote(CasCertaintyView *self) {
  const CasExplainedRows *rows = self->rows;
  g_autofree char *intervals =
      rows->model->intervals ? cas_run_describe_intervals(rows->run) : NULL;
  const char *warning = rows->kept && rows->part != CAS_TEST
                            ? _("These rows trained or chose the model, so they flatter it.")
                            : NULL;
  g_autofree char *both =
      g_strjoin(" ", warning ? warning : intervals, warning ? intervals : NULL, NULL);
  set_sentence(self->footnote, both);
}

static void on_prepared(gpointer view, gpointer data, const GError *error) {
  CasCertaintyView *self = view;
  const Work *work = data;
  if (g_cancellable_is_cancelled(work->wanted))
    return;
  gtk_stack_set_visible_child_name(self->stack, error ? "status" : "figures");
  gboolean has_classes = self->rows->model->n_classes > 0;
  if (error) {
    gboolean is_early = !has_classes && self->rows->run->outcome == CAS_OUTCOME_RUNNING;
    g_autofree char *markup = g_markup_escape_text(
        is_early ? _("They are calibrated when training ends.") : error->message, -1);
    adw_status_page_set_title(self->status, has_classes ? _("No Curves") : _("No Intervals"));
    adw_status_page_set_description(self->status, markup);
    set_sentence(self->answer, NULL);
    set_sentence(self->footnote, NULL);
    return;
  }
  g_autofree char *answer = has_classes ? cas_class_curves_describe(work->scene.subject)
                                        : cas_interval_check_describe(work->scene.subject);
  set_sentence(self->answer, answer);
  show_footnote(self);
  cas_figure_panel_show(self->first_panel, &work->scene);
  cas_figure_panel_show(self->middle_panel, &work->scene);
  cas_figure_panel_show(self->last_panel, &work->scene);
}

static void stop(CasCertaintyView *self) {
  g_cancellable_cancel(self->wanted);
  g_clear_object(&self->wanted);
}

static void refresh(CasCertaintyView *self) {
  stop(self);
  if (!self->rows)
    return;
  self->wanted = g_cancellable_new();
  Work work = {g_object_ref(self->wanted),
               .question = {cas_explained_rows_ref(self->rows), .output = self->output,
                            .level = gtk_spin_button_get_value(self->level)}};
  cas_background_run(
      self, (CasBackgroundJob){prepare, on_prepared, g_memdup2(&work, sizeof work), free_work});
}

void cas_certainty_view_show(CasCertaintyView *self, CasSession *session, CasPlayback *playback,
                             CasExplainedRows *rows, int output) {
  g_autoptr(CasExplainedRows) old = self->rows;
  self->rows = rows ? cas_explained_rows_ref(rows) : NULL;
  self->output = output;
  gtk_widget_set_visible(self->level_bar, rows && rows->model->intervals);
  cas_threshold_bar_show(self->threshold_bar, session, rows ? playback : NULL, output);
  /* Another run's figures must not stand under this one's name meanwhile. */
  if (!rows || !old || old->run->setup->encoding != rows->run->setup->encoding) {
    gtk_stack_set_visible_child_name(self->stack, "waiting");
    set_sentence(self->answer, NULL);
    set_sentence(self->footnote, NULL);
  }
  refresh(self);
}

static void dispose(GObject *object) {
  CasCertaintyView *self = CAS_CERTAINTY_VIEW(object);
  stop(self);
  g_clear_pointer(&self->rows, cas_explained_rows_unref);
  G_OBJECT_CLASS(cas_certainty_view_parent_class)->dispose(object);
}

static void cas_certainty_view_class_init(CasCertaintyViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_figure_panel_get_type());
  g_type_ensure(cas_threshold_bar_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("explain/certainty-view"));
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, answer);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, footnote);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, level_bar);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, level);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, threshold_bar);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, stack);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, status);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, first_panel);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, middle_panel);
  gtk_widget_class_bind_template_child(widget, CasCertaintyView, last_panel);
  gtk_widget_class_bind_template_callback(widget, refresh);
}

static void cas_certainty_view_init(CasCertaintyView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_spin_button_set_value(self->level, CAS_USUAL_LEVEL);
  cas_figure_panel_add_figure(self->first_panel, &cas_roc_figure, NULL);
  cas_figure_panel_add_figure(self->first_panel, &cas_intervals_figure, NULL);
  cas_figure_panel_add_figure(self->middle_panel, &cas_precision_recall_figure, NULL);
  cas_figure_panel_add_figure(self->last_panel, &cas_calibration_figure, NULL);
  cas_figure_panel_add_figure(self->last_panel, &cas_coverage_figure, NULL);
}
