#include "app/train/setting-row.h"

#include "core/error.h"

#define SPEC_KEY "spec"

static const char *text_of(GtkWidget *editor) {
  if (GTK_IS_SWITCH(editor))
    return gtk_switch_get_active(GTK_SWITCH(editor)) ? "true" : "false";
  if (GTK_IS_DROP_DOWN(editor))
    return gtk_string_object_get_string(gtk_drop_down_get_selected_item(GTK_DROP_DOWN(editor)));
  return gtk_editable_get_text(GTK_EDITABLE(editor));
}

static void on_edited(GtkWidget *editor, G_GNUC_UNUSED GParamSpec *property, CasMethod *method) {
  const CasSettingSpec *spec = g_object_get_data(G_OBJECT(editor), SPEC_KEY);
  if (cas_method_type_setting(method, spec, text_of(editor)))
    gtk_widget_remove_css_class(editor, "error");
  else
    gtk_widget_add_css_class(editor, "error");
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
  return g_object_new(GTK_TYPE_ENTRY, "text", cas_settings_text(settings, spec->key), "width-chars",
                      7, "max-width-chars", 7, "xalign", 1.0, NULL);
}

static GtkWidget *new_label(const char *text) {
  return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                      "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 8, NULL);
}

/* The help runs under both the label and the editor, since the side bar is narrow. */
GtkWidget *cas_setting_row_new(CasMethod *method, const CasSettingSpec *spec) {
  GtkWidget *editor = new_editor(spec, cas_method_get_settings(method));
  const char *edited = GTK_IS_SWITCH(editor)      ? "notify::active"
                       : GTK_IS_DROP_DOWN(editor) ? "notify::selected"
                                                  : "notify::text";
  g_object_set_data(G_OBJECT(editor), SPEC_KEY, (gpointer)spec);
  g_signal_connect_object(editor, edited, G_CALLBACK(on_edited), method, 0);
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
