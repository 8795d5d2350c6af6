#include "app/compare/study-view.h"

#include "app/widgets/figure-panel.h"
#include "app/widgets/table-view.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "report/sections.h"
#include "study/report/contents.h"
#include "study/report/findings.h"

/* Each cell is a widget. */
#define MAX_TABLE_ROWS 200

enum { RESULT_PANEL, SCORE_PANEL, LOSS_PANEL, NETWORKS_PANEL, N_PANELS };

struct _CasStudyView {
  AdwBin parent;
  GtkStack *sections;
  GtkLabel *answer;
  GtkDropDown *measure;
  GtkToggleButton *side_by_side;
  GtkToggleButton *all_metrics;
  GtkBox *tables;
  GtkStringList *run_lines;
  CasFigurePanel *panels[N_PANELS];

  CasStudy *study;
  int dataset;
  GArray *listed; /* CasJob, one a line */
};

G_DEFINE_FINAL_TYPE(CasStudyView, cas_study_view, ADW_TYPE_BIN)

#define TAB(id)                                                                                    \
  { .figure = (id) }

static const struct {
  const char *id; /* in the template */
  CasFigureTab tabs[8];
} panels[N_PANELS] = {
    {"result_panel",
     {TAB("sweep"), TAB("learning-curve"), TAB("ranks"), TAB("error"), TAB("error-by-connections"),
      TAB("hidden-units"), TAB("connections")}},
    {"score_panel",
     {{"accuracy", N_("By epochs")},
      {"accuracy-by-units", N_("By units")},
      {"accuracy-by-seconds", N_("By seconds")}}},
    {"study_loss_panel",
     {{"loss", N_("By epochs")},
      {"loss-by-units", N_("By units")},
      {"loss-by-seconds", N_("By seconds")}}},
    {"networks_panel", {TAB("topology"), TAB("surface")}},
};

static void show_panel(CasStudyView *self, int panel) {
  CasScene scene = {.study = self->study,
                    .dataset = self->dataset,
                    .side_by_side = gtk_toggle_button_get_active(self->side_by_side)};
  cas_figure_panel_show(self->panels[panel], &scene);
}

static void show_result(CasStudyView *self) {
  g_autofree char *answer = cas_study_answer(self->study);
  gtk_label_set_text(self->answer, answer);
  show_panel(self, RESULT_PANEL);
}

static void show_curves(CasStudyView *self) {
  gboolean is_loss = gtk_drop_down_get_selected(self->measure) > 0;
  gtk_widget_set_visible(GTK_WIDGET(self->panels[is_loss ? SCORE_PANEL : LOSS_PANEL]), FALSE);
  show_panel(self, is_loss ? LOSS_PANEL : SCORE_PANEL);
}

static void show_networks(CasStudyView *self) {
  show_panel(self, NETWORKS_PANEL);
}

static void show_tables(CasStudyView *self) {
  while (gtk_widget_get_first_child(GTK_WIDGET(self->tables)))
    gtk_box_remove(self->tables, gtk_widget_get_first_child(GTK_WIDGET(self->tables)));
  g_autoptr(GPtrArray) tables =
      cas_study_tables(self->study, gtk_toggle_button_get_active(self->all_metrics), NULL);
  for (guint i = 0; i < tables->len; i++) {
    CasTextTable *table = tables->pdata[i];
    cas_tidy_study_table(table, self->study);
    if (cas_text_table_rows(table) > 1 + MAX_TABLE_ROWS) {
      g_array_set_size(table->cells, (1 + MAX_TABLE_ROWS) * table->n_columns);
      cas_text_table_note(table, _("These are the first %d rows. The folder for a paper has all."),
                          MAX_TABLE_ROWS);
    }
    gtk_box_append(self->tables, cas_table_view_new(table));
  }
}

/* Another tool's results have no run, and a sweep shows only its winners'. */
static gboolean opens(const CasTrial *trial) {
  return trial && (trial->result || trial->failure);
}

static char *describe_run(const CasStudy *study, CasJob job, const CasTrial *trial) {
  const CasStudyPlan *plan = study->plan;
  guint64 seed =
      trial->result ? trial->result->setup->seed : cas_plan_seed(plan, job.dataset, job.trial);
  int n_folds = cas_plan_data(plan, job.dataset)->n_folds;
  GString *line = g_string_new(NULL);
  g_string_printf(line, _("%s, seed %lld"), cas_plan_entrant(plan, job.entrant)->label,
                  (long long)seed);
  if (n_folds > 1)
    g_string_append_printf(line, _(", fold %d"), job.trial % n_folds + 1);
  g_autofree char *score =
      trial->result ? cas_run_describe_score(trial->result, cas_run_last_frame(trial->result))
                    : NULL;
  gulong connections = score ? (gulong)trial->metrics[CAS_METRIC_CONNECTIONS] : 0;
  if (score)
    g_string_append_printf(line,
                           g_dngettext(GETTEXT_PACKAGE, " · %s · %.0f hidden, %lu connection",
                                       " · %s · %.0f hidden, %lu connections", connections),
                           score, trial->metrics[CAS_METRIC_UNITS], connections);
  else
    g_string_append_printf(line, _(" · failed: %s"), trial->failure);
  return g_string_free(line, FALSE);
}

static void show_runs(CasStudyView *self) {
  g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
  CasJob job = {.dataset = self->dataset};
  guint before = self->listed->len;
  g_array_set_size(self->listed, 0);
  for (job.entrant = 0; job.entrant < (int)self->study->plan->entrants->len; job.entrant++)
    for (job.trial = 0; job.trial < cas_plan_trials(self->study->plan, job.dataset); job.trial++) {
      const CasTrial *trial = cas_study_trial(self->study, job);
      g_autofree char *line = opens(trial) ? describe_run(self->study, job, trial) : NULL;
      if (line) {
        g_strv_builder_add(lines, line);
        g_array_append_val(self->listed, job);
      }
    }
  g_auto(GStrv) texts = g_strv_builder_end(lines);
  gtk_string_list_splice(self->run_lines, 0, before, (const char *const *)texts);
}

static void refresh(CasStudyView *self) {
  static const struct {
    const char *name;
    void (*show)(CasStudyView *self);
  } sections[] = {{"result", show_result},
                  {"curves", show_curves},
                  {"networks", show_networks},
                  {"tables", show_tables},
                  {"runs", show_runs}};
  if (!self->study)
    return;
  const char *section = gtk_stack_get_visible_child_name(self->sections);
  gtk_widget_set_visible(GTK_WIDGET(self->measure), g_strcmp0(section, "curves") == 0);
  gtk_widget_set_visible(GTK_WIDGET(self->side_by_side), g_strcmp0(section, "curves") == 0);
  gtk_widget_set_visible(GTK_WIDGET(self->all_metrics), g_strcmp0(section, "tables") == 0);
  for (gsize i = 0; i < G_N_ELEMENTS(sections); i++)
    if (g_strcmp0(section, sections[i].name) == 0)
      sections[i].show(self);
}

void cas_study_view_show(CasStudyView *self, const CasStudy *study, int dataset) {
  gboolean is_new = !self->study || self->study->plan != study->plan;
  if (!is_new && self->dataset == dataset && !self->study->winners == !study->winners &&
      memcmp(self->study->trials->pdata, study->trials->pdata,
             study->trials->len * sizeof(gpointer)) == 0)
    return;
  g_clear_pointer(&self->study, cas_study_unref);
  if (is_new) {
    gtk_stack_set_visible_child_name(self->sections, study->plan->paper ? "tables" : "result");
    /* It then shows the first tab that applies, which may change as the results come in. */
    cas_figure_panel_choose(self->panels[RESULT_PANEL], panels[RESULT_PANEL].tabs[0].figure);
  }
  self->study = cas_study_copy(study);
  self->dataset = dataset;
  refresh(self);
}

static void on_run_activated(CasStudyView *self, guint position) {
  g_signal_emit_by_name(self, "run-chosen", &g_array_index(self->listed, CasJob, position));
}

static void on_select(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *id) {
  CasStudyView *self = CAS_STUDY_VIEW(widget);
  int n_entrants = (int)self->study->plan->entrants->len;
  int number = g_variant_get_int32(id) - 1;
  CasJob job = {self->dataset, number % n_entrants, number / n_entrants};
  if (job.trial < cas_plan_trials(self->study->plan, job.dataset) &&
      opens(cas_study_trial(self->study, job)))
    g_signal_emit_by_name(self, "run-chosen", &job);
}

static void dispose(GObject *object) {
  g_clear_pointer(&CAS_STUDY_VIEW(object)->study, cas_study_unref);
  G_OBJECT_CLASS(cas_study_view_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  g_array_unref(CAS_STUDY_VIEW(object)->listed);
  G_OBJECT_CLASS(cas_study_view_parent_class)->finalize(object);
}

static void cas_study_view_class_init(CasStudyViewClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("run-chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_POINTER);
  g_type_ensure(cas_figure_panel_get_type());
  gtk_widget_class_install_action(widget, "page.select", "i", on_select);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/study-view"));
  gtk_widget_class_bind_template_child(widget, CasStudyView, sections);
  gtk_widget_class_bind_template_child(widget, CasStudyView, answer);
  gtk_widget_class_bind_template_child(widget, CasStudyView, measure);
  gtk_widget_class_bind_template_child(widget, CasStudyView, side_by_side);
  gtk_widget_class_bind_template_child(widget, CasStudyView, all_metrics);
  gtk_widget_class_bind_template_child(widget, CasStudyView, tables);
  gtk_widget_class_bind_template_child(widget, CasStudyView, run_lines);
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++)
    gtk_widget_class_bind_template_child_full(widget, panels[i].id, FALSE, 0);
  gtk_widget_class_bind_template_callback(widget, refresh);
  gtk_widget_class_bind_template_callback(widget, on_run_activated);
}

static void cas_study_view_init(CasStudyView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->listed = g_array_new(FALSE, FALSE, sizeof(CasJob));
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++) {
    self->panels[i] = CAS_FIGURE_PANEL(
        gtk_widget_get_template_child(GTK_WIDGET(self), G_OBJECT_TYPE(self), panels[i].id));
    cas_figure_panel_set_tabs(self->panels[i], panels[i].tabs);
  }
}
