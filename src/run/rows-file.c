/* A part's cells go column by column: those of floats in one array, and those of doubles, as their
 * low and high words, in another. A category that its field lacks counts on from the field's own,
 * through the part's list of "words". */
#include "run/rows-file.h"

typedef struct {
  GArray *floats;
  GArray *doubles; /* guint32, two a cell */
} Cells;

static void clear_cells(Cells *cells) {
  g_array_unref(cells->floats);
  g_array_unref(cells->doubles);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, clear_cells)

static void add_column(Cells *cells, const CasColumn *column, GPtrArray *words) {
  for (int row = 0; row < column->n_rows; row++) {
    double value = cas_column_value(column, row);
    if (cas_column_stray(column, row)) {
      value = column->categories->len + words->len;
      g_ptr_array_add(words, (gpointer)cas_column_stray(column, row));
    }
    guint64 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (column->is_narrow)
      g_array_append_vals(cells->floats, &(float){(float)value}, 1);
    else
      g_array_append_vals(cells->doubles, (guint32[]){(guint32)bits, (guint32)(bits >> 32)}, 2);
  }
}

/* As URIs, since a path need not be UTF-8. */
static void write_files(JsonBuilder *json, const GPtrArray *paths) {
  cas_json_begin_array(json, "files");
  for (guint i = 0; i < paths->len; i++) {
    g_autofree char *uri = paths->pdata[i] ? g_filename_to_uri(paths->pdata[i], NULL, NULL) : NULL;
    cas_json_add_text(json, NULL, uri ? uri : "");
  }
  json_builder_end_array(json);
}

static void write_part(CasRunWriter *writer, const CasKeptRows *rows, CasPart part) {
  g_auto(Cells) cells = {g_array_new(FALSE, FALSE, sizeof(float)),
                         g_array_new(FALSE, FALSE, sizeof(guint32))};
  g_autoptr(GArray) wide = g_array_new(FALSE, FALSE, sizeof(int));
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  for (int c = 0; c < (int)rows->table->columns->len; c++) {
    add_column(&cells, cas_table_column(rows->table, c), words);
    if (!cas_table_column(rows->table, c)->is_narrow)
      g_array_append_val(wide, c);
  }
  cas_json_begin_object(writer->json, cas_part_id(part));
  cas_json_add_text(writer->json, "data", rows->table->name);
  cas_write_array(writer, "numbers", rows->numbers);
  cas_write_array(writer, "double_columns", wide);
  cas_write_array(writer, "floats", cells.floats);
  cas_write_array(writer, "doubles", cells.doubles);
  cas_json_add_texts(writer->json, "words", words);
  if (rows->table->picture_paths)
    write_files(writer->json, rows->table->picture_paths);
  json_builder_end_object(writer->json);
}

void cas_write_kept_rows(CasRunWriter *writer, const CasSetup *setup) {
  if (!setup->kept[CAS_TRAIN])
    return;
  cas_json_begin_object(writer->json, "kept_rows");
  for (CasPart part = 0; part < CAS_N_PARTS; part++)
    if (setup->kept[part])
      write_part(writer, setup->kept[part], part);
  json_builder_end_object(writer->json);
}

static double double_of(const guint32 *words) {
  guint64 bits = words[0] | (guint64)words[1] << 32;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* The words are used in order and once, so that a small file cannot ask for a lot of memory. */
static void read_cell(CasJsonReader *json, JsonObject *object, CasColumn *column, int row,
                      double value, int *n_words) {
  int n_known = (int)column->categories->len;
  if (n_known > 0 && value == n_known + *n_words) {
    cas_kept_rows_set_stray(column, row, cas_json_text_item(json, object, "words", (*n_words)++));
    return;
  }
  gboolean is_level = value >= 0 && value < n_known && value == floor(value);
  cas_json_require(json, isnan(value) || (n_known > 0 ? is_level : isfinite(value)), "kept_rows");
  cas_column_set(column, row, value);
}

static void read_cells(CasRunReader *reader, JsonObject *object, CasTable *table) {
  CasJsonReader *json = &reader->json;
  g_autoptr(GArray) wide = cas_read_array(reader, object, "double_columns", sizeof(int));
  g_auto(Cells) cells = {cas_read_array(reader, object, "floats", sizeof(float)),
                         cas_read_array(reader, object, "doubles", sizeof(guint32))};
  gsize n_rows = table->n_rows;
  cas_json_require(json,
                   wide->len <= table->columns->len &&
                       cells.doubles->len == 2 * n_rows * wide->len &&
                       cells.floats->len == n_rows * (table->columns->len - wide->len),
                   "kept_rows");
  for (guint i = 0; i < wide->len; i++)
    cas_json_require(json,
                     g_array_index(wide, guint, i) < table->columns->len &&
                         (i == 0 || g_array_index(wide, int, i) > g_array_index(wide, int, i - 1)),
                     "double_columns");
  gsize n_wide = 0;
  int n_words = 0;
  for (int c = 0; c < (int)table->columns->len && !json->bad_member; c++) {
    CasColumn *column = cas_table_column(table, c);
    gboolean is_wide = n_wide < wide->len && g_array_index(wide, int, n_wide) == c;
    cas_kept_rows_allot(table, column, !is_wide);
    for (gsize row = 0; row < n_rows && !json->bad_member; row++) {
      double value =
          is_wide ? double_of(&g_array_index(cells.doubles, guint32, 2 * (n_wide * n_rows + row)))
                  : g_array_index(cells.floats, float, (c - n_wide) * n_rows + row);
      read_cell(json, object, column, (int)row, value, &n_words);
    }
    n_wide += is_wide;
  }
}

static void read_files(CasJsonReader *json, JsonObject *object, CasTable *table) {
  cas_json_require(json, cas_json_length(json, object, "files") == table->n_rows, "files");
  table->picture_paths = g_ptr_array_new_with_free_func(g_free);
  for (int row = 0; row < table->n_rows && !json->bad_member; row++)
    g_ptr_array_add(
        table->picture_paths,
        g_filename_from_uri(cas_json_text_item(json, object, "files", row), NULL, NULL));
}

static CasKeptRows *read_part(CasRunReader *reader, JsonObject *object, CasPart part) {
  CasSetup *setup = reader->setup;
  const CasEncoding *encoding = setup->encoding;
  g_autoptr(GArray) numbers = cas_read_array(reader, object, "numbers", sizeof(int));
  double n_cells = (double)numbers->len * (encoding->inputs->len + encoding->outputs->len);
  cas_json_require(
      &reader->json,
      numbers->len > 0 &&
          (numbers->len <= (guint)setup->n_rows[part] ||
           encoding->sequences != CAS_SEQUENCES_NONE) &&
          (numbers->len <= CAS_LEAST_KEPT_ROWS || n_cells <= cas_kept_cells(encoding, part)),
      "numbers");
  if (reader->json.bad_member)
    return NULL;
  const char *name = cas_json_has(object, "data") ? cas_json_text(&reader->json, object, "data")
                                                  : setup->data_name;
  g_autoptr(CasTable) table = cas_kept_rows_new_table(encoding, name);
  table->n_rows = (int)numbers->len;
  read_cells(reader, object, table);
  if (table->pictures && cas_json_has(object, "files"))
    read_files(&reader->json, object, table);
  if (encoding->task == CAS_TASK_CLASSIFICATION && encoding->sequences != CAS_SEQUENCES_EACH_STEP)
    cas_json_require(&reader->json,
                     cas_table_column(table, (int)encoding->fields->len)->missing == 0,
                     "kept_rows");
  return reader->json.bad_member ? NULL : cas_kept_rows_new(setup->encoding, table, numbers);
}

void cas_read_kept_rows(CasRunReader *reader) {
  JsonObject *object = cas_json_object(&reader->json, reader->root, "kept_rows");
  for (CasPart part = 0; part < CAS_N_PARTS && !reader->json.bad_member; part++)
    if (reader->setup->n_rows[part] > 0)
      reader->setup->kept[part] =
          read_part(reader, cas_json_object(&reader->json, object, cas_part_id(part)), part);
}
