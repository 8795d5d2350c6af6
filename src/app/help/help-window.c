#include "app/help/help-window.h"

#include "app/help/help-text.h"
#include "app/widgets/dialogs.h"
#include "app/widgets/template.h"
#include "core/error.h"

#define PARENT_KEY "cas-help"
#define MAX_HITS 40
#define SCROLL_MARGIN 12
#define REVEALED_ROWS 4
#define EXCERPT_LEAD 16 /* bytes before the word that was found */

struct _CasHelpWindow {
  AdwWindow parent;
  AdwWindowTitle *title;
  GtkSearchEntry *search;
  GtkListBox *contents;
  GtkScrolledWindow *scroller;
  AdwClamp *sheet;

  CasManual *manual;
  GArray *trail;     /* CasManualPlace: the last is shown */
  GArray *listed;    /* CasManualPlace, one for each row of the contents */
  GPtrArray *places; /* the widget of each block of the page that is shown */
  GtkWidget *marked; /* as found by a search */
  GtkWidget *goal;   /* to be scrolled to, once it has been laid out */
  guint scroll_ticker;
};

G_DEFINE_FINAL_TYPE(CasHelpWindow, cas_help_window, ADW_TYPE_WINDOW)

static CasManualPlace shown_place(CasHelpWindow *self) {
  return self->trail->len > 0 ? g_array_index(self->trail, CasManualPlace, self->trail->len - 1)
                              : (CasManualPlace){0};
}

static gboolean is_searching(CasHelpWindow *self) {
  return *gtk_editable_get_text(GTK_EDITABLE(self->search)) != '\0';
}

static void add_line(GtkBox *box, const char *text, const char *style) {
  GtkWidget *label = g_object_new(
      GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
      "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", 4, "max-width-chars", 4, NULL);
  if (style)
    gtk_widget_add_css_class(label, style);
  gtk_box_append(box, label);
}

static GtkBox *add_row(CasHelpWindow *self, CasManualPlace place, const char *text,
                       const char *style) {
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                             GTK_ALIGN_CENTER, NULL);
  add_line(box, text, style);
  gtk_list_box_append(self->contents,
                      g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "name", text, NULL));
  g_array_append_val(self->listed, place);
  return box;
}

/* Every page, and the sections of the one that is shown. */
static void list_contents(CasHelpWindow *self) {
  const CasManualPage *shown = shown_place(self).page;
  for (guint p = 0; p < self->manual->pages->len; p++) {
    const CasManualPage *page = self->manual->pages->pdata[p];
    gboolean is_shown = g_str_equal(page->path, shown ? shown->path : "");
    add_row(self, (CasManualPlace){page, 0}, page->title, is_shown ? "heading" : NULL);
    for (guint i = 0; is_shown && i < page->blocks->len; i++) {
      const CasBlock *block = page->blocks->pdata[i];
      if (block->kind == CAS_BLOCK_HEADING && block->level == 2)
        add_row(self, (CasManualPlace){page, i}, block->text->str, "help-section");
    }
  }
}

/* From a little before the first word of the query. */
static char *excerpt_of(const CasBlock *block, const char *query) {
  g_autofree char *word = g_strstrip(g_ascii_strdown(query, -1));
  g_autofree char *text = g_ascii_strdown(block->text->str, -1);
  const char *found = strstr(text, g_strdelimit(word, " ", '\0'));
  gsize start = found && found - text > EXCERPT_LEAD ? found - text - EXCERPT_LEAD : 0;
  while (start > 0 && text[start - 1] != ' ')
    start--;
  return g_strdelimit(g_strconcat(start > 0 ? "… " : "", block->text->str + start, NULL), "\n",
                      ' ');
}

static void list_hits(CasHelpWindow *self) {
  const char *query = gtk_editable_get_text(GTK_EDITABLE(self->search));
  g_autoptr(GArray) hits = cas_manual_search(self->manual, query);
  for (guint i = 0; i < MIN(hits->len, MAX_HITS); i++) {
    const CasManualHit *hit = &g_array_index(hits, CasManualHit, i);
    const CasManualPage *page = hit->place.page;
    const CasBlock *block = page->blocks->pdata[hit->place.block];
    gboolean is_top = hit->heading == page->blocks->pdata[0];
    g_autofree char *title =
        g_strjoin(" › ", page->title, is_top ? NULL : hit->heading->text->str, NULL);
    g_autofree char *excerpt = excerpt_of(block, query);
    GtkBox *row = add_row(self, hit->place, title, "heading");
    if (block != hit->heading)
      add_line(row, excerpt, "caption");
  }
}

/* With some of the rows below it, which are its sections. */
static gboolean reveal_row(GtkWidget *row, G_GNUC_UNUSED GdkFrameClock *clock, gpointer contents) {
  graphene_rect_t bounds;
  if (gtk_widget_get_width(row) == 0 || !gtk_widget_compute_bounds(row, contents, &bounds))
    return G_SOURCE_CONTINUE;
  GtkScrollable *viewport = GTK_SCROLLABLE(gtk_widget_get_parent(contents));
  gtk_adjustment_clamp_page(gtk_scrollable_get_vadjustment(viewport), bounds.origin.y,
                            bounds.origin.y + REVEALED_ROWS * bounds.size.height);
  return G_SOURCE_REMOVE;
}

static void select_shown_row(CasHelpWindow *self, gboolean takes_focus) {
  CasManualPlace shown = shown_place(self);
  GtkListBoxRow *row = NULL;
  for (guint i = 0; i < self->listed->len; i++) {
    CasManualPlace place = g_array_index(self->listed, CasManualPlace, i);
    if (place.page == shown.page && place.block <= shown.block)
      row = gtk_list_box_get_row_at_index(self->contents, (int)i);
  }
  gtk_list_box_select_row(self->contents, row);
  if (row)
    gtk_widget_add_tick_callback(GTK_WIDGET(row), reveal_row, self->contents, NULL);
  if (row && takes_focus)
    gtk_widget_grab_focus(GTK_WIDGET(row));
}

static void fill_side_bar(CasHelpWindow *self) {
  gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self->contents)) != NULL;
  if (had_focus)
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
  while (gtk_list_box_get_row_at_index(self->contents, 0))
    gtk_list_box_remove(self->contents,
                        GTK_WIDGET(gtk_list_box_get_row_at_index(self->contents, 0)));
  g_array_set_size(self->listed, 0);
  if (is_searching(self)) {
    list_hits(self);
  } else {
    list_contents(self);
    select_shown_row(self, had_focus);
  }
}

static gboolean scroll_to_goal(GtkWidget *window, G_GNUC_UNUSED GdkFrameClock *clock,
                               G_GNUC_UNUSED gpointer data) {
  CasHelpWindow *self = CAS_HELP_WINDOW(window);
  graphene_rect_t bounds;
  if (gtk_widget_get_width(self->goal) == 0 ||
      !gtk_widget_compute_bounds(self->goal, GTK_WIDGET(self->sheet), &bounds))
    return G_SOURCE_CONTINUE;
  /* What a search found keeps a few lines above it. */
  double margin = self->marked ? 6 * SCROLL_MARGIN : SCROLL_MARGIN;
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller),
                           bounds.origin.y - margin);
  self->scroll_ticker = 0;
  return G_SOURCE_REMOVE;
}

static void show_page(CasHelpWindow *self, const CasManualPage *page) {
  if (gtk_widget_get_focus_child(GTK_WIDGET(self->sheet)))
    gtk_widget_grab_focus(GTK_WIDGET(self->scroller));
  g_ptr_array_set_size(self->places, 0);
  adw_clamp_set_child(self->sheet, cas_help_text_new(self->manual, page, self->places));
  adw_window_title_set_subtitle(self->title, page->title);
  if (!is_searching(self))
    fill_side_bar(self);
}

/* At the end of the trail, from the page that was left. */
static void arrive(CasHelpWindow *self, const CasManualPage *left) {
  GtkWidget *widget = GTK_WIDGET(self);
  CasManualPlace place = shown_place(self);
  if (self->marked)
    gtk_widget_remove_css_class(g_steal_pointer(&self->marked), "help-found");
  if (self->scroll_ticker)
    gtk_widget_remove_tick_callback(widget, self->scroll_ticker);
  self->scroll_ticker = 0;
  if (place.page != left)
    show_page(self, place.page);
  else if (!is_searching(self))
    select_shown_row(self, FALSE);
  gtk_widget_action_set_enabled(widget, "help.back", self->trail->len > 1);
  if (place.block == 0) {
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    return;
  }
  self->goal = self->places->pdata[place.block];
  self->scroll_ticker = gtk_widget_add_tick_callback(widget, scroll_to_goal, NULL, NULL);
}

static void go_to(CasHelpWindow *self, CasManualPlace place) {
  CasManualPlace left = shown_place(self);
  if (!place.page)
    return;
  if (place.page != left.page || place.block != left.block)
    g_array_append_val(self->trail, place);
  arrive(self, left.page);
}

static void on_row_activated(CasHelpWindow *self, GtkListBoxRow *row) {
  CasManualPlace place =
      g_array_index(self->listed, CasManualPlace, gtk_list_box_row_get_index(row));
  go_to(self, place);
  if (is_searching(self) && place.block < self->places->len) {
    self->marked = self->places->pdata[place.block];
    gtk_widget_add_css_class(self->marked, "help-found");
  }
}

static void on_search_entered(CasHelpWindow *self) {
  fill_side_bar(self);
  GtkListBoxRow *first = gtk_list_box_get_row_at_index(self->contents, 0);
  if (first && is_searching(self))
    gtk_widget_activate(GTK_WIDGET(first));
}

static void on_escape(CasHelpWindow *self) {
  if (is_searching(self))
    gtk_editable_set_text(GTK_EDITABLE(self->search), "");
  else
    gtk_window_close(GTK_WINDOW(self));
}

static void on_action(GtkWidget *window, const char *action, GVariant *link) {
  CasHelpWindow *self = CAS_HELP_WINDOW(window);
  const CasManualPage *left = shown_place(self).page;
  if (g_str_equal(action, "help.open")) {
    go_to(self, cas_manual_resolve(self->manual, g_variant_get_string(link, NULL)));
  } else if (g_str_equal(action, "help.back")) {
    g_array_set_size(self->trail, self->trail->len - 1);
    arrive(self, left);
  } else if (g_str_equal(action, "help.search")) {
    gtk_widget_grab_focus(GTK_WIDGET(self->search));
  } else {
    on_escape(self);
  }
}

static void finalize(GObject *object) {
  CasHelpWindow *self = CAS_HELP_WINDOW(object);
  cas_manual_free(self->manual);
  g_array_unref(self->trail);
  g_array_unref(self->listed);
  g_ptr_array_unref(self->places);
  G_OBJECT_CLASS(cas_help_window_parent_class)->finalize(object);
}

static void cas_help_window_class_init(CasHelpWindowClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_install_action(widget, "help.open", "s", on_action);
  gtk_widget_class_install_action(widget, "help.back", NULL, on_action);
  gtk_widget_class_install_action(widget, "help.search", NULL, on_action);
  gtk_widget_class_install_action(widget, "help.escape", NULL, on_action);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Left, GDK_ALT_MASK, "help.back", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_f, GDK_CONTROL_MASK, "help.search", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_w, GDK_CONTROL_MASK, "window.close", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "help.escape", NULL);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("help/help-window"));
  gtk_widget_class_bind_template_child(widget, CasHelpWindow, title);
  gtk_widget_class_bind_template_child(widget, CasHelpWindow, search);
  gtk_widget_class_bind_template_child(widget, CasHelpWindow, contents);
  gtk_widget_class_bind_template_child(widget, CasHelpWindow, scroller);
  gtk_widget_class_bind_template_child(widget, CasHelpWindow, sheet);
  gtk_widget_class_bind_template_callback(widget, fill_side_bar);
  gtk_widget_class_bind_template_callback(widget, on_row_activated);
  gtk_widget_class_bind_template_callback(widget, on_search_entered);
  gtk_widget_class_bind_template_callback(widget, on_escape);
}

static void cas_help_window_init(CasHelpWindow *self) {
  self->trail = g_array_new(FALSE, FALSE, sizeof(CasManualPlace));
  self->listed = g_array_new(FALSE, FALSE, sizeof(CasManualPlace));
  self->places = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
}

/* Closing only hides it, so that it is there again with its trail. It goes with its parent. */
static CasHelpWindow *window_of(GtkWindow *parent, GError **error) {
  CasHelpWindow *self = g_object_get_data(G_OBJECT(parent), PARENT_KEY);
  g_autofree char *folder = cas_manual_folder();
  CasManual *manual = self ? NULL : cas_manual_load(folder, error);
  if (!manual)
    return self;
  self = g_object_new(cas_help_window_get_type(), NULL);
  self->manual = manual;
  g_object_set_data_full(G_OBJECT(parent), PARENT_KEY, g_object_ref(self), g_object_unref);
  g_signal_connect_object(parent, "unrealize", G_CALLBACK(gtk_window_destroy), self,
                          G_CONNECT_SWAPPED);
  return self;
}

void cas_help_show(GtkWindow *parent, const char *link) {
  g_autoptr(GError) error = NULL;
  CasHelpWindow *self = window_of(parent, &error);
  if (!self) {
    cas_show_error(parent, _("The Manual Is Not Installed"), error->message);
    return;
  }
  CasManualPlace place = cas_manual_resolve(self->manual, link);
  gtk_editable_set_text(GTK_EDITABLE(self->search), "");
  go_to(self, place.page ? place : (CasManualPlace){self->manual->pages->pdata[0], 0});
  gtk_window_present(GTK_WINDOW(self));
  gtk_widget_grab_focus(GTK_WIDGET(self->scroller));
}
