#include "data/typing/reports.h"

#include "core/error.h"
#include "data/cell.h"

#include <math.h>
#include <string.h>

static const CasWord *list_strays(const CasWords *words, GString *list, int *n_rows) {
  const CasWord *first = NULL;
  for (int i = 0, count = 0; i < words->count; i++) {
    if (!words->items[i].is_stray)
      continue;
    cas_list_word(list, words->items[i].text, count++);
    first = first ? first : &words->items[i];
    *n_rows += words->items[i].count;
  }
  return first;
}

/* Takes the text. */
static void object(const CasTable *table, CasColumn *column, const CasWord *word, char *text) {
  g_autofree char *earlier = column->problem;
  g_autofree char *own = table->lines
                             ? g_strdup_printf(_("Line %d, column %d (“%s”): %s"),
                                               g_array_index(table->lines, int, word->first_row),
                                               column->place, column->name, text)
                             : g_strdup_printf(_("“%s”: %s"), column->name, text);
  column->problem = earlier ? g_strconcat(earlier, "\n", own, NULL) : g_steal_pointer(&own);
  g_free(text);
}

void cas_object_to_strays(const CasTable *table, CasColumn *column, const CasWords *words) {
  g_autoptr(GString) list = g_string_new(NULL);
  int n_rows = 0;
  const CasWord *first = list_strays(words, list, &n_rows);
  g_autofree char *shown = cas_cell_excerpt(first->text);
  double number = 0;
  column->doubt = CAS_DOUBT_STRAY_WORDS;
  char *text = NULL;
  if (cas_cell_number(first->text, column->notation.decimal_mark == ',' ? ',' : '.', &number)) {
    text = g_strdup(_("the number is too large. Correct it, or leave the column out (--ignore)."));
  } else if (cas_cell_is_number(first->text)) {
    column->doubt = CAS_DOUBT_DECIMAL_MARK;
    text = g_strdup_printf(_("“%s” has another decimal mark than the other numbers. Correct it, "
                             "choose the mark (--decimal), or leave the column out (--ignore)."),
                           shown);
  } else if (n_rows == 1) {
    text = g_strdup_printf(
        _("“%s” stands among numbers. Correct it, name it as missing (--missing), set the column’s "
          "type (--number, --category), or leave the column out (--ignore)."),
        shown);
  } else {
    text = g_strdup_printf(
        _("%d cells from here on have words among the numbers: %s. Correct them, name them as "
          "missing (--missing), set the column’s type (--number, --category), or leave the column "
          "out (--ignore)."),
        n_rows, list->str);
  }
  object(table, column, first, text);
}

void cas_object_to_doubt(const CasTable *table, CasColumn *column, const CasFindings *findings) {
  const CasWord *word = findings->doubtful;
  gboolean is_date = findings->notation.form == CAS_FORM_DATE;
  column->doubt = is_date ? CAS_DOUBT_DATE_ORDER : CAS_DOUBT_DECIMAL_MARK;
  const char *format =
      is_date ? _("“%s” could have the day or the month first. Choose the order (--date-order), or "
                  "write dates as 2024-12-31.")
      : strchr(word->text, ',')
          ? _("the comma in “%s” could mark decimals or thousands. Choose the decimal mark "
              "(--decimal).")
          : _("the point in “%s” could mark decimals or thousands. Choose the decimal mark "
              "(--decimal).");
  object(table, column, word, g_strdup_printf(format, word->text));
}

void cas_object_to_no_values(CasColumn *column, const CasWords *words) {
  g_autoptr(GString) list = g_string_new(NULL);
  int n_rows = 0;
  list_strays(words, list, &n_rows);
  column->doubt = CAS_DOUBT_STRAY_WORDS;
  column->problem = g_strdup_printf(
      column->type == CAS_COLUMN_DATE
          ? _("“%s” cannot be read as dates: it holds %s. Write dates as 2024-12-31.")
          : _("“%s” cannot be read as numbers: it holds %s."),
      column->name, list->str);
}

static void remark_on_form(CasTable *table, const CasColumn *column, const CasWords *words) {
  const CasNotation *notation = &column->notation;
  const CasWord *example = words->items;
  while (example < words->items + words->count - 1 && isnan(example->value))
    example++;
  g_autofree char *date = isnan(example->value) ? NULL : cas_date_label(example->value);
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];
  if (notation->unit)
    cas_table_remark(table, _("“%s” is read as numbers, in “%s”."), column->name, notation->unit);
  else if (notation->form == CAS_FORM_DATE && cas_cell_is_number(example->text))
    cas_table_remark(table, _("“%s” is read as dates: “%s” is %s."), column->name, example->text,
                     date);
  else if (notation->form == CAS_FORM_DURATION)
    cas_table_remark(table, _("“%s” is read as seconds: “%s” is %s."), column->name, example->text,
                     g_ascii_formatd(seconds, sizeof seconds, "%.12g", example->value));
}

void cas_remark_on_thousands(CasTable *table, const CasColumn *column,
                             const CasFindings *findings) {
  cas_table_remark(
      table, _("Numbers such as “%s” in “%s” are read as thousands, not decimals (--decimal)."),
      findings->assumed->text, column->name);
}

void cas_remark_on_values(CasTable *table, const CasColumn *column, const CasWords *words,
                          const CasFindings *findings) {
  remark_on_form(table, column, words);
  char mark = findings->notation.decimal_mark;
  if (findings->assumed)
    cas_remark_on_thousands(table, column, findings);
  else if (mark && table->decimal_mark && mark != table->decimal_mark)
    cas_table_remark(table, _("“%s” has another decimal mark than the rest of the file."),
                     column->name);
  if (findings->flagged)
    cas_table_remark(table, _("The marks after the numbers of “%s”, as in “%s”, are dropped."),
                     column->name, findings->flagged->text);
  const CasWord *changed = findings->scaled ? findings->scaled : findings->bare_percent;
  char value[G_ASCII_DTOSTR_BUF_SIZE];
  if (changed)
    cas_table_remark(table, _("In “%s”, cells such as “%s” are read as %s."), column->name,
                     changed->text, g_ascii_formatd(value, sizeof value, "%.12g", changed->value));
  g_autoptr(GString) list = g_string_new(NULL);
  int n_rows = 0;
  if (list_strays(words, list, &n_rows))
    cas_table_remark(
        table,
        g_dngettext(GETTEXT_PACKAGE, "In “%s”, %d cell cannot be read and counts as missing: %s.",
                    "In “%s”, %d cells cannot be read and count as missing: %s.", n_rows),
        column->name, n_rows, list->str);
}

void cas_remark_on_spellings(CasTable *table, const CasColumn *column, CasSpellings spellings) {
  if (!spellings.kept || column->type != CAS_COLUMN_CATEGORY)
    return;
  g_autofree char *kept = cas_cell_excerpt(spellings.kept);
  g_autofree char *other = cas_cell_excerpt(spellings.other);
  cas_table_remark(table,
                   spellings.merged
                       ? _("In “%s”, spellings such as “%s” and “%s” are taken for one label.")
                       : _("In “%s”, letter case counts: “%s” and “%s” are two labels."),
                   column->name, kept, other);
}

void cas_remark_on_mixed_units(CasTable *table, const CasColumn *column,
                               const CasFindings *findings) {
  cas_table_remark(table,
                   _("“%s” is not read as numbers, since it mixes units: “%s” and “%s”. Convert "
                     "them, or set its type (--number) to keep only the first kind."),
                   column->name, findings->units[0]->text, findings->units[1]->text);
}

void cas_remark_on_gaps(CasTable *table, const CasColumn *column, const CasWords *words,
                        const CasReadOptions *options) {
  g_autoptr(GString) list = g_string_new(NULL);
  int n_rows = 0;
  for (int i = 0, count = 0; i < words->count; i++) {
    const CasWord *word = &words->items[i];
    if (!word->is_gap ||
        (cas_options_call_gap(options, word->text) && !cas_cell_is_error(word->text)))
      continue;
    cas_list_word(list, word->text, count++);
    n_rows += word->count;
  }
  if (n_rows > 0)
    cas_table_remark(table,
                     g_dngettext(GETTEXT_PACKAGE, "In “%s”, %d cell counts as missing: %s.",
                                 "In “%s”, %d cells count as missing: %s.", n_rows),
                     column->name, n_rows, list->str);
}
