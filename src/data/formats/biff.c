#include "data/formats/biff.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/formats/grid.h"

#include <gsf/gsf.h>
#include <string.h>

#define COMPOUND_MAGIC "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
#define CONTINUE 0x003C
#define HEADER_BYTES 4
#define MEMORY_A_BYTE 12 /* for the records, the strings and the cells of one sheet */

enum { WIDE = 1, PHONETIC = 4, RICH = 8 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsfInput, g_object_unref)

static void say_nothing(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                        G_GNUC_UNUSED const char *message, G_GNUC_UNUSED gpointer data) {}

/* libgsf logs the damage that it finds, besides failing. */
static gpointer silence_libgsf(G_GNUC_UNUSED gpointer data) {
  g_log_set_handler("libgsf:msole", G_LOG_LEVEL_MASK | G_LOG_FLAG_FATAL, say_nothing, NULL);
  return NULL;
}

/* Many programs give their exports this extension, since Excel then opens them. */
static const char *describe_impostor(const char *head) {
  if (g_str_has_prefix(head, "PK\3\4"))
    return _("The file is named .xls, but it is a zip archive, as an .xlsx or .ods workbook is. "
             "Give it its true extension.");
  if (head[0] == 0x09 && head[1] >= 0 && head[1] <= 4)
    return _("The workbook is from Excel 4 or older. Save it as .xlsx or CSV.");
  head += g_str_has_prefix(head, "\ufeff") ? strlen("\ufeff") : 0;
  if (head[strspn(head, " \t\r\n")] == '<' || g_str_has_prefix(head, "MIME-Version"))
    return _("The file is named .xls, but it is a web page (HTML) or XML. Open it in a spreadsheet "
             "program and save it as .xlsx or CSV.");
  return _("The file is named .xls, but it is not an Excel workbook. If it is text, rename it to "
           ".csv.");
}

static GBytes *read_whole(GsfInput *input, GError **error) {
  gsize size = gsf_input_size(input);
  if (!cas_check_unpacked(size, error) || !cas_memory_require(MEMORY_A_BYTE * (double)size, error))
    return NULL;
  g_autofree guint8 *bytes = g_malloc(size + 1);
  if (!gsf_input_seek(input, 0, G_SEEK_SET) && gsf_input_read(input, size, bytes))
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
  cas_refuse_damaged_workbook(error);
  return NULL;
}

/* gsf_infile_child_by_name() would print a warning for a damaged stream. */
static GsfInput *open_stream(GsfInput *folder, const char *name) {
  return GSF_INFILE_CLASS(G_OBJECT_GET_CLASS(folder))
      ->child_by_name(GSF_INFILE(folder), name, NULL);
}

/* The records are one stream of a compound file, which is a small file system. */
static GBytes *read_compound(GsfInput *file, GError **error) {
  g_autoptr(GsfInput) folder = (GsfInput *)gsf_infile_msole_new(file, NULL);
  for (const char *const *name = (const char *[]){"Workbook", "WORKBOOK", "workbook", "Book",
                                                  "BOOK", "book", "EncryptedPackage", NULL};
       folder && *name; name++) {
    g_autoptr(GsfInput) stream = open_stream(folder, *name);
    if (stream && !name[1]) {
      cas_refuse_locked_workbook(error);
      return NULL;
    }
    if (stream)
      return read_whole(stream, error);
  }
  cas_error_set(error, CAS_ERROR_DATA,
                _("The file is damaged or cut short, or it is not an Excel workbook."));
  return NULL;
}

GBytes *cas_biff_load(const char *path, GError **error) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, silence_libgsf, NULL);
  g_autoptr(GsfInput) file = gsf_input_stdio_new(path, error);
  if (!file)
    return NULL;
  char head[256] = "";
  gsf_input_read(file, MIN(gsf_input_size(file), (gsf_off_t)sizeof head - 1), (guint8 *)head);
  if (g_str_has_prefix(head, COMPOUND_MAGIC))
    return read_compound(file, error);
  if (GSF_LE_GET_GUINT16(head) == CAS_BIFF_BOF)
    return read_whole(file, error);
  cas_error_set(error, CAS_ERROR_DATA, "%s",
                gsf_input_size(file) > 0 ? describe_impostor(head) : _("The file is empty."));
  return NULL;
}

CasBiff cas_biff_at(GBytes *records, gsize offset, int codepage) {
  gsize size = g_bytes_get_size(records);
  offset = MIN(offset, size);
  return (CasBiff){g_bytes_get_data(records, NULL), size, offset, offset, .codepage = codepage};
}

/* Of the record that follows; 0 if there is no whole one. */
static guint peek_type(const CasBiff *biff) {
  const guint8 *header = biff->bytes + biff->end;
  gsize left = biff->size - biff->end;
  return left >= HEADER_BYTES && left - HEADER_BYTES >= GSF_LE_GET_GUINT16(header + 2)
             ? GSF_LE_GET_GUINT16(header)
             : 0;
}

static void enter_record(CasBiff *biff) {
  biff->at = biff->end + HEADER_BYTES;
  biff->end = biff->at + GSF_LE_GET_GUINT16(biff->bytes + biff->end + 2);
}

gboolean cas_biff_next(CasBiff *biff) {
  biff->type = peek_type(biff);
  biff->damaged |= biff->type == 0;
  if (!biff->damaged)
    enter_record(biff);
  return !biff->damaged;
}

gboolean cas_biff_has_more(CasBiff *biff) {
  while (biff->at == biff->end && peek_type(biff) == CONTINUE)
    enter_record(biff);
  return biff->at < biff->end;
}

guint64 cas_biff_unsigned(CasBiff *biff, int n_bytes) {
  guint64 value = 0;
  for (int i = 0; i < n_bytes; i++) {
    biff->damaged |= !cas_biff_has_more(biff);
    if (biff->damaged)
      return 0;
    value |= (guint64)biff->bytes[biff->at++] << (8 * i);
  }
  return value;
}

static char *name_codepage(int codepage) {
  if (codepage == 10000 || codepage == 32768)
    return g_strdup("MACINTOSH");
  return g_strdup_printf("CP%d", codepage == 1200 || codepage == 32769 ? 1252 : codepage);
}

static char *read_old_string(CasBiff *biff, gsize length) {
  g_autofree char *bytes = g_malloc(length + 1);
  for (gsize i = 0; i < length; i++)
    bytes[i] = (char)cas_biff_unsigned(biff, 1);
  g_autofree char *encoding = name_codepage(biff->codepage);
  char *text = g_convert(bytes, (gssize)length, "UTF-8", encoding, NULL, NULL, NULL);
  biff->damaged |= !text;
  return text ? text : g_strdup("");
}

char *cas_biff_string(CasBiff *biff, int length_bytes) {
  gsize length = cas_biff_unsigned(biff, length_bytes);
  if (biff->codepage)
    return read_old_string(biff, length);
  guint flags = length > 0 || cas_biff_has_more(biff) ? cas_biff_unsigned(biff, 1) : 0;
  guint64 trailing = flags & RICH ? 4 * cas_biff_unsigned(biff, 2) : 0;
  trailing += flags & PHONETIC ? cas_biff_unsigned(biff, 4) : 0;
  g_autofree gunichar2 *units = g_new0(gunichar2, length + 1);
  for (gsize i = 0; i < length && !biff->damaged; i++) {
    /* Each Continue record says anew how wide the characters are. */
    if (biff->at == biff->end)
      flags = cas_biff_unsigned(biff, 1);
    units[i] = cas_biff_unsigned(biff, flags & WIDE ? 2 : 1);
  }
  for (; trailing > 0 && !biff->damaged; trailing--)
    cas_biff_unsigned(biff, 1);
  GString *text = g_string_sized_new(length);
  for (gsize i = 0; i < length;)
    i += cas_append_utf16(text, units + i, length - i);
  return g_string_free(text, FALSE);
}
