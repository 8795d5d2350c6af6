#include "tests/data/tables.h"

char *cas_test_read(const char *path, CasReadOptions options) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(path, &options, NULL, &error);
  if (!table)
    return g_strdup(error->message);
  GString *text = g_string_new(NULL);
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    g_assert_cmpint(column->n_rows, ==, table->n_rows);
    g_string_append(text, column->name);
    int missing = 0;
    for (int row = 0; row < table->n_rows; row++) {
      double value = cas_column_value(column, row);
      g_autofree char *label = isnan(value) ? g_strdup("?") : cas_column_label(column, value);
      g_string_append_printf(text, "%c%s", row ? '|' : ':', label);
      missing += isnan(value) != 0;
    }
    g_assert_cmpint(column->missing, ==, missing);
    g_string_append(text, "; ");
  }
  return g_string_free(text, FALSE);
}

char *cas_test_read_text(const char *name, const char *text, CasReadOptions options) {
  g_autofree char *path = cas_test_write_bytes(name, g_bytes_new(text, strlen(text)));
  return cas_test_read(path, options);
}

char *cas_test_write_bytes(const char *name, GBytes *bytes) {
  char *path = cas_test_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  gsize size = g_bytes_get_size(bytes);
  g_assert_true(g_file_set_contents_full(path, size ? g_bytes_get_data(bytes, NULL) : "",
                                         (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
  g_bytes_unref(bytes);
  return path;
}

char *cas_test_write_zip(const char *name, const CasZipEntry *entries, int n_entries) {
  char *path = cas_test_write_bytes(name, cas_zip_pack(entries, n_entries, NULL));
  for (int i = 0; i < n_entries; i++)
    g_bytes_unref(entries[i].bytes);
  return path;
}

static GBytes *element(const char *name, const char *content) {
  char *text = g_strdup_printf("\ufeff<?xml version='1.0'?>\n<%s>%s</%s>", name, content, name);
  return g_bytes_new_take(text, strlen(text));
}

char *cas_test_write_workbook(const char *cover, const char *data, const char *more) {
  const CasZipEntry entries[] = {
      {"_rels/.rels",
       element("Relationships", "<Relationship Type='r/officeDocument' Target='xl/book.xml'/>")},
      {"xl/_rels/book.xml.rels",
       element("Relationships",
               "<Relationship Id='a' Type='r/worksheet' Target='sheets/3.xml'/>"
               "<Relationship Id='b' Type='r/worksheet' Target='/xl/sheets/1.xml'/>"
               "<Relationship Id='c' Type='r/worksheet' Target='sheets/2.xml'/>"
               "<Relationship Type='r/sharedStrings' Target='strings.xml'/>"
               "<Relationship Type='r/styles' Target='styles.xml'/>")},
      {"xl/book.xml", element("x:workbook", "<x:sheet name='Cover' r:id='a'/><x:sheet name='Data' "
                                            "r:id='b'/><x:sheet name='More' r:id='c'/>")},
      {"xl/strings.xml", element("sst", "<si><t>size</t></si><si><r><t>ki</t></r><r><t>nd</t></"
                                        "r><rPh><t>aid</t></rPh></si><si><t>a_x000D_b</t></si>")},
      {"xl/styles.xml",
       element("styleSheet", "<numFmt numFmtId='164' formatCode='d/m/yy\\ h:mm'/>"
                             "<numFmt numFmtId='165' formatCode='[Red]0.0&quot; days&quot;'/>"
                             "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                             "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf "
                             "numFmtId='164'/><xf numFmtId='165'/></cellXfs>")},
      {"xl/sheets/3.xml", element("worksheet", cover)},
      {"xl/sheets/1.xml", element("worksheet", data)},
      {"xl/sheets/2.xml", element("worksheet", more)},
  };
  return cas_test_write_zip("book.xlsx", entries, G_N_ELEMENTS(entries));
}

void cas_test_cancel(G_GNUC_UNUSED double fraction, gpointer cancellable) {
  g_cancellable_cancel(cancellable);
}
