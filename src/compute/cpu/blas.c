/* OpenBLAS is opened when a job first needs it, since loading it starts threads that small jobs
 * have no use for. Its own threading is process-wide and would let the number of threads change
 * results, so it is set to one and a team shares out the pieces of each product. */
#include "compute/cpu/blas.h"

#include "compute/cpu/denormals.h"
#include "compute/cpu/rows.h"
#include "core/error.h"
#include "core/parallel.h"

#include <cblas.h>
#include <gmodule.h>
#include <string.h>

#define LIBRARY "libopenblas.so.0"
#define CHUNK_ROWS 256
#define MAX_PIECES 16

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
  __typeof__(cblas_sgemm) *sgemm;
  __typeof__(cblas_sgemv) *sgemv;
  CasTeam *team;
  GArray *gradients[MAX_PIECES]; /* float, for each member of the team */
} Blas;

static float *row_of(CasMatrix matrix, gsize row) {
  return ((Block *)matrix.block)->values + matrix.at + row * matrix.stride;
}

static gpointer blas_reserve(G_GNUC_UNUSED CasMatrixDevice *device, gsize count,
                             const float *values) {
  Block block = {values ? (float *)values : g_new0(float, count), values != NULL};
  return g_memdup2(&block, sizeof block);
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
  const Block *order;
  int first, n_columns;
} Gathering;

static void gather_piece(const Job *job, int first, int count, G_GNUC_UNUSED int member) {
  const Gathering *rows = job->details;
  for (int row = first; row < first + count; row++) {
    int source = rows->first + row;
    if (rows->order)
      memcpy(&source, (const void *)(rows->order->values + source), sizeof source);
    memcpy(row_of(rows->to, row), row_of(rows->from, source), rows->n_columns * sizeof(float));
  }
}

static void blas_gather(CasMatrixDevice *device, CasMatrix to, CasMatrix from, gpointer order,
                        int first, int n_rows, int n_columns) {
  Gathering rows = {to, from, order, first, n_columns};
  share_out((Job){gather_piece, (Blas *)device, &rows, .count = n_rows},
            pieces_of_rows(n_rows, n_columns) / 2);
}

/* A matrix product would first pack the large operand, which one row or column does not repay. */
static void multiply_into(const Blas *blas, const CasProduct *product, float beta, float *c,
                          int c_stride) {
  const CasProductPlan *plan = &product->plan;
  const float *a = row_of(product->a, 0);
  const float *b = row_of(product->b, 0);
  if (plan->n == 1 && !plan->a_turned && plan->b_turned)
    blas->sgemv(CblasRowMajor, CblasNoTrans, plan->m, plan->k, plan->alpha, a, product->a.stride, b,
                1, beta, c, c_stride);
  else if (plan->m == 1 && plan->a_turned && !plan->b_turned)
    blas->sgemv(CblasRowMajor, CblasTrans, plan->k, plan->n, plan->alpha, b, product->b.stride, a,
                product->a.stride, beta, c, 1);
  else
    blas->sgemm(CblasRowMajor, plan->a_turned ? CblasTrans : CblasNoTrans,
                plan->b_turned ? CblasTrans : CblasNoTrans, plan->m, plan->n, plan->k, plan->alpha,
                a, product->a.stride, b, product->b.stride, beta, c, c_stride);
}

static void update_weights(const Blas *blas, const CasProduct *product, GArray *scratch) {
  const CasProductPlan *plan = &product->plan;
  g_array_set_size(scratch, MAX(scratch->len, (guint)plan->m * plan->n));
  float *gradients = (float *)scratch->data;
  multiply_into(blas, product, 0, gradients, plan->n);
  int split = CLAMP(plan->split, 0, plan->n);
  CasOptimizer later = plan->optimizer;
  later.rate = plan->split_rate;
  for (int row = 0; row < plan->m; row++, gradients += plan->n) {
    float *weights = row_of(product->c, row);
    float *steps = row_of(product->asides[0], row);
    float *slopes = row_of(product->asides[1], row);
    cas_row_update(plan->optimizer, weights, steps, slopes, gradients, split);
    cas_row_update(later, weights + split, steps + split, slopes + split, gradients + split,
                   plan->n - split);
  }
}

static void multiply_and_finish(const Blas *blas, const CasProduct *product) {
  const CasProductPlan *plan = &product->plan;
  multiply_into(blas, product, plan->beta, row_of(product->c, 0), product->c.stride);
  for (int row = 0; plan->finish != CAS_FINISH_STORE && row < plan->m; row++) {
    float *values = row_of(product->c, row);
    float *derivatives = row_of(product->asides[0], row);
    if (plan->finish == CAS_FINISH_ACTIVATE)
      cas_row_activate(plan->activation, values, derivatives, plan->n);
    else
      for (int column = MAX(plan->split, 0); column < plan->n; column++)
        values[column] *= derivatives[column] + plan->flat_spot;
  }
}

/* Weights are cut by unit in both of their products, so a core tends to meet the same ones. */
static gboolean is_cut_by_rows(const CasProductPlan *plan) {
  return plan->m >= plan->n || (plan->a_turned && plan->m >= 2 * MIN_PIECE_WIDTH);
}

static void multiply_piece(const Job *job, int first, int count, int member) {
  CasProduct piece = *(const CasProduct *)job->details;
  CasProductPlan *plan = &piece.plan;
  int row = is_cut_by_rows(plan) ? first : 0;
  int column = first - row;
  *(is_cut_by_rows(plan) ? &plan->m : &plan->n) = count;
  plan->split -= column;
  piece.a = plan->a_turned ? cas_matrix_from(piece.a, 0, row) : cas_matrix_from(piece.a, row, 0);
  piece.b =
      plan->b_turned ? cas_matrix_from(piece.b, column, 0) : cas_matrix_from(piece.b, 0, column);
  piece.c = cas_matrix_from(piece.c, row, column);
  for (int i = 0; i < 2; i++)
    piece.asides[i] = cas_matrix_from(piece.asides[i], row, column);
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
  for (int row = first; row < first + count; row++) {
    CasRowTally tally =
        cas_row_score(scoring->plan, row_of(scoring->outputs, row), row_of(scoring->targets, row));
    memcpy(row_of(scoring->tallies, row), &tally, sizeof tally);
  }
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

static gboolean load_library(Blas *blas, GError **error) {
  static GMutex start_up;
  CAS_LOCK_SCOPE(&start_up);
  __typeof__(openblas_set_num_threads) *set_threads = NULL;
  __typeof__(openblas_get_corename) *core_name = NULL;
  GModule *library = g_module_open(LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!library || !g_module_symbol(library, "cblas_sgemm", (gpointer *)&blas->sgemm) ||
      !g_module_symbol(library, "cblas_sgemv", (gpointer *)&blas->sgemv) ||
      !g_module_symbol(library, "openblas_set_num_threads", (gpointer *)&set_threads) ||
      !g_module_symbol(library, "openblas_get_corename", (gpointer *)&core_name))
    return cas_fail(error, CAS_ERROR_DEVICE,
                    _("Large data and mini-batches need OpenBLAS, which cannot be loaded: %s"),
                    g_module_error());
  g_module_make_resident(library);
  set_threads(1);
  blas->base.name = g_strdup_printf("CPU (OpenBLAS, %s)", core_name());
  return TRUE;
}

CasMatrixDevice *cas_blas_device_new(int threads, GError **error) {
  static const CasMatrixDeviceClass class = {blas_reserve, blas_release, blas_write,
                                             blas_read,    blas_gather,  blas_multiply,
                                             blas_score,   blas_wait,    blas_free};
  Blas *blas = g_new0(Blas, 1);
  blas->base = (CasMatrixDevice){&class, g_strdup("cpu"), .room = G_MAXSIZE,
                                 .largest_block = G_MAXSIZE, .chunk_rows = CHUNK_ROWS};
  blas->team = cas_team_new(MIN(threads > 0 ? threads : (int)g_get_num_processors(), MAX_PIECES));
  for (int member = 0; member < MAX_PIECES; member++)
    blas->gradients[member] = g_array_new(FALSE, TRUE, sizeof(float));
  g_autoptr(CasMatrixDevice) device = &blas->base;
  return load_library(blas, error) ? g_steal_pointer(&device) : NULL;
}
