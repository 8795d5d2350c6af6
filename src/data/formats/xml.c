#include "data/formats/xml.h"

#include "core/error.h"
#include "core/zip.h"
#include "data/formats/grid.h"

#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"
#define MAX_DEPTH 100
#define MAX_BYTES_BETWEEN_TAGS (8 * (gsize)CAS_MAX_CELL_BYTES)

typedef struct {
  CasXmlHandler handler;
  gpointer data;
  GString *text;
  gsize since_tag; /* bytes, which GMarkup holds */
  int depth;
} Parse;

static const char *local_name(const char *name) {
  const char *colon = strchr(name, ':');
  return colon ? colon + 1 : name;
}

static void on_start(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                     const char **names, const char **values, gpointer data, GError **error) {
  Parse *parse = data;
  CasXmlTag tag = {local_name(element), ++parse->depth, parse->text->str, names, values};
  if (parse->depth > MAX_DEPTH)
    cas_refuse_damaged_workbook(error);
  else
    parse->handler.start(parse->data, &tag, error);
  parse->since_tag = 0;
  g_string_truncate(parse->text, 0);
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, const char *element, gpointer data,
                   GError **error) {
  Parse *parse = data;
  CasXmlTag tag = {local_name(element), parse->depth--, .text = parse->text->str};
  if (parse->handler.end)
    parse->handler.end(parse->data, &tag, error);
  g_string_truncate(parse->text, 0);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                    gpointer data, G_GNUC_UNUSED GError **error) {
  g_string_append_len(((Parse *)data)->text, text, (gssize)length);
}

static gboolean parse_entry(const CasReading *reading, const char *entry, CasXmlHandler handler,
                            gpointer data, GError **error) {
  static const GMarkupParser parser = {on_start, on_end, on_text, NULL, NULL};
  g_autoptr(CasZipStream) stream = cas_zip_open(
      reading->path, entry, handler.limit ? handler.limit : CAS_MAX_UNPACKED_BYTES, error);
  g_autoptr(GString) text = g_string_new(NULL);
  Parse parse = {handler, data, .text = text};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &parse, NULL);
  char block[1 << 16];
  for (gboolean first = TRUE; stream; first = FALSE) {
    if (handler.done && *handler.done)
      return TRUE;
    gssize size = cas_zip_read(stream, block, sizeof block, error);
    if (size <= 0)
      return size == 0 && g_markup_parse_context_end_parse(context, error);
    int mark = first && size > 3 && memcmp(block, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    parse.since_tag += size;
    if (parse.since_tag > MAX_BYTES_BETWEEN_TAGS)
      return cas_refuse_long_cell(error);
    if (!g_markup_parse_context_parse(context, block + mark, size - mark, error) ||
        !cas_reading_advance(reading, cas_zip_fraction(stream), error))
      return FALSE;
  }
  return FALSE;
}

gboolean cas_xml_parse(const CasReading *reading, const char *entry, CasXmlHandler handler,
                       gpointer data, GError **error) {
  g_autoptr(GError) failure = NULL;
  if (parse_entry(reading, entry, handler, data, &failure))
    return TRUE;
  if (failure->domain == G_MARKUP_ERROR)
    return cas_fail(error, CAS_ERROR_DATA, _("The workbook is damaged, in %s: %s"), entry,
                    failure->message);
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

const char *cas_xml_attribute(const CasXmlTag *tag, const char *name) {
  gboolean prefixed = strchr(name, ':') != NULL;
  for (int i = 0; tag->names[i]; i++)
    if (g_str_equal(prefixed ? tag->names[i] : local_name(tag->names[i]), name))
      return tag->values[i];
  return "";
}

int cas_xml_count(const CasXmlTag *tag, const char *name) {
  guint64 count = g_ascii_strtoull(cas_xml_attribute(tag, name), NULL, 10);
  return (int)MIN(count, G_MAXINT);
}
