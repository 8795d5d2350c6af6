/* A pretrained network's forward pass on OpenCL, against the CPU's. */
#include "pretrained/cpu-pass.h"
#include "pretrained/extractor.h"
#include "pretrained/opencl-pass.h"
#include "tests/compute/variants.h"
#include "tests/support/support.h"
#include "tests/support/tiny-resnet.h"

#include <gmodule.h>

enum { N_PICTURES = 2, WIDTH = 35, HEIGHT = 10, N_VALUES = N_PICTURES * TINY_RESNET_FEATURES };

static void assert_near(const float *actual, const float *expected) {
  for (int i = 0; i < N_VALUES; i++)
    g_assert_cmpfloat_with_epsilon(actual[i], expected[i], 1e-3);
}

static void test_kernels(gconstpointer is_staged) {
  if (!cas_test_has_opencl())
    return;
  g_autofree char *id = g_strdup_printf(CAS_OPENCL_PREFIX "%d", cas_test_opencl_index());
  CasDevice device = {.id = id};
  device.tunings[CAS_PATH_WIDE].shape = cas_test_shape(CAS_PATH_WIDE, is_staged != NULL);
  g_autofree guint8 *pixels = noise_pictures(N_PICTURES, WIDTH, HEIGHT);
  for (int has_bottlenecks = cas_test_is_simulated(); has_bottlenecks < 2; has_bottlenecks++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(CasResnet) resnet = tiny_resnet_new((TinyResnet){.has_bottlenecks = has_bottlenecks});
    g_autofree CasPassPlan *plan = cas_pass_plan_new(resnet, WIDTH, HEIGHT);
    g_autoptr(CasPass) cpu = cas_cpu_pass_new(plan, 1, NULL);
    g_autoptr(CasPass) opencl = cas_opencl_pass_new(plan, &device, &error);
    g_assert_no_error(error);
    float expected[N_VALUES];
    float actual[N_VALUES];
    g_assert_true(cpu->run(cpu, (CasPictureBatch){pixels, N_PICTURES, expected, NULL}, NULL));
    opencl->run(opencl, (CasPictureBatch){pixels, N_PICTURES, actual, NULL}, &error);
    g_assert_no_error(error);
    assert_near(actual, expected);
  }
}

static CasExtractor *open_on(const CasResnet *resnet, const char *device, int n_pictures,
                             GError **error) {
  return cas_extractor_new(resnet, &(CasExtraction){WIDTH, HEIGHT, device, 1, n_pictures}, NULL,
                           error);
}

/* The stand-in driver lends PoCL out as a GPU, and looks up its fault at each call. */
static void choose_and_fall_back(void) {
  g_setenv("OCL_ICD_VENDORS", CAS_BUILD_DIR "/tests/compute/stand-in-driver.so", TRUE);
  g_unsetenv("OCL_ICD_FILENAMES");
  g_autoptr(GError) error = NULL;
  g_autoptr(CasResnet) resnet = tiny_resnet_new((TinyResnet){0});
  g_autofree guint8 *pixels = noise_pictures(N_PICTURES, WIDTH, HEIGHT);
  float expected[N_VALUES];
  float actual[N_VALUES];

  g_autoptr(CasExtractor) few = open_on(resnet, "auto", N_PICTURES, NULL);
  g_assert_cmpstr(cas_extractor_device(few), ==, "cpu");
  g_assert_true(cas_extractor_run(few, pixels, N_PICTURES, expected, NULL, NULL, NULL));
  /* Either may win the race. */
  g_autoptr(CasExtractor) many = open_on(resnet, "auto", G_MAXINT, NULL);
  g_assert_true(cas_extractor_run(many, pixels, N_PICTURES, actual, NULL, NULL, NULL));
  assert_near(actual, expected);

  g_autoptr(CasExtractor) named = open_on(resnet, "opencl", 1, &error);
  g_assert_no_error(error);
  g_assert_cmpstr(cas_extractor_device(named), ==, "opencl:0");
  g_assert_true(cas_extractor_run(named, pixels, N_PICTURES, actual, NULL, NULL, NULL));
  assert_near(actual, expected);

  g_setenv("CASCADE_LAB_PREFERRED_DEVICE", "opencl", TRUE);
  g_autoptr(CasExtractor) preferred = open_on(resnet, NULL, 1, NULL);
  g_assert_cmpstr(cas_extractor_device(preferred), ==, "opencl:0");
  g_setenv("STAND_IN_FAULT", "fail-after=0", TRUE);
  memset(actual, 0, sizeof actual);
  g_assert_true(cas_extractor_run(preferred, pixels, N_PICTURES, actual, NULL, NULL, NULL));
  g_assert_cmpstr(cas_extractor_device(preferred), ==, "cpu");
  assert_near(actual, expected);
  g_assert_false(cas_extractor_run(named, pixels, N_PICTURES, actual, NULL, NULL, &error));
  g_assert_error(error, CAS_ERROR, CAS_ERROR_DEVICE);
  g_clear_error(&error);

  g_setenv("STAND_IN_FAULT", "miscompute", TRUE);
  g_autoptr(CasExtractor) wary = open_on(resnet, NULL, 1, NULL);
  g_assert_cmpstr(cas_extractor_device(wary), ==, "cpu");
  g_assert_null(open_on(resnet, "opencl:0", 1, &error));
  cas_assert_contains(error->message, "features differ");
}

static void test_choice(void) {
  if (g_test_subprocess()) {
    choose_and_fall_back();
  } else if (g_module_open("libpocl.so.2", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL)) {
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
  } else {
    g_test_skip("The stand-in driver needs PoCL");
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/features/choice", test_choice);
  g_test_add_data_func("/features/kernels/direct", NULL, test_kernels);
  g_test_add_data_func("/features/kernels/staged", "staged", test_kernels);
  return g_test_run();
}
