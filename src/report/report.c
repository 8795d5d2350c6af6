#include "report/report.h"

#include "core/error.h"
#include "core/file.h"
#include "report/sections.h"

/* The name of the maker stands within this many bytes of the start of an HTML file. */
#define HEAD_SIZE 200

gboolean cas_report_names_a_file(const char *path) {
  return cas_file_has_extension(path, ".html") || cas_file_has_extension(path, ".htm") ||
         cas_file_has_extension(path, ".pdf");
}

static gboolean holds(const char *bytes, gsize size, const char *text) {
  gsize length = strlen(text);
  for (gsize at = 0; at + length <= size; at++)
    if (bytes[at] == *text && memcmp(bytes + at, text, length) == 0)
      return TRUE;
  return FALSE;
}

gboolean cas_is_report_file(const char *path) {
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
  gsize size = file ? g_mapped_file_get_length(file) : 0;
  if (size < HEAD_SIZE)
    return FALSE;
  const char *bytes = g_mapped_file_get_contents(file);
  if (memcmp(bytes, "%PDF", 4) == 0)
    return holds(bytes, size, "/Creator (" CAS_REPORT_MAKER ")");
  return holds(bytes, HEAD_SIZE, "name=\"generator\" content=\"" CAS_REPORT_MAKER "\"");
}

static gboolean check_name(const char *path, GError **error) {
  return cas_report_names_a_file(path) ||
         cas_fail(error, CAS_ERROR_USAGE, _("A report’s file name must end in .html or .pdf."));
}

static gboolean write_document(const CasDocument *document, const char *path,
                               GCancellable *cancellable, GError **error) {
  g_autoptr(GBytes) bytes =
      (cas_file_has_extension(path, ".pdf") ? cas_document_to_pdf
                                            : cas_document_to_html)(document, cancellable, error);
  return bytes &&
         cas_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean cas_report_write_study(const CasStudy *study, const char *path, gboolean greyscale,
                                GCancellable *cancellable, GError **error) {
  g_autoptr(CasDocument) document =
      check_name(path, error) ? cas_study_document(study, greyscale) : NULL;
  return document && write_document(document, path, cancellable, error);
}

gboolean cas_report_write_card(const CasRun *run, const char *path, gboolean greyscale,
                               GCancellable *cancellable, GError **error) {
  g_autoptr(CasDocument) document =
      check_name(path, error) ? cas_model_card(run, greyscale, cancellable, error) : NULL;
  return document && write_document(document, path, cancellable, error);
}
