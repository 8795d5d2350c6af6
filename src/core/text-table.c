#include "core/text-table.h"

#include <math.h>
#include <string.h>

static void clear_cell(gpointer cell) {
  g_free(((CasCell *)cell)->text);
}

CasTextTable *cas_text_table_new(const char *title) {
  CasTextTable *table = g_new(CasTextTable, 1);
  *table = (CasTextTable){g_strdup(title), 0, g_array_new(FALSE, FALSE, sizeof(CasCell)),
                          g_ptr_array_new_with_free_func(g_free)};
  g_array_set_clear_func(table->cells, clear_cell);
  return table;
}

void cas_text_table_free(CasTextTable *table) {
  g_free(table->title);
  g_array_unref(table->cells);
  g_ptr_array_unref(table->notes);
  g_free(table);
}

void cas_text_table_end_header(CasTextTable *table) {
  table->n_columns = (int)table->cells->len;
}

void cas_text_table_add(CasTextTable *table, const char *text) {
  g_array_append_vals(table->cells, &(CasCell){g_strdelimit(g_strdup(text), "\r\n\t", ' '), NAN},
                      1);
}

void cas_text_table_add_number(CasTextTable *table, double number, int decimals) {
  char format[16];
  char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
  g_snprintf(format, sizeof format, "%%.%d%c", ABS(decimals),
             decimals < 0 || fabs(number) > 1e15 ? 'g' : 'f');
  if (isfinite(number))
    g_ascii_formatd(text, sizeof text, format, number);
  g_array_append_vals(table->cells, &(CasCell){g_strdup(text), isfinite(number) ? number : NAN}, 1);
}

void cas_text_table_end_row(CasTextTable *table) {
  while (table->cells->len % table->n_columns != 0)
    cas_text_table_add(table, "");
}

void cas_text_table_note(CasTextTable *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(table->notes, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

gboolean cas_text_table_is_numeric(const CasTextTable *table, int column) {
  for (int row = 1; row < cas_text_table_rows(table); row++)
    if (!isnan(cas_text_table_cell(table, row, column)->number))
      return TRUE;
  return FALSE;
}

static void append_notes(GString *out, const CasTextTable *table, char *(*escape)(const char *)) {
  for (guint i = 0; i < table->notes->len; i++) {
    g_autofree char *note = escape(table->notes->pdata[i]);
    g_string_append_printf(out, "%s%s\n", i == 0 ? "\n" : "", note);
  }
}

static char *unchanged(const char *text) {
  return g_strdup(text);
}

int cas_text_columns(const char *text) {
  int columns = 0;
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar character = g_utf8_get_char(text);
    columns += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
  }
  return columns;
}

char *cas_text_table_to_text(const CasTextTable *table) {
  g_autofree int *widths = g_new0(int, table->n_columns);
  for (guint i = 0; i < table->cells->len; i++)
    widths[i % table->n_columns] =
        MAX(widths[i % table->n_columns],
            cas_text_columns(g_array_index(table->cells, CasCell, i).text));
  GString *out = g_string_new(table->title);
  for (int row = 0; row < cas_text_table_rows(table); row++) {
    g_string_append_c(out, '\n');
    for (int column = 0; column < table->n_columns; column++) {
      const char *text = cas_text_table_cell(table, row, column)->text;
      int padding = widths[column] - cas_text_columns(text);
      int before = cas_text_table_is_numeric(table, column) ? padding : 0;
      g_string_append_printf(out, "%*s%s%*s", before, "", text, padding - before + 2, "");
    }
    g_string_set_size(out, strlen(g_strchomp(out->str)));
  }
  g_string_append_c(out, '\n');
  append_notes(out, table, unchanged);
  return g_string_free(out, FALSE);
}

/* A label such as -1 is no formula, and must read back as it is. */
static gboolean looks_like_formula(const char *text) {
  text += strspn(text, " \t\r\n");
  if (!*text || !strchr("=+-@", *text))
    return FALSE;
  char *end = NULL;
  return !isfinite(g_ascii_strtod(text, &end)) || *end;
}

/* A leading apostrophe keeps a spreadsheet from taking the words for a formula. */
void cas_csv_append_cell(GString *out, const CasCell *cell) {
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  if (!isnan(cell->number)) {
    g_string_append(out, g_ascii_formatd(number, sizeof number, "%.9g", cell->number));
    return;
  }
  g_autoptr(GString) text = g_string_new(cell->text);
  if (looks_like_formula(text->str))
    g_string_prepend_c(text, '\'');
  gboolean quoted = strpbrk(text->str, "\",;\r\n") != NULL;
  g_string_replace(text, "\"", "\"\"", 0);
  g_string_append_printf(out, quoted ? "\"%s\"" : "%s", text->str);
}

char *cas_text_table_to_csv(const CasTextTable *table) {
  GString *out = g_string_new(NULL);
  for (guint i = 0; i < table->cells->len; i++) {
    cas_csv_append_cell(out, &g_array_index(table->cells, CasCell, i));
    g_string_append_c(out, (i + 1) % table->n_columns == 0 ? '\n' : ',');
  }
  return g_string_free(out, FALSE);
}

char *cas_escape_markdown(const char *text) {
  GString *out = g_string_new(NULL);
  for (; *text; text++) {
    if (strchr("\\`*_[]<>|&#~$", *text))
      g_string_append_c(out, '\\');
    g_string_append_c(out, *text == '\n' ? ' ' : *text);
  }
  return g_string_free(out, FALSE);
}

char *cas_text_table_to_markdown(const CasTextTable *table) {
  g_autofree char *title = cas_escape_markdown(table->title);
  GString *out = g_string_new(NULL);
  g_string_printf(out, "**%s**\n\n", title);
  for (int row = 0; row < cas_text_table_rows(table); row++) {
    for (int column = 0; column < table->n_columns; column++) {
      g_autofree char *text = cas_escape_markdown(cas_text_table_cell(table, row, column)->text);
      g_string_append_printf(out, "| %s ", text);
    }
    g_string_append(out, "|\n");
    for (int column = 0; row == 0 && column < table->n_columns; column++)
      g_string_append(out, cas_text_table_is_numeric(table, column) ? "|--:" : "|---");
    g_string_append(out, row == 0 ? "|\n" : "");
  }
  append_notes(out, table, cas_escape_markdown);
  return g_string_free(out, FALSE);
}

static char *escape_latex(const char *text) {
  static const char *const words[128] = {['\\'] = "\\textbackslash{}",
                                         ['~'] = "\\textasciitilde{}",
                                         ['^'] = "\\textasciicircum{}",
                                         ['<'] = "\\textless{}",
                                         ['>'] = "\\textgreater{}",
                                         ['|'] = "\\textbar{}",
                                         ['['] = "{[}",
                                         [']'] = "{]}",
                                         ['*'] = "{*}",
                                         ['\n'] = " "};
  GString *out = g_string_new(NULL);
  for (const guchar *c = (const guchar *)text; *c; c++)
    if (*c < G_N_ELEMENTS(words) && words[*c])
      g_string_append(out, words[*c]);
    else
      g_string_append_printf(out, strchr("&%$#_{}", *c) ? "\\%c" : "%c", *c);
  return g_string_free(out, FALSE);
}

char *cas_text_table_to_latex(const CasTextTable *table) {
  g_autofree char *title = escape_latex(table->title);
  GString *out = g_string_new(NULL);
  g_string_printf(out, "\\begin{table}\n\\centering\\small\n\\caption{%s}\n\\begin{tabular}{",
                  title);
  for (int column = 0; column < table->n_columns; column++)
    g_string_append_c(out, cas_text_table_is_numeric(table, column) ? 'r' : 'l');
  g_string_append(out, "}\n\\hline\n");
  for (guint i = 0; i < table->cells->len; i++) {
    g_autofree char *text = escape_latex(g_array_index(table->cells, CasCell, i).text);
    g_string_append_printf(out, "%s%s", text, (i + 1) % table->n_columns == 0 ? " \\\\\n" : " & ");
    if ((int)i + 1 == table->n_columns || i + 1 == table->cells->len)
      g_string_append(out, "\\hline\n");
  }
  g_string_append(out, "\\end{tabular}\n\\par\\smallskip\\footnotesize\n");
  append_notes(out, table, escape_latex);
  g_string_append(out, "\\end{table}\n");
  return g_string_free(out, FALSE);
}
