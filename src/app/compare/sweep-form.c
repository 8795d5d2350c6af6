#include "app/compare/sweep-form.h"

#include "app/compare/axis-row.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"
#include "study/sweep.h"

struct _CasSweepForm {
  AdwBin parent;
  AdwComboRow *swept;
  GtkListBox *axes;
  GtkMenuButton *add_axis_button;
  GMenu *unused_settings;
  GtkSwitch *halving;

  GPtrArray *ids; /* of the entrants to choose from */
  const CasAlgorithm *algorithm;
};

G_DEFINE_FINAL_TYPE(CasSweepForm, cas_sweep_form, ADW_TYPE_BIN)

static CasAxisRow *axis_at(CasSweepForm *self, int index) {
  return (CasAxisRow *)gtk_list_box_get_row_at_index(self->axes, index);
}

static CasAxisRow *find_axis(CasSweepForm *self, const char *key) {
  for (int i = 0; axis_at(self, i); i++)
    if (g_str_equal(cas_axis_row_get_spec(axis_at(self, i))->key, key))
      return axis_at(self, i);
  return NULL;
}

static const CasSettingSpec *find_spec(const CasAlgorithm *algorithm, const char *key) {
  for (const CasSettingSpec *spec = algorithm->settings; spec->key; spec++)
    if (g_str_equal(spec->key, key))
      return spec;
  return g_str_equal(key, CAS_ROWS_KEY) ? &cas_rows_spec : NULL;
}

static void offer(CasSweepForm *self, const CasSettingSpec *spec) {
  g_autoptr(GMenuItem) item = g_menu_item_new(_(spec->label), NULL);
  g_menu_item_set_action_and_target(item, "sweep.add", "s", spec->key);
  if (!find_axis(self, spec->key))
    g_menu_append_item(self->unused_settings, item);
}

static void on_changed(CasSweepForm *self) {
  g_signal_emit_by_name(self, "changed");
}

/* It is made as it opens, since a menu must not change under the click that it is handling. */
static void fill_menu(G_GNUC_UNUSED GtkMenuButton *button, gpointer form) {
  CasSweepForm *self = form;
  g_menu_remove_all(self->unused_settings);
  offer(self, &cas_rows_spec);
  for (const CasSettingSpec *spec = self->algorithm->settings; spec->key; spec++)
    offer(self, spec);
}

static void on_axes_changed(CasSweepForm *self) {
  gtk_widget_set_visible(GTK_WIDGET(self->axes), axis_at(self, 0) != NULL);
  on_changed(self);
}

static CasAxisRow *add_axis(CasSweepForm *self, const CasSettingSpec *spec) {
  CasAxisRow *row = cas_axis_row_new(self->algorithm, spec);
  g_signal_connect_swapped(row, "changed", G_CALLBACK(on_changed), self);
  gtk_list_box_append(self->axes, GTK_WIDGET(row));
  return row;
}

static void on_action(GtkWidget *form, const char *name, GVariant *parameter) {
  CasSweepForm *self = CAS_SWEEP_FORM(form);
  const char *key = g_variant_get_string(parameter, NULL);
  CasAxisRow *row = find_axis(self, key);
  if (row && g_str_equal(name, "sweep.remove")) {
    gtk_widget_grab_focus(GTK_WIDGET(self->add_axis_button));
    gtk_list_box_remove(self->axes, GTK_WIDGET(row));
  } else if (!row && find_spec(self->algorithm, key)) {
    cas_axis_row_edit(add_axis(self, find_spec(self->algorithm, key)));
  }
  on_axes_changed(self);
}

static const char *chosen_id(CasSweepForm *self) {
  return self->ids->pdata[MIN(adw_combo_row_get_selected(self->swept), self->ids->len - 1)];
}

static const CasAlgorithm *algorithm_of(const char *id) {
  g_autofree char *name = g_strndup(id, strcspn(id, ":"));
  return cas_algorithm_find(name, NULL, NULL);
}

/* What was typed for a setting that the new algorithm has too is kept. */
static void on_algorithm_chosen(CasSweepForm *self) {
  self->algorithm = algorithm_of(chosen_id(self));
  for (int i = 0; axis_at(self, i);) {
    CasAxisRow *row = axis_at(self, i);
    const CasSettingSpec *spec = find_spec(self->algorithm, cas_axis_row_get_spec(row)->key);
    if (spec)
      cas_axis_row_set_spec(axis_at(self, i++), self->algorithm, spec);
    else
      gtk_list_box_remove(self->axes, GTK_WIDGET(row));
  }
  if (!axis_at(self, 0))
    add_axis(self, self->algorithm->settings);
  on_axes_changed(self);
}

void cas_sweep_form_choose(CasSweepForm *self, const char *id) {
  guint index = self->ids->len;
  if (!g_ptr_array_find_with_equal_func(self->ids, id, g_str_equal, &index))
    g_ptr_array_add(self->ids, g_strdup(id));
  GtkStringList *names = gtk_string_list_new(NULL);
  for (guint i = 0; i < self->ids->len; i++) {
    const char *other = self->ids->pdata[i];
    g_autofree char *name = g_strconcat(_(algorithm_of(other)->name), strchr(other, ':'), NULL);
    cas_append_name(names, g_strdelimit(name, ":", ' '));
  }
  cas_choice_row_fill(self->swept, names, index);
  on_algorithm_chosen(self);
}

void cas_sweep_form_limit(CasSweepForm *self, CasMethod *method) {
  g_autofree char *chosen = g_strdup(chosen_id(self));
  g_autoptr(GPtrArray) old = g_steal_pointer(&self->ids);
  self->ids = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; cas_algorithm_at(i); i++)
    if (cas_method_offers(method, cas_algorithm_at(i)))
      g_ptr_array_add(self->ids, g_strdup(cas_algorithm_at(i)->id));
  for (guint i = 0; i < old->len; i++)
    if (strchr(old->pdata[i], ':') && cas_method_offers(method, algorithm_of(old->pdata[i])))
      g_ptr_array_add(self->ids, g_strdup(old->pdata[i]));
  cas_sweep_form_choose(self, cas_method_offers(method, algorithm_of(chosen))
                                  ? chosen
                                  : cas_method_get_algorithm(method)->id);
}

gboolean cas_sweep_form_read(CasSweepForm *self, CasStudyPlan *plan, const char *preset,
                             GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (!axis_at(self, 0))
    return cas_fail(error, CAS_ERROR_USAGE, _("Add a setting to vary."));
  for (int i = 0; axis_at(self, i); i++) {
    g_autofree char *axis = cas_axis_row_read(axis_at(self, i), error);
    if (!axis)
      return FALSE;
    g_strv_builder_add(builder, axis);
  }
  g_auto(GStrv) axes = g_strv_builder_end(builder);
  return cas_study_plan_add_entrant(plan, chosen_id(self), preset, NULL, error) &&
         cas_study_plan_sweep(plan, (const char *const *)axes, gtk_switch_get_active(self->halving),
                              error);
}

static void finalize(GObject *object) {
  g_ptr_array_unref(CAS_SWEEP_FORM(object)->ids);
  G_OBJECT_CLASS(cas_sweep_form_parent_class)->finalize(object);
}

static void cas_sweep_form_class_init(CasSweepFormClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_install_action(widget, "sweep.add", "s", on_action);
  gtk_widget_class_install_action(widget, "sweep.remove", "s", on_action);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/sweep-form"));
  gtk_widget_class_bind_template_child(widget, CasSweepForm, swept);
  gtk_widget_class_bind_template_child(widget, CasSweepForm, axes);
  gtk_widget_class_bind_template_child(widget, CasSweepForm, add_axis_button);
  gtk_widget_class_bind_template_child(widget, CasSweepForm, unused_settings);
  gtk_widget_class_bind_template_child(widget, CasSweepForm, halving);
  gtk_widget_class_bind_template_callback(widget, on_changed);
  gtk_widget_class_bind_template_callback(widget, on_algorithm_chosen);
}

static void cas_sweep_form_init(CasSweepForm *self) {
  self->ids = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; cas_algorithm_at(i); i++)
    g_ptr_array_add(self->ids, g_strdup(cas_algorithm_at(i)->id));
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(self->add_axis_button, fill_menu, self, NULL);
  g_signal_handlers_block_by_func(self->swept, on_algorithm_chosen, self);
  cas_sweep_form_choose(self, cas_algorithm_default(TRUE)->id);
  g_signal_handlers_unblock_by_func(self->swept, on_algorithm_chosen, self);
}
