#include "tests/wide/blobs.h"

#define LATENT 6
#define SPREAD 0.2

static float dot(const float *a, const float *b) {
  float sum = 0;
  for (int i = 0; i < LATENT; i++)
    sum += a[i] * b[i];
  return sum;
}

char *cas_blobs_write(const char *name, int n_rows, int n_inputs, int n_classes) {
  CasRandom random = cas_random_new(7, CAS_STREAM_SAMPLE);
  int n_clouds = MAX(n_classes, 5);
  g_autofree float *centres = g_new0(float, (gsize)n_clouds *LATENT);
  g_autofree float *mixing = g_new0(float, (gsize)n_inputs *LATENT);
  cas_random_fill(&random, centres, n_clouds * LATENT, 1);
  cas_random_fill(&random, mixing, n_inputs * LATENT, 1);
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < n_inputs; i++)
    g_string_append_printf(text, "x%d,", i);
  g_string_append(text, "y\n");
  for (int row = 0; row < n_rows; row++) {
    int cloud = row % (n_classes > 0 ? n_classes : n_clouds);
    float side = cas_random_below(&random, 2) ? 1 : -1;
    float point[LATENT];
    cas_random_fill(&random, point, LATENT, SPREAD);
    for (int i = 0; i < LATENT; i++)
      point[i] += side * centres[cloud * LATENT + i];
    for (gsize i = 0; i < (gsize)n_inputs; i++)
      g_string_append_printf(text, "%d,", (int)(1000 * dot(point, mixing + i * LATENT)));
    if (n_classes > 0)
      g_string_append_printf(text, "class %d\n", cloud);
    else
      g_string_append_printf(text, "%f\n", 10 * dot(point, point));
  }
  return cas_test_write(name, text->str);
}

CasProblem *cas_blobs(int n_rows, int n_inputs, int n_classes) {
  g_autofree char *path = cas_blobs_write("blobs.csv", n_rows, n_inputs, n_classes);
  return cas_test_problem(path, NULL);
}
