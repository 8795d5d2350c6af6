#include "app/data/data-gallery.h"

#include "app/widgets/blank-list.h"
#include "app/widgets/picture-grid.h"
#include "app/widgets/template.h"
#include "app/widgets/thumbnails.h"
#include "core/error.h"

#define SIDE 56
#define LABEL_WIDTH 120
#define MOST_STRETCHES 8

typedef struct {
  char *name;
  GArray *rows;
} Line;

struct _CasDataGallery {
  AdwBin parent;
  GtkStack *gallery_stack;
  GtkListView *class_list;
  GtkWidget *all_classes_button;
  GtkLabel *class_title;
  CasPictureGrid *class_grid;

  CasDataModel *model;
  CasTable *table;
  int number_column; /* the target, if that is a number; or -1 */
  GArray *lines;     /* Line */
};

G_DEFINE_FINAL_TYPE(CasDataGallery, cas_data_gallery, ADW_TYPE_BIN)

static Line *line_at(CasDataGallery *self, guint index) {
  return &g_array_index(self->lines, Line, index);
}

/* Takes the name. */
static GArray *add_line(CasDataGallery *self, char *name) {
  Line line = {name, g_array_new(FALSE, FALSE, sizeof(int))};
  g_array_append_val(self->lines, line);
  return line.rows;
}

static void list_classes(CasDataGallery *self, const CasProblem *problem) {
  for (guint i = 0; i < problem->classes->len; i++)
    add_line(self, g_strdup(problem->classes->pdata[i]));
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    g_array_append_val(line_at(self, cas_problem_class(problem, row))->rows, row);
  }
}

static int by_value(gconstpointer a, gconstpointer b, gpointer column) {
  double first = cas_column_value(column, *(const int *)a);
  double second = cas_column_value(column, *(const int *)b);
  return (first > second) - (first < second);
}

/* Each stretch has about as many pictures, and equal values stay together. */
static void list_stretches(CasDataGallery *self, const CasProblem *problem) {
  CasColumn *column = cas_table_column(self->table, problem->target);
  g_autoptr(GArray) sorted = g_array_copy(problem->rows);
  g_array_sort_with_data(sorted, by_value, column);
  const int *rows = (const int *)sorted->data;
  self->number_column = problem->target;
  for (guint first = 0, end = 0; first < sorted->len; first = end) {
    end = MIN(first + (sorted->len - 1) / MOST_STRETCHES + 1, sorted->len);
    while (end < sorted->len && by_value(rows + end - 1, rows + end, column) == 0)
      end++;
    g_autofree char *low = cas_column_text(column, rows[first]);
    g_autofree char *high = cas_column_text(column, rows[end - 1]);
    char *name =
        g_strcmp0(low, high) == 0 ? g_strdup(low) : g_strdup_printf(_("%s to %s"), low, high);
    g_array_append_vals(add_line(self, name), rows + first, end - first);
  }
}

/* Those that no line has yet. */
static void list_others(CasDataGallery *self) {
  g_autofree guint8 *is_listed = g_new0(guint8, self->table->n_rows);
  for (guint l = 0; l < self->lines->len; l++)
    for (guint i = 0; i < line_at(self, l)->rows->len; i++)
      is_listed[g_array_index(line_at(self, l)->rows, int, i)] = TRUE;
  GArray *others = NULL;
  for (int row = 0; row < self->table->n_rows; row++) {
    if (is_listed[row])
      continue;
    if (!others)
      others = add_line(self, g_strdup(self->lines->len > 0 ? _("No target") : _("All")));
    g_array_append_val(others, row);
  }
}

static char *count_pictures(const Line *line) {
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u picture", "%u pictures", line->rows->len),
                         line->rows->len);
}

static void on_setup(G_GNUC_UNUSED CasDataGallery *self, GtkListItem *item) {
  GtkWidget *labels = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                   GTK_ALIGN_CENTER, "width-request", LABEL_WIDTH, NULL);
  const char *const styles[][3] = {{"heading"}, {"caption", "dim-label"}};
  for (gsize i = 0; i < G_N_ELEMENTS(styles); i++)
    gtk_box_append(GTK_BOX(labels),
                   g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "single-line-mode", TRUE,
                                "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 3,
                                "css-classes", styles[i], NULL));
  GtkWidget *thumbnails = cas_thumbnails_new(SIDE);
  gtk_widget_set_hexpand(thumbnails, TRUE);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_box_append(GTK_BOX(box), labels);
  gtk_box_append(GTK_BOX(box), thumbnails);
  gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name("go-next-symbolic"));
  gtk_list_item_set_child(item, box);
}

static void on_bind(CasDataGallery *self, GtkListItem *item) {
  const Line *line = line_at(self, gtk_list_item_get_position(item));
  GtkWidget *labels = gtk_widget_get_first_child(gtk_list_item_get_child(item));
  g_autofree char *count = count_pictures(line);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_first_child(labels)), line->name);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(labels)), count);
  gtk_widget_set_tooltip_text(labels, line->name);
  cas_thumbnails_show(CAS_THUMBNAILS(gtk_widget_get_next_sibling(labels)), self->table,
                      (const int *)line->rows->data, (int)line->rows->len);
}

static CasCaption caption(gconstpointer gallery, int row) {
  const CasDataGallery *self = gallery;
  if (self->number_column < 0)
    return (CasCaption){0};
  return (CasCaption){.title =
                          cas_column_text(cas_table_column(self->table, self->number_column), row)};
}

static void on_line_opened(CasDataGallery *self, guint position) {
  const Line *line = line_at(self, position);
  g_autofree char *count = count_pictures(line);
  g_autofree char *title = g_strjoin(" · ", line->name, count, NULL);
  gtk_label_set_text(self->class_title, title);
  cas_picture_grid_show(self->class_grid, self->table, g_array_ref(line->rows), caption, self);
  gtk_stack_set_visible_child_name(self->gallery_stack, "grid");
  gtk_widget_grab_focus(self->all_classes_button);
}

static void close_line(CasDataGallery *self) {
  gtk_stack_set_visible_child_name(self->gallery_stack, "lines");
  cas_picture_grid_show(self->class_grid, NULL, NULL, NULL, NULL);
}

static gboolean go_back(GtkWidget *gallery, G_GNUC_UNUSED GVariant *arguments,
                        G_GNUC_UNUSED gpointer data) {
  CasDataGallery *self = CAS_DATA_GALLERY(gallery);
  close_line(self);
  gtk_widget_child_focus(GTK_WIDGET(self->class_list), GTK_DIR_TAB_FORWARD);
  return TRUE;
}

static void on_back(GtkWidget *gallery) {
  go_back(gallery, NULL, NULL);
}

static void on_changed(CasDataGallery *self) {
  const CasDataState *state = cas_data_model_get_state(self->model);
  const CasProblem *problem = state->draft;
  close_line(self);
  gtk_list_view_set_model(self->class_list, NULL);
  g_array_set_size(self->lines, 0);
  g_clear_pointer(&self->table, cas_table_unref);
  if (!state->table || !state->table->pictures)
    return;
  self->table = cas_table_ref(state->table);
  self->number_column = -1;
  if (problem && !problem->objection)
    (problem->task == CAS_TASK_CLASSIFICATION ? list_classes : list_stretches)(self, problem);
  list_others(self);
  g_autoptr(GtkNoSelection) selection = gtk_no_selection_new(cas_blank_list_new(self->lines->len));
  gtk_list_view_set_model(self->class_list, GTK_SELECTION_MODEL(selection));
}

void cas_data_gallery_set_model(CasDataGallery *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  CasDataGallery *self = CAS_DATA_GALLERY(object);
  g_clear_object(&self->model);
  g_clear_pointer(&self->table, cas_table_unref);
  g_array_unref(self->lines);
  G_OBJECT_CLASS(cas_data_gallery_parent_class)->finalize(object);
}

static void cas_data_gallery_class_init(CasDataGalleryClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_type_ensure(cas_picture_grid_get_type());
  gtk_widget_class_add_binding(widget, GDK_KEY_Escape, 0, go_back, NULL);
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("data/data-gallery"));
  gtk_widget_class_bind_template_child(widget, CasDataGallery, gallery_stack);
  gtk_widget_class_bind_template_child(widget, CasDataGallery, class_list);
  gtk_widget_class_bind_template_child(widget, CasDataGallery, all_classes_button);
  gtk_widget_class_bind_template_child(widget, CasDataGallery, class_title);
  gtk_widget_class_bind_template_child(widget, CasDataGallery, class_grid);
  gtk_widget_class_bind_template_callback(widget, on_setup);
  gtk_widget_class_bind_template_callback(widget, on_bind);
  gtk_widget_class_bind_template_callback(widget, on_line_opened);
  gtk_widget_class_bind_template_callback(widget, on_back);
}

static void clear_line(gpointer line) {
  g_free(((Line *)line)->name);
  g_array_unref(((Line *)line)->rows);
}

static void cas_data_gallery_init(CasDataGallery *self) {
  self->lines = g_array_new(FALSE, FALSE, sizeof(Line));
  g_array_set_clear_func(self->lines, clear_line);
  gtk_widget_init_template(GTK_WIDGET(self));
}
