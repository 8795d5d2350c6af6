#include "algorithms/frontier.h"

#include <math.h>

static void clear_point(gpointer data) {
  CasFrontierPoint *point = data;
  cas_trained_clear(&point->trained);
  g_free(point->out_of_fold);
  g_clear_pointer(&point->held_rows, g_array_unref);
  g_free(point->held_outputs);
}

CasFrontier *cas_frontier_new(void) {
  CasFrontier *frontier = g_atomic_rc_box_new(CasFrontier);
  *frontier = (CasFrontier){g_array_new(FALSE, FALSE, sizeof(CasFrontierPoint)), 0, NAN};
  g_array_set_clear_func(frontier->points, clear_point);
  return frontier;
}

CasFrontier *cas_frontier_ref(CasFrontier *frontier) {
  return g_atomic_rc_box_acquire(frontier);
}

static void clear_frontier(gpointer frontier) {
  g_array_unref(((CasFrontier *)frontier)->points);
}

void cas_frontier_unref(CasFrontier *frontier) {
  g_atomic_rc_box_release_full(frontier, clear_frontier);
}

int cas_frontier_within(const CasFrontier *frontier, int max_connections) {
  int index = cas_frontier_length(frontier) - 1;
  while (index >= 0 && cas_frontier_point(frontier, index)->connections > max_connections)
    index--;
  return index;
}
