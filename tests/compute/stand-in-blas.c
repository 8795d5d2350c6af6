/* An OpenBLAS whose products are plain loops, and that ends the process if it is used as the build
 * STAND_IN_PARALLEL (see openblas_get_parallel) cannot bear. It is loaded into namespaces of its
 * own, so it uses nothing but the C library. */
#include <cblas.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_int callers;
static int process_threads = STAND_IN_PARALLEL == OPENBLAS_SEQUENTIAL ? 1 : 4;
static _Thread_local int own_threads = 4;

void omp_set_num_threads(int count);
void omp_set_num_threads(int count) {
  own_threads = count;
}

void openblas_set_num_threads(int num_threads) {
  process_threads = own_threads = num_threads;
}

int openblas_get_parallel(void) {
  return STAND_IN_PARALLEL;
}

char *openblas_get_corename(void) {
  return "Stand-in";
}

static void require(int condition, const char *complaint) {
  if (condition)
    return;
  dprintf(STDERR_FILENO, "%s\n", complaint);
  _exit(EXIT_FAILURE);
}

void cblas_sgemm(enum CBLAS_ORDER Order, enum CBLAS_TRANSPOSE TransA, enum CBLAS_TRANSPOSE TransB,
                 blasint M, blasint N, blasint K, float alpha, const float *A, blasint lda,
                 const float *B, blasint ldb, float beta, float *C, blasint ldc) {
  require(Order == CblasRowMajor, "Only rows are stored");
  require(atomic_fetch_add(&callers, 1) == 0 || STAND_IN_PARALLEL != OPENBLAS_SEQUENTIAL,
          "Two threads are inside the serial build");
  require((STAND_IN_PARALLEL == OPENBLAS_OPENMP ? own_threads : process_threads) == 1,
          "This product would start threads");
  /* Other callers get their turn, even on one processor. */
  usleep(200);
  for (long i = 0; i < M; i++)
    for (long j = 0; j < N; j++) {
      float sum = 0;
      for (long k = 0; k < K; k++)
        sum += A[TransA == CblasTrans ? k * lda + i : i * lda + k] *
               B[TransB == CblasTrans ? j * ldb + k : k * ldb + j];
      C[i * ldc + j] = alpha * sum + (beta == 0 ? 0 : beta * C[i * ldc + j]);
    }
  atomic_fetch_sub(&callers, 1);
}

/* The vectors are matrices of one column. */
void cblas_sgemv(enum CBLAS_ORDER order, enum CBLAS_TRANSPOSE trans, blasint m, blasint n,
                 float alpha, const float *a, blasint lda, const float *x, blasint incx, float beta,
                 float *y, blasint incy) {
  cblas_sgemm(order, trans, CblasNoTrans, trans == CblasTrans ? n : m, 1,
              trans == CblasTrans ? m : n, alpha, a, lda, x, incx, beta, y, incy);
}
