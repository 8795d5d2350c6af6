/* A document as one page of HTML, with its figures inline. It has no script and loads nothing. */
#include "core/error.h"
#include "report/document.h"

#define MM_PER_PIXEL (25.4 / 96)
/* A cell of more characters than this may wrap. */
#define LONG_CELL 22

static const char style[] =
    ":root{color-scheme:light}"
    "body{font:16px/1.5 Cantarell,system-ui,sans-serif;color:#1d1d20;background:#fff;"
    "max-width:53rem;margin:2.5rem auto;padding:0 1.2rem;overflow-wrap:anywhere}"
    "h1{font-size:1.9rem;line-height:1.2;margin:0}"
    "h2{font-size:1.3rem;margin:2rem 0 .6rem;padding-bottom:.2rem;border-bottom:1px solid #d8d8dc}"
    "h3{font-size:1.05rem;margin:1.4rem 0 .4rem}"
    "h2,h3,.caption{break-after:avoid}"
    "header p{color:#5c5c64;margin:.4rem 0 0}"
    ".answer{font-size:1.1rem;background:#eef4fa;border-left:4px solid #0072b2;"
    "padding:.8rem 1rem;margin:1.4rem 0}"
    ".grey{filter:grayscale(1)}"
    ".small,figcaption{font-size:.85rem;color:#5c5c64}"
    ".small{margin:.4rem 0}"
    "figcaption b,.caption{color:#1d1d20}"
    ".caption{font-size:.9rem;font-weight:bold;margin:1.3rem 0 .3rem}"
    ".scroll{overflow-x:auto}"
    "table{border-collapse:collapse;width:100%;font-size:.86rem;overflow-wrap:normal;"
    "font-variant-numeric:tabular-nums;border:solid #1d1d20;border-width:1.5px 0}"
    "th,td{padding:.25rem .4rem;text-align:left;vertical-align:top}"
    "th{border-bottom:1px solid #1d1d20;vertical-align:bottom}"
    ".shaded{background:#f5f5f7}"
    ".n{text-align:right}td{white-space:nowrap}td.long{white-space:normal}"
    ".figures{display:flex;flex-wrap:wrap;gap:1rem;margin:1.2rem 0}"
    "figure{flex:1 1 15rem;min-width:0;margin:0;break-inside:avoid}"
    "svg{display:block;width:100%;height:auto}"
    "dl{display:grid;grid-template-columns:fit-content(25%) 1fr;gap:.3rem 1rem;font-size:.92rem}"
    "dt{font-weight:bold}dd{margin:0;white-space:pre-line}"
    "li{margin:.25rem 0}ol{font-size:.92rem}"
    "pre{font:.85rem/1.45 'DejaVu Sans Mono',monospace;background:#f5f5f7;padding:.7rem .9rem;"
    "overflow-x:auto}"
    "@media print{body{margin:0;max-width:none;font-size:10pt}pre{white-space:pre-wrap}}";

/* Every argument of the format is escaped. */
G_GNUC_PRINTF(2, 3) static void put(GString *html, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
  va_end(arguments);
  g_string_append(html, markup);
}

static void put_list(GString *html, const CasBlock *block, const char *tag) {
  put(html, "<%s>\n", tag);
  for (guint i = 0; i < block->texts->len; i++) {
    const char *item = block->kind != CAS_BLOCK_FACTS ? "li" : i % 2 ? "dd" : "dt";
    put(html, "<%s>%s</%s>\n", item, (const char *)block->texts->pdata[i], item);
  }
  put(html, "</%s>\n", tag);
}

static void put_table(GString *html, const CasTextTable *table) {
  g_autofree gboolean *is_numeric = g_new(gboolean, table->n_columns);
  for (int column = 0; column < table->n_columns; column++)
    is_numeric[column] = cas_text_table_is_numeric(table, column);
  put(html, "<p class=\"caption\">%s</p>\n<div class=\"scroll\"><table aria-label=\"%s\">\n<thead>",
      table->title, table->title);
  gboolean is_shaded = FALSE;
  for (int row = 0; row < cas_text_table_rows(table); row++) {
    const char *tag = row == 0 ? "th" : "td";
    is_shaded ^= cas_row_starts_group(table, row);
    g_string_append(html, is_shaded ? "<tr class=\"shaded\">" : "<tr>");
    for (int column = 0; column < table->n_columns; column++) {
      const char *text = cas_text_table_cell(table, row, column)->text;
      put(html,
          is_numeric[column]                   ? "<%s class=\"n\">%s</%s>"
          : cas_text_columns(text) > LONG_CELL ? "<%s class=\"long\">%s</%s>"
                                               : "<%s>%s</%s>",
          tag, text, tag);
    }
    g_string_append(html, row == 0 ? "</tr></thead>\n<tbody>\n" : "</tr>\n");
  }
  g_string_append(html, "</tbody></table></div>\n");
  for (guint i = 0; i < table->notes->len; i++)
    put(html, "<p class=\"small\">%s</p>\n", (const char *)table->notes->pdata[i]);
}

/* Cairo draws letters as outlines, so the drawing holds no text. Its ids start again in each
 * figure, and need a prefix to share a page. */
static void put_svg(GString *html, GBytes *bytes, const char *title, int number) {
  g_autofree char *file = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  const char *view = strstr(file, "viewBox=");
  g_autoptr(GRegex) id = g_regex_new(" id=\"|href=\"#|url\\(#", G_REGEX_RAW, 0, NULL);
  g_autofree char *prefix = g_strdup_printf("\\0f%d-", number);
  g_autofree char *svg = g_regex_replace(id, view ? view : "></svg>", -1, 0, prefix, 0, NULL);
  put(html, "<svg role=\"img\" aria-label=\"%s\" ", title);
  g_string_append(html, svg);
}

static gboolean put_figures(GString *html, const CasDocument *document, const CasBlock *block,
                            int *number, GError **error) {
  if (block->plates->len == 0)
    return TRUE;
  double factor = MM_PER_PIXEL / cas_plate_scale(block);
  CasPage page = {factor * cas_plate_width(block, CAS_TEXT_WIDTH), factor * block->height,
                  CAS_USUAL_DPI, document->greyscale, .untitled = TRUE};
  g_string_append(html, "<div class=\"figures\">\n");
  for (guint i = 0; i < block->plates->len; i++) {
    const CasPlate *plate = &g_array_index(block->plates, CasPlate, i);
    g_autoptr(GBytes) svg = cas_figure_render(plate->figure, &plate->scene, &page, ".svg", error);
    if (!svg)
      return FALSE;
    g_string_append(html, "<figure>");
    put_svg(html, svg, plate->title, ++*number);
    put(html, "<figcaption><b>%s</b> %s</figcaption></figure>\n", plate->title,
        plate->figure->help ? _(plate->figure->help) : "");
  }
  g_string_append(html, "</div>\n");
  return TRUE;
}

static gboolean put_block(GString *html, const CasDocument *document, const CasBlock *block,
                          int *n_figures, GError **error) {
  const char *text = block->kind < CAS_BLOCK_BULLETS ? block->texts->pdata[0] : NULL;
  switch (block->kind) {
  case CAS_BLOCK_ANSWER:
    put(html, "<p class=\"answer%s\">%s</p>\n", document->greyscale ? " grey" : "", text);
    break;
  case CAS_BLOCK_HEADING:
    put(html, "<h2>%s</h2>\n", text);
    break;
  case CAS_BLOCK_SUBHEADING:
    put(html, "<h3>%s</h3>\n", text);
    break;
  case CAS_BLOCK_PARAGRAPH:
    put(html, "<p>%s</p>\n", text);
    break;
  case CAS_BLOCK_SMALL_PRINT:
    put(html, "<p class=\"small\">%s</p>\n", text);
    break;
  case CAS_BLOCK_CODE:
    put(html, "<pre><code>%s</code></pre>\n", text);
    break;
  case CAS_BLOCK_BULLETS:
    put_list(html, block, "ul");
    break;
  case CAS_BLOCK_REFERENCES:
    put_list(html, block, "ol");
    break;
  case CAS_BLOCK_FACTS:
    put_list(html, block, "dl");
    break;
  case CAS_BLOCK_TABLE:
    put_table(html, block->table);
    break;
  case CAS_BLOCK_FIGURES:
    return put_figures(html, document, block, n_figures, error);
  }
  return TRUE;
}

GBytes *cas_document_to_html(const CasDocument *document, GCancellable *cancellable,
                             GError **error) {
  g_autoptr(GString) html = g_string_new(NULL);
  put(html,
      "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"generator\" content=\"" CAS_REPORT_MAKER "\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" "
      "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
      "<title>%s</title>\n",
      /* Translators: the tag of your language, such as "de". */
      C_("language tag", "en"), document->title);
  g_string_append_printf(html, "<style>%s</style>\n</head>\n<body>\n", style);
  put(html, "<header><h1>%s</h1><p>%s</p></header>\n<main>\n", document->title, document->subtitle);
  int n_figures = 0;
  for (guint i = 0; i < document->blocks->len; i++)
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !put_block(html, document, cas_document_block(document, i), &n_figures, error))
      return NULL;
  g_string_append(html, "</main>\n</body>\n</html>\n");
  return g_string_free_to_bytes(g_steal_pointer(&html));
}
