#include "app/explain/row-list.h"

#include "app/widgets/blank-list.h"
#include "app/widgets/thumbnails.h"
#include "core/error.h"
#include "explain/errors.h"

#define THUMBNAIL_SIDE 40

struct _CasRowList {
  AdwBin parent;
  GtkListView *view;

  CasExplainedRows *rows;
  int target;
  GArray *listed;
  gboolean selecting;
};

G_DEFINE_FINAL_TYPE(CasRowList, cas_row_list, ADW_TYPE_BIN)

static int row_at(CasRowList *self, guint position) {
  return self->listed ? g_array_index(self->listed, int, position) : (int)position;
}

static void add_label(GtkWidget *box, PangoEllipsizeMode ellipsis, const char *const *styles) {
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "single-line-mode", TRUE,
                                            "ellipsize", ellipsis, "css-classes", styles, NULL));
}

static void set_up_item(G_GNUC_UNUSED CasRowList *self, GtkListItem *item) {
  GtkWidget *labels = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                   GTK_ALIGN_CENTER, NULL);
  add_label(labels, PANGO_ELLIPSIZE_START, (const char *[]){NULL});
  add_label(labels, PANGO_ELLIPSIZE_END, (const char *[]){"caption", "dim-label", NULL});
  GtkWidget *box =
      g_object_new(GTK_TYPE_BOX, "spacing", 8, "margin-top", 3, "margin-bottom", 3, NULL);
  gtk_box_append(GTK_BOX(box), cas_thumbnails_new(THUMBNAIL_SIDE));
  gtk_box_append(GTK_BOX(box), labels);
  gtk_list_item_set_child(item, box);
}

static void bind_item(CasRowList *self, GtkListItem *item) {
  int row = row_at(self, gtk_list_item_get_position(item));
  CasTable *table = self->rows->prediction->cases->table;
  GtkWidget *thumbnail = gtk_widget_get_first_child(gtk_list_item_get_child(item));
  GtkWidget *labels = gtk_widget_get_next_sibling(thumbnail);
  g_autofree char *name = cas_explained_row_name(self->rows, row);
  g_autofree char *answer = cas_describe_answer(self->rows, row, self->target);
  gtk_widget_set_visible(thumbnail, table->pictures != NULL);
  cas_thumbnails_show(CAS_THUMBNAILS(thumbnail), table->pictures ? table : NULL, &row, 1);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(labels)), name);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(labels)), answer);
  /* A thumbnail leaves little room for long names. */
  g_autofree char *both = table->pictures ? g_strjoin("\n", name, answer, NULL) : NULL;
  gtk_widget_set_tooltip_text(labels, both);
}

static void on_selected(CasRowList *self, G_GNUC_UNUSED GParamSpec *spec,
                        GtkSingleSelection *selection) {
  guint position = gtk_single_selection_get_selected(selection);
  if (!self->selecting && position != GTK_INVALID_LIST_POSITION)
    g_signal_emit_by_name(self, "selected", row_at(self, position));
}

static void on_activated(CasRowList *self, guint position) {
  g_signal_emit_by_name(self, "activated", row_at(self, position));
}

void cas_row_list_show(CasRowList *self, CasExplainedRows *rows, int target, GArray *listed) {
  gtk_list_view_set_model(self->view, NULL);
  g_clear_pointer(&self->rows, cas_explained_rows_unref);
  g_clear_pointer(&self->listed, g_array_unref);
  self->rows = cas_explained_rows_ref(rows);
  self->target = target;
  self->listed = listed;
  g_autoptr(GListModel) items =
      cas_blank_list_new(listed ? listed->len : (guint)rows->prediction->n_rows);
  g_autoptr(GtkSingleSelection) selection =
      g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, NULL);
  gtk_single_selection_set_model(selection, items);
  g_signal_connect_object(selection, "notify::selected", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
  gtk_list_view_set_model(self->view, GTK_SELECTION_MODEL(selection));
}

void cas_row_list_select(CasRowList *self, int row) {
  GtkSelectionModel *selection = gtk_list_view_get_model(self->view);
  guint count = selection ? g_list_model_get_n_items(G_LIST_MODEL(selection)) : 0;
  for (guint position = 0; position < count; position++) {
    if (row_at(self, position) != row)
      continue;
    self->selecting = TRUE;
    gtk_selection_model_select_item(selection, position, TRUE);
    self->selecting = FALSE;
    gtk_widget_activate_action(GTK_WIDGET(self->view), "list.scroll-to-item", "u", position);
    return;
  }
}

void cas_row_list_activate_at_once(CasRowList *self) {
  gtk_list_view_set_single_click_activate(self->view, TRUE);
}

static void finalize(GObject *object) {
  CasRowList *self = CAS_ROW_LIST(object);
  g_clear_pointer(&self->rows, cas_explained_rows_unref);
  g_clear_pointer(&self->listed, g_array_unref);
  G_OBJECT_CLASS(cas_row_list_parent_class)->finalize(object);
}

static void cas_row_list_class_init(CasRowListClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("selected", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_INT);
  g_signal_new("activated", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_INT);
}

static void cas_row_list_init(CasRowList *self) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_item), self);
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_item), self);
  self->view = GTK_LIST_VIEW(gtk_list_view_new(NULL, factory));
  gtk_widget_add_css_class(GTK_WIDGET(self->view), "navigation-sidebar");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Rows"), -1);
  g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activated), self);
  adw_bin_set_child(ADW_BIN(self),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "vexpand", TRUE, "child", self->view, NULL));
}
