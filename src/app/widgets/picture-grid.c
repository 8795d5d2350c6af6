#include "app/widgets/picture-grid.h"

#include "app/widgets/blank-list.h"
#include "app/widgets/thumbnails.h"
#include "core/error.h"
#include "data/pictures/rows.h"

#define SIDE 96
/* So few pictures get more room. */
#define FEW 2
#define LARGE_SIDE 256
/* The view makes widgets for some thirty lines of this many. */
#define MOST_COLUMNS 12

struct _CasPictureGrid {
  AdwBin parent;
  GtkGridView *view;

  CasTable *table;
  GArray *listed;
  CasCaptioner *caption;
  gconstpointer data;
  int side;
};

G_DEFINE_FINAL_TYPE(CasPictureGrid, cas_picture_grid, ADW_TYPE_BIN)

static void add_line(GtkWidget *box, const char *style, const char *other_style) {
  gtk_box_append(GTK_BOX(box),
                 g_object_new(GTK_TYPE_LABEL, "single-line-mode", TRUE, "ellipsize",
                              PANGO_ELLIPSIZE_MIDDLE, "width-chars", 10, "max-width-chars", 10,
                              "css-classes", (const char *[]){style, other_style, NULL}, NULL));
}

static void set_up_item(CasPictureGrid *self, GtkListItem *item) {
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);
  GtkWidget *thumbnail = cas_thumbnails_new(self->side);
  g_object_set(thumbnail, "halign", GTK_ALIGN_CENTER, "margin-bottom", 2, NULL);
  gtk_box_append(GTK_BOX(box), thumbnail);
  add_line(box, self->side == SIDE ? "caption-heading" : "title-4", NULL);
  add_line(box, "caption", NULL);
  add_line(box, "caption", "dim-label");
  add_line(box, "caption", "error");
  gtk_list_item_set_child(item, box);
  gtk_list_item_set_activatable(item, FALSE);
}

static void bind_item(CasPictureGrid *self, GtkListItem *item) {
  guint position = gtk_list_item_get_position(item);
  int row = self->listed ? g_array_index(self->listed, int, position) : (int)position;
  GtkWidget *box = gtk_list_item_get_child(item);
  GtkWidget *child = gtk_widget_get_first_child(box);
  cas_thumbnails_show(CAS_THUMBNAILS(child), self->table, &row, 1);
  CasCaption caption = self->caption(self->data, row);
  g_autofree char *name = cas_table_picture_name(self->table, row);
  char *lines[] = {caption.title, caption.detail, g_path_get_basename(name), caption.warning};
  for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
    child = gtk_widget_get_next_sibling(child);
    gtk_label_set_text(GTK_LABEL(child), lines[i] ? lines[i] : "");
    gtk_widget_set_visible(child, lines[i] != NULL);
    g_free(lines[i]);
  }
  g_autofree char *tooltip = g_strjoin("\n", name, caption.tooltip, NULL);
  gtk_widget_set_tooltip_text(box, tooltip);
  g_free(caption.tooltip);
}

static void unbind_item(G_GNUC_UNUSED CasPictureGrid *self, GtkListItem *item) {
  cas_thumbnails_show(CAS_THUMBNAILS(gtk_widget_get_first_child(gtk_list_item_get_child(item))),
                      NULL, NULL, 0);
}

static void forget(CasPictureGrid *self) {
  g_clear_pointer(&self->table, cas_table_unref);
  g_clear_pointer(&self->listed, g_array_unref);
}

void cas_picture_grid_show(CasPictureGrid *self, CasTable *table, GArray *listed,
                           CasCaptioner *caption, gconstpointer data) {
  gtk_grid_view_set_model(self->view, NULL);
  forget(self);
  self->listed = listed;
  if (!table)
    return;
  self->table = cas_table_ref(table);
  self->caption = caption;
  self->data = data;
  guint count = listed ? listed->len : (guint)table->n_rows;
  self->side = count <= FEW ? LARGE_SIDE : SIDE;
  gtk_grid_view_set_max_columns(self->view, count <= FEW ? MAX(count, 1) : MOST_COLUMNS);
  g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(cas_blank_list_new(count));
  gtk_grid_view_set_model(self->view, GTK_SELECTION_MODEL(selection));
}

static void finalize(GObject *object) {
  forget(CAS_PICTURE_GRID(object));
  G_OBJECT_CLASS(cas_picture_grid_parent_class)->finalize(object);
}

static void cas_picture_grid_class_init(CasPictureGridClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void cas_picture_grid_init(CasPictureGrid *self) {
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_item), self);
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_item), self);
  g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_item), self);
  self->view = GTK_GRID_VIEW(gtk_grid_view_new(NULL, factory));
  gtk_widget_add_css_class(GTK_WIDGET(self->view), "picture-grid");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Pictures"), -1);
  adw_bin_set_child(ADW_BIN(self),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                 "vexpand", TRUE, "child", self->view, NULL));
}
