#include "tests/support/made-up.h"

static double normal(CasRandom *random) {
  double radius = sqrt(-2 * log(1 - cas_random_unit(random)));
  return radius * cos(2 * G_PI * cas_random_unit(random));
}

static void add_target(GString *text, CasMadeUp kind, const double *x, double factor,
                       double noise) {
  switch (kind) {
  case CAS_MADE_UP_LINE:
    g_string_append_printf(text, "%.3f\n", x[0] + x[1] + 0.1 * noise);
    break;
  case CAS_MADE_UP_CURVE:
    g_string_append_printf(text, "%.3f\n",
                           x[0] + sin(2 * x[1]) + x[2] * x[3] + fabs(x[0]) + 0.1 * noise);
    break;
  case CAS_MADE_UP_SPECTRA:
    g_string_append_printf(text, "%.3f\n", factor + 0.1 * noise);
    break;
  case CAS_MADE_UP_NOISE:
    g_string_append_printf(text, "%.3f\n", noise);
    break;
  case CAS_MADE_UP_SHIFTED:
  case CAS_MADE_UP_LOTTERY:
    g_string_append(text, factor > 0 ? "a\n" : "b\n");
    break;
  }
}

CasProblem *cas_test_made_up(CasMadeUp kind, int n_rows, int n_inputs, guint64 seed) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = 0; i < n_inputs; i++)
    g_string_append_printf(text, "x%d,", i);
  g_string_append(text, "target\n");
  CasRandom random = cas_random_new(seed, CAS_STREAM_SAMPLE);
  g_autofree double *x = g_new0(double, MAX(n_inputs, 4));
  for (int row = 0; row < n_rows; row++) {
    double factor = normal(&random);
    for (int i = 0; i < n_inputs; i++) {
      x[i] = kind == CAS_MADE_UP_SPECTRA ? factor + 0.3 * normal(&random) : normal(&random);
      x[i] += kind == CAS_MADE_UP_SHIFTED && i < n_inputs / 10 && factor > 0;
      g_string_append_printf(text, "%.3f,", x[i]);
    }
    add_target(text, kind, x, factor, normal(&random));
  }
  g_autofree char *path = cas_test_write("made-up.csv", text->str);
  return cas_test_problem(path, NULL);
}
