#include "app/train/method-panel.h"

#include "app/train/device-row.h"
#include "app/train/setting-row.h"
#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"
#include "core/error.h"

/* The one setting that is offered outside the list of all the others. */
#define EFFORT "effort"

struct _CasMethodPanel {
  AdwBin parent;
  AdwComboRow *algorithm;
  AdwComboRow *preset;
  AdwComboRow *effort;
  CasDeviceRow *device;
  GtkEditable *seed;
  AdwExpanderRow *settings;
  GtkLabel *summary;

  CasMethod *method;
  const CasAlgorithm *listed; /* whose presets are offered */
  GPtrArray *algorithms;      /* as in their row */
  GPtrArray *setting_rows;
  gboolean updating;
};

G_DEFINE_FINAL_TYPE(CasMethodPanel, cas_method_panel, ADW_TYPE_BIN)

/* An opened run's algorithm is listed even if it does not suit the data. */
static void list_algorithms(CasMethodPanel *self) {
  const CasAlgorithm *chosen = cas_method_get_algorithm(self->method);
  GtkStringList *names = gtk_string_list_new(NULL);
  guint selected = 0;
  g_ptr_array_set_size(self->algorithms, 0);
  for (int i = 0; cas_algorithm_at(i); i++) {
    const CasAlgorithm *algorithm = cas_algorithm_at(i);
    if (algorithm != chosen && !cas_method_offers(self->method, algorithm))
      continue;
    selected = algorithm == chosen ? self->algorithms->len : selected;
    g_ptr_array_add(self->algorithms, (gpointer)algorithm);
    gtk_string_list_append(names, _(algorithm->name));
  }
  gboolean was_updating = self->updating;
  self->updating = TRUE;
  cas_choice_row_fill(self->algorithm, names, selected);
  self->updating = was_updating;
}

static void show_algorithm(CasMethodPanel *self, const CasAlgorithm *algorithm) {
  guint index = 0;
  self->listed = algorithm;
  if (g_ptr_array_find(self->algorithms, algorithm, &index))
    adw_combo_row_set_selected(self->algorithm, index);
  else
    list_algorithms(self);
  GtkStringList *labels = gtk_string_list_new((const char *[]){_("Defaults"), NULL});
  for (const CasPreset *preset = algorithm->presets; preset && preset->id; preset++)
    gtk_string_list_append(labels, _(preset->label));
  gtk_widget_set_visible(GTK_WIDGET(self->preset),
                         g_list_model_get_n_items(G_LIST_MODEL(labels)) > 1);
  cas_choice_row_fill(self->preset, labels, 0);
  g_autofree char *summary = cas_algorithm_cite(algorithm, _(algorithm->summary));
  gtk_label_set_text(self->summary, summary);
}

static const CasSettingSpec *find_effort(CasMethodPanel *self) {
  const CasSettingSpec *spec = cas_settings_specs(cas_method_get_settings(self->method));
  while (spec->key && !g_str_equal(spec->key, EFFORT))
    spec++;
  return spec->key ? spec : NULL;
}

static void show_effort(CasMethodPanel *self) {
  static const char *const names[] = {N_("Quick"), N_("Normal"), N_("Thorough"), NULL};
  const CasSettingSpec *spec = find_effort(self);
  gtk_widget_set_visible(GTK_WIDGET(self->effort), spec != NULL);
  if (!spec)
    return;
  GtkStringList *labels = gtk_string_list_new(NULL);
  for (int i = 0; names[i] && spec->choices[i]; i++)
    gtk_string_list_append(labels, _(names[i]));
  cas_choice_row_fill(self->effort, labels,
                      cas_settings_int(cas_method_get_settings(self->method), EFFORT));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->effort), _(spec->help));
}

static void on_effort_chosen(CasMethodPanel *self) {
  const CasSettingSpec *spec = self->updating ? NULL : find_effort(self);
  if (spec)
    cas_method_type_setting(self->method, spec,
                            spec->choices[adw_combo_row_get_selected(self->effort)]);
}

static void show_settings(CasMethodPanel *self) {
  for (guint i = 0; i < self->setting_rows->len; i++)
    adw_expander_row_remove(self->settings, self->setting_rows->pdata[i]);
  g_ptr_array_set_size(self->setting_rows, 0);
  for (const CasSettingSpec *spec = cas_settings_specs(cas_method_get_settings(self->method));
       spec->key; spec++) {
    if (g_str_equal(spec->key, EFFORT))
      continue;
    GtkWidget *row = cas_setting_row_new(self->method, spec);
    adw_expander_row_add_row(self->settings, row);
    g_ptr_array_add(self->setting_rows, row);
  }
}

static void on_changed(CasMethodPanel *self) {
  const CasAlgorithm *algorithm = cas_method_get_algorithm(self->method);
  const CasPreset *preset = cas_method_get_preset(self->method);
  self->updating = TRUE;
  if (algorithm != self->listed)
    show_algorithm(self, algorithm);
  adw_combo_row_set_selected(self->preset, preset ? preset - algorithm->presets + 1 : 0);
  gtk_editable_set_text(self->seed, cas_method_get_seed(self->method));
  show_effort(self);
  show_settings(self);
  self->updating = FALSE;
}

static void on_algorithm_chosen(CasMethodPanel *self) {
  guint index = adw_combo_row_get_selected(self->algorithm);
  if (!self->updating && index < self->algorithms->len)
    cas_method_choose(self->method, self->algorithms->pdata[index], NULL);
}

/* The first choice is the defaults. */
static void on_preset_chosen(CasMethodPanel *self) {
  if (self->updating)
    return;
  guint choice = adw_combo_row_get_selected(self->preset);
  cas_method_choose(self->method, self->listed,
                    choice > 0 ? &self->listed->presets[choice - 1] : NULL);
}

static void on_seed_typed(CasMethodPanel *self) {
  if (!self->updating)
    cas_method_type_seed(self->method, gtk_editable_get_text(self->seed));
}

static void on_new_seed(CasMethodPanel *self) {
  g_autofree char *text = g_strdup_printf("%d", g_random_int_range(2, 100000));
  gtk_editable_set_text(self->seed, text);
}

void cas_method_panel_set_method(CasMethodPanel *self, CasMethod *method) {
  self->method = g_object_ref(method);
  cas_device_row_set_method(self->device, method);
  g_signal_connect_object(method, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(method, "limited", G_CALLBACK(list_algorithms), self, G_CONNECT_SWAPPED);
  on_changed(self);
}

static void dispose(GObject *object) {
  CasMethodPanel *self = CAS_METHOD_PANEL(object);
  self->updating = TRUE;
  g_clear_object(&self->method);
  g_clear_pointer(&self->algorithms, g_ptr_array_unref);
  g_clear_pointer(&self->setting_rows, g_ptr_array_unref);
  G_OBJECT_CLASS(cas_method_panel_parent_class)->dispose(object);
}

static void cas_method_panel_class_init(CasMethodPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(cas_device_row_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("train/method-panel"));
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, algorithm);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, preset);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, effort);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, device);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, seed);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, settings);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, summary);
  gtk_widget_class_bind_template_callback(widget, on_new_seed);
}

static void cas_method_panel_init(CasMethodPanel *self) {
  self->updating = TRUE;
  self->setting_rows = g_ptr_array_new();
  self->algorithms = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_object(self->algorithm, "notify::selected", G_CALLBACK(on_algorithm_chosen),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->preset, "notify::selected", G_CALLBACK(on_preset_chosen), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->effort, "notify::selected", G_CALLBACK(on_effort_chosen), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->seed, "changed", G_CALLBACK(on_seed_typed), self,
                          G_CONNECT_SWAPPED);
}
