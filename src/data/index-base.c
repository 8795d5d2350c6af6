#include "data/index-base.h"

#include "core/error.h"

typedef struct {
  int first, last;
} Range;

static void extend(Range *range, const char *name) {
  guint64 index = 0;
  if (*name == 'x' && g_ascii_string_to_unsigned(name + 1, 10, 0, CAS_MAX_COLUMNS, &index, NULL))
    *range = (Range){MIN(range->first, (int)index), MAX(range->last, (int)index)};
}

gboolean cas_check_index_base(const CasTable *table, const GPtrArray *names, GError **error) {
  if (!table->is_sparse)
    return TRUE;
  Range own = {G_MAXINT, -1};
  Range training = own;
  for (int c = 0; c < (int)table->columns->len; c++)
    extend(&own, cas_table_column(table, c)->name);
  for (guint i = 0; i < names->len; i++)
    extend(&training, names->pdata[i]);
  gboolean higher = training.first == 0 && own.first == 1 && own.last == training.last + 1;
  gboolean lower = training.first == 1 && own.first == 0 && own.last < training.last;
  return !(higher || lower) ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("Its features are numbered %d to %d, and the training file’s %d to %d, so one "
                    "seems to count from 0 and the other from 1. Write both alike. If they are "
                    "alike already, add “%d:0” to one of its rows."),
                  own.first, own.last, training.first, training.last, higher ? 0 : training.last);
}
