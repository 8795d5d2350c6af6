#include "app/widgets/choice-row.h"

#include "app/widgets/template.h"

#define MOST_UNSEARCHED 15

void cas_choice_row_fill(AdwComboRow *row, GtkStringList *choices, guint selected) {
  g_autoptr(GtkStringList) owned = choices;
  if (!adw_combo_row_get_list_factory(row)) {
    /* The stock list cuts its items off after 20 characters. */
    g_autoptr(GtkListItemFactory) factory =
        gtk_builder_list_item_factory_new_from_resource(NULL, CAS_UI("widgets/choice-item"));
    g_autoptr(GtkExpression) text =
        gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string");
    g_object_set(row, "use-markup", FALSE, "use-subtitle", TRUE, NULL);
    adw_combo_row_set_expression(row, text);
    adw_combo_row_set_list_factory(row, factory);
  }
  /* One notification, when model and selection are both in place. */
  g_object_freeze_notify(G_OBJECT(row));
  adw_combo_row_set_model(row, G_LIST_MODEL(owned));
  adw_combo_row_set_selected(row, selected);
  g_object_thaw_notify(G_OBJECT(row));
}

void cas_chooser_fill(GtkDropDown *chooser, GtkStringList *names, guint selected) {
  g_autoptr(GtkStringList) owned = names;
  if (!gtk_drop_down_get_list_factory(chooser)) {
    g_autoptr(GtkListItemFactory) button =
        gtk_builder_list_item_factory_new_from_resource(NULL, CAS_UI("widgets/chooser-item"));
    g_autoptr(GtkListItemFactory) list =
        gtk_builder_list_item_factory_new_from_resource(NULL, CAS_UI("widgets/choice-item"));
    g_autoptr(GtkExpression) text =
        gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string");
    gtk_drop_down_set_expression(chooser, text);
    gtk_drop_down_set_factory(chooser, button);
    gtk_drop_down_set_list_factory(chooser, list);
  }
  gtk_drop_down_set_enable_search(chooser,
                                  g_list_model_get_n_items(G_LIST_MODEL(owned)) > MOST_UNSEARCHED);
  /* One notification, when model and selection are both in place. */
  g_object_freeze_notify(G_OBJECT(chooser));
  gtk_drop_down_set_model(chooser, G_LIST_MODEL(owned));
  gtk_drop_down_set_selected(chooser, selected);
  g_object_thaw_notify(G_OBJECT(chooser));
}

void cas_append_name(GtkStringList *names, const char *name) {
  gtk_string_list_take(
      names, g_strconcat(name, g_utf8_strlen(name, -1) < 3 ? "\u00a0\u00a0\u00a0" : "", NULL));
}
