/* The registry of formats: which reader a source gets. */
#include "core/error.h"
#include "core/file.h"
#include "data/formats/members.h"
#include "data/formats/readers.h"
#include "data/formats/workbook.h"
#include "data/load.h"
#include "data/pictures/decode.h"
#include "data/samples.h"

/* A text goes by its extension where that is decisive, then by how it starts, and is otherwise
 * separated text. */
typedef struct {
  const char *extension;
  CasReader *read;
  CasTextReader *read_text;
  gboolean (*recognise)(const char *head);
  const CasWorkbookFormat *workbook;
  gboolean is_archive;
} Format;

static const Format formats[] = {
    {".xlsx", .workbook = &cas_xlsx_format},
    {".xlsm", .workbook = &cas_xlsx_format},
    {".xls", .workbook = &cas_xls_format},
    {".ods", .workbook = &cas_ods_format},
    {".npy", .read = cas_read_npy},
    {".npz", .read = cas_read_npz},
    {".dt", .read_text = cas_read_proben1},
    {".arff", .read_text = cas_read_arff, .recognise = cas_is_arff},
    {".ts", .read_text = cas_read_ts, .recognise = cas_is_ts},
    {".libsvm", .read_text = cas_read_libsvm, .recognise = cas_is_libsvm},
    {".svm", .read_text = cas_read_libsvm},
    {".fann", .read_text = cas_read_fann, .recognise = cas_is_fann},
    {".csv", .read_text = cas_read_csv},
    {".tsv", .read_text = cas_read_csv},
    {.extension = ".tab"},
    {.extension = ".txt"},
    {.extension = ".data"},
    {.extension = ".dat"},
    {.extension = ".train"},
    {.extension = ".test"},
    {".zip", .is_archive = TRUE},
    {".gz", .is_archive = TRUE},
    {".bz2", .is_archive = TRUE},
    {".xz", .is_archive = TRUE},
    {".tar", .is_archive = TRUE},
    {".tgz", .is_archive = TRUE},
};

const char *cas_data_extension(int index) {
  return index < (int)G_N_ELEMENTS(formats) ? formats[index].extension : NULL;
}

static Format format_of_name(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    if (cas_file_has_extension(name, formats[i].extension))
      return formats[i];
  return (Format){0};
}

gboolean cas_is_table_name(const char *name) {
  Format format = format_of_name(name);
  return format.extension && !format.is_archive;
}

/* The file's name without .gz, .tar and the like. */
static char *unpacked_name(const char *path) {
  char *name = g_filename_display_basename(path);
  while (format_of_name(name).is_archive && strrchr(name, '.') != name)
    *strrchr(name, '.') = '\0';
  return name;
}

char *cas_source_name(const char *path) {
  g_autofree char *name = unpacked_name(path);
  return format_of_name(path).is_archive && !cas_is_table_name(name) ? g_steal_pointer(&name)
                                                                     : cas_file_stem(name);
}

/* A file or folder, or the table within an archive. */
typedef struct {
  CasReading reading;
  Format format;
  char *name;
  CasArchive *archive; /* or NULL */
  char *copy;
} Source;

static void clear_source(Source *source) {
  g_free(source->name);
  g_clear_object(&source->archive);
  g_free(source->copy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, clear_source)

static gboolean open_source(Source *source, GError **error) {
  const char *path = source->reading.path;
  gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  if (is_folder || !format_of_name(path).is_archive)
    source->name = g_strdup(path);
  else if (!(source->archive = cas_archive_open_table(&source->reading, &source->name, error)))
    return FALSE;
  /* pandas may give the table the very name of its archive. */
  g_autofree char *outer = g_filename_display_basename(path);
  g_autofree char *inner = g_filename_display_basename(source->name);
  if (source->archive && g_str_equal(inner, outer)) {
    g_free(source->name);
    source->name = unpacked_name(path);
  }
  source->format = is_folder ? (Format){.read = cas_read_folder} : format_of_name(source->name);
  if (!is_folder && !source->archive && !source->format.extension &&
      (cas_is_picture_name(path) || cas_is_picture_file(path)))
    source->format.read = cas_read_picture;
  return !source->format.is_archive ||
         cas_fail(error, CAS_ERROR_DATA, _("It holds another archive, “%s”. Unpack that first."),
                  source->name);
}

/* Only text is read as a stream. */
static gboolean make_seekable(Source *source, GError **error) {
  if (source->archive)
    source->reading.path = source->copy = cas_archive_copy_out(source->archive, error);
  return source->reading.path != NULL;
}

CasSourceKind cas_source_kind(const char *source) {
  g_auto(Source) opened = {.reading = {source, .options = &(CasReadOptions){0}}};
  if (g_str_has_prefix(source, CAS_SAMPLE_PREFIX) ||
      (open_source(&opened, NULL) && opened.format.read))
    return CAS_SOURCE_OTHER;
  return opened.format.workbook ? CAS_SOURCE_WORKBOOK : CAS_SOURCE_TEXT;
}

GStrv cas_source_sheets(const char *source) {
  g_auto(Source) opened = {.reading = {source, .options = &(CasReadOptions){0}}};
  GStrv names = open_source(&opened, NULL) && opened.format.workbook && make_seekable(&opened, NULL)
                    ? cas_workbook_sheet_names(&opened.reading, opened.format.workbook)
                    : NULL;
  return names ? names : g_new0(char *, 1);
}

static gboolean check_supported(const char *name, GError **error) {
  static const struct {
    const char *extension, *advice;
  } others[] = {
      {".xlsb", N_("Excel’s binary .xlsb format is not supported. Save the file as .xlsx or CSV.")},
      {".pkl", N_("This is a Python pickle, which is not supported.")},
      {".pickle", N_("This is a Python pickle, which is not supported.")},
      {".parquet", N_("Parquet is not supported. Save the data as CSV or .npz.")},
      {".json", N_("JSON is not supported. Save the data as CSV.")},
      {".7z", N_("This kind of archive is not supported. Unpack it first.")},
      {".rar", N_("This kind of archive is not supported. Unpack it first.")},
      {".zst", N_("This kind of archive is not supported. Unpack it first.")},
      {".Z", N_("This kind of archive is not supported. Unpack it first.")},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(others); i++)
    if (cas_file_has_extension(name, others[i].extension))
      return cas_fail(error, CAS_ERROR_DATA, "%s", _(others[i].advice));
  return TRUE;
}

static gboolean read_text(const Source *source, GError **error) {
  const CasReading *reading = &source->reading;
  g_autoptr(CasLines) lines = cas_lines_open(reading, (GInputStream *)source->archive, error);
  if (!lines)
    return FALSE;
  CasTextReader *read = source->format.read_text;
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
  g_auto(Source) source = {.reading = *reading};
  if (!open_source(&source, error))
    return FALSE;
  if (source.format.workbook)
    return make_seekable(&source, error) &&
           cas_read_workbook(&source.reading, source.format.workbook, error);
  if (source.format.read)
    return make_seekable(&source, error) && source.format.read(&source.reading, error);
  if (!check_supported(source.name, error))
    return FALSE;
  gboolean done = read_text(&source, error);
  return source.archive ? cas_archive_check_damage(source.archive, error) && done : done;
}
