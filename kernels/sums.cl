/* Sums over the rows of a tile, once every item has been through its own.
 *
 * The items form teams of TEAM. A team takes UNITS x RUN sums, and its members run across the tile
 * side by side, so their reads coalesce. There are no atomics, and the order of every sum is fixed.
 */

#define N_TEAMS (ITEMS / TEAM)
#define MEMBER (ITEM % TEAM)

ALWAYS_INLINE void deposit(const Context *context, int index, Vec sum) {
  if (TEAM == 1)
    context->sums[index] += total(sum);
  else
    context->partials[(size_t)index * TEAM + MEMBER] = total(sum);
}

/* The products of some scratch columns with some sources. The sums lie a row of sources at a time.
 */
typedef struct {
  const global Vec *factors;
  int n_factors;
  int n_sources;
  int first_sum;
  int has_bias;     /* the sources are a 1 and then nodes, where otherwise they are residuals */
  int first_source; /* of the nodes */
} Products;

ALWAYS_INLINE const global Vec *source_of(const Context *context, const Products *products,
                                          int place) {
  if (!products->has_bias)
    return centred_residuals(context) + place * TILE;
  return place == 0 ? context->ones : node_column(context, products->first_source + place - 1);
}

/* `size` and `squares` are constants. Past the edges, the last ones are computed again. */
ALWAYS_INLINE void multiply_block(int size, int squares, const Context *context,
                                  const Products *products, int unit, int place) {
  const global Vec *sources[RUN];
  Vec sums[UNITS][RUN];
  UNROLLED for (int s = 0; s < RUN; s++) {
    sources[s] = source_of(context, products, min(place + s, products->n_sources - 1));
    UNROLLED for (int u = 0; u < size; u++) {
      sums[u][s] = 0;
    }
  }
  ROLLED for (int i = MEMBER; i < TILE; i += TEAM) {
    UNROLLED for (int u = 0; u < size; u++) {
      Vec factor = products->factors[min(unit + u, products->n_factors - 1) * TILE + i];
      UNROLLED for (int s = 0; s < RUN; s++) {
        sums[u][s] += squares ? CAS_SQUARE(factor * sources[s][i]) : factor * sources[s][i];
      }
    }
  }
  UNROLLED for (int u = 0; u < size; u++) {
    UNROLLED for (int s = 0; s < RUN; s++) {
      if (unit + u < products->n_factors && place + s < products->n_sources)
        deposit(context, products->first_sum + (unit + u) * products->n_sources + place + s,
                sums[u][s]);
    }
  }
}

/* `block` is this team's next. Returns the same for the next products, so that all teams stay busy.
 */
ALWAYS_INLINE int add_products(const Context *context, const Products *products, int block) {
  int squares = context->task->plan.objective.squares_gradients;
  int size = squares || products->n_factors == 1 ? 1 : UNITS;
  int across = (products->n_sources + RUN - 1) / RUN;
  int n_blocks = (products->n_factors + size - 1) / size * across;
  for (; block < n_blocks; block += N_TEAMS) {
    int unit = block / across * size;
    int place = block % across * RUN;
    if (squares)
      multiply_block(1, 1, context, products, unit, place);
    else if (size == 1)
      multiply_block(1, 0, context, products, unit, place);
    else
      multiply_block(UNITS, 0, context, products, unit, place);
  }
  return block - n_blocks;
}

/* Each live weight's gradient and then, for a pool, the correlations. */
ALWAYS_INLINE void add_gradients(const Context *context) {
  int n_groups = context->task->n_groups;
  int block = ITEM / TEAM;
  EACH (g, n_groups + (context->task->kind == CAS_TASK_SEARCH)) {
    int is_gradient = g < n_groups;
    CasGroup group = context->groups[is_gradient ? g : 0];
    Products products = {
        live(context, is_gradient ? context->deltas : context->values, group.first_node),
        group.n_units,
        is_gradient ? 1 + group.n_sources : context->n_outputs,
        is_gradient ? group.first_weight : context->task->n_weights,
        is_gradient,
        group.first_source};
    block = add_products(context, &products, block);
  }
}

/* The task's last sums are the squares of its one group's columns. Their totals may come first. */
ALWAYS_INLINE void add_squares(const Context *context, const global Vec *columns, int adds_totals) {
  int count = context->groups[0].n_units;
  for (int c = ITEM / TEAM; c < count; c += N_TEAMS) {
    Vec sum = 0;
    Vec squares = 0;
    ROLLED for (int i = MEMBER; i < TILE; i += TEAM) {
      sum += columns[c * TILE + i];
      squares += CAS_SQUARE(columns[c * TILE + i]);
    }
    if (adds_totals)
      deposit(context, c, sum);
    deposit(context, context->task->n_sums - count + c, squares);
  }
}

/* Needs every member's deposits. */
ALWAYS_INLINE void add_partials(const Context *context) {
  EACH_OWN (index, TEAM > 1 ? context->task->n_sums : 0) {
    float sum = 0;
    EACH (member, TEAM)
      sum += context->partials[(size_t)index * TEAM + member];
    context->sums[index] += sum;
  }
}

ALWAYS_INLINE void share_tally(local float *shares, const Tally *tally) {
  shares[ITEM] = total(tally->loss);
  shares[ITEMS + ITEM] = total(tally->wrong);
  shares[2 * ITEMS + ITEM] = total(tally->misses);
}

/* `shares` has every item's plain tally, and then every item's of the held rows. */
ALWAYS_INLINE void add_tallies(const Context *context, const local float *shares) {
  global float *tallies = context->sums + context->task->n_sums;
  EACH_OWN (t, 3) {
    float plain = 0;
    float held = 0;
    EACH (item, ITEMS) {
      plain += shares[t * ITEMS + item];
      held += shares[(3 + t) * ITEMS + item];
    }
    tallies[3 * cas_counted_part(context->task->plan, context->part) + t] += plain;
    tallies[3 + t] += held;
  }
}
