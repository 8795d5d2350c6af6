#include "app/widgets/column-picker.h"

#include "app/widgets/template.h"
#include "core/error.h"

/* Fewer are found faster by eye. */
#define SEARCHED_COLUMNS 9
#define MAX_LISTED 500

struct _CasColumnPicker {
  AdwBin parent;
  GtkMenuButton *button;
  GtkLabel *current;
  GtkSearchEntry *search;
  GtkListView *matches;
  GtkStringList *names; /* of the matches */
  GtkLabel *rest;

  CasTable *table;
  GPtrArray *keys; /* the table's names without case; NULL until they are searched */
};

G_DEFINE_FINAL_TYPE(CasColumnPicker, cas_column_picker, ADW_TYPE_BIN)

static const char *key_of(CasColumnPicker *self, guint column) {
  if (!self->keys)
    self->keys = g_ptr_array_new_with_free_func(g_free);
  while (self->keys->len <= column)
    g_ptr_array_add(self->keys,
                    g_utf8_casefold(cas_table_column(self->table, (int)self->keys->len)->name, -1));
  return self->keys->pdata[column];
}

/* A name that is just what was typed comes first, so that Enter finds x1 among x10 and x11. */
static void list_matches(CasColumnPicker *self) {
  const char *typed = gtk_editable_get_text(GTK_EDITABLE(self->search));
  g_autofree char *key = g_utf8_casefold(typed, -1);
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  for (guint c = self->table ? cas_table_n_picture_values(self->table) : 0;
       self->table && c < self->table->columns->len; c++)
    if (!*key || strstr(key_of(self, c), key))
      g_ptr_array_insert(names, *key && g_str_equal(key_of(self, c), key) ? 0 : -1,
                         cas_table_column(self->table, (int)c)->name);
  guint more = names->len - MIN(names->len, MAX_LISTED);
  g_autofree char *rest = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%u more; type to find it", "%u more; type to find them", more),
      more);
  gtk_label_set_text(self->rest, more > 0 ? rest : _("No column has such a name"));
  gtk_widget_set_visible(GTK_WIDGET(self->rest), more > 0 || names->len == 0);
  g_ptr_array_set_size(names, (int)(names->len - more));
  gtk_string_list_splice(self->names, 0, g_list_model_get_n_items(G_LIST_MODEL(self->names)), NULL);
  gtk_string_list_splice(self->names, 0, 0, (const char *const *)names->pdata);
}

static void on_opened(CasColumnPicker *self) {
  gtk_editable_set_text(GTK_EDITABLE(self->search), "");
  gtk_widget_set_visible(GTK_WIDGET(self->search),
                         self->table && (int)self->table->columns->len -
                                                cas_table_n_picture_values(self->table) >=
                                            SEARCHED_COLUMNS);
  list_matches(self);
}

static void on_activated(CasColumnPicker *self, guint position) {
  g_autofree char *name = g_strdup(gtk_string_list_get_string(self->names, position));
  if (!name)
    return;
  gtk_menu_button_popdown(self->button);
  g_signal_emit_by_name(self, "chosen", name);
}

static void on_entered(CasColumnPicker *self) {
  on_activated(self, 0);
}

static void on_escaped(CasColumnPicker *self) {
  gtk_menu_button_popdown(self->button);
}

static void on_setup(G_GNUC_UNUSED CasColumnPicker *self, GtkListItem *item) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "single-line-mode",
                              TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", 24,
                              "max-width-chars", 24, NULL));
  gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name("object-select-symbolic"));
  gtk_list_item_set_child(item, box);
}

static void on_bind(CasColumnPicker *self, GtkListItem *item) {
  const char *name = gtk_string_object_get_string(gtk_list_item_get_item(item));
  GtkWidget *label = gtk_widget_get_first_child(gtk_list_item_get_child(item));
  gtk_label_set_text(GTK_LABEL(label), name);
  gtk_widget_set_tooltip_text(label, g_utf8_strlen(name, -1) > 24 ? name : NULL);
  gtk_widget_set_opacity(gtk_widget_get_next_sibling(label),
                         g_str_equal(name, gtk_label_get_text(self->current)));
}

static void forget_table(CasColumnPicker *self) {
  g_clear_pointer(&self->table, cas_table_unref);
  g_clear_pointer(&self->keys, g_ptr_array_unref);
}

void cas_column_picker_show(CasColumnPicker *self, CasTable *table, const char *label) {
  gtk_label_set_text(self->current, label);
  if (table == self->table)
    return;
  gtk_menu_button_popdown(self->button);
  forget_table(self);
  self->table = table ? cas_table_ref(table) : NULL;
}

static void dispose(GObject *object) {
  forget_table(CAS_COLUMN_PICKER(object));
  G_OBJECT_CLASS(cas_column_picker_parent_class)->dispose(object);
}

static void cas_column_picker_class_init(CasColumnPickerClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_signal_new("chosen", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("widgets/column-picker"));
  gtk_widget_class_bind_template_child(widget, CasColumnPicker, button);
  gtk_widget_class_bind_template_child(widget, CasColumnPicker, current);
  gtk_widget_class_bind_template_child(widget, CasColumnPicker, search);
  gtk_widget_class_bind_template_child(widget, CasColumnPicker, matches);
  gtk_widget_class_bind_template_child(widget, CasColumnPicker, names);
  gtk_widget_class_bind_template_child(widget, CasColumnPicker, rest);
  gtk_widget_class_bind_template_callback(widget, list_matches);
  gtk_widget_class_bind_template_callback(widget, on_opened);
  gtk_widget_class_bind_template_callback(widget, on_activated);
  gtk_widget_class_bind_template_callback(widget, on_entered);
  gtk_widget_class_bind_template_callback(widget, on_escaped);
  gtk_widget_class_bind_template_callback(widget, on_setup);
  gtk_widget_class_bind_template_callback(widget, on_bind);
}

static void cas_column_picker_init(CasColumnPicker *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  /* A menu button centres its child, which would leave the name only its least width. */
  gtk_widget_set_halign(gtk_widget_get_parent(gtk_menu_button_get_child(self->button)),
                        GTK_ALIGN_FILL);
}
