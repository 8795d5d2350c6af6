#include "app/compare/data-list.h"

#include "app/session/data-model.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define SOURCE_KEY "source"

struct _CasDataList {
  AdwBin parent;
  GtkListBox *data_sets;
  GtkWidget *add_data_button;
};

G_DEFINE_FINAL_TYPE(CasDataList, cas_data_list, ADW_TYPE_BIN)

/* NULL past the last. */
static const CasStudySource *source_at(CasDataList *self, int index) {
  GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->data_sets, index);
  return row ? g_object_get_data(G_OBJECT(row), SOURCE_KEY) : NULL;
}

static char *name_targets(const CasProblem *problem) {
  GString *names = g_string_new(NULL);
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_TARGET)
      g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                             cas_table_column(problem->table, c)->name);
  return g_string_free(names, FALSE);
}

static gboolean are_alike(gconstpointer first, gconstpointer second) {
  const CasStudySource *a = first;
  const CasStudySource *b = second;
  g_autofree char *a_targets = name_targets(a->problem);
  g_autofree char *b_targets = name_targets(b->problem);
  return g_str_equal(a->choices->source, b->choices->source) &&
         g_strcmp0(a->choices->sheet, b->choices->sheet) == 0 && g_str_equal(a_targets, b_targets);
}

static void on_changed(CasDataList *self) {
  gtk_widget_set_visible(GTK_WIDGET(self->data_sets), source_at(self, 0) != NULL);
  g_signal_emit_by_name(self, "changed");
}

static void on_remove(CasDataList *self, GtkWidget *button) {
  gtk_widget_grab_focus(self->add_data_button);
  gtk_list_box_remove(self->data_sets, gtk_widget_get_ancestor(button, GTK_TYPE_LIST_BOX_ROW));
  on_changed(self);
}

void cas_data_list_add(CasDataList *self, CasStudySource *source) {
  for (int i = 0; source_at(self, i); i++)
    if (are_alike(source_at(self, i), source))
      gtk_list_box_remove(self->data_sets,
                          GTK_WIDGET(gtk_list_box_get_row_at_index(self->data_sets, i)));
  g_autofree char *targets = name_targets(source->problem);
  g_autofree char *size = cas_describe_problem(source->problem);
  g_autofree char *details = g_strdup_printf(_("Predicts “%s”; %s"), targets, size);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 1,
                                   "subtitle-lines", 2, NULL);
  g_object_set(row, "title", source->problem->table->name, "subtitle", details, NULL);
  g_object_set_data_full(G_OBJECT(row), SOURCE_KEY, source, cas_study_source_free);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "name",
                                   "remove_data_button", "has-frame", FALSE, "valign",
                                   GTK_ALIGN_CENTER, "tooltip-text", _("Leave It Out"), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Leave It Out"), -1);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_remove), self);
  adw_action_row_add_suffix(row, button);
  gtk_list_box_append(self->data_sets, GTK_WIDGET(row));
  on_changed(self);
}

void cas_data_list_read(CasDataList *self, GPtrArray *sources) {
  for (int i = 0; source_at(self, i); i++) {
    const CasStudySource *source = source_at(self, i);
    if (!g_ptr_array_find_with_equal_func(sources, source, are_alike, NULL))
      g_ptr_array_add(sources, cas_study_source_new(source->choices, source->problem));
  }
}

static void cas_data_list_class_init(CasDataListClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("compare/data-list"));
  gtk_widget_class_bind_template_child(widget, CasDataList, data_sets);
  gtk_widget_class_bind_template_child(widget, CasDataList, add_data_button);
}

static void cas_data_list_init(CasDataList *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
}
