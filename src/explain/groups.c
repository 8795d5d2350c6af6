#include "explain/groups.h"

#include "core/error.h"
#include "explain/outputs.h"
#include "explain/ranking.h"
#include "explain/wording.h"

#define MOST_STRETCHES 8
#define LEAST_STRETCH 10
/* Beside these there may be one group for the rest, and one for gaps. */
#define MOST_NAMED (CAS_MOST_GROUPS - 2)

typedef struct {
  double low, high;
} Stretch;

static int list_categories(const CasField *field, const double *sorted, int count,
                           Stretch *stretches) {
  int n_categories = (int)field->categories->len;
  g_autofree double *counts = g_new0(double, n_categories + 1);
  for (int i = 0; i < count; i++)
    if (sorted[i] >= 0)
      counts[(int)sorted[i]]++;
  g_autofree int *order = cas_rank_descending(counts, n_categories + 1);
  int n_named = 0;
  for (; n_named < MOST_NAMED && counts[order[n_named]] > 0; n_named++)
    stretches[n_named] = (Stretch){order[n_named], order[n_named]};
  return n_named;
}

static int list_stretches(const double *sorted, int count, Stretch *stretches) {
  int n_distinct = count > 0;
  for (int i = 1; i < count; i++)
    n_distinct += sorted[i] != sorted[i - 1];
  int wanted = CLAMP(count / LEAST_STRETCH, 2, MOST_STRETCHES);
  gboolean each_apart = n_distinct <= MIN(MOST_NAMED, count / 2);
  int n_stretches = 0;
  for (int first = 0, end = 0; first < count; first = end) {
    end = first + (each_apart ? 1 : MAX((count - first) / (wanted - n_stretches), 1));
    while (end < count && sorted[end] == sorted[end - 1])
      end++;
    stretches[n_stretches++] = (Stretch){sorted[first], sorted[end - 1]};
  }
  return n_stretches;
}

static char *label_stretch(const CasModel *model, int input, Stretch stretch) {
  g_autofree char *low = cas_input_text(model, input, stretch.low);
  g_autofree char *high = cas_input_text(model, input, stretch.high);
  return stretch.low < stretch.high ? g_strdup_printf(_("%s to %s"), low, high)
                                    : g_steal_pointer(&low);
}

int cas_group_rows(const CasCases *cases, int input, const int *rows, int count, int *group_of,
                   char *labels[CAS_MOST_GROUPS]) {
  const CasField *field = cas_model_input(cases->model, input);
  g_autofree double *sorted = g_new0(double, count);
  for (int i = 0; i < count; i++)
    sorted[i] = cas_input_value(cases, input, rows[i]);
  int n_present = cas_sort_numbers(sorted, count);
  Stretch stretches[CAS_MOST_GROUPS] = {0};
  int n_named = field->categories ? list_categories(field, sorted, n_present, stretches)
                                  : list_stretches(sorted, n_present, stretches);
  int n_groups = n_named;
  int extras[2] = {-1, -1}; /* the rest, and the gaps */
  for (int i = 0; i < count; i++) {
    double value = cas_input_value(cases, input, rows[i]);
    int group = 0;
    while (group < n_named && !(value >= stretches[group].low && value <= stretches[group].high))
      group++;
    int *extra = &extras[isnan(value) != 0];
    if (group == n_named && *extra < 0) {
      *extra = n_groups++;
      stretches[*extra].low = stretches[*extra].high = isnan(value) ? NAN : CAS_UNSEEN;
    }
    group_of[i] = group < n_named ? group : *extra;
  }
  for (int g = 0; labels && g < n_groups; g++)
    labels[g] = label_stretch(cases->model, input, stretches[g]);
  return n_groups;
}
