/* Guessing which columns only tell rows, or the people and things behind them, apart. */
#include "data/formats/reading.h"

#include <math.h>

#define ID_NAME "(?i)(^|[^\\p{L}])(id|uuid|rowid)$|^id[ _.]|(?-i)\\p{Ll}I[Dd]$"
#define COUNTER_NAME                                                                               \
  "(?i)^(no|nr|row|#|index|idx|rownames|s\\.?no|x|)\\.?$|^unnamed: 0$|"                            \
  "(serial|code|row|case|record)[ _.]?(no|nr|number)\\.?$"
/* A thing that is counted off, alone or with a word for its number: "Patient", "EmployeeNumber". */
#define THING_NAME                                                                                 \
  "(?i)^(employee|emp|customer|cust|client|patient|subject|participant|respondent|student|person|" \
  "member|user|account|order|invoice|ticket|transaction|loan|policy|claim|sample|specimen|serial|" \
  "case|record|entry|instant|instance|obs|observation|roll|sl|sr|kunden?|patienten|personal)"      \
  "[-_. ]*(id|no|nr|num|number|nummer|code|key|ref|#|)\\.?$|(?<=[-_. ])(no|nr|#)\\.?$"
#define SURVEYED_ROWS 5000
#define MAX_CODES 10
#define MIN_SERIAL 10000

typedef struct {
  int n_rows;
  int distinct;
  int rises;
  int steps; /* rises by exactly one */
  double low;
  gboolean whole;
} Survey;

static Survey survey_column(const CasColumn *column) {
  Survey survey = {MIN(column->n_rows, SURVEYED_ROWS), .low = INFINITY, .whole = TRUE};
  g_autofree double *values = g_new(double, survey.n_rows);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_double_hash, g_double_equal);
  for (int row = 0; row < survey.n_rows && survey.whole; row++) {
    values[row] = cas_column_value(column, row);
    if (isnan(values[row]))
      continue;
    survey.whole = values[row] == floor(values[row]);
    survey.distinct += g_hash_table_add(seen, &values[row]);
    survey.rises += row > 0 && values[row] > values[row - 1];
    survey.steps += row > 0 && values[row] == values[row - 1] + 1;
    survey.low = MIN(survey.low, values[row]);
  }
  return survey;
}

static gboolean is_identifier(const CasTable *table, int index, GRegex *id, GRegex *counter,
                              GRegex *thing) {
  const CasColumn *column = cas_table_column(table, index);
  gboolean named_id = g_regex_match(id, column->name, 0, NULL);
  if (column->type == CAS_COLUMN_DATE)
    return FALSE;
  if (!named_id && g_regex_match(thing, column->name, 0, NULL)) {
    Survey survey = survey_column(column);
    if (survey.whole && survey.n_rows > MAX_CODES && survey.distinct > 0.98 * survey.n_rows)
      return TRUE;
  }
  if (!named_id &&
      !((*column->name || index == 0) && g_regex_match(counter, column->name, 0, NULL)))
    return FALSE;
  Survey survey = survey_column(column);
  gboolean mostly_differ = survey.distinct > 0.9 * survey.n_rows;
  if (!survey.whole)
    return FALSE;
  if (named_id)
    return mostly_differ || survey.distinct > MAX_CODES;
  if (!table->lacks_names && g_ascii_strcasecmp(column->name, "x") != 0)
    return mostly_differ;
  /* With no name to go by, or only the X that R gives old row names, the values must show it. */
  gboolean counts = survey.steps == survey.n_rows - 1 && survey.low <= 1;
  gboolean serial = table->lacks_names && mostly_differ && survey.low >= MIN_SERIAL &&
                    survey.rises > 0.7 * survey.n_rows;
  return index == 0 && column->type == CAS_COLUMN_NUMBER && table->columns->len > 3 &&
         survey.n_rows > MAX_CODES && (counts || serial);
}

void cas_table_mark_identifiers(CasTable *table) {
  g_autoptr(GRegex) id = g_regex_new(ID_NAME, 0, 0, NULL);
  g_autoptr(GRegex) counter = g_regex_new(COUNTER_NAME, 0, 0, NULL);
  g_autoptr(GRegex) thing = g_regex_new(THING_NAME, 0, 0, NULL);
  for (int c = 0; c < (int)table->columns->len; c++)
    cas_table_column(table, c)->is_identifier = is_identifier(table, c, id, counter, thing);
}
