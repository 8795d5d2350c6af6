#include "app/compare/compare-form.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define PAPER_PRESET "gedeon"

enum { SPLITS_BY_SEED, SPLITS_FOLDS, SPLITS_BY_GROUP };

struct _CasCompareForm {
  AdwBin parent;
  GtkListBox *entrants;
  AdwComboRow *preset;
  AdwComboRow *splits;
  GtkWidget *folds_row;
  GtkSpinButton *folds;
  GtkSpinButton *seeds;
};

G_DEFINE_FINAL_TYPE(CasCompareForm, cas_compare_form, ADW_TYPE_BIN)

/* Each row's tick is named by its entrant's id. NULL past the last. */
static GtkWidget *tick_at(CasCompareForm *self, int index) {
  GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->entrants, index);
  return row ? adw_action_row_get_activatable_widget(ADW_ACTION_ROW(row)) : NULL;
}

static void add_row(CasCompareForm *self, const char *id, const char *title, const char *details,
                    gboolean ticked) {
  GtkWidget *tick = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", id, "active", ticked, "valign",
                                 GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  g_object_set(row, "title", title, "subtitle", details, NULL);
  adw_action_row_add_prefix(row, tick);
  adw_action_row_set_activatable_widget(row, tick);
  gtk_list_box_append(self->entrants, GTK_WIDGET(row));
}

void cas_compare_form_add(CasCompareForm *self, const char *id) {
  for (int i = 0; tick_at(self, i); i++)
    if (g_str_equal(gtk_widget_get_name(tick_at(self, i)), id)) {
      gtk_check_button_set_active(GTK_CHECK_BUTTON(tick_at(self, i)), TRUE);
      return;
    }
  g_auto(GStrv) halves = g_strsplit(id, ":", 2);
  add_row(self, id, cas_algorithm_find(halves[0], NULL, NULL)->name,
          g_strdelimit(halves[1], ":", ' '), TRUE);
}

static void on_splits_chosen(CasCompareForm *self) {
  guint splits = adw_combo_row_get_selected(self->splits);
  gtk_widget_set_visible(self->folds_row, splits == SPLITS_FOLDS);
  gtk_spin_button_set_value(self->seeds, splits == SPLITS_BY_SEED ? 10 : 1);
}

static char *command_options(const CasStudyPlan *plan, const char *preset) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (int e = 0; e < (int)plan->entrants->len; e++)
    g_string_append_printf(ids, "%s%s", e > 0 ? "," : "", cas_plan_entrant(plan, e)->id);
  GString *options = g_string_new(" --algorithms");
  cas_command_append(options, ids->str);
  g_string_append_printf(options, " --runs %d --device %s", plan->n_seeds, plan->device);
  if (preset)
    g_string_append_printf(options, " --preset %s", preset);
  if (plan->folds != 0)
    g_string_append_printf(options, plan->folds > 0 ? " --folds %d" : " --folds groups",
                           plan->folds);
  return g_string_free(options, FALSE);
}

gboolean cas_compare_form_has_preset(CasCompareForm *self) {
  return adw_combo_row_get_selected(self->preset) > 0;
}

CasStudyPlan *cas_compare_form_read(CasCompareForm *self, const char *device, GError **error) {
  gtk_spin_button_update(self->seeds);
  gtk_spin_button_update(self->folds);
  const int folds[] = {0, gtk_spin_button_get_value_as_int(self->folds), CAS_LEAVE_ONE_GROUP_OUT};
  const char *preset = cas_compare_form_has_preset(self) ? PAPER_PRESET : NULL;
  g_autoptr(CasStudyPlan) plan =
      cas_study_plan_new(gtk_spin_button_get_value_as_int(self->seeds), 1,
                         folds[adw_combo_row_get_selected(self->splits)], device);
  for (int i = 0; tick_at(self, i); i++)
    if (gtk_check_button_get_active(GTK_CHECK_BUTTON(tick_at(self, i))) &&
        !cas_study_plan_add_entrant(plan, gtk_widget_get_name(tick_at(self, i)), preset, NULL,
                                    error))
      return NULL;
  if (plan->entrants->len == 0) {
    cas_error_set(error, CAS_ERROR_USAGE, _("Tick at least one algorithm."));
    return NULL;
  }
  plan->command = command_options(plan, preset);
  return g_steal_pointer(&plan);
}

static void cas_compare_form_class_init(CasCompareFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/compare-form"));
  gtk_widget_class_bind_template_child(widget, CasCompareForm, entrants);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, preset);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, splits);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, folds_row);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, folds);
  gtk_widget_class_bind_template_child(widget, CasCompareForm, seeds);
  gtk_widget_class_bind_template_callback(widget, on_splits_chosen);
}

static void cas_compare_form_init(CasCompareForm *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  for (int i = 0; cas_algorithm_at(i); i++)
    add_row(self, cas_algorithm_at(i)->id, _(cas_algorithm_at(i)->name),
            _(cas_algorithm_at(i)->summary),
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
