/* The registry of formats: which reader a source gets. */
#include "core/error.h"
#include "core/file.h"
#include "data/formats/readers.h"
#include "data/formats/workbook.h"
#include "data/load.h"
#include "data/samples.h"

/* A text goes by its extension where that is decisive, then by how it starts, and is otherwise
 * separated text. */
typedef struct {
  const char *extension;
  CasReader *read;
  CasTextReader *read_text;
  gboolean (*recognise)(const char *head);
} Format;

static const Format formats[] = {
    {".xlsx", .read = cas_read_xlsx},
    {".xlsm", .read = cas_read_xlsx},
    {".npy", .read = cas_read_npy},
    {".npz", .read = cas_read_npz},
    {".dt", .read_text = cas_read_proben1},
    {".arff", NULL, cas_read_arff, cas_is_arff},
    {".libsvm", NULL, cas_read_libsvm, cas_is_libsvm},
    {".svm", .read_text = cas_read_libsvm},
    {".fann", NULL, cas_read_fann, cas_is_fann},
    {".csv", .read_text = cas_read_csv},
    {".tsv", .read_text = cas_read_csv},
    {.extension = ".txt"},
    {.extension = ".data"},
    {.extension = ".dat"},
    {.extension = ".train"},
    {.extension = ".test"},
};

const char *cas_data_extension(int index) {
  return index < (int)G_N_ELEMENTS(formats) ? formats[index].extension : NULL;
}

static Format format_of(const char *path) {
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return (Format){.read = cas_read_folder};
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (cas_file_has_extension(path, formats[i].extension))
      return formats[i];
  return (Format){0};
}

CasSourceKind cas_source_kind(const char *source) {
  CasReader *read = format_of(source).read;
  if (read == cas_read_xlsx)
    return CAS_SOURCE_WORKBOOK;
  return read || g_str_has_prefix(source, CAS_SAMPLE_PREFIX) ? CAS_SOURCE_OTHER : CAS_SOURCE_TEXT;
}

GStrv cas_source_sheets(const char *source) {
  CasReading reading = {source, .options = &(CasReadOptions){0}};
  g_autoptr(CasWorkbook) book =
      cas_source_kind(source) == CAS_SOURCE_WORKBOOK ? cas_workbook_open(&reading, NULL) : NULL;
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (guint i = 0; book && i < book->sheets->len; i++)
    g_strv_builder_add(names, g_array_index(book->sheets, CasWorksheet, i).name);
  return g_strv_builder_end(names);
}

static gboolean check_supported(const char *path, GError **error) {
  static const struct {
    const char *extension, *advice;
  } others[] = {
      {".xls", N_("Excel’s old .xls format is not supported. Save the file as .xlsx or CSV.")},
      {".ods", N_("OpenDocument spreadsheets are not supported. Save the file as .xlsx or CSV.")},
      {".pkl", N_("This is a Python pickle, which is not supported.")},
      {".pickle", N_("This is a Python pickle, which is not supported.")},
      {".parquet", N_("Parquet is not supported. Save the data as CSV or .npz.")},
      {".json", N_("JSON is not supported. Save the data as CSV.")},
      {".zip", N_("The file is compressed. Unpack it first.")},
      {".gz", N_("The file is compressed. Unpack it first.")},
      {".bz2", N_("The file is compressed. Unpack it first.")},
      {".xz", N_("The file is compressed. Unpack it first.")},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
    if (cas_file_has_extension(path, others[i].extension))
      return cas_fail(error, CAS_ERROR_DATA, "%s", _(others[i].advice));
  return TRUE;
}

static gboolean read_text(const CasReading *reading, CasTextReader *read, GError **error) {
  g_autoptr(CasLines) lines = cas_lines_open(reading, error);
  if (!lines)
    return FALSE;
  for (gsize i = 0; !read && !reading->options->separator && i < G_N_ELEMENTS(formats); i++)
    if (formats[i].recognise && formats[i].recognise(cas_lines_head(lines)))
      read = formats[i].read_text;
  gboolean done = (read ? read : cas_read_csv)(reading, lines, error);
  if (!cas_lines_error(lines))
    return done;
  /* The reader only saw the text end early. */
  g_clear_error(error);
  g_propagate_error(error, g_error_copy(cas_lines_error(lines)));
  return FALSE;
}

gboolean cas_read_source(const CasReading *reading, GError **error) {
  Format format = format_of(reading->path);
  if (format.read)
    return format.read(reading, error);
  return check_supported(reading->path, error) && read_text(reading, format.read_text, error);
}

char *cas_source_name(const char *path) {
  return cas_file_stem(path);
}
