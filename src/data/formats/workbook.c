#include "data/formats/workbook.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/formats/xml.h"

#include <math.h>
#include <string.h>

#define SECONDS_A_DAY 86400
#define DAYS_TO_1970 25569 /* from the day before serial 1, were 1900 a leap year */
#define DAYS_TO_1904 1462
#define FALSE_LEAP_DAY 60
#define MAX_SERIAL 2958465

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

static void start_relation(gpointer data, G_GNUC_UNUSED const char *element,
                           const CasXmlAttributes *attributes) {
  Package *package = data;
  CasWorkbook *book = package->book;
  const char *type = cas_xml_attribute(attributes, "Type");
  char *entry = resolve(package->main_entry ? package->main_entry : "",
                        cas_xml_attribute(attributes, "Target"));
  if (g_str_has_suffix(type, "/officeDocument") && !package->main_entry)
    package->main_entry = entry;
  else if (g_str_has_suffix(type, "/sharedStrings") && !book->strings_entry)
    book->strings_entry = entry;
  else if (g_str_has_suffix(type, "/styles") && !book->styles_entry)
    book->styles_entry = entry;
  else if (g_str_has_suffix(type, "/worksheet"))
    g_hash_table_insert(package->sheet_entries, g_strdup(cas_xml_attribute(attributes, "Id")),
                        entry);
  else
    g_free(entry);
}

static void start_book(gpointer data, const char *element, const CasXmlAttributes *attributes) {
  Package *package = data;
  const char *entry =
      g_hash_table_lookup(package->sheet_entries, cas_xml_attribute(attributes, "id"));
  const char *system = cas_xml_attribute(attributes, "date1904");
  package->book->counts_from_1904 |= *system == '1' || *system == 't';
  if (!g_str_equal(element, "sheet") || !entry)
    return;
  CasWorksheet sheet = {g_strdup(cas_xml_attribute(attributes, "name")), g_strdup(entry),
                        strstr(cas_xml_attribute(attributes, "state"), "idden") != NULL};
  g_array_append_val(package->book->sheets, sheet);
}

static void clear_sheet(gpointer data) {
  CasWorksheet *sheet = data;
  g_free(sheet->name);
  g_free(sheet->entry);
}

CasWorkbook *cas_workbook_open(const CasReading *reading, GError **error) {
  g_autoptr(CasWorkbook) book = g_new(CasWorkbook, 1);
  *book = (CasWorkbook){reading, g_array_new(FALSE, FALSE, sizeof(CasWorksheet)),
                        .strings = g_ptr_array_new_with_free_func(g_free),
                        .date_styles = g_byte_array_new()};
  g_array_set_clear_func(book->sheets, clear_sheet);
  g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  Package package = {book, NULL, entries};
  const CasXmlHandler relations = {.start = start_relation};
  gboolean found = cas_xml_parse(reading, "_rels/.rels", relations, &package, error);
  g_autofree char *main_entry = package.main_entry;
  g_autofree char *name = g_path_get_basename(main_entry ? main_entry : "");
  g_autofree char *relative = g_strdup_printf("_rels/%s.rels", name);
  g_autofree char *relations_entry = main_entry ? resolve(main_entry, relative) : NULL;
  if (!found ||
      (main_entry && (!cas_xml_parse(reading, relations_entry, relations, &package, error) ||
                      !cas_xml_parse(reading, main_entry, (CasXmlHandler){.start = start_book},
                                     &package, error))))
    return NULL;
  if (book->sheets->len > 0)
    return g_steal_pointer(&book);
  cas_error_set(error, CAS_ERROR_DATA, _("The file holds no worksheet."));
  return NULL;
}

void cas_workbook_free(CasWorkbook *book) {
  g_array_unref(book->sheets);
  g_free(book->strings_entry);
  g_free(book->styles_entry);
  g_ptr_array_unref(book->strings);
  g_byte_array_unref(book->date_styles);
  g_free(book);
}

typedef struct {
  CasWorkbook *book;
  GString *text;
  gboolean phonetic; /* within a reading aid, which is no part of the text */
  gsize total;
  GHashTable *formats; /* a custom number format's id -> 1 + whether it shows a date */
  gboolean in_cell_styles;
} Shared;

static void start_string(gpointer data, const char *element,
                         G_GNUC_UNUSED const CasXmlAttributes *attributes) {
  ((Shared *)data)->phonetic |= g_str_equal(element, "rPh");
}

static gboolean end_string(gpointer data, const char *element, const char *text, GError **error) {
  Shared *shared = data;
  shared->phonetic &= !g_str_equal(element, "rPh");
  if (g_str_equal(element, "t") && !shared->phonetic)
    return cas_xml_append_text(shared->text, text, error);
  if (!g_str_equal(element, "si"))
    return TRUE;
  gsize before = shared->total;
  shared->total += shared->text->len + 4 * sizeof(gpointer);
  g_ptr_array_add(shared->book->strings, g_strdup(shared->text->str));
  g_string_truncate(shared->text, 0);
  return g_bit_storage(before) == g_bit_storage(shared->total) ||
         cas_memory_require(2.0 * (double)shared->total, error);
}

/* Letters in quotes, in brackets or after a backslash are not part of the pattern. */
static gboolean shows_date(const char *code) {
  g_autoptr(GRegex) literal = g_regex_new("\"[^\"]*\"|\\[[^]]*\\]|[\\\\_*].", 0, 0, NULL);
  g_autofree char *pattern = g_regex_replace_literal(literal, code, -1, 0, "", 0, NULL);
  return pattern && strpbrk(pattern, "dmyhsDMYHS") && !strchr(pattern, '#') &&
         !g_str_has_prefix(pattern, "Standard");
}

static void start_style(gpointer data, const char *element, const CasXmlAttributes *attributes) {
  Shared *shared = data;
  const char *id = cas_xml_attribute(attributes, "numFmtId");
  if (g_str_equal(element, "numFmt") && shared->book->date_styles->len == 0)
    g_hash_table_insert(
        shared->formats, g_strdup(id),
        GINT_TO_POINTER(1 + shows_date(cas_xml_attribute(attributes, "formatCode"))));
  if (g_str_has_prefix(element, "cell"))
    shared->in_cell_styles = g_str_equal(element, "cellXfs");
  if (!shared->in_cell_styles || !g_str_equal(element, "xf"))
    return;
  int custom = GPOINTER_TO_INT(g_hash_table_lookup(shared->formats, id));
  guint64 n = g_ascii_strtoull(id, NULL, 10);
  gboolean built_in =
      (n >= 14 && n <= 22) || (n >= 27 && n <= 36) || (n >= 45 && n <= 47) || (n >= 50 && n <= 58);
  g_byte_array_append(shared->book->date_styles, &(guint8){custom ? custom - 1 : built_in}, 1);
}

gboolean cas_workbook_load_shared(CasWorkbook *book, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GHashTable) formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Shared shared = {book, text, .formats = formats};
  return (!book->strings_entry ||
          cas_xml_parse(book->reading, book->strings_entry,
                        (CasXmlHandler){start_string, end_string}, &shared, error)) &&
         (!book->styles_entry ||
          cas_xml_parse(book->reading, book->styles_entry, (CasXmlHandler){.start = start_style},
                        &shared, error));
}

char *cas_workbook_date(const CasWorkbook *book, double serial) {
  if (!(fabs(serial) <= MAX_SERIAL))
    return NULL;
  int shift = book->counts_from_1904 ? DAYS_TO_1904 : serial >= 1 && serial < FALSE_LEAP_DAY;
  gint64 seconds = llround((serial + shift - DAYS_TO_1970) * SECONDS_A_DAY);
  g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(seconds);
  const char *format = seconds % SECONDS_A_DAY == 0 ? "%F" : "%F %T";
  return moment ? g_date_time_format(moment, serial >= 0 && serial < 1 ? "%T" : format) : NULL;
}
