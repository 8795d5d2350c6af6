/* Without an argument: a CSV of 1,000,000 rows by 20 numbers, read here and by pandas in turn.
 * With one: that source, read and encoded. Each reading has a process of its own, for its peak
 * memory. */
#include "core/random.h"
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/resource.h>

enum { N_ROWS = 1000000, N_COLUMNS = 20, N_ROUNDS = 5 };

static const char pandas[] = "import pandas, resource, sys, time\n"
                             "start = time.perf_counter()\n"
                             "pandas.read_csv(sys.argv[1])\n"
                             "print(time.perf_counter() - start, resource.getrusage(0).ru_maxrss)";

typedef struct {
  double seconds, megabytes;
} Cost;

static int read_once(const char *stage, const char *source) {
  gint64 start = g_get_monotonic_time();
  g_autoptr(CasProblem) problem = cas_bench_problem(source);
  if (!g_str_equal(stage, "read")) {
    g_autoptr(GError) error = NULL;
    g_autoptr(CasSplit) split = cas_split_new(problem, 1);
    g_autoptr(CasEncoding) encoding = NULL;
    CasDataset *data = cas_encode(
        problem, split, g_str_equal(stage, "scaled") ? CAS_SCALING_STANDARD : CAS_SCALING_NONE,
        &encoding, &error);
    cas_bench_check(error);
    cas_dataset_free(data);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%f %ld\n", cas_bench_seconds_since(start), usage.ru_maxrss);
  return EXIT_SUCCESS;
}

/* Keeps the shortest time and the largest memory. */
static void measure(const char *const *command, Cost *cost) {
  g_autoptr(GError) error = NULL;
  g_autofree char *output = NULL;
  int status = 0;
  if (g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL,
                   &status, &error))
    g_spawn_check_wait_status(status, &error);
  cas_bench_check(error);
  char *rest = NULL;
  double seconds = g_ascii_strtod(output, &rest);
  cost->seconds = cost->seconds > 0 ? MIN(cost->seconds, seconds) : seconds;
  cost->megabytes = fmax(cost->megabytes, g_ascii_strtod(rest, NULL) * 1024 / 1e6);
}

static void write_table(const char *path, const char *format) {
  FILE *file = fopen(path, "we");
  g_assert(file);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int c = 1; c <= N_COLUMNS; c++)
    (void)fprintf(file, "x%d%c", c, c < N_COLUMNS ? ',' : '\n');
  for (int cell = 1; cell <= N_ROWS * N_COLUMNS; cell++) {
    (void)fprintf(file, format, 8 * cas_random_unit(&random) - 4);
    (void)fputc(cell % N_COLUMNS ? ',' : '\n', file);
  }
  (void)fclose(file);
}

static void race(const char *program, const char *path, const char *format) {
  write_table(path, format);
  Cost ours = {0};
  Cost theirs = {0};
  for (int round = 0; round < N_ROUNDS; round++) {
    measure((const char *[]){program, "read", path, NULL}, &ours);
    measure((const char *[]){"/usr/bin/python3", "-c", pandas, path, NULL}, &theirs);
  }
  double matrix = (double)N_ROWS * N_COLUMNS * sizeof(float) / 1e6;
  printf("%-6s %.2f s, %.0f MB (%.2f of the matrix); pandas %.2f s, %.0f MB; time ratio %.2f\n",
         format, ours.seconds, ours.megabytes, ours.megabytes / matrix, theirs.seconds,
         theirs.megabytes, ours.seconds / theirs.seconds);
}

int main(int argc, char **argv) {
  static const char *const stages[] = {"read", "unscaled", "scaled"};
  if (argc == 3)
    return read_once(argv[1], argv[2]);
  for (gsize i = 0; argc == 2 && i < G_N_ELEMENTS(stages); i++) {
    Cost cost = {0};
    for (int round = 0; round < 3; round++)
      measure((const char *[]){argv[0], stages[i], argv[1], NULL}, &cost);
    printf("%-9s %.2f s, %.0f MB\n", stages[i], cost.seconds, cost.megabytes);
  }
  if (argc > 1)
    return EXIT_SUCCESS;
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("loading-XXXXXX.csv", &path, NULL), NULL);
  race(argv[0], path, "%.6f");
  race(argv[0], path, "%.17g");
  return g_remove(path) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
