/* An interaction is credited to those of its inputs that come first or last, so each should do that
 * equally often. Random orders get there slowly. Here each is the one of several random ones that
 * best evens out the counts so far, for every set of the most influential inputs (herding). */
#include "explain/orders.h"

#include "core/random.h"

#include <string.h>

#define MOST_EVENED 8
#define N_TRIES 16

/* For each set, as bits of ranks, and each member: how much too often it has been at an end. */
typedef struct {
  float excess[1 << MOST_EVENED][MOST_EVENED];
} Tally;

/* Adds an order of ranks, and gives the sum of squares. A member is at an end of its set in as many
 * rotations as there are places between its neighbours on the ring. */
static double add_order(Tally *tally, const int *order, int n_inputs) {
  int ranks[MOST_EVENED], places[MOST_EVENED];
  int n_evened = 0;
  for (int place = 0; place < n_inputs; place++)
    if (order[place] < MOST_EVENED) {
      ranks[n_evened] = order[place];
      places[n_evened++] = place;
    }
  double squares = 0;
  for (int set = 0; set < 1 << n_evened; set++) {
    int members[MOST_EVENED];
    int size = 0;
    for (int i = 0; i < n_evened; i++)
      if (set >> ranks[i] & 1)
        members[size++] = i;
    for (int m = 0; size > 2 && m < size; m++) {
      int span = places[members[(m + 1) % size]] - places[members[(m + size - 1) % size]];
      float *excess = &tally->excess[set][ranks[members[m]]];
      *excess += (float)((span + n_inputs) % n_inputs) / (float)n_inputs - 2.0f / (float)size;
      squares += *excess * *excess;
    }
  }
  return squares;
}

int *cas_even_orders(const int *ranked, int n_inputs, int count) {
  int *orders = g_new0(int, (gsize)count *n_inputs);
  g_autofree int *tried = g_new0(int, n_inputs);
  for (int i = 0; i < n_inputs; i++)
    tried[i] = i;
  CasRandom random = cas_random_new(0, CAS_STREAM_SAMPLE);
  Tally tally = {0};
  for (int *order = orders; order < orders + (gsize)count * n_inputs; order += n_inputs) {
    double least = G_MAXDOUBLE;
    for (int try = 0; try < N_TRIES; try++) {
      cas_random_shuffle(&random, tried, n_inputs);
      Tally with = tally;
      double squares = add_order(&with, tried, n_inputs);
      if (squares < least)
        memcpy(order, tried, n_inputs * sizeof(int));
      least = MIN(least, squares);
    }
    add_order(&tally, order, n_inputs);
    for (int i = 0; i < n_inputs; i++)
      order[i] = ranked[order[i]];
  }
  return orders;
}
