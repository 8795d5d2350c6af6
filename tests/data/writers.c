#include "tests/data/writers.h"

#include "core/file.h"

#include <archive.h>
#include <archive_entry.h>
#include <gsf/gsf.h>

char *cas_test_write_compressed(const char *name, const CasZipEntry *entries, int n_entries) {
  char *path = cas_test_path(name);
  struct archive *archive = archive_write_new();
  archive_write_set_format(archive, entries[0].name ? ARCHIVE_FORMAT_TAR_PAX_RESTRICTED
                                                    : ARCHIVE_FORMAT_RAW);
  if (cas_file_has_extension(name, ".bz2"))
    archive_write_add_filter_bzip2(archive);
  else if (cas_file_has_extension(name, ".xz"))
    archive_write_add_filter_xz(archive);
  else
    archive_write_add_filter_gzip(archive);
  archive_write_set_filter_option(archive, NULL, "compression-level", "1");
  g_assert_cmpint(archive_write_open_filename(archive, path), ==, ARCHIVE_OK);
  for (int i = 0; i < n_entries; i++) {
    g_autoptr(GBytes) bytes = entries[i].bytes;
    struct archive_entry *header = archive_entry_new();
    archive_entry_set_pathname(header, entries[i].name);
    archive_entry_set_mode(header, AE_IFREG | 0644);
    archive_entry_set_size(header, (la_int64_t)g_bytes_get_size(bytes));
    g_assert_cmpint(archive_write_header(archive, header), ==, ARCHIVE_OK);
    archive_write_data(archive, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    archive_entry_free(header);
  }
  g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
  return path;
}

GBytes *cas_test_bytes(const char *text) {
  return g_bytes_new(text, strlen(text));
}

GBytes *cas_test_contents(const char *path) {
  char *bytes = NULL;
  gsize size = 0;
  g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
  return g_bytes_new_take(bytes, size);
}

char *cas_test_write_ods(const char *sheets) {
  g_autofree char *content = g_strconcat(
      "<office:document-content><office:automatic-styles><style:style style:name='hidden'>"
      "<style:table-properties table:display='false'/></style:style></office:automatic-styles>"
      "<office:body><office:spreadsheet>",
      sheets, "</office:spreadsheet></office:body></office:document-content>", NULL);
  return cas_test_write_zip("book.ods", &(CasZipEntry){"content.xml", cas_test_bytes(content)}, 1);
}

static void add_bits(GByteArray *records, guint64 bits, guint n_bytes) {
  g_byte_array_append(records, (const guint8 *)&(guint64){GUINT64_TO_LE(bits)}, n_bytes);
}

void cas_test_add_record(GByteArray *records, int type, const char *fields, ...) {
  add_bits(records, type, 4);
  guint start = records->len;
  va_list arguments;
  va_start(arguments, fields);
  // NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it loses va_start() after its first file
  for (; *fields; fields++) {
    if (*fields == 't') {
      const char *text = va_arg(arguments, const char *);
      g_byte_array_append(records, (const guint8 *)text, strlen(text));
    } else if (*fields == 'd') {
      guint64 bits = 0;
      memcpy(&bits, &(double){va_arg(arguments, double)}, sizeof bits);
      add_bits(records, bits, sizeof bits);
    } else {
      add_bits(records, va_arg(arguments, int), *fields == 'l' ? 4 : 1 + (*fields == 'w'));
    }
  }
  // NOLINTEND(clang-analyzer-valist.Uninitialized)
  va_end(arguments);
  GSF_LE_SET_GUINT16(records->data + start - 2, records->len - start);
}

static void add_book(GByteArray *records, const GByteArray *shared, int sheet_offset) {
  cas_test_add_record(records, 0x0809, "ww", 0x0600, 0x0005);
  cas_test_add_record(records, 0x041E, "wwbt", 164, 6, 0, "[h]:mm");
  cas_test_add_record(records, 0x00E0, "ww", 0, 0);
  cas_test_add_record(records, 0x00E0, "ww", 0, 14);
  cas_test_add_record(records, 0x00E0, "ww", 0, 164);
  cas_test_add_record(records, 0x0085, "lbbbbt", sheet_offset, 1, 0, 3, 0, "Old");
  cas_test_add_record(records, 0x0085, "lbbbbt", sheet_offset, 0, 0, 4, 0, "Data");
  if (shared)
    g_byte_array_append(records, shared->data, shared->len);
  cas_test_add_record(records, 0x000A, "");
}

char *cas_test_write_xls(const GByteArray *shared, const GByteArray *cells) {
  g_autoptr(GByteArray) records = g_byte_array_new();
  add_book(records, shared, 0);
  int sheet_offset = (int)records->len;
  add_book(g_byte_array_set_size(records, 0), shared, sheet_offset);
  cas_test_add_record(records, 0x0809, "ww", 0x0600, 0x0010);
  g_byte_array_append(records, cells->data, cells->len);
  cas_test_add_record(records, 0x000A, "");

  char *path = cas_test_path("book.xls");
  GsfOutput *file = gsf_output_stdio_new(path, NULL);
  GsfOutfile *folder = gsf_outfile_msole_new(file);
  GsfOutput *stream = gsf_outfile_new_child(folder, "Workbook", FALSE);
  g_assert_true(gsf_output_write(stream, records->len, records->data));
  g_assert_true(gsf_output_close(stream) && gsf_output_close(GSF_OUTPUT(folder)));
  g_object_unref(stream);
  g_object_unref(folder);
  g_object_unref(file);
  return path;
}
