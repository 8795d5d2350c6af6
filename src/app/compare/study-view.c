#include "app/compare/study-view.h"

#include "app/widgets/figure-panel.h"
#include "app/widgets/table-view.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "study/report/contents.h"

struct _CasStudyView {
  AdwBin parent;
  GtkStack *sections;
  GtkDropDown *dataset;
  GtkToggleButton *side_by_side;
  GtkToggleButton *all_metrics;
  GtkBox *tables;
  GtkListView *runs;

  CasStudy *study;
  GPtrArray *panels;
  GtkStringList *run_lines;
  GArray *listed; /* CasJob, one a line */
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasStudyView, cas_study_view, ADW_TYPE_BIN)

static const struct {
  const char *id; /* in the template */
  CasFigureTab tabs[7];
} panels[] = {
    {"curves_panel",
     {{"accuracy", N_("Score")},
      {"accuracy-by-units", N_("by size")},
      {"accuracy-by-seconds", N_("by time")},
      {"loss", N_("Loss")},
      {"loss-by-units", N_("by size")},
      {"loss-by-seconds", N_("by time")}}},
    {"error_panel", {{"error", NULL}, {"error-by-connections", N_("Against size")}}},
    {"networks_panel", {{"topology", NULL}}},
    {"size_panel", {{"hidden-units", NULL}, {"connections", NULL}}},
};

static int chosen_dataset(CasStudyView *self) {
  return (int)MIN(gtk_drop_down_get_selected(self->dataset), self->study->plan->datasets->len - 1);
}

static void show_figures(CasStudyView *self) {
  CasScene scene = {.study = self->study,
                    .dataset = chosen_dataset(self),
                    .side_by_side = gtk_toggle_button_get_active(self->side_by_side)};
  for (guint i = 0; i < self->panels->len; i++)
    cas_figure_panel_show(self->panels->pdata[i], &scene);
}

static void show_tables(CasStudyView *self) {
  while (gtk_widget_get_first_child(GTK_WIDGET(self->tables)))
    gtk_box_remove(self->tables, gtk_widget_get_first_child(GTK_WIDGET(self->tables)));
  g_autoptr(GPtrArray) tables =
      cas_study_tables(self->study, gtk_toggle_button_get_active(self->all_metrics), NULL);
  for (guint i = 0; i < tables->len; i++)
    gtk_box_append(self->tables, cas_table_view_new(tables->pdata[i]));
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
  CasJob job = {.dataset = chosen_dataset(self)};
  guint before = self->listed->len;
  g_array_set_size(self->listed, 0);
  for (job.entrant = 0; job.entrant < (int)self->study->plan->entrants->len; job.entrant++)
    for (job.trial = 0; job.trial < cas_plan_trials(self->study->plan, job.dataset); job.trial++) {
      const CasTrial *trial = cas_study_trial(self->study, job);
      g_autofree char *line = trial ? describe_run(self->study, job, trial) : NULL;
      if (trial) {
        g_strv_builder_add(lines, line);
        g_array_append_val(self->listed, job);
      }
    }
  g_auto(GStrv) texts = g_strv_builder_end(lines);
  gtk_string_list_splice(self->run_lines, 0, before, (const char *const *)texts);
}

static void refresh(CasStudyView *self) {
  if (!self->study || self->updating)
    return;
  const char *section = gtk_stack_get_visible_child_name(self->sections);
  gboolean figures = g_strcmp0(section, "figures") == 0;
  gboolean tables = g_strcmp0(section, "tables") == 0;
  gtk_widget_set_visible(GTK_WIDGET(self->side_by_side), figures);
  gtk_widget_set_visible(GTK_WIDGET(self->all_metrics), tables);
  gtk_widget_set_visible(GTK_WIDGET(self->dataset),
                         !tables && self->study->plan->datasets->len > 1);
  (figures ? show_figures : tables ? show_tables : show_runs)(self);
}

static void begin_study(CasStudyView *self, const CasStudyPlan *plan) {
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    gtk_string_list_append(names, cas_plan_data(plan, dataset)->name);
  self->updating = TRUE;
  gtk_drop_down_set_model(self->dataset, G_LIST_MODEL(names));
  if (plan->paper)
    gtk_stack_set_visible_child_name(self->sections, "tables");
  self->updating = FALSE;
}

void cas_study_view_show(CasStudyView *self, const CasStudy *study) {
  if (self->study && self->study->plan == study->plan && self->study->n_done == study->n_done)
    return;
  g_autoptr(CasStudy) previous = self->study;
  self->study = cas_study_copy(study);
  if (!previous || previous->plan != study->plan)
    begin_study(self, study->plan);
  refresh(self);
}

static void on_run_activated(CasStudyView *self, guint position) {
  g_signal_emit_by_name(self, "run-chosen", &g_array_index(self->listed, CasJob, position));
}

static void on_select(GtkWidget *widget, G_GNUC_UNUSED const char *action, GVariant *id) {
  CasStudyView *self = CAS_STUDY_VIEW(widget);
  int n_entrants = (int)self->study->plan->entrants->len;
  int number = g_variant_get_int32(id) - 1;
  CasJob job = {chosen_dataset(self), number % n_entrants, number / n_entrants};
  if (job.trial < cas_plan_trials(self->study->plan, job.dataset))
    g_signal_emit_by_name(self, "run-chosen", &job);
}

static void dispose(GObject *object) {
  g_clear_pointer(&CAS_STUDY_VIEW(object)->study, cas_study_unref);
  G_OBJECT_CLASS(cas_study_view_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  g_ptr_array_unref(CAS_STUDY_VIEW(object)->panels);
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
  gtk_widget_class_bind_template_child(widget, CasStudyView, dataset);
  gtk_widget_class_bind_template_child(widget, CasStudyView, side_by_side);
  gtk_widget_class_bind_template_child(widget, CasStudyView, all_metrics);
  gtk_widget_class_bind_template_child(widget, CasStudyView, tables);
  gtk_widget_class_bind_template_child(widget, CasStudyView, runs);
  gtk_widget_class_bind_template_child(widget, CasStudyView, run_lines);
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++)
    gtk_widget_class_bind_template_child_full(widget, panels[i].id, FALSE, 0);
  gtk_widget_class_bind_template_callback(widget, refresh);
  gtk_widget_class_bind_template_callback(widget, on_run_activated);
}

static void cas_study_view_init(CasStudyView *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->panels = g_ptr_array_new();
  self->listed = g_array_new(FALSE, FALSE, sizeof(CasJob));
  for (gsize i = 0; i < G_N_ELEMENTS(panels); i++) {
    GObject *panel =
        gtk_widget_get_template_child(GTK_WIDGET(self), G_OBJECT_TYPE(self), panels[i].id);
    cas_figure_panel_set_tabs(CAS_FIGURE_PANEL(panel), panels[i].tabs);
    g_ptr_array_add(self->panels, panel);
  }
}
