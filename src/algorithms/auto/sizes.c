#include "algorithms/auto/sizes.h"

#include "algorithms/objective.h"
#include "network/trim.h"

static int compare_points(gconstpointer a, gconstpointer b) {
  return ((const CasFrontierPoint *)a)->connections - ((const CasFrontierPoint *)b)->connections;
}

void cas_find_frontier(CasTrainer *trainer, const CasSearchResult *result) {
  const CasFolds *folds = result->folds;
  CasFrontier *frontier = trainer->frontier = cas_frontier_new();
  GArray *points = frontier->points;
  int most = cas_network_connections(trainer->best.network);
  frontier->n_rows = cas_folds_n_rows(folds);
  for (int c = 0; c < result->n_candidates; c++) {
    const CasValidated *candidate = &result->candidates[c];
    CasFrontierPoint point = {{.network = cas_network_trim(candidate->network)},
                              .loss = cas_folds_loss(folds, candidate->sums)};
    point.connections = cas_network_connections(point.trained.network);
    cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &point.trained);
    if (cas_network_hidden_units(candidate->network) == 0)
      frontier->linear_loss = fmin(frontier->linear_loss, point.loss);
    g_array_append_val(points, point);
  }
  g_array_sort(points, compare_points);
  for (int i = 0; i < (int)points->len; i++) {
    const CasFrontierPoint *point = cas_frontier_point(frontier, i);
    if (point->connections >= most ||
        (i > 0 && (point->loss >= point[-1].loss || point->connections == point[-1].connections)))
      g_array_remove_index(points, i--);
  }
  CasFrontierPoint whole = {.connections = most, .loss = cas_folds_loss(folds, result->sums)};
  cas_trained_set(&whole.trained, &trainer->best);
  g_array_append_val(points, whole);
}
