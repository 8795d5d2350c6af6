#include "data/formats/xml.h"

#include "core/error.h"
#include "core/zip.h"

#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"
#define ESCAPE_LENGTH 7
#define MAX_DEPTH 100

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
  parse->since_tag = 0;
  g_string_truncate(parse->text, 0);
  if (++parse->depth > MAX_DEPTH)
    cas_error_set(error, CAS_ERROR_DATA, _("The workbook is damaged."));
  else
    parse->handler.start(parse->data, local_name(element), &(CasXmlAttributes){names, values});
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, const char *element, gpointer data,
                   GError **error) {
  Parse *parse = data;
  parse->depth--;
  if (parse->handler.end)
    parse->handler.end(parse->data, local_name(element), parse->text->str, error);
  g_string_truncate(parse->text, 0);
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                    gpointer data, G_GNUC_UNUSED GError **error) {
  g_string_append_len(((Parse *)data)->text, text, (gssize)length);
}

static gboolean parse_entry(const CasReading *reading, const char *entry, CasXmlHandler handler,
                            gpointer data, GError **error) {
  static const GMarkupParser parser = {on_start, on_end, on_text, NULL, NULL};
  g_autoptr(CasZipStream) stream =
      cas_zip_open(reading->path, entry, CAS_MAX_UNPACKED_BYTES, error);
  g_autoptr(GString) text = g_string_new(NULL);
  Parse parse = {handler, data, .text = text};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &parse, NULL);
  char block[1 << 16];
  for (gboolean first = TRUE; stream; first = FALSE) {
    gssize size = cas_zip_read(stream, block, sizeof block, error);
    if (size <= 0)
      return size == 0 && g_markup_parse_context_end_parse(context, error);
    int mark = first && size > 3 && memcmp(block, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    parse.since_tag += size;
    if (parse.since_tag > CAS_MAX_LINE_BYTES)
      return cas_fail(error, CAS_ERROR_DATA, _("A cell is past the limit of %d bytes."),
                      CAS_MAX_CELL_BYTES);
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

const char *cas_xml_attribute(const CasXmlAttributes *attributes, const char *name) {
  for (int i = 0; attributes->names[i]; i++)
    if (g_str_equal(local_name(attributes->names[i]), name))
      return attributes->values[i];
  return "";
}

gboolean cas_xml_append_text(GString *cell, const char *text, GError **error) {
  while (*text) {
    if (text[0] == '_' && text[1] == 'x' && strspn(text + 2, "0123456789ABCDEFabcdef") == 4 &&
        text[ESCAPE_LENGTH - 1] == '_') {
      gunichar character = g_ascii_strtoull(text + 2, NULL, 16);
      g_string_append_unichar(cell, g_unichar_isprint(character) ? character : ' ');
      text += ESCAPE_LENGTH;
    } else {
      g_string_append_c(cell, *text++);
    }
  }
  return cell->len <= CAS_MAX_CELL_BYTES ||
         cas_fail(error, CAS_ERROR_DATA, _("A cell is past the limit of %d bytes."),
                  CAS_MAX_CELL_BYTES);
}
