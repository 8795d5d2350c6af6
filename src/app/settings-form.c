#include "app/settings-form.h"

#include "core/error.h"

struct CasSettingsForm {
  AdwExpanderRow *expander;
  const CasSettingSpec *specs;
  GPtrArray *rows;
};

CasSettingsForm *cas_settings_form_new(AdwExpanderRow *expander) {
  CasSettingsForm *form = g_new(CasSettingsForm, 1);
  *form = (CasSettingsForm){expander, .rows = g_ptr_array_new()};
  return form;
}

void cas_settings_form_free(CasSettingsForm *form) {
  g_ptr_array_unref(form->rows);
  g_free(form);
}

static char *text_of(GtkWidget *editor, const CasSettingSpec *spec) {
  if (spec->type == CAS_SETTING_SWITCH)
    return g_strdup(gtk_switch_get_active(GTK_SWITCH(editor)) ? "true" : "false");
  if (spec->type == CAS_SETTING_CHOICE)
    return g_strdup(
        gtk_string_object_get_string(gtk_drop_down_get_selected_item(GTK_DROP_DOWN(editor))));
  char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(editor)));
  return spec->type == CAS_SETTING_REAL ? g_strdelimit(text, ",", '.') : text;
}

static void on_typed(GtkWidget *entry, const CasSettingSpec *spec) {
  const CasSettingSpec table[] = {*spec, {0}};
  g_autoptr(CasSettings) trial = cas_settings_new(table);
  g_autofree char *text = text_of(entry, spec);
  if (cas_settings_set(trial, spec->key, text, NULL))
    gtk_widget_remove_css_class(entry, "error");
  else
    gtk_widget_add_css_class(entry, "error");
}

static GtkWidget *new_editor(const CasSettingSpec *spec, const CasSettings *settings) {
  if (spec->type == CAS_SETTING_SWITCH)
    return g_object_new(GTK_TYPE_SWITCH, "active", cas_settings_int(settings, spec->key), NULL);
  if (spec->type == CAS_SETTING_CHOICE) {
    GtkWidget *choices = gtk_drop_down_new_from_strings(spec->choices);
    if (spec->batched)
      gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(GTK_DROP_DOWN(choices))),
                             CAS_SETTING_AUTO);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(choices),
                               cas_settings_is_auto(settings, spec->key)
                                   ? g_strv_length((char **)spec->choices)
                                   : (guint)cas_settings_int(settings, spec->key));
    return choices;
  }
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", cas_settings_text(settings, spec->key),
                                  "width-chars", 7, "max-width-chars", 7, "xalign", 1.0, NULL);
  g_signal_connect(entry, "changed", G_CALLBACK(on_typed), (gpointer)spec);
  return entry;
}

static GtkWidget *new_label(const char *text) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                      "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 8, NULL);
}

/* The help runs under both the label and the editor, since the side bar is narrow. */
static GtkWidget *new_row(const CasSettingSpec *spec, GtkWidget *editor) {
  g_autofree char *range = cas_setting_describe_range(spec);
  g_autofree char *details = g_strdup_printf("%s: %s", spec->key, range);
  gtk_widget_set_valign(editor, GTK_ALIGN_CENTER);
  gtk_widget_set_name(editor, spec->key);
  gtk_accessible_update_property(GTK_ACCESSIBLE(editor), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(spec->label), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, _(spec->help),
                                 -1);
  GtkWidget *help = new_label(_(spec->help));
  gtk_widget_set_css_classes(help, (const char *[]){"caption", "dim-label", NULL});
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 2, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(grid), "setting");
  gtk_grid_attach(grid, new_label(_(spec->label)), 0, 0, 1, 1);
  gtk_grid_attach(grid, editor, 1, 0, 1, 1);
  gtk_grid_attach(grid, help, 0, 1, 2, 1);
  return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", grid, "activatable", FALSE, "focusable",
                      FALSE, "tooltip-text", details, NULL);
}

static GtkWidget *editor_of(GtkListBoxRow *row) {
  return gtk_grid_get_child_at(GTK_GRID(gtk_list_box_row_get_child(row)), 1, 0);
}

void cas_settings_form_show(CasSettingsForm *form, const CasSettings *settings) {
  for (guint i = 0; i < form->rows->len; i++)
    adw_expander_row_remove(form->expander, form->rows->pdata[i]);
  g_ptr_array_set_size(form->rows, 0);
  form->specs = cas_settings_specs(settings);
  for (const CasSettingSpec *spec = form->specs; spec->key; spec++) {
    GtkWidget *row = new_row(spec, new_editor(spec, settings));
    adw_expander_row_add_row(form->expander, row);
    g_ptr_array_add(form->rows, row);
  }
}

CasSettings *cas_settings_form_read(const CasSettingsForm *form, GError **error) {
  g_autoptr(CasSettings) settings = cas_settings_new(form->specs);
  for (guint i = 0; i < form->rows->len; i++) {
    const CasSettingSpec *spec = &form->specs[i];
    g_autofree char *text = text_of(editor_of(form->rows->pdata[i]), spec);
    if (!cas_settings_set(settings, spec->key, text, error)) {
      g_prefix_error(error, "%s: ", _(spec->label));
      return NULL;
    }
  }
  return g_steal_pointer(&settings);
}
