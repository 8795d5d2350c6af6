#include "data/formats/xlsx-package.h"

#include "data/formats/xml.h"

#include <string.h>

#define ESCAPE_LENGTH 7
#define MAX_RELATIONS_BYTES 4000000 /* enough for the most sheets */
#define MAX_LIST_BYTES 100000000    /* of sheets and names, or of styles */

typedef struct {
  CasWorkbook *book;
  char *main_entry;
  GHashTable *sheet_entries; /* by relationship id */
} Package;

static char *resolve(const char *source, const char *target) {
  g_autofree char *folder = g_path_get_dirname(source);
  g_autofree char *base = g_strconcat("/", folder, NULL);
  g_autofree char *path = g_canonicalize_filename(target, base);
  return g_strdup(path + 1);
}

static gboolean start_relation(gpointer data, const CasXmlTag *tag, G_GNUC_UNUSED GError **error) {
  Package *package = data;
  CasWorkbook *book = package->book;
  const char *type = cas_xml_attribute(tag, "Type");
  char *entry =
      resolve(package->main_entry ? package->main_entry : "", cas_xml_attribute(tag, "Target"));
  if (g_str_has_suffix(type, "/officeDocument") && !package->main_entry)
    package->main_entry = entry;
  else if (g_str_has_suffix(type, "/sharedStrings") && !book->strings_entry)
    book->strings_entry = entry;
  else if (g_str_has_suffix(type, "/styles") && !book->styles_entry)
    book->styles_entry = entry;
  else if (g_str_has_suffix(type, "/worksheet"))
    g_hash_table_insert(package->sheet_entries, g_strdup(cas_xml_attribute(tag, "Id")), entry);
  else
    g_free(entry);
  return TRUE;
}

static gboolean start_book(gpointer data, const CasXmlTag *tag, GError **error) {
  Package *package = data;
  const char *system = cas_xml_attribute(tag, "date1904");
  package->book->styles->counts_from_1904 |= *system == '1' || *system == 't';
  CasWorksheet sheet = {
      (char *)cas_xml_attribute(tag, "name"),
      strstr(cas_xml_attribute(tag, "state"), "idden") != NULL,
      .entry = g_hash_table_lookup(package->sheet_entries, cas_xml_attribute(tag, "id"))};
  return !cas_xml_is(tag, "sheet") || !sheet.entry ||
         cas_workbook_add_sheet(package->book, sheet, error);
}

gboolean cas_xlsx_list_sheets(CasWorkbook *book, GError **error) {
  g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  Package package = {book, NULL, entries};
  const CasXmlHandler relations = {start_relation, .limit = MAX_RELATIONS_BYTES};
  gboolean found = cas_xml_parse(book->reading, "_rels/.rels", relations, &package, error);
  g_autofree char *main_entry = package.main_entry;
  if (!found || !main_entry)
    return found;
  g_autofree char *name = g_path_get_basename(main_entry);
  g_autofree char *relative = g_strdup_printf("_rels/%s.rels", name);
  g_autofree char *relations_entry = resolve(main_entry, relative);
  return cas_xml_parse(book->reading, relations_entry, relations, &package, error) &&
         cas_xml_parse(book->reading, main_entry,
                       (CasXmlHandler){start_book, .limit = MAX_LIST_BYTES}, &package, error);
}

static gboolean is_escape(const char *text) {
  return text[0] == '_' && text[1] == 'x' && g_ascii_isxdigit(text[2]) &&
         g_ascii_isxdigit(text[3]) && g_ascii_isxdigit(text[4]) && g_ascii_isxdigit(text[5]) &&
         text[ESCAPE_LENGTH - 1] == '_';
}

static gunichar2 escaped_unit(const char *text) {
  return is_escape(text) ? g_ascii_strtoull(text + 2, NULL, 16) : 0;
}

gboolean cas_xlsx_append_text(GString *cell, const char *text, GError **error) {
  while (*text) {
    if (!is_escape(text)) {
      g_string_append_c(cell, *text++);
      continue;
    }
    gunichar2 units[] = {escaped_unit(text), escaped_unit(text + ESCAPE_LENGTH)};
    gsize taken = cas_append_utf16(cell, units, G_N_ELEMENTS(units));
    text += taken * ESCAPE_LENGTH;
  }
  return cell->len <= CAS_MAX_CELL_BYTES || cas_refuse_long_cell(error);
}

typedef struct {
  CasWorkbook *book;
  GString *text;
  gboolean phonetic; /* within a reading aid, which is no part of the text */
  gboolean in_cell_styles;
} Shared;

static gboolean start_string(gpointer data, const CasXmlTag *tag, G_GNUC_UNUSED GError **error) {
  ((Shared *)data)->phonetic |= cas_xml_is(tag, "rPh");
  return TRUE;
}

static gboolean end_string(gpointer data, const CasXmlTag *tag, GError **error) {
  Shared *shared = data;
  shared->phonetic &= !cas_xml_is(tag, "rPh");
  if (cas_xml_is(tag, "t") && !shared->phonetic)
    return cas_xlsx_append_text(shared->text, tag->text, error);
  if (!cas_xml_is(tag, "si"))
    return TRUE;
  gboolean added = cas_workbook_add_string(shared->book, shared->text->str, error);
  g_string_truncate(shared->text, 0);
  return added;
}

static gboolean start_style(gpointer data, const CasXmlTag *tag, G_GNUC_UNUSED GError **error) {
  Shared *shared = data;
  CasStyles *styles = shared->book->styles;
  if (cas_xml_is(tag, "numFmt"))
    cas_styles_add_format(styles, cas_xml_count(tag, "numFmtId"),
                          cas_xml_attribute(tag, "formatCode"));
  if (g_str_has_prefix(tag->name, "cell"))
    shared->in_cell_styles = cas_xml_is(tag, "cellXfs");
  if (shared->in_cell_styles && cas_xml_is(tag, "xf"))
    cas_styles_add(styles, cas_xml_count(tag, "numFmtId"));
  return TRUE;
}

gboolean cas_xlsx_load_shared(CasWorkbook *book, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  Shared shared = {book, .text = text};
  return (!book->strings_entry ||
          cas_xml_parse(book->reading, book->strings_entry,
                        (CasXmlHandler){start_string, .end = end_string}, &shared, error)) &&
         (!book->styles_entry ||
          cas_xml_parse(book->reading, book->styles_entry,
                        (CasXmlHandler){start_style, .limit = MAX_LIST_BYTES}, &shared, error));
}
