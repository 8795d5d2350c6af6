#include "data/inner-folds.h"

#include "core/random.h"

typedef struct {
  int row; /* in the table */
  guint8 *fold;
} Place;

/* Gives each group, as it first comes up, the fold with the fewest rows. FALSE for one group. */
static gboolean deal_groups(const CasProblem *problem, const Place *places, int count) {
  g_autofree int *sizes = g_new0(int, problem->n_groups);
  g_autofree guint8 *folds = g_new0(guint8, problem->n_groups);
  for (int i = 0; i < count; i++)
    sizes[cas_problem_group(problem, places[i].row)]++;
  int filled[CAS_N_FOLDS] = {0};
  for (int i = 0; i < count; i++) {
    int group = cas_problem_group(problem, places[i].row);
    if (folds[group] == 0) {
      int emptiest = 0;
      for (int fold = 1; fold < CAS_N_FOLDS; fold++)
        emptiest = filled[fold] < filled[emptiest] ? fold : emptiest;
      filled[emptiest] += sizes[group];
      folds[group] = 1 + emptiest;
    }
    *places[i].fold = folds[group];
  }
  return filled[1] > 0;
}

/* One class after another goes round the folds. */
static void deal_rows(const CasProblem *problem, const Place *places, int count) {
  gboolean has_classes = problem->task == CAS_TASK_CLASSIFICATION;
  g_autofree int *classes = g_new(int, count);
  g_autofree int *turns = g_new0(int, problem->classes->len + 2);
  for (int i = 0; i < count; i++) {
    classes[i] = has_classes ? cas_problem_class(problem, places[i].row) : 0;
    turns[classes[i] + 1]++;
  }
  for (guint class = 1; class < problem->classes->len; class ++)
    turns[class] += turns[class - 1];
  for (int i = 0; i < count; i++)
    *places[i].fold = 1 + turns[classes[i]]++ % CAS_N_FOLDS;
}

void cas_deal_inner_folds(const CasProblem *problem, const CasSplit *split, CasDataset *data) {
  int n_training = data->parts[CAS_TRAIN].n_rows;
  int count = n_training + data->parts[CAS_VALIDATION].n_rows;
  g_autofree int *order = g_new(int, count);
  for (int i = 0; i < count; i++)
    order[i] = i;
  /* The folds belong to the split, so one fixed shuffle serves every seed. */
  CasRandom random = cas_random_new(0, CAS_STREAM_SPLIT);
  cas_random_shuffle(&random, order, count);

  g_autofree Place *places = g_new(Place, count);
  for (int i = 0; i < count; i++) {
    CasPart part = order[i] < n_training ? CAS_TRAIN : CAS_VALIDATION;
    int index = order[i] - (part == CAS_TRAIN ? 0 : n_training);
    places[i] =
        (Place){g_array_index(split->rows[part], int, index), &data->parts[part].folds[index]};
  }
  if (!problem->groups || !deal_groups(problem, places, count))
    deal_rows(problem, places, count);
}
