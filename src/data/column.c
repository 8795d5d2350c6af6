#include "data/column.h"

#include "core/error.h"

#include <math.h>

#define FIRST_CAPACITY 16
#define NARROWING_ROW 1024
/* Beyond this, floats confuse whole numbers. */
#define MAX_NARROW 0x1p24
/* Of the years 1 to 9999, which GDateTime can write. */
#define FIRST_DAY (-719162)
#define LAST_DAY 2932896

CasColumn *cas_column_new(const char *name, CasColumnType type) {
  CasColumn *column = g_new(CasColumn, 1);
  *column = (CasColumn){g_strdup(name), type, g_ptr_array_new_with_free_func(g_free), .stride = 1};
  return column;
}

void cas_column_empty(CasColumn *column) {
  if (column->capacity > 0)
    g_free(column->cells);
  column->cells = NULL;
  column->n_rows = column->missing = column->capacity = column->is_narrow = 0;
  column->stride = 1;
  g_ptr_array_set_size(column->categories, 0);
  g_clear_pointer(&column->strays, g_hash_table_unref);
  g_clear_pointer(&column->zones, g_array_unref);
  g_clear_pointer(&column->problem, g_free);
  g_clear_pointer(&column->gap_spelling, g_free);
  cas_notation_clear(&column->notation);
}

void cas_column_free(CasColumn *column) {
  cas_column_empty(column);
  g_free(column->name);
  g_ptr_array_unref(column->categories);
  g_clear_pointer(&column->texts, cas_texts_free);
  g_free(column);
}

static void put(CasColumn *column, int row, double value) {
  if (column->is_narrow)
    ((float *)column->cells)[(gsize)row * column->stride] = (float)value;
  else
    ((double *)column->cells)[row] = value;
}

static void move_cells(CasColumn *column, gboolean narrow, int capacity) {
  CasColumn old = *column;
  column->is_narrow = narrow;
  column->stride = 1;
  column->capacity = capacity;
  column->cells = g_malloc_n(capacity, narrow ? sizeof(float) : sizeof(double));
  for (int row = 0; row < column->n_rows; row++)
    put(column, row, cas_column_value(&old, row));
  if (old.capacity > 0)
    g_free(old.cells);
}

/* Whether floats resolve a hundred-thousandth of the range, as they do not for time stamps. */
static gboolean floats_suffice(const CasColumn *column) {
  double low = INFINITY;
  double high = -INFINITY;
  gboolean exact = TRUE;
  for (int row = 0; row < column->n_rows; row++) {
    double value = cas_column_value(column, row);
    low = fmin(low, value);
    high = fmax(high, value);
    exact &= isnan(value) || value == (float)value;
  }
  double size = MAX(high, -low);
  return size < MAX_NARROW && (exact || (size > 1e-20 && size / MAX_NARROW < (high - low) * 1e-5));
}

static void grow(CasColumn *column) {
  int capacity = MAX(FIRST_CAPACITY, 2 * column->n_rows);
  if (column->capacity == 0) {
    move_cells(column, column->is_narrow, capacity);
  } else if (column->n_rows == NARROWING_ROW && column->type != CAS_COLUMN_DATE &&
             floats_suffice(column)) {
    move_cells(column, TRUE, capacity);
  } else {
    column->capacity = capacity;
    column->cells =
        g_realloc_n(column->cells, capacity, column->is_narrow ? sizeof(float) : sizeof(double));
  }
}

/* Out of line, so that the usual cell pays nothing for it. */
G_NO_INLINE static void make_room(CasColumn *column, double value) {
  if (column->n_rows >= column->capacity)
    grow(column);
  if (column->is_narrow && fabs(value) >= MAX_NARROW)
    move_cells(column, FALSE, column->capacity);
}

void cas_column_append(CasColumn *column, double value) {
  if (column->n_rows >= column->capacity || (column->is_narrow && fabs(value) >= MAX_NARROW))
    make_room(column, value);
  column->missing += isnan(value) != 0;
  put(column, column->n_rows++, value);
}

void cas_column_set(CasColumn *column, int row, double value) {
  column->missing += (isnan(value) != 0) - (isnan(cas_column_value(column, row)) != 0);
  put(column, row, value);
}

void cas_column_drop_last(CasColumn *column) {
  if (column->texts)
    cas_texts_drop_last(column->texts);
  else
    column->missing -= isnan(cas_column_value(column, --column->n_rows)) != 0;
}

static void drop_unused_categories(CasColumn *column) {
  GPtrArray *all = column->categories;
  g_autofree int *places = g_new0(int, all->len + 1);
  for (int row = 0; row < column->n_rows; row++)
    if (!isnan(cas_column_value(column, row)))
      places[(int)cas_column_value(column, row)] = 1;
  column->categories = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < all->len; i++)
    if (places[i]) {
      places[i] = (int)column->categories->len;
      g_ptr_array_add(column->categories, g_steal_pointer(&all->pdata[i]));
    }
  g_ptr_array_unref(all);
  for (int row = 0; row < column->n_rows; row++)
    if (!isnan(cas_column_value(column, row)))
      put(column, row, places[(int)cas_column_value(column, row)]);
}

void cas_column_keep_rows(CasColumn *column, const int *rows, int count) {
  if (column->texts) {
    g_autoptr(CasTexts) all = g_steal_pointer(&column->texts);
    column->texts = cas_texts_new();
    column->missing = MIN(column->missing, count); /* until it is typed, none or all */
    for (int i = 0; i < count; i++)
      cas_texts_add(column->texts, cas_texts_get(all, rows[i]), cas_texts_is_native(all, rows[i]),
                    NULL);
  }
  if (column->n_rows == 0)
    return;
  g_autoptr(GHashTable) strays = g_steal_pointer(&column->strays);
  column->strays = strays ? g_hash_table_new_full(NULL, NULL, NULL, g_free) : NULL;
  column->missing = 0;
  for (int i = 0; i < count; i++) {
    const char *stray = strays ? g_hash_table_lookup(strays, GINT_TO_POINTER(rows[i])) : NULL;
    if (stray)
      g_hash_table_insert(column->strays, GINT_TO_POINTER(i), g_strdup(stray));
    put(column, i, cas_column_value(column, rows[i]));
    column->missing += isnan(cas_column_value(column, i)) != 0;
  }
  column->n_rows = count;
  if (cas_column_has_labels(column))
    drop_unused_categories(column);
}

GArray *cas_column_levels(const CasColumn *column, guint limit) {
  g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(double));
  for (int row = 0; row < column->n_rows; row++) {
    double value = cas_column_value(column, row);
    guint low = 0;
    for (guint high = levels->len; low < high;) {
      guint middle = (low + high) / 2;
      if (g_array_index(levels, double, middle) < value)
        low = middle + 1;
      else
        high = middle;
    }
    if (isnan(value) || (low < levels->len && g_array_index(levels, double, low) == value))
      continue;
    if (levels->len == limit)
      return NULL;
    g_array_insert_val(levels, low, value);
  }
  return g_steal_pointer(&levels);
}

gboolean cas_column_is_constant(const CasColumn *column) {
  g_autoptr(GArray) levels = cas_column_levels(column, 1);
  return levels != NULL;
}

char *cas_date_label(double days) {
  double seconds = round(CLAMP(days, FIRST_DAY, LAST_DAY) * 86400);
  g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc((gint64)seconds);
  return g_date_time_format(moment, fmod(seconds, 86400) == 0 ? "%F" : "%F %T");
}

char *cas_column_label(const CasColumn *column, double value) {
  if (cas_column_has_labels(column))
    return g_strdup(column->categories->pdata[(int)value]);
  if (column->type == CAS_COLUMN_DATE)
    return cas_date_label(value);
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean rounded = column->is_narrow && value != floor(value);
  return g_strdup(g_ascii_formatd(text, sizeof text, rounded ? "%.7g" : "%.15g", value + 0.0));
}

char *cas_column_text(const CasColumn *column, int row) {
  const char *typed = column->texts ? cas_texts_get(column->texts, row) : NULL;
  if (typed)
    return *typed ? g_strdup(typed) : NULL;
  double value = cas_column_value(column, row);
  if (!isnan(value))
    return cas_column_label(column, value);
  return g_strdup(cas_column_stray(column, row));
}

const char *cas_column_type_id(CasColumnType type) {
  static const char *const ids[] = {"number", "category", "date", "text"};
  return ids[type];
}

const char *cas_column_type_label(CasColumnType type) {
  static const char *const labels[] = {N_("Number"), N_("Category"), N_("Date"), N_("Text")};
  return _(labels[type]);
}

char *cas_label_key(const char *label) {
  g_autofree char *normal =
      g_str_is_ascii(label) ? NULL : g_utf8_normalize(label, -1, G_NORMALIZE_ALL_COMPOSE);
  char *key = normal ? g_utf8_casefold(normal, -1) : g_ascii_strdown(label, -1);
  char *end = key;
  for (const char *c = key; *c; c++)
    if (!g_ascii_isspace(*c))
      *end++ = *c;
    else if (end > key && end[-1] != ' ')
      *end++ = ' ';
  *end = '\0';
  return g_strchomp(key);
}
