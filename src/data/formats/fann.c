/* FANN's training files: the numbers of rows, inputs and outputs, then each row's inputs and its
 * outputs, usually on alternate lines. */
#include "core/error.h"
#include "data/formats/readers.h"

enum { ROWS, INPUTS, OUTPUTS, N_COUNTS };

static gboolean read_counts(char *line, gint64 counts[N_COUNTS]) {
  for (int i = 0; line && i < N_COUNTS; i++) {
    const char *word = cas_next_word(&line);
    if (!word || !g_ascii_string_to_signed(word, 10, 1, G_MAXINT32, &counts[i], NULL))
      return FALSE;
  }
  return line && !cas_next_word(&line);
}

static int count_words(char *line) {
  int count = 0;
  while (line && cas_next_word(&line))
    count++;
  return count;
}

gboolean cas_is_fann(const char *head) {
  g_autoptr(CasLines) lines = cas_lines_new_for_text(head);
  gint64 counts[N_COUNTS] = {0};
  if (!read_counts(cas_lines_next_filled(lines), counts))
    return FALSE;
  int first = count_words(cas_lines_next_filled(lines));
  int second = count_words(cas_lines_next_filled(lines));
  gboolean on_one_line = first == counts[INPUTS] + counts[OUTPUTS];
  if (!on_one_line && (first != counts[INPUTS] || second != counts[OUTPUTS]))
    return FALSE;
  if (first != N_COUNTS || second != N_COUNTS)
    return TRUE;
  /* This could also be a plain table of three columns; the number of rows decides. */
  gint64 n_lines = 2;
  while (cas_lines_next_filled(lines))
    n_lines++;
  gint64 declared = counts[ROWS] * (on_one_line ? 1 : 2);
  return n_lines == declared || (n_lines > 10000 && n_lines < declared);
}

gboolean cas_read_fann(const CasReading *reading, CasLines *lines, GError **error) {
  CasTable *table = reading->table;
  gint64 counts[N_COUNTS] = {0};
  if (!read_counts(cas_lines_next_filled(lines), counts))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line 1 should give the numbers of rows, inputs and outputs."));
  gint64 width = counts[INPUTS] + counts[OUTPUTS];
  if (!cas_check_shape(counts[ROWS], width, error))
    return FALSE;
  cas_table_add_numbered(table, "x", (int)counts[INPUTS]);
  cas_table_add_numbered(table, "y", (int)counts[OUTPUTS]);
  gint64 done = 0;
  for (char *line = cas_lines_next_filled(lines); line; line = cas_lines_next_filled(lines)) {
    int number = cas_lines_number(lines);
    int place = 1;
    for (const char *word = cas_next_word(&line); word; word = cas_next_word(&line), done++) {
      double value = 0;
      if (done == counts[ROWS] * width)
        return cas_fail(error, CAS_ERROR_DATA,
                        _("Line %d: there are more rows than the %d that the header declares."),
                        number, (int)counts[ROWS]);
      if (!cas_read_number(word, number, place++, &value, error))
        return FALSE;
      cas_column_append(cas_table_column(table, (int)(done % width)), value);
    }
    if (done % width != 0 && done % width != counts[INPUTS])
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d has %d values, and the header declares %d inputs and %d outputs."),
                      number, place - 1, (int)counts[INPUTS], (int)counts[OUTPUTS]);
  }
  table->n_rows = (int)(done / width);
  if (table->n_rows < counts[ROWS])
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The file is truncated: it has %d rows, and its header declares %d."),
                    table->n_rows, (int)counts[ROWS]);
  cas_table_settle_outputs(table, (int)counts[OUTPUTS]);
  table->format = g_strdup(_("FANN training file"));
  return TRUE;
}
