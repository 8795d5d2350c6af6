#include "app/data/data-grid.h"

#include <math.h>

#define PADDING 8
#define NUMBER_CHARACTERS 11
#define MAX_CHARACTERS 30
#define SURVEYED_LABELS 50

enum { PROP_HADJUSTMENT = 1, PROP_VADJUSTMENT, PROP_HSCROLL_POLICY, PROP_VSCROLL_POLICY };

struct _CasDataGrid {
  GtkWidget parent;
  CasDataModel *model;
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GArray *edges;                 /* int: where each column starts, and the last one ends */
  int gutter;                    /* the width of the row numbers */
  int row_height;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(CasDataGrid, cas_data_grid, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

static const CasTable *table_of(CasDataGrid *self) {
  const CasDataState *state = self->model ? cas_data_model_get_state(self->model) : NULL;
  return state ? state->table : NULL;
}

static int edge(CasDataGrid *self, int column) {
  return g_array_index(self->edges, int, column);
}

static int header_height(CasDataGrid *self) {
  return self->row_height * 7 / 4;
}

static int characters_for(const CasColumn *column) {
  /* Bold letters are wider than digits. */
  glong most = MAX(NUMBER_CHARACTERS, g_utf8_strlen(column->name, -1) * 6 / 5 + 1);
  for (int row = 0; column->type == CAS_COLUMN_DATE && row < MIN(column->n_rows, SURVEYED_LABELS);
       row++) {
    g_autofree char *date = cas_column_text(column, row);
    most = MAX(most, date ? g_utf8_strlen(date, -1) : 0);
  }
  for (guint i = 0; i < MIN(column->categories->len, SURVEYED_LABELS); i++)
    most = MAX(most, g_utf8_strlen(column->categories->pdata[i], -1));
  return (int)MIN(most, MAX_CHARACTERS);
}

static void on_changed(CasDataGrid *self) {
  const CasTable *table = table_of(self);
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  int digit = 0;
  pango_layout_get_pixel_size(layout, &digit, &self->row_height);
  self->row_height += PADDING;
  self->gutter = digit * (2 + (int)log10(table ? table->n_rows + 1 : 1)) + 2 * PADDING;
  g_array_set_size(self->edges, 1);
  for (int c = 0; table && c < (int)table->columns->len; c++) {
    int next = edge(self, c);
    if (c >= cas_table_n_picture_values(table))
      next += digit * characters_for(cas_table_column(table, c)) + 2 * PADDING;
    g_array_append_val(self->edges, next);
  }
  gtk_widget_queue_allocate(GTK_WIDGET(self));
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void configure(GtkAdjustment *adjustment, double content, double page, double step) {
  if (adjustment)
    gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0,
                             MAX(content, page), step, 0.9 * page, page);
}

static void size_allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline) {
  CasDataGrid *self = CAS_DATA_GRID(widget);
  const CasTable *table = table_of(self);
  configure(self->adjustments[0], self->gutter + edge(self, (int)self->edges->len - 1), width, 40);
  configure(self->adjustments[1],
            header_height(self) + (table ? (double)self->row_height * table->n_rows : 0), height,
            self->row_height);
}

typedef struct {
  CasDataGrid *grid;
  GtkSnapshot *snapshot;
  PangoLayout *layout;
  GdkRGBA ink, accent, error;
  int width, height;
  int first_row, end_row;
  int top; /* of the first row */
} Painter;

static GdkRGBA faded(GdkRGBA colour, float alpha) {
  colour.alpha *= alpha;
  return colour;
}

static graphene_rect_t box(int x, int y, int width, int height) {
  return GRAPHENE_RECT_INIT((float)x, (float)y, (float)width, (float)height);
}

static void fill(const Painter *painter, GdkRGBA colour, graphene_rect_t area) {
  gtk_snapshot_append_color(painter->snapshot, &colour, &area);
}

static void clip(const Painter *painter, int x, int y) {
  graphene_rect_t area = box(x, y, MAX(painter->width - x, 0), MAX(painter->height - y, 0));
  gtk_snapshot_push_clip(painter->snapshot, &area);
}

static void write_text(const Painter *painter, const char *text, GdkRGBA colour, int x, int y) {
  pango_layout_set_text(painter->layout, text, -1);
  gtk_snapshot_save(painter->snapshot);
  gtk_snapshot_translate(painter->snapshot,
                         &GRAPHENE_POINT_INIT((float)(x + PADDING), (float)y + PADDING / 2.0f));
  gtk_snapshot_append_layout(painter->snapshot, painter->layout, &colour);
  gtk_snapshot_restore(painter->snapshot);
}

static void set_style(const Painter *painter, const char *attributes) {
  g_autoptr(PangoAttrList) list = pango_attr_list_from_string(attributes);
  pango_layout_set_attributes(painter->layout, list);
}

static int row_top(const Painter *painter, int row) {
  return painter->top + (row - painter->first_row) * painter->grid->row_height;
}

static void paint_column(const Painter *painter, int index, int x) {
  CasDataGrid *self = painter->grid;
  const CasDataState *state = cas_data_model_get_state(self->model);
  const CasColumn *column = cas_table_column(state->table, index);
  CasRole role = cas_data_state_role(state, index);
  int width = edge(self, index + 1) - edge(self, index);
  GdkRGBA ink = faded(painter->ink, role == CAS_ROLE_IGNORE ? 0.5f : 1);
  if (role == CAS_ROLE_TARGET)
    fill(painter, faded(painter->accent, 0.1f), box(x, 0, width, painter->height));
  fill(painter, faded(painter->ink, 0.08f), box(x + width - 1, 0, 1, painter->height));
  pango_layout_set_width(painter->layout, (width - 2 * PADDING) * PANGO_SCALE);
  pango_layout_set_alignment(painter->layout, column->type == CAS_COLUMN_NUMBER ? PANGO_ALIGN_RIGHT
                                                                                : PANGO_ALIGN_LEFT);
  set_style(painter, "0 4294967295 weight bold");
  write_text(painter, column->name, ink, x, 0);
  set_style(painter, "0 4294967295 scale 0.8");
  write_text(painter, cas_data_state_role_label(state, index),
             role == CAS_ROLE_TARGET ? painter->accent : faded(painter->ink, 0.6f), x,
             self->row_height - PADDING);
  set_style(painter, "0 4294967295 font-features \"tnum\"");
  clip(painter, 0, header_height(self));
  for (int row = painter->first_row; row < painter->end_row; row++) {
    g_autofree char *text = cas_column_text(column, row);
    gboolean stray = text && isnan(cas_column_value(column, row));
    if (stray)
      fill(painter, faded(painter->error, 0.15f),
           box(x, row_top(painter, row), width, self->row_height));
    write_text(painter, text ? text : "–", stray ? painter->error : faded(ink, text ? 1 : 0.4f), x,
               row_top(painter, row));
  }
  gtk_snapshot_pop(painter->snapshot);
}

static void paint_row_numbers(const Painter *painter) {
  CasDataGrid *self = painter->grid;
  pango_layout_set_width(painter->layout, (self->gutter - 2 * PADDING) * PANGO_SCALE);
  pango_layout_set_alignment(painter->layout, PANGO_ALIGN_RIGHT);
  clip(painter, 0, header_height(self));
  for (int row = painter->first_row; row < painter->end_row; row++) {
    g_autofree char *number = g_strdup_printf("%d", row + 1);
    if (row % 2)
      fill(painter, faded(painter->ink, 0.035f),
           box(0, row_top(painter, row), painter->width, self->row_height));
    write_text(painter, number, faded(painter->ink, 0.5f), 0, row_top(painter, row));
  }
  gtk_snapshot_pop(painter->snapshot);
  fill(painter, faded(painter->ink, 0.15f), box(0, header_height(self) - 1, painter->width, 1));
  fill(painter, faded(painter->ink, 0.15f), box(self->gutter - 1, 0, 1, painter->height));
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  CasDataGrid *self = CAS_DATA_GRID(widget);
  const CasTable *table = table_of(self);
  if (!table || !self->adjustments[0] || !self->adjustments[1])
    return;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, NULL);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  int across = (int)gtk_adjustment_get_value(self->adjustments[0]);
  gint64 down = (gint64)gtk_adjustment_get_value(self->adjustments[1]);
  Painter painter = {self,
                     snapshot,
                     layout,
                     .width = gtk_widget_get_width(widget),
                     .height = gtk_widget_get_height(widget),
                     .first_row = (int)(down / self->row_height),
                     .top = header_height(self) - (int)(down % self->row_height)};
  painter.end_row = MIN(table->n_rows, painter.first_row + painter.height / self->row_height + 1);
  GtkStyleContext *style = gtk_widget_get_style_context(widget);
  gtk_style_context_get_color(style, &painter.ink);
  gtk_style_context_lookup_color(style, "accent_color", &painter.accent);
  gtk_style_context_lookup_color(style, "error_color", &painter.error);
  paint_row_numbers(&painter);
  clip(&painter, self->gutter, 0);
  for (int c = 0; c < (int)table->columns->len && edge(self, c) < across + painter.width; c++)
    if (edge(self, c + 1) > across)
      paint_column(&painter, c, self->gutter + edge(self, c) - across);
  gtk_snapshot_pop(snapshot);
}

void cas_data_grid_scroll_to(CasDataGrid *self, int row, int column) {
  /* The grid may not have been shown yet, and then has no range to scroll in. */
  size_allocate(GTK_WIDGET(self), gtk_widget_get_width(GTK_WIDGET(self)),
                gtk_widget_get_height(GTK_WIDGET(self)), -1);
  gtk_adjustment_set_value(self->adjustments[0], edge(self, MAX(column - 1, 0)));
  gtk_adjustment_set_value(self->adjustments[1], (row - 2.0) * self->row_height);
}

void cas_data_grid_set_model(CasDataGrid *self, CasDataModel *model) {
  g_set_object(&self->model, model);
  g_signal_connect_object(model, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec) {
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object(value, CAS_DATA_GRID(object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void set_property(GObject *object, guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec) {
  GtkAdjustment *adjustment = id <= PROP_VADJUSTMENT ? g_value_get_object(value) : NULL;
  if (adjustment &&
      g_set_object(&CAS_DATA_GRID(object)->adjustments[id - PROP_HADJUSTMENT], adjustment))
    g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(gtk_widget_queue_draw), object,
                            G_CONNECT_SWAPPED);
}

static void finalize(GObject *object) {
  CasDataGrid *self = CAS_DATA_GRID(object);
  g_clear_object(&self->model);
  g_clear_object(&self->adjustments[0]);
  g_clear_object(&self->adjustments[1]);
  g_array_unref(self->edges);
  G_OBJECT_CLASS(cas_data_grid_parent_class)->finalize(object);
}

static void cas_data_grid_class_init(CasDataGridClass *class) {
  GObjectClass *object = G_OBJECT_CLASS(class);
  object->get_property = get_property;
  object->set_property = set_property;
  object->finalize = finalize;
  GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  g_object_class_override_property(object, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void cas_data_grid_init(CasDataGrid *self) {
  self->edges = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), 1);
  GtkGesture *click = gtk_gesture_click_new();
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(gtk_widget_grab_focus), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
