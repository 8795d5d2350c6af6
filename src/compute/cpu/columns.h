#pragma once

/* The two products of the narrow passes, over columns of a block. Both work on a tile of several
 * units at once, which stays in registers, so that each loaded vector serves them all. */

#include "network/vector.h"

#include <stddef.h>

#define VECS 8
#define BLOCK_ROWS (VECS * CAS_LANES)
#define UNROLLED _Pragma("GCC unroll 8")
#define EACH_VEC() UNROLLED for (int v = 0; v < VECS; v++)

/* With 16 registers, a tile of several units takes half of a column at a time. */
#define TILE_UNITS 3
#define TILE_VECS (CAS_LANES == 16 ? VECS : VECS / 2)
#define TILE_SUMS 12

typedef struct {
  Vec v[VECS];
} Column;

/* Some columns: the i-th is columns[list[i]], or columns[i] without a list. The weight between two
 * columns, and the sum for its gradient, are at the total of their two `places`. */
typedef struct {
  Column *columns;
  const int *list;
  const int *places;
  int count;
} Columns;

/* The compiler would otherwise load a vector again for each of its uses. */
VEC_INLINE Vec in_register(Vec value) {
#ifdef __SSE2__
  __asm__("" : "+v"(value));
#endif
  return value;
}

VEC_INLINE Column *column_at(Columns some, int i) {
  return some.columns + (some.list ? some.list[i] : i);
}

/* Two tiles of two are faster than one of three and one of one. */
VEC_INLINE int next_tile(int units_left) {
  return units_left == TILE_UNITS + 1 ? 2 : units_left < TILE_UNITS ? units_left : TILE_UNITS;
}

VEC_INLINE void weigh_tile(int n_units, Column *sums, const int *places, Columns from,
                           const float *weights, const float *starts) {
  const int n_vecs = n_units == 1 ? VECS : TILE_VECS;
  UNROLLED for (int first = 0; first < VECS; first += n_vecs) {
    Vec tile[TILE_UNITS][VECS];
    const float *rows[TILE_UNITS];
    UNROLLED for (int u = 0; u < n_units; u++) {
      rows[u] = weights + places[u];
      UNROLLED for (int v = 0; v < n_vecs; v++) {
        tile[u][v] = starts ? splat(starts[u]) : sums[u].v[first + v];
      }
    }
    for (int i = 0; i < from.count; i++) {
      const Vec *column = column_at(from, i)->v + first;
      Vec factors[TILE_UNITS];
      UNROLLED for (int u = 0; u < n_units; u++) {
        factors[u] = splat(rows[u][from.places[i]]);
      }
      UNROLLED for (int v = 0; v < n_vecs; v++) {
        Vec value = n_units == 1 ? column[v] : in_register(column[v]);
        UNROLLED for (int u = 0; u < n_units; u++) {
          tile[u][v] += factors[u] * value;
        }
      }
    }
    UNROLLED for (int u = 0; u < n_units; u++) {
      UNROLLED for (int v = 0; v < n_vecs; v++) {
        sums[u].v[first + v] = tile[u][v];
      }
    }
  }
}

/* Adds the weighted columns of `from` to each of `to`, which has no list; or to its number in
 * `starts`, if there are any. */
static __attribute__((noinline)) void add_weighted(Columns to, Columns from, const float *weights,
                                                   const float *starts) {
  for (int u = 0, n_units; u < to.count; u += n_units) {
    n_units = next_tile(to.count - u);
    const float *own = starts ? starts + u : NULL;
    if (n_units == TILE_UNITS)
      weigh_tile(TILE_UNITS, to.columns + u, to.places + u, from, weights, own);
    else if (n_units == 2)
      weigh_tile(2, to.columns + u, to.places + u, from, weights, own);
    else
      weigh_tile(1, to.columns + u, to.places + u, from, weights, own);
  }
}

VEC_INLINE void multiply_tile(int n_units, int n_sources, const Column *factors, Vec *const *sums,
                              Columns sources, int first) {
  Vec tile[TILE_UNITS][VECS];
  const Column *columns[VECS];
  ptrdiff_t places[VECS];
  UNROLLED for (int s = 0; s < n_sources; s++) {
    columns[s] = column_at(sources, first + s);
    places[s] = sources.places[first + s];
    UNROLLED for (int u = 0; u < n_units; u++) {
      tile[u][s] = sums[u][places[s]];
    }
  }
  EACH_VEC () {
    Vec own[TILE_UNITS];
    UNROLLED for (int u = 0; u < n_units; u++) {
      own[u] = in_register(factors[u].v[v]);
    }
    UNROLLED for (int s = 0; s < n_sources; s++) {
      Vec value = n_units == 1 ? columns[s]->v[v] : in_register(columns[s]->v[v]);
      UNROLLED for (int u = 0; u < n_units; u++) {
        tile[u][s] += own[u] * value;
      }
    }
  }
  UNROLLED for (int s = 0; s < n_sources; s++) {
    UNROLLED for (int u = 0; u < n_units; u++) {
      sums[u][places[s]] = tile[u][s];
    }
  }
}

VEC_INLINE void multiply_tiles(int n_units, const Column *factors, const int *places,
                               Columns sources, Vec *sums) {
  const int width = n_units == 1 ? VECS : TILE_SUMS / n_units;
  Vec *rows[TILE_UNITS];
  UNROLLED for (int u = 0; u < n_units; u++) {
    rows[u] = sums + places[u];
  }
  int s = 0;
  for (; s + width <= sources.count; s += width)
    multiply_tile(n_units, width, factors, rows, sources, s);
  for (; s + 2 <= sources.count; s += 2)
    multiply_tile(n_units, 2, factors, rows, sources, s);
  if (s < sources.count)
    multiply_tile(n_units, 1, factors, rows, sources, s);
}

/* Adds each product of a factor, which have no list, and a source to its sum. The lanes are kept
 * apart until the pass ends. */
static __attribute__((noinline)) void add_products(Columns factors, Columns sources, Vec *sums) {
  for (int u = 0, n_units; u < factors.count; u += n_units) {
    n_units = next_tile(factors.count - u);
    if (n_units == TILE_UNITS)
      multiply_tiles(TILE_UNITS, factors.columns + u, factors.places + u, sources, sums);
    else if (n_units == 2)
      multiply_tiles(2, factors.columns + u, factors.places + u, sources, sums);
    else
      multiply_tiles(1, factors.columns + u, factors.places + u, sources, sums);
  }
}

VEC_INLINE Vec column_total(const Column *column) {
  const Vec *v = column->v;
  return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]));
}
