/* FANN's training files: the numbers of rows, inputs and outputs, then each row's inputs and its
 * outputs. Those usually stand on alternate lines, but FANN takes line ends for spaces. */
#include "core/error.h"
#include "data/formats/readers.h"

#define MANY_WORDS 30000 /* so that the head may be only the start of the text */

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

/* A plain table could also start with three whole numbers, so the lines must fit them. */
gboolean cas_is_fann(const char *head) {
  g_autoptr(CasLines) lines = cas_lines_new_for_text(head);
  gint64 counts[N_COUNTS] = {0};
  if (!read_counts(cas_lines_next_filled(lines), counts))
    return FALSE;
  gint64 width = counts[INPUTS] + counts[OUTPUTS];
  gint64 declared = counts[ROWS] * width;
  int lengths[2] = {0};
  gint64 n_words = 0;
  gboolean rows_end_lines = TRUE;
  gboolean ragged = FALSE;
  for (int i = 0, length = 0; (length = count_words(cas_lines_next_filled(lines))) > 0; i++) {
    if (i < 2)
      lengths[i] = length;
    ragged |= length != lengths[0];
    rows_end_lines &= n_words % width + length <= width;
    n_words += length;
  }
  gboolean usual =
      lengths[0] == width || (lengths[0] == counts[INPUTS] && lengths[1] == counts[OUTPUTS]);
  gboolean may_go_on = n_words > MANY_WORDS && n_words < declared;
  if (lengths[0] == N_COUNTS && lengths[1] == N_COUNTS && (!ragged || n_words > MANY_WORDS))
    return rows_end_lines && (n_words == declared || (usual && may_go_on));
  return usual || n_words == declared ||
         (rows_end_lines && (may_go_on || (ragged && n_words >= 2 * width && n_words < declared)));
}

/* Where the count of values is wrong, this is the likeliest place. */
typedef struct {
  int number, n_values;
} OddLine;

static gboolean check_count(gint64 n_values, const gint64 counts[N_COUNTS], OddLine odd,
                            GError **error) {
  gint64 width = counts[INPUTS] + counts[OUTPUTS];
  if (n_values == counts[ROWS] * width)
    return TRUE;
  if (odd.number > 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d has %d values, and the header declares %d inputs and %d outputs."),
                    odd.number, odd.n_values, (int)counts[INPUTS], (int)counts[OUTPUTS]);
  if (n_values > counts[ROWS] * width)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("There are more rows than the %d that the header declares."),
                    (int)counts[ROWS]);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("The file is truncated: it has %d rows, and its header declares %d."),
                  (int)(n_values / width), (int)counts[ROWS]);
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
  table->decimal_mark = reading->options->decimal_mark;
  gint64 done = 0;
  OddLine odd = {0};
  gboolean wrapped = FALSE;
  char *line = NULL;
  while (done <= counts[ROWS] * width && (line = cas_lines_next_filled(lines))) {
    int number = cas_lines_number(lines);
    int place = 0;
    for (const char *word = cas_next_word(&line); word; word = cas_next_word(&line), done++) {
      double value = 0;
      if (!cas_read_number(word, &table->decimal_mark, number, ++place, &value, error))
        return FALSE;
      cas_column_append(cas_table_column(table, (int)(done % width)), value);
    }
    gboolean ends_nothing = done % width != 0 && done % width != counts[INPUTS];
    wrapped |= ends_nothing && done < width;
    if (ends_nothing && !wrapped && odd.number == 0)
      odd = (OddLine){number, place};
  }
  if (!check_count(done, counts, odd, error))
    return FALSE;
  table->n_rows = (int)counts[ROWS];
  cas_table_settle_outputs(table, (int)counts[OUTPUTS]);
  table->format = g_strdup(_("FANN training file"));
  return TRUE;
}
