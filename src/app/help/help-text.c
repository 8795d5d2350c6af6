#include "app/help/help-text.h"

#include <adwaita.h>

#define INDENT 22
#define MAX_UNBROKEN_CHARS 16 /* a cell is never narrower than its longest word, up to this */
#define SHORT_CELL_CHARS 14   /* nor is a shorter one wrapped */

static gboolean on_link(GtkWidget *label, const char *link) {
  return !g_uri_peek_scheme(link) && gtk_widget_activate_action(label, "help.open", "s", link);
}

static GtkWidget *new_label(const CasBlock *block, const char *style) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", block->align, "yalign", 0.0, "wrap",
                                  block->kind != CAS_BLOCK_CODE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                  "hexpand", TRUE, "selectable", TRUE, NULL);
  gtk_label_set_markup(GTK_LABEL(label), block->markup->str);
  g_signal_connect(label, "activate-link", G_CALLBACK(on_link), NULL);
  if (style)
    gtk_widget_add_css_class(label, style);
  return label;
}

static GtkWidget *new_heading(const CasBlock *block) {
  GtkWidget *label = new_label(block, block->level == 1   ? "title-1"
                                      : block->level == 2 ? "title-3"
                                                          : "heading");
  gtk_widget_set_margin_top(label, block->level > 1 ? 12 : 0);
  return label;
}

static GtkWidget *new_image(const CasManual *manual, const CasBlock *block) {
  g_autofree char *path = g_build_filename(manual->folder, block->target, NULL);
  g_autoptr(GdkTexture) texture = gdk_texture_new_from_filename(path, NULL);
  if (!texture)
    return new_label(block, "dim-label");
  GtkWidget *picture = g_object_new(GTK_TYPE_PICTURE, "paintable", texture, "alternative-text",
                                    block->text->str, "hexpand", TRUE, NULL);
  /* No larger than it is. */
  int width = gdk_texture_get_width(texture);
  return g_object_new(ADW_TYPE_CLAMP, "child", picture, "maximum-size", width,
                      "tightening-threshold", width, NULL);
}

static GtkWidget *new_code(const CasBlock *block) {
  GtkWidget *scroller =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER, "hexpand", TRUE,
                   "child", new_label(block, "monospace"), NULL);
  gtk_widget_add_css_class(scroller, "help-code");
  return scroller;
}

static int longest_word(const char *text) {
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  int longest = 1;
  for (char **word = words; *word; word++)
    longest = MAX(longest, (int)g_utf8_strlen(*word, -1));
  return longest;
}

static GtkWidget *new_cell(const CasManual *manual, const CasBlock *block) {
  if (block->target)
    return new_image(manual, block);
  GtkLabel *label = GTK_LABEL(new_label(block, block->row == 0 ? "help-title" : "help-cell"));
  if (block->row > 0 && g_utf8_strlen(block->text->str, -1) <= SHORT_CELL_CHARS)
    gtk_label_set_wrap(label, FALSE);
  else if (longest_word(block->text->str) <= MAX_UNBROKEN_CHARS)
    gtk_label_set_wrap_mode(label, PANGO_WRAP_WORD);
  else
    gtk_label_set_width_chars(label, MAX_UNBROKEN_CHARS);
  return GTK_WIDGET(label);
}

static GtkWidget *new_block(const CasManual *manual, const CasBlock *block) {
  switch (block->kind) {
  case CAS_BLOCK_HEADING:
    return new_heading(block);
  case CAS_BLOCK_CODE:
    return new_code(block);
  case CAS_BLOCK_IMAGE:
    return new_image(manual, block);
  case CAS_BLOCK_CELL:
    return new_cell(manual, block);
  case CAS_BLOCK_PARAGRAPH:
    break;
  }
  return new_label(block, NULL);
}

static void append(GtkBox *box, const CasBlock *block, GtkWidget *widget) {
  int indent = block->kind == CAS_BLOCK_HEADING ? 0 : block->level;
  if (block->bullet) {
    GtkBox *item = g_object_new(GTK_TYPE_BOX, NULL);
    gtk_box_append(item, g_object_new(GTK_TYPE_LABEL, "label", block->bullet, "xalign", 0.0,
                                      "yalign", 0.0, "width-request", INDENT, NULL));
    gtk_box_append(item, widget);
    widget = GTK_WIDGET(item);
    indent--;
  }
  gtk_widget_set_margin_start(widget, MAX(indent, 0) * INDENT);
  gtk_box_append(box, widget);
}

GtkWidget *cas_help_text_new(const CasManual *manual, const CasManualPage *page,
                             GPtrArray *places) {
  GtkBox *box =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(box), "help-text");
  GtkWidget *table = NULL;
  for (guint i = 0; i < page->blocks->len; i++) {
    const CasBlock *block = page->blocks->pdata[i];
    GtkWidget *widget = new_block(manual, block);
    g_ptr_array_add(places, widget);
    if (block->kind != CAS_BLOCK_CELL) {
      append(box, block, widget);
      continue;
    }
    if (block->row == 0 && block->column == 0) {
      table = gtk_grid_new();
      append(box, block, table);
    }
    gtk_grid_attach(GTK_GRID(table), widget, block->column, block->row, 1, 1);
  }
  return GTK_WIDGET(box);
}
