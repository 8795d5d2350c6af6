#include "app/compare/compare-form.h"

#include "app/compare/data-list.h"
#include "app/compare/sweep-form.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "figures/race/race.h"

#define PAPER_PRESET "gedeon"
#define USUAL_SEEDS 10

enum { SPLITS_BY_SEED, SPLITS_FOLDS, SPLITS_BY_GROUP };

struct _CasCompareForm {
  AdwBin parent;
  GtkToggleButton *race_kind, *compare_kind, *sweep_kind;
  GtkLabel *purpose;
  GtkListBox *entrants;
  CasSweepForm *sweep;
  CasDataList *more_data;
  AdwComboRow *preset, *splits;
  GtkWidget *folds_row, *seeds_row, *seed_row;
  GtkSpinButton *folds, *seeds, *race_seed;
};

G_DEFINE_FINAL_TYPE(CasCompareForm, cas_compare_form, ADW_TYPE_BIN)

CasStudyKind cas_compare_form_get_kind(CasCompareForm *self) {
  if (gtk_toggle_button_get_active(self->race_kind))
    return CAS_STUDY_RACE;
  return gtk_toggle_button_get_active(self->sweep_kind) ? CAS_STUDY_SWEEP : CAS_STUDY_COMPARISON;
}

void cas_compare_form_set_kind(CasCompareForm *self, CasStudyKind kind) {
  gtk_toggle_button_set_active(kind == CAS_STUDY_RACE    ? self->race_kind
                               : kind == CAS_STUDY_SWEEP ? self->sweep_kind
                                                         : self->compare_kind,
                               TRUE);
}

static void on_changed(CasCompareForm *self) {
  static const char *const purposes[] = {
      [CAS_STUDY_RACE] = N_("Watch two to four algorithms grow side by side, on the same split."),
      [CAS_STUDY_COMPARISON] = N_("Run each many times, and test it against the first."),
      [CAS_STUDY_SWEEP] = N_("Try lists of settings, and choose on the validation rows.")};
  CasStudyKind kind = cas_compare_form_get_kind(self);
  gboolean is_race = kind == CAS_STUDY_RACE;
  gtk_label_set_text(self->purpose, _(purposes[kind]));
  gtk_widget_set_visible(GTK_WIDGET(self->entrants), kind != CAS_STUDY_SWEEP);
  gtk_widget_set_visible(GTK_WIDGET(self->sweep), kind == CAS_STUDY_SWEEP);
  gtk_widget_set_visible(GTK_WIDGET(self->more_data), !is_race);
  gtk_widget_set_visible(GTK_WIDGET(self->splits), !is_race);
  gtk_widget_set_visible(self->folds_row,
                         !is_race && adw_combo_row_get_selected(self->splits) == SPLITS_FOLDS);
  gtk_widget_set_visible(self->seeds_row, !is_race);
  gtk_widget_set_visible(self->seed_row, is_race);
  g_signal_emit_by_name(self, "changed");
}

static void on_kind_toggled(CasCompareForm *self, GtkToggleButton *button) {
  if (gtk_toggle_button_get_active(button))
    on_changed(self);
}

static void on_splits_chosen(CasCompareForm *self) {
  gtk_spin_button_set_value(
      self->seeds, adw_combo_row_get_selected(self->splits) == SPLITS_BY_SEED ? USUAL_SEEDS : 1);
  on_changed(self);
}

/* Each row's tick is named by its entrant's id. NULL past the last. */
static GtkWidget *tick_at(CasCompareForm *self, int index) {
  GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->entrants, index);
  return row ? adw_action_row_get_activatable_widget(ADW_ACTION_ROW(row)) : NULL;
}

static void add_row(CasCompareForm *self, const char *id, const CasAlgorithm *algorithm,
                    const char *settings, gboolean ticked) {
  GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", id, "active", ticked, "valign",
                                 GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped(tick, "toggled", G_CALLBACK(on_changed), self);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  g_object_set(row, "title", _(algorithm->name), "subtitle", settings, "tooltip-text",
               _(algorithm->summary), NULL);
  adw_action_row_add_prefix(row, tick);
  adw_action_row_set_activatable_widget(row, tick);
  gtk_list_box_append(self->entrants, GTK_WIDGET(row));
}

void cas_compare_form_add(CasCompareForm *self, const char *id) {
  if (cas_compare_form_get_kind(self) == CAS_STUDY_SWEEP) {
    cas_sweep_form_choose(self->sweep, id);
    return;
  }
  for (int i = 0; tick_at(self, i); i++)
    if (g_str_equal(gtk_widget_get_name(tick_at(self, i)), id)) {
      gtk_check_button_set_active(GTK_CHECK_BUTTON(tick_at(self, i)), TRUE);
      return;
    }
  g_auto(GStrv) halves = g_strsplit(id, ":", 2);
  add_row(self, id, cas_algorithm_find(halves[0], NULL, NULL), g_strdelimit(halves[1], ":", ' '),
          TRUE);
  on_changed(self);
}

void cas_compare_form_limit(CasCompareForm *self, CasMethod *method) {
  for (int i = 0; tick_at(self, i); i++) {
    g_auto(GStrv) halves = g_strsplit(gtk_widget_get_name(tick_at(self, i)), ":", 2);
    gtk_widget_set_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(self->entrants, i)),
                           cas_method_offers(method, cas_algorithm_find(halves[0], NULL, NULL)));
  }
  cas_sweep_form_limit(self->sweep, method);
  on_changed(self);
}

void cas_compare_form_add_data(CasCompareForm *self, CasStudySource *source) {
  cas_data_list_add(self->more_data, source);
}

static gboolean add_ticked(CasCompareForm *self, CasStudyPlan *plan, const char *preset,
                           GError **error) {
  for (int i = 0; tick_at(self, i); i++)
    if (gtk_check_button_get_active(GTK_CHECK_BUTTON(tick_at(self, i))) &&
        gtk_widget_get_visible(GTK_WIDGET(gtk_list_box_get_row_at_index(self->entrants, i))) &&
        !cas_study_plan_add_entrant(plan, gtk_widget_get_name(tick_at(self, i)), preset, NULL,
                                    error))
      return FALSE;
  guint count = plan->entrants->len;
  if (plan->is_race && (count < CAS_MIN_RACERS || count > CAS_MAX_RACERS))
    return cas_fail(error, CAS_ERROR_USAGE, _("Tick two to four algorithms."));
  return count > 0 || cas_fail(error, CAS_ERROR_USAGE, _("Tick at least one algorithm."));
}

static CasStudyPlan *new_plan(CasCompareForm *self, const char *device) {
  if (cas_compare_form_get_kind(self) == CAS_STUDY_RACE) {
    CasStudyPlan *plan =
        cas_study_plan_new(1, gtk_spin_button_get_value_as_int(self->race_seed), 0, device);
    plan->is_race = TRUE;
    return plan;
  }
  const int folds[] = {0, gtk_spin_button_get_value_as_int(self->folds), CAS_LEAVE_ONE_GROUP_OUT};
  return cas_study_plan_new(gtk_spin_button_get_value_as_int(self->seeds), 1,
                            folds[adw_combo_row_get_selected(self->splits)], device);
}

static gboolean uses_preset(const CasStudyPlan *plan) {
  for (int entrant = 0; entrant < (int)plan->entrants->len; entrant++)
    if (cas_algorithm_preset(cas_plan_entrant(plan, entrant)->algorithm, PAPER_PRESET))
      return TRUE;
  return FALSE;
}

CasStudyRequest *cas_compare_form_read(CasCompareForm *self, const CasStudySource *open,
                                       const char *device, GError **error) {
  const char *preset = adw_combo_row_get_selected(self->preset) > 0 ? PAPER_PRESET : NULL;
  g_autoptr(CasStudyRequest) request = cas_study_request_new(new_plan(self, device), preset);
  CasStudyPlan *plan = request->plan;
  if (!(cas_compare_form_get_kind(self) == CAS_STUDY_SWEEP
            ? cas_sweep_form_read(self->sweep, plan, preset, error)
            : add_ticked(self, plan, preset, error)))
    return NULL;
  if (preset && !uses_preset(plan)) {
    cas_error_set(error, CAS_ERROR_USAGE, _("None of these algorithms has that preset."));
    return NULL;
  }
  if (open)
    g_ptr_array_add(request->sources, cas_study_source_new(open->choices, open->problem));
  if (!plan->is_race)
    cas_data_list_read(self->more_data, request->sources);
  if (request->sources->len > 0)
    return g_steal_pointer(&request);
  cas_error_set(error, CAS_ERROR_USAGE, _("Open data that can be trained on."));
  return NULL;
}

void cas_compare_form_commit(CasCompareForm *self) {
  gtk_spin_button_update(self->seeds);
  gtk_spin_button_update(self->folds);
  gtk_spin_button_update(self->race_seed);
}

static void cas_compare_form_class_init(CasCompareFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_type_ensure(cas_sweep_form_get_type());
  g_type_ensure(cas_data_list_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/compare-form"));
  gtk_widget_class_bind_template_child(widget, CasCompareForm, race_kind);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, compare_kind);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, sweep_kind);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, purpose);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, entrants);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, sweep);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, more_data);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, preset);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, splits);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, folds_row);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, seeds_row);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, seed_row);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, folds);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, seeds);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, race_seed);
  gtk_widget_class_bind_template_callback(widget, on_changed);
  gtk_widget_class_bind_template_callback(widget, on_kind_toggled);
  gtk_widget_class_bind_template_callback(widget, on_splits_chosen);
}

static void cas_compare_form_init(CasCompareForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  for (int i = 0; cas_algorithm_at(i); i++)
    add_row(self, cas_algorithm_at(i)->id, cas_algorithm_at(i), "",
            cas_algorithm_at(i)->grows && cas_algorithm_at(i)->presets);
  cas_choice_row_fill(
      self->preset,
      gtk_string_list_new((const char *[]){_("Defaults"), _("Gedeon’s tables"), NULL}), 0);
  cas_choice_row_fill(
      self->splits,
      gtk_string_list_new((const char *[]){_("As on the Data page"), _("Cross-validation"),
                                           _("Leave one group out"), NULL}),
      SPLITS_BY_SEED);
  on_splits_chosen(self);
}
