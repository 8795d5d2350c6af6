#include "app/draw/drawing.h"

#include <math.h>

#define CLASS_RADIUS 0.3
#define CURVE_RADIUS 0.15
#define ERASER_RADIUS 0.5
#define LEAST_DISTANCE 0.12 /* between two points of a class */
#define DAB_STEP 0.08
#define DABS_OF_A_CLICK 4
#define MAX_UNDO 200
#define MAX_ROWS 50000

CasDrawing *cas_drawing_new(gboolean is_curve) {
  CasDrawing drawing = {is_curve, g_array_new(FALSE, FALSE, sizeof(CasDot)),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                        .random = cas_random_new(1, CAS_STREAM_SAMPLE)};
  return g_memdup2(&drawing, sizeof drawing);
}

void cas_drawing_free(CasDrawing *drawing) {
  g_array_unref(drawing->dots);
  g_ptr_array_unref(drawing->past);
  g_ptr_array_unref(drawing->future);
  g_free(drawing);
}

static gboolean is_on_square(CasDot dot) {
  return fabs(dot.x) <= CAS_DRAWING_REACH && fabs(dot.y) <= CAS_DRAWING_REACH;
}

/* -1 for a gap or another label. */
static int class_at(const CasColumn *column, int row) {
  double value = cas_column_value(column, row);
  const char *text = isnan(value) ? "" : column->categories->pdata[(int)value];
  return strlen(text) == 1 && *text >= 'A' && *text < 'A' + CAS_DRAWING_CLASSES ? *text - 'A' : -1;
}

CasDrawing *cas_drawing_from_table(const CasTable *table) {
  static const char *const names[] = {"x", "y", "class"};
  int n_columns = (int)table->columns->len;
  if (n_columns < 2 || n_columns > 3 || table->n_rows > MAX_ROWS)
    return NULL;
  for (int c = 0; c < n_columns; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (!g_str_equal(column->name, names[c]) || cas_column_has_labels(column) != (c == 2))
      return NULL;
  }
  g_autoptr(CasDrawing) drawing = cas_drawing_new(n_columns == 2);
  for (int row = 0; row < table->n_rows; row++) {
    CasDot dot = {cas_column_value(cas_table_column(table, 0), row),
                  cas_column_value(cas_table_column(table, 1), row),
                  drawing->is_curve ? 0 : class_at(cas_table_column(table, 2), row)};
    if (!is_on_square(dot) || dot.label < 0)
      return NULL;
    g_array_append_val(drawing->dots, dot);
  }
  return g_steal_pointer(&drawing);
}

double cas_drawing_brush_radius(const CasDrawing *drawing, int label) {
  return label == CAS_ERASER ? ERASER_RADIUS : drawing->is_curve ? CURVE_RADIUS : CLASS_RADIUS;
}

/* Before each change. */
static void remember(CasDrawing *drawing) {
  if (drawing->is_in_stroke)
    return;
  drawing->is_in_stroke = TRUE;
  if (drawing->past->len == MAX_UNDO)
    g_ptr_array_remove_index(drawing->past, 0);
  g_ptr_array_add(drawing->past, g_array_copy(drawing->dots));
  g_ptr_array_set_size(drawing->future, 0);
}

static gboolean is_near(const CasDot *dot, double x, double y, double distance) {
  return (dot->x - x) * (dot->x - x) + (dot->y - y) * (dot->y - y) < distance * distance;
}

static gboolean erase(CasDrawing *drawing, double x, double y) {
  guint before = drawing->dots->len;
  for (guint i = before; i-- > 0;)
    if (is_near(&g_array_index(drawing->dots, CasDot, i), x, y, ERASER_RADIUS)) {
      remember(drawing);
      g_array_remove_index(drawing->dots, i);
    }
  return drawing->dots->len < before;
}

/* A curve's noise is in y alone, as regression takes it to be. */
static gboolean dab(CasDrawing *drawing, int label, double x, double y) {
  double angle = 2 * G_PI * cas_random_unit(&drawing->random);
  double away = cas_drawing_brush_radius(drawing, label) * sqrt(cas_random_unit(&drawing->random));
  CasDot dot = {round(100 * (x + (drawing->is_curve ? 0 : away * cos(angle)))) / 100,
                round(100 * (y + away * sin(angle))) / 100, label};
  if (!is_on_square(dot))
    return FALSE;
  for (guint i = 0; i < drawing->dots->len; i++) {
    const CasDot *other = &g_array_index(drawing->dots, CasDot, i);
    if (other->label == label && is_near(other, dot.x, dot.y, LEAST_DISTANCE))
      return FALSE;
  }
  remember(drawing);
  g_array_append_val(drawing->dots, dot);
  return TRUE;
}

gboolean cas_drawing_paint(CasDrawing *drawing, int label, double x1, double y1, double x2,
                           double y2) {
  /* By length and chance, so that a slow hand, which reports more moves, paints no thicker. */
  double length = fmin(hypot(x2 - x1, y2 - y1), 4 * CAS_DRAWING_REACH);
  int n_dabs =
      length == 0 ? DABS_OF_A_CLICK : (int)(length / DAB_STEP + cas_random_unit(&drawing->random));
  gboolean changed = FALSE;
  for (int i = 1; i <= n_dabs; i++) {
    double x = x1 + (x2 - x1) * i / n_dabs;
    double y = y1 + (y2 - y1) * i / n_dabs;
    changed |= label == CAS_ERASER ? erase(drawing, x, y) : dab(drawing, label, x, y);
  }
  return changed;
}

void cas_drawing_end_stroke(CasDrawing *drawing) {
  drawing->is_in_stroke = FALSE;
}

void cas_drawing_clear(CasDrawing *drawing) {
  cas_drawing_end_stroke(drawing);
  if (drawing->dots->len > 0)
    remember(drawing);
  g_array_set_size(drawing->dots, 0);
  cas_drawing_end_stroke(drawing);
}

static void travel(CasDrawing *drawing, GPtrArray *to, GPtrArray *behind) {
  cas_drawing_end_stroke(drawing);
  if (to->len == 0)
    return;
  g_ptr_array_add(behind, drawing->dots);
  drawing->dots = g_ptr_array_steal_index(to, to->len - 1);
}

void cas_drawing_undo(CasDrawing *drawing) {
  travel(drawing, drawing->past, drawing->future);
}

void cas_drawing_redo(CasDrawing *drawing) {
  travel(drawing, drawing->future, drawing->past);
}

int cas_drawing_count_classes(const CasDrawing *drawing) {
  guint seen = 0;
  for (guint i = 0; i < drawing->dots->len; i++)
    seen |= 1U << g_array_index(drawing->dots, CasDot, i).label;
  return __builtin_popcount(seen);
}

char *cas_drawing_to_csv(const CasDrawing *drawing) {
  int count = (int)drawing->dots->len;
  g_autofree int *order = g_new(int, count);
  for (int i = 0; i < count; i++)
    order[i] = i;
  CasRandom random = cas_random_new(1, CAS_STREAM_SPLIT);
  cas_random_shuffle(&random, order, count);
  GString *text = g_string_new(drawing->is_curve ? "x,y\n" : "x,y,class\n");
  for (int i = 0; i < count; i++) {
    const CasDot *dot = &g_array_index(drawing->dots, CasDot, order[i]);
    char x[G_ASCII_DTOSTR_BUF_SIZE];
    char y[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "%s,%s", g_ascii_formatd(x, sizeof x, "%.10g", dot->x + 0.0),
                           g_ascii_formatd(y, sizeof y, "%.10g", dot->y + 0.0));
    if (!drawing->is_curve)
      g_string_append_printf(text, ",%c", 'A' + dot->label);
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}
