/* For features.py: a pretrained network's forward pass alone, on a file of 224 x 224 RGB pixels.
 * Writes the features as floats, and prints the seconds that passed and that the processor spent.
 */
#include "core/file.h"
#include "pretrained/extractor.h"
#include "tests/bench/bench.h"

#include <time.h>

int main(int argc, char **argv) {
  if (argc != 6) {
    g_printerr("Usage: %s NETWORK PIXELS FEATURES DEVICE THREADS\n", argv[0]);
    return EXIT_FAILURE;
  }
  g_autoptr(GError) error = NULL;
  g_autofree char *pixels = NULL;
  gsize size = 0;
  g_file_get_contents(argv[2], &pixels, &size, &error);
  cas_bench_check(error);
  int count = (int)(size / CAS_RESNET_SIDE / CAS_RESNET_SIDE / 3);
  g_autoptr(CasResnet) resnet = cas_resnet_open(argv[1], NULL, &error);
  cas_bench_check(error);
  CasExtraction extraction = {CAS_RESNET_SIDE, CAS_RESNET_SIDE, argv[4],
                              (int)g_ascii_strtoll(argv[5], NULL, 10), count};
  g_autoptr(CasExtractor) extractor = cas_extractor_new(resnet, &extraction, NULL, &error);
  cas_bench_check(error);
  gsize n_values = (gsize)count * resnet->n_features;
  g_autofree float *features = g_new(float, n_values);
  int warm_up = MIN(count, cas_extractor_batch_size(extractor));
  cas_extractor_run(extractor, (guint8 *)pixels, warm_up, features, NULL, NULL, &error);
  cas_bench_check(error);

  gint64 start = g_get_monotonic_time();
  clock_t spent = clock();
  cas_extractor_run(extractor, (guint8 *)pixels, count, features, NULL, NULL, &error);
  cas_bench_check(error);
  g_print("%f %f\n", cas_bench_seconds_since(start), (double)(clock() - spent) / CLOCKS_PER_SEC);
  cas_file_write(argv[3], features, n_values * sizeof(float), &error);
  cas_bench_check(error);
  return EXIT_SUCCESS;
}
