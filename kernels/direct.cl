/* Products straight from global memory, for devices whose caches do the work of local memory.
 *
 * A work-group is one item, which goes through DOWN x ACROSS blocks of HEIGHT rows by STRIPS
 * vectors, each in registers. The vectors run along the rows of B, or along the depth where B is
 * transposed. Past an edge, the last row or vector is computed again and dropped. */

#define BLOCK_WIDTH (STRIPS * WIDTH)

typedef struct {
  const global float *rows[HEIGHT]; /* of A, at the first depth */
  size_t step;                      /* from one depth to the next in those */
  const global float *b;
  size_t b_stride;
  int depth;
  int n_columns; /* from the block's first to the edge of B */
} Block;

/* A block's sums. A row starts one vector in, since the last vector of B is moved back to fit. */
typedef float Sums[HEIGHT][WIDTH + BLOCK_WIDTH];

/* `is_whole` is a constant: whether B has a whole vector of columns. */
ALWAYS_INLINE void multiply_along(int is_whole, const Block *block, Sums results) {
  const int strips = is_whole ? STRIPS : 1;
  Vec sums[HEIGHT][STRIPS];
  int starts[STRIPS];
  UNROLLED for (int j = 0; j < strips; j++) {
    starts[j] = is_whole ? min(j * WIDTH, block->n_columns - WIDTH) : 0;
    UNROLLED for (int i = 0; i < HEIGHT; i++) {
      sums[i][j] = 0;
    }
  }
  const global float *row = block->b;
  ROLLED for (size_t k = 0, at = 0; k < (size_t)block->depth;
              k++, at += block->step, row += block->b_stride) {
    UNROLLED for (int i = 0; i < HEIGHT; i++) {
      UNROLLED for (int j = 0; j < strips; j++) {
        sums[i][j] += block->rows[i][at] *
                      (is_whole ? load_vec(row + starts[j]) : load_part(row, block->n_columns));
      }
    }
  }
  UNROLLED for (int i = 0; i < HEIGHT; i++) {
    UNROLLED for (int j = 0; j < strips; j++) {
      store_vec(sums[i][j], results[i] + WIDTH + starts[j]);
    }
  }
}

/* The last `left` values before `end`. With less than a vector of depth they come first. */
ALWAYS_INLINE Vec load_rest(const global float *values, int end, int left) {
  return end >= WIDTH ? only(LANE_NUMBERS >= WIDTH - left, load_vec(values + end - WIDTH))
                      : load_part(values, left);
}

/* STRIPS columns from `first` on, where both matrices lie along the depth. */
ALWAYS_INLINE void multiply_through(const Block *block, int first, Sums results) {
  Vec sums[HEIGHT][STRIPS];
  const global float *columns[STRIPS];
  int left = block->depth % WIDTH;
  UNROLLED for (int j = 0; j < STRIPS; j++) {
    columns[j] = block->b + min(first + j, block->n_columns - 1) * block->b_stride;
  }
  Vec rests[STRIPS];
  UNROLLED for (int j = 0; j < STRIPS; j++) {
    rests[j] = load_rest(columns[j], block->depth, left);
  }
  UNROLLED for (int i = 0; i < HEIGHT; i++) {
    Vec rest = load_rest(block->rows[i], block->depth, left);
    UNROLLED for (int j = 0; j < STRIPS; j++) {
      sums[i][j] = rest * rests[j];
    }
  }
  ROLLED for (size_t k = 0; k < (size_t)(block->depth - left); k += WIDTH) {
    UNROLLED for (int i = 0; i < HEIGHT; i++) {
      UNROLLED for (int j = 0; j < STRIPS; j++) {
        sums[i][j] += load_vec(block->rows[i] + k) * load_vec(columns[j] + k);
      }
    }
  }
  UNROLLED for (int i = 0; i < HEIGHT; i++) {
    UNROLLED for (int j = 0; j < STRIPS; j++) {
      results[i][WIDTH + first + j] = total(sums[i][j]);
    }
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void multiply(PRODUCT_PARAMETERS) {
  Tile tile;
  find_tile(&tile, &plan, &launch, DOWN * HEIGHT, ACROSS * BLOCK_WIDTH, partials);
  Results results = RESULTS(tile.partials);
  Sums sums[DOWN] = {0};
  int n_blocks = min(DOWN, (plan.m - tile.row - 1) / HEIGHT + 1);
  size_t row_step = plan.a_transposed ? 1 : a_stride;
  Block block;
  block.step = plan.a_transposed ? a_stride : 1;
  block.b_stride = b_stride;
  block.depth = tile.end_depth - tile.first_depth;
  for (int column = tile.column; column < min(tile.column + ACROSS * BLOCK_WIDTH, plan.n);
       column += BLOCK_WIDTH) {
    block.n_columns = plan.n - column;
    block.b = b + b_at +
              (plan.b_transposed ? column * block.b_stride + tile.first_depth
                                 : tile.first_depth * block.b_stride + column);
    /* A few columns of B stay in the nearest cache while the tile's rows of A go past. */
    int end = plan.b_transposed ? min(BLOCK_WIDTH, block.n_columns) : 1;
    for (int first = 0; block.depth > 0 && first < end; first += STRIPS)
      for (int down = 0; down < n_blocks; down++) {
        UNROLLED for (int i = 0; i < HEIGHT; i++) {
          block.rows[i] = a + a_at + min(tile.row + down * HEIGHT + i, plan.m - 1) * row_step +
                          tile.first_depth * block.step;
        }
        if (plan.b_transposed)
          multiply_through(&block, first, sums[down]);
        else if (plan.n >= WIDTH)
          multiply_along(1, &block, sums[down]);
        else
          multiply_along(0, &block, sums[down]);
      }
    ROLLED for (int i = 0; i < n_blocks * HEIGHT * STRIPS; i++) {
      int row = i / STRIPS;
      finish_strip(&plan, &results, tile.row + row, column + i % STRIPS * WIDTH,
                   load_vec(sums[row / HEIGHT][row % HEIGHT] + (1 + i % STRIPS) * WIDTH));
    }
  }
}
