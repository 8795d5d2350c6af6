#include "app/widgets/table-view.h"

#include "core/error.h"

static GtkWidget *new_label(const char *text, float align, const char *style) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", align, NULL);
  gtk_widget_add_css_class(label, style);
  return label;
}

static void on_copy(GtkWidget *button, const char *text) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(button), text);
}

static void free_text(gpointer text, G_GNUC_UNUSED GClosure *closure) {
  g_free(text);
}

static GtkWidget *new_heading(const CasTextTable *table) {
  GtkWidget *heading = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *title = new_label(table->title, 0, "heading");
  g_object_set(title, "hexpand", TRUE, "wrap", TRUE, NULL);
  GtkWidget *copy = g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "has-frame",
                                 FALSE, "tooltip-text", _("Copy as Markdown"), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(copy), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Copy as Markdown"), -1);
  g_signal_connect_data(copy, "clicked", G_CALLBACK(on_copy), cas_text_table_to_markdown(table),
                        free_text, 0);
  gtk_box_append(GTK_BOX(heading), title);
  gtk_box_append(GTK_BOX(heading), copy);
  return heading;
}

static GtkWidget *new_cells(const CasTextTable *table) {
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 14, "row-spacing", 4, NULL);
  for (int column = 0; column < table->n_columns; column++) {
    float align = cas_text_table_is_numeric(table, column) ? 1 : 0;
    for (int row = 0; row < cas_text_table_rows(table); row++) {
      const char *text = cas_text_table_cell(table, row, column)->text;
      gboolean repeated =
          column == 0 && row > 1 && g_str_equal(text, cas_text_table_cell(table, row - 1, 0)->text);
      GtkWidget *cell = new_label(repeated ? "" : text, align, row == 0 ? "dim-label" : "numeric");
      /* Where the table is too wide, its words wrap; its numbers never do. */
      g_object_set(cell, "wrap", row == 0 || align == 0, "yalign", row == 0 ? 1.0 : 0.0, "justify",
                   align == 0 ? GTK_JUSTIFY_LEFT : GTK_JUSTIFY_RIGHT, NULL);
      gtk_grid_attach(grid, cell, column, row, 1, 1);
    }
  }
  return GTK_WIDGET(grid);
}

GtkWidget *cas_table_view_new(const CasTextTable *table) {
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  gtk_widget_add_css_class(card, "figure-panel");
  gtk_widget_add_css_class(card, "side-section");
  gtk_box_append(GTK_BOX(card), new_heading(table));
  gtk_box_append(GTK_BOX(card), new_cells(table));
  for (guint i = 0; i < table->notes->len; i++) {
    GtkWidget *note = new_label(table->notes->pdata[i], 0, "caption");
    gtk_widget_add_css_class(note, "dim-label");
    gtk_label_set_wrap(GTK_LABEL(note), TRUE);
    gtk_box_append(GTK_BOX(card), note);
  }
  return card;
}
