/* Products through local memory, for devices that have their own.
 *
 * A work-group of DOWN x ACROSS items computes a tile, each item HEIGHT rows by STRIPS vectors of
 * four in registers; the small kernel's items have four by one. Slabs of A and B, SLAB deep, pass
 * through local memory, and the next ones are fetched into registers while these are multiplied.
 * Items fetch along whichever direction is contiguous, and own every DOWN-th and ACROSS-th vector,
 * so that global accesses coalesce and local ones fall in different banks. */

#define TILE_ITEMS (DOWN * ACROSS)
#define MOST_FETCHED(length) ((SLAB * (length) + TILE_ITEMS - 1) / TILE_ITEMS)

/* A matrix as places along the tile's edge, by depth. */
typedef struct {
  const global float *values;
  int stride;
  int depth_is_contiguous;
  int first, n_places;
} Operand;

/* `length` is the tile's, and a constant. Beyond the operand's edges are zeros. */
ALWAYS_INLINE void fetch(int length, float *fetched, const Operand *from, int start, int end) {
  UNROLLED for (int turn = 0; turn < MOST_FETCHED(length); turn++) {
    int index = (int)get_local_id(0) + turn * TILE_ITEMS;
    int place = from->first + (from->depth_is_contiguous ? index / SLAB : index % length);
    int depth = start + (from->depth_is_contiguous ? index % SLAB : index / length);
    size_t at = from->depth_is_contiguous ? (size_t)place * from->stride + depth
                                          : (size_t)depth * from->stride + place;
    fetched[turn] = place < from->n_places && depth < end ? from->values[at] : 0.0f;
  }
}

/* A slab has a row for each depth, one vector longer than the tile. */
ALWAYS_INLINE void stage(int length, local Vec *slab, const float *fetched, const Operand *from) {
  UNROLLED for (int turn = 0; turn < MOST_FETCHED(length); turn++) {
    int index = (int)get_local_id(0) + turn * TILE_ITEMS;
    int place = from->depth_is_contiguous ? index / SLAB : index % length;
    int depth = from->depth_is_contiguous ? index % SLAB : index / length;
    if (index < SLAB * length)
      ((local float *)slab)[depth * (length + WIDTH) + place] = fetched[turn];
  }
}

ALWAYS_INLINE void add_slabs(int height, int strips, const local Vec *down, const local Vec *along,
                             Vec *sums) {
  _Pragma("unroll 4") for (int depth = 0; depth < SLAB; depth++) {
    UNROLLED for (int i = 0; i < height / WIDTH; i++) {
      Vec factors = down[depth * (DOWN * height / WIDTH + 1) + i * DOWN];
      UNROLLED for (int j = 0; j < strips; j++) {
        Vec strip = along[depth * (ACROSS * strips + 1) + j * ACROSS];
        sums[(WIDTH * i) * strips + j] += factors.x * strip;
        sums[(WIDTH * i + 1) * strips + j] += factors.y * strip;
        sums[(WIDTH * i + 2) * strips + j] += factors.z * strip;
        sums[(WIDTH * i + 3) * strips + j] += factors.w * strip;
      }
    }
  }
}

/* `height` and `strips` are constants. */
ALWAYS_INLINE void multiply_tile(int height, int strips, local Vec *a_slab, local Vec *b_slab,
                                 PRODUCT_PARAMETERS) {
  const int n_rows = DOWN * height;
  const int n_columns = ACROSS * strips * WIDTH;
  int down = (int)get_local_id(0) / ACROSS;
  int across = (int)get_local_id(0) % ACROSS;
  Tile tile;
  find_tile(&tile, &plan, &launch, n_rows, n_columns, partials);
  Operand left = {a + a_at, a_stride, !plan.a_transposed, tile.row, plan.m};
  Operand right = {b + b_at, b_stride, plan.b_transposed, tile.column, plan.n};
  float a_fetched[MOST_FETCHED(DOWN * HEIGHT)];
  float b_fetched[MOST_FETCHED(ACROSS * STRIPS * WIDTH)];
  Vec sums[HEIGHT * STRIPS];
  UNROLLED for (int i = 0; i < height * strips; i++) {
    sums[i] = 0;
  }
  fetch(n_rows, a_fetched, &left, tile.first_depth, tile.end_depth);
  fetch(n_columns, b_fetched, &right, tile.first_depth, tile.end_depth);
  for (int start = tile.first_depth; start < tile.end_depth; start += SLAB) {
    stage(n_rows, a_slab, a_fetched, &left);
    stage(n_columns, b_slab, b_fetched, &right);
    barrier(CLK_LOCAL_MEM_FENCE);
    fetch(n_rows, a_fetched, &left, start + SLAB, tile.end_depth);
    fetch(n_columns, b_fetched, &right, start + SLAB, tile.end_depth);
    add_slabs(height, strips, a_slab + down, b_slab + across, sums);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  /* The sums move up in turn, since an index that varies would take them out of the registers. */
  Results results = RESULTS(tile.partials);
  ROLLED for (int i = 0; i < height * strips; i++) {
    int row = i / strips;
    finish_strip(&plan, &results, tile.row + (row / WIDTH * DOWN + down) * WIDTH + row % WIDTH,
                 tile.column + (i % strips * ACROSS + across) * WIDTH, sums[0]);
    UNROLLED for (int next = 1; next < height * strips; next++) {
      sums[next - 1] = sums[next];
    }
  }
}

#define PASS(name) name, name##_at, name##_stride
#define PRODUCT_KERNEL(name, height, strips)                                                       \
  kernel __attribute__((reqd_work_group_size(TILE_ITEMS, 1, 1))) void name(PRODUCT_PARAMETERS) {   \
    local Vec a_slab[SLAB * (DOWN * (height) / WIDTH + 1)];                                        \
    local Vec b_slab[SLAB * (ACROSS * (strips) + 1)];                                              \
    multiply_tile(height, strips, a_slab, b_slab, plan, launch, PASS(a), PASS(b), PASS(c),         \
                  PASS(derivatives), steps, slopes, rates, penalties, partials);                   \
  }

PRODUCT_KERNEL(multiply, HEIGHT, STRIPS)
PRODUCT_KERNEL(multiply_small, WIDTH, 1)
