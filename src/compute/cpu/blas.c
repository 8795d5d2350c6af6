/* A team of threads shares out the pieces of each product, and OpenBLAS multiplies each piece on
 * one thread. */
#include "compute/cpu/blas.h"

#include "compute/cpu/openblas.h"
#include "core/parallel.h"
#include "network/denormals.h"

#include <string.h>

#define MAX_PIECES CAS_BLAS_MAX_THREADS

/* Every piece packs the operand that they share again, so a thin one wastes time. */
#define MIN_PIECE_WIDTH 160
#define MIN_HALF_WIDTH 32
#define PIECE_ALIGNMENT 8

/* Below these, waking a thread costs more than it saves. */
#define MIN_PIECE_MULTIPLICATIONS 2e6
#define MIN_PIECE_FLOATS 32768

typedef struct {
  float *values;
  gboolean is_borrowed;
} Block;

typedef struct {
  CasMatrixDevice base;
  CasOpenblas *library;
  const CasRowLoops *loops;
  CasTeam *team;
  GArray *gradients[MAX_PIECES]; /* float, for each member of the team */
} Blas;

static float *row_of(CasMatrix matrix, gsize row) {
  return ((Block *)matrix.block)->values + matrix.at + row * matrix.stride;
}

static CasStrided rows_from(CasMatrix matrix, gsize row, gsize column) {
  return (CasStrided){row_of(matrix, row) + column, matrix.stride};
}

static gpointer blas_reserve_rows(G_GNUC_UNUSED CasMatrixDevice *device, gsize count,
                                  const float *values) {
  Block block = {values ? (float *)values : g_new0(float, count), values != NULL};
  return g_memdup2(&block, sizeof block);
}

static gpointer blas_reserve(CasMatrixDevice *device, gsize count) {
  return blas_reserve_rows(device, count, NULL);
}

static void blas_release(G_GNUC_UNUSED CasMatrixDevice *device, gpointer data) {
  Block *block = data;
  if (!block->is_borrowed)
    g_free(block->values);
  g_free(block);
}

static void blas_write(G_GNUC_UNUSED CasMatrixDevice *device, CasMatrix to, const void *values,
                       gsize count) {
  memcpy(row_of(to, 0), values, count * sizeof(float));
}

static void blas_read(G_GNUC_UNUSED CasMatrixDevice *device, CasMatrix from, void *values,
                      gsize count) {
  memcpy(values, row_of(from, 0), count * sizeof(float));
}

/* Work on `count` rows or columns, in pieces of `width`. */
typedef struct Job Job;
struct Job {
  void (*run)(const Job *job, int first, int count, int member);
  Blas *blas;
  const void *details;
  int count;
  int width;
};

static void run_piece(int index, int member, gpointer data) {
  const Job *job = data;
  int first = index * job->width;
  unsigned mode = cas_flush_denormals();
  job->run(job, first, MIN(job->width, job->count - first), member);
  cas_restore_denormals(mode);
}

static void share_out(Job job, int n_pieces) {
  n_pieces = CLAMP(n_pieces, 1, MAX_PIECES);
  job.width = ((job.count - 1) / (n_pieces * PIECE_ALIGNMENT) + 1) * PIECE_ALIGNMENT;
  cas_team_run(job.blas->team, (job.count + job.width - 1) / job.width, run_piece, &job);
}

static int pieces_of_rows(int n_rows, int n_columns) {
  return (int)((gsize)n_rows * n_columns / MIN_PIECE_FLOATS);
}

typedef struct {
  CasMatrix to, from;
  CasSpan rows;
  int first_row, n_columns;
} Gathering;

static void gather_piece(const Job *job, int first, int count, G_GNUC_UNUSED int member) {
  const Gathering *gathering = job->details;
  CasStrided to = rows_from(gathering->to, first, 0);
  CasSpan rows = gathering->rows;
  rows.first += first;
  job->blas->loops->gather(
      to, rows_from(gathering->from, 0, 0), rows.order ? rows.order + rows.first : NULL,
      (rows.order ? 0 : rows.first) - gathering->first_row, count, gathering->n_columns);
}

static void blas_gather(CasMatrixDevice *device, CasMatrix to, CasMatrix from, CasSpan rows,
                        int first_row, int n_columns) {
  Gathering gathering = {to, from, rows, first_row, n_columns};
  share_out((Job){gather_piece, (Blas *)device, &gathering, .count = rows.count},
            pieces_of_rows(rows.count, n_columns) / 2);
}

/* A matrix product would first pack the large operand, which one row or column does not repay. */
static void multiply_into(const Blas *blas, const CasProduct *product, float beta, CasStrided c) {
  const CasProductPlan *plan = &product->plan;
  if (plan->k == 0) {
    for (int row = 0; beta != 1 && row < plan->m; row++)
      for (float *cell = c.values + row * c.stride, *end = cell + plan->n; cell < end; cell++)
        *cell = beta == 0 ? 0 : beta * *cell;
    return;
  }
  const float *a = row_of(product->a, 0);
  const float *b = row_of(product->b, 0);
  const CasBlasCalls *calls = cas_openblas_enter(blas->library);
  if (plan->n == 1 && !plan->a_transposed && plan->b_transposed)
    calls->sgemv(CblasRowMajor, CblasNoTrans, plan->m, plan->k, plan->alpha, a, product->a.stride,
                 b, 1, beta, c.values, (int)c.stride);
  else if (plan->m == 1 && plan->a_transposed && !plan->b_transposed)
    calls->sgemv(CblasRowMajor, CblasTrans, plan->k, plan->n, plan->alpha, b, product->b.stride, a,
                 product->a.stride, beta, c.values, 1);
  else
    calls->sgemm(CblasRowMajor, plan->a_transposed ? CblasTrans : CblasNoTrans,
                 plan->b_transposed ? CblasTrans : CblasNoTrans, plan->m, plan->n, plan->k,
                 plan->alpha, a, product->a.stride, b, product->b.stride, beta, c.values,
                 (int)c.stride);
  cas_openblas_leave(blas->library, calls);
}

static float *floats_at(gpointer block, gsize at) {
  return block ? ((Block *)block)->values + at : NULL;
}

static void update_weights(const Blas *blas, const CasProduct *product, GArray *scratch) {
  const CasProductPlan *plan = &product->plan;
  g_array_set_size(scratch, MAX(scratch->len, (guint)plan->m * plan->n));
  float *gradients = (float *)scratch->data;
  multiply_into(blas, product, 0, (CasStrided){gradients, plan->n});
  /* Whole rows lie end to end. */
  int rows_at_once = plan->n == product->c.stride ? plan->m : 1;
  for (gsize row = 0; row < (gsize)plan->m; row += rows_at_once) {
    gsize at = cas_matrix_from(product->c, row, 0).at;
    CasWeights weights = {floats_at(product->c.block, at),  floats_at(product->steps, at),
                          floats_at(product->slopes, at),   rows_at_once * plan->n,
                          (int)at - plan->first_weight,     floats_at(product->rates, at),
                          floats_at(product->penalties, at)};
    blas->loops->update(plan->optimizer, &weights, gradients + row * plan->n, 1);
  }
}

static void multiply_and_finish(const Blas *blas, const CasProduct *product) {
  const CasProductPlan *plan = &product->plan;
  CasStrided c = rows_from(product->c, 0, 0);
  multiply_into(blas, product, plan->beta, c);
  int split = MAX(plan->split, 0);
  if (plan->finish == CAS_FINISH_ACTIVATE)
    blas->loops->activate(plan->activation, c, rows_from(product->derivatives, 0, 0), plan->m,
                          plan->n);
  else if (plan->finish == CAS_FINISH_DERIVE && split < plan->n)
    blas->loops->derive(plan->flat_spot, rows_from(product->c, 0, split),
                        rows_from(product->derivatives, 0, split), plan->m, plan->n - split);
}

/* Weights are cut by unit in both of their products, so a core tends to meet the same ones. */
static gboolean is_cut_by_rows(const CasProductPlan *plan) {
  return plan->m >= plan->n || (plan->a_transposed && plan->m >= 2 * MIN_PIECE_WIDTH);
}

static void multiply_piece(const Job *job, int first, int count, int member) {
  CasProduct piece = *(const CasProduct *)job->details;
  CasProductPlan *plan = &piece.plan;
  int row = is_cut_by_rows(plan) ? first : 0;
  int column = first - row;
  *(is_cut_by_rows(plan) ? &plan->m : &plan->n) = count;
  plan->split -= column;
  piece.a =
      plan->a_transposed ? cas_matrix_from(piece.a, 0, row) : cas_matrix_from(piece.a, row, 0);
  piece.b = plan->b_transposed ? cas_matrix_from(piece.b, column, 0)
                               : cas_matrix_from(piece.b, 0, column);
  piece.c = cas_matrix_from(piece.c, row, column);
  piece.derivatives = cas_matrix_from(piece.derivatives, row, column);
  if (plan->finish == CAS_FINISH_UPDATE)
    update_weights(job->blas, &piece, job->blas->gradients[member]);
  else
    multiply_and_finish(job->blas, &piece);
}

static void blas_multiply(CasMatrixDevice *device, const CasProduct *product) {
  const CasProductPlan *plan = &product->plan;
  int count = is_cut_by_rows(plan) ? plan->m : plan->n;
  double work = (double)plan->m * plan->n * plan->k;
  int n_pieces = 1;
  while (count >= 2 * n_pieces * (n_pieces == 1 ? MIN_HALF_WIDTH : MIN_PIECE_WIDTH) &&
         work >= 2 * n_pieces * MIN_PIECE_MULTIPLICATIONS)
    n_pieces *= 2;
  share_out((Job){multiply_piece, (Blas *)device, product, .count = count}, n_pieces);
}

typedef struct {
  const CasScorePlan *plan;
  CasMatrix outputs, targets, tallies;
} Scoring;

static void score_piece(const Job *job, int first, int count, G_GNUC_UNUSED int member) {
  const Scoring *scoring = job->details;
  CasScorePlan plan = *scoring->plan;
  plan.n_rows = count;
  job->blas->loops->score(&plan, rows_from(scoring->outputs, first, 0),
                          rows_from(scoring->targets, first, 0),
                          (CasRowTally *)row_of(scoring->tallies, first));
}

static void blas_score(CasMatrixDevice *device, const CasScorePlan *plan, CasMatrix outputs,
                       CasMatrix targets, CasMatrix tallies) {
  Scoring scoring = {plan, outputs, targets, tallies};
  share_out((Job){score_piece, (Blas *)device, &scoring, .count = plan->n_rows},
            2 * pieces_of_rows(plan->n_rows, plan->n_outputs));
}

static gboolean blas_wait(G_GNUC_UNUSED CasMatrixDevice *device, G_GNUC_UNUSED GError **error) {
  return TRUE;
}

static void blas_free(CasMatrixDevice *device) {
  Blas *blas = (Blas *)device;
  cas_team_free(blas->team);
  for (int member = 0; member < MAX_PIECES; member++)
    g_array_unref(blas->gradients[member]);
  g_free(blas);
}

CasMatrixDevice *cas_blas_device_new(const CasRowLoops *loops, int threads, GError **error) {
  static const CasMatrixDeviceClass class = {
      blas_reserve, blas_reserve_rows, blas_release, blas_write, blas_read,
      blas_gather,  blas_multiply,     blas_score,   blas_wait,  blas_free};
  CasOpenblas *library = cas_openblas_get(error);
  if (!library)
    return NULL;
  Blas *blas = g_new0(Blas, 1);
  blas->base = (CasMatrixDevice){&class, g_strdup("cpu"),
                                 g_strdup_printf("CPU (OpenBLAS, %s)", cas_openblas_core(library)),
                                 .largest_block = G_MAXSIZE, .chunk_rows = CAS_BLAS_CHUNK_ROWS};
  blas->library = library;
  blas->loops = loops;
  blas->team = cas_team_new(MIN(threads > 0 ? threads : (int)g_get_num_processors(), MAX_PIECES));
  for (int member = 0; member < MAX_PIECES; member++)
    blas->gradients[member] = g_array_new(FALSE, TRUE, sizeof(float));
  return &blas->base;
}
