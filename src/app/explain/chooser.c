#include "app/explain/chooser.h"

#include "app/widgets/choice-row.h"
#include "app/widgets/template.h"

#define MOST_UNSEARCHED 15

void cas_chooser_fill(GtkDropDown *chooser, GtkStringList *names, guint selected) {
  g_autoptr(GtkStringList) owned = names;
  if (!gtk_drop_down_get_list_factory(chooser)) {
    g_autoptr(GtkListItemFactory) button =
        gtk_builder_list_item_factory_new_from_resource(NULL, CAS_UI("explain/chooser-item"));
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

void cas_chooser_fill_inputs(GtkDropDown *chooser, const CasModel *model, const char *first,
                             int selected) {
  GtkStringList *names = gtk_string_list_new((const char *[]){first, NULL});
  for (int i = 0; i < (int)model->inputs->len; i++)
    cas_append_name(names, cas_model_input(model, i)->name);
  cas_chooser_fill(chooser, names, selected + 1);
}
