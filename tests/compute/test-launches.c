/* How work is dealt out on an OpenCL device: shapes, time budgets, and runs that share launches. */
#include "compute/opencl/context.h"
#include "compute/opencl/matrices.h"
#include "compute/opencl/opencl.h"
#include "compute/opencl/schedule.h"
#include "compute/wide/wide.h"
#include "core/random.h"
#include "devices/advice.h"
#include "devices/comparison.h"
#include "tests/compute/variants.h"
#include "tests/support/cases.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#define N_DRAWS 300
#define N_RUNS 6

/* The longest launch that the manual promises. */
#define LIMIT_SECONDS (4 * CAS_CL_LAUNCH_BUDGET)

static const CasClTraits any_device = {1, G_MAXINT, G_MAXINT, TRUE};

/* Evenly over the orders of magnitude. */
static int draw_size(CasRandom *random, double most) {
  return (int)pow(most, cas_random_unit(random));
}

/* From a slow integrated GPU upwards. */
static CasClTuning draw_tuning(CasRandom *random, CasPath path, int *compute_units) {
  g_autofree const CasClShape **shapes = cas_cl_shapes_for(path, &any_device);
  double group_speed = 2e9 * draw_size(random, 50);
  *compute_units = draw_size(random, 200);
  return (CasClTuning){shapes[cas_random_below(random, (int)g_strv_length((char **)shapes))],
                       group_speed * *compute_units, group_speed, 1e-6 * draw_size(random, 100)};
}

static CasLaunchTask draw_task(CasRandom *random, const CasClShape *shape) {
  int n_weights = draw_size(random, CAS_OPENCL_MAX_NARROW_WEIGHTS);
  int n_tiles = (draw_size(random, 3e6) - 1) / cas_tile_rows(shape) + 1;
  return (CasLaunchTask){CAS_TASK_FIT,
                         .layout.first_tile = {0, n_tiles, n_tiles + 1, n_tiles + 3},
                         .passes = draw_size(random, 4),
                         .n_nodes = n_weights / 50 + 1,
                         .n_weights = n_weights,
                         .n_sums = n_weights,
                         .n_sets = MIN(n_tiles, 80)};
}

/* Follows the launches as the kernel would for one task, and adds up each one's work. */
static void follow(const GArray *launches, const CasClTuning *tuning, const CasLaunchTask *task,
                   int index, double *work) {
  double tile_work = cas_tile_rows(tuning->shape) * cas_row_work(task->n_weights, task->n_nodes);
  int n_tiles = task->layout.first_tile[CAS_N_PARTS];
  int next_tile = 0;
  int epochs = 0;
  for (guint i = 0; i < launches->len; i++) {
    const CasPlannedLaunch *planned = &g_array_index(launches, CasPlannedLaunch, i);
    CasLaunch launch = planned->launch;
    if (index < launch.first_task || index >= launch.first_task + planned->down)
      continue;
    int count = MIN(launch.end_tile, n_tiles) - launch.first_tile;
    if ((launch.steps & CAS_STEP_PASS) && count > 0) {
      g_assert_cmpint(launch.first_tile, ==, next_tile);
      next_tile += count;
      work[i] += launch.passes * count * tile_work;
      double share = ceil((double)count / MIN(planned->across, task->n_sets));
      g_assert_cmpfloat(launch.passes * share * tile_work / tuning->group_speed, <, LIMIT_SECONDS);
    }
    if (launch.steps & CAS_STEP_FINISH) {
      g_assert_cmpint(planned->across, ==, 1);
      g_assert_cmpint(next_tile, ==, n_tiles);
      next_tile = 0;
      epochs += launch.passes;
    }
  }
  g_assert_cmpint(epochs, >=, task->passes);
}

static void test_narrow_budget(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int draw = 0; draw < N_DRAWS; draw++) {
    int units = 0;
    CasClTuning tuning = draw_tuning(&random, CAS_PATH_NARROW, &units);
    int n_tasks = draw_size(&random, 60);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < n_tasks; i++) {
      CasLaunchTask task = draw_task(&random, tuning.shape);
      g_ptr_array_add(tasks, g_memdup2(&task, sizeof task));
    }
    g_autoptr(GArray) launches =
        cas_schedule(&tuning, units, (CasLaunchTask **)tasks->pdata, n_tasks);
    g_autofree double *work = g_new0(double, launches->len);
    for (int i = 0; i < n_tasks; i++)
      follow(launches, &tuning, tasks->pdata[i], i, work);
    for (guint i = 0; i < launches->len; i++)
      g_assert_cmpfloat(work[i] / tuning.speed, <, LIMIT_SECONDS);
  }
}

/* One network of a few hundred weights on a few thousand rows, and thirty of them. */
static void test_gpu_is_filled(void) {
  g_autofree const CasClShape **shapes = cas_cl_shapes_for(CAS_PATH_NARROW, &any_device);
  CasClTuning tuning = {shapes[0], 46 * 3e10, 3e10, 5e-6};
  int n_tiles = 3600 / cas_tile_rows(tuning.shape);
  CasLaunchTask task = {CAS_TASK_FIT,     .layout.first_tile = {0, n_tiles, n_tiles, n_tiles},
                        .passes = 10,     .n_nodes = 19,
                        .n_weights = 403, .n_sums = 403,
                        .n_sets = n_tiles};
  CasLaunchTask *tasks[30];
  for (int i = 0; i < 30; i++)
    tasks[i] = &task;
  g_autoptr(GArray) alone = cas_schedule(&tuning, 46, tasks, 1);
  g_assert_cmpint(g_array_index(alone, CasPlannedLaunch, 0).across, ==, n_tiles);
  g_autoptr(GArray) together = cas_schedule(&tuning, 46, tasks, 30);
  for (guint i = 0; i < together->len; i++)
    g_assert_cmpint(g_array_index(together, CasPlannedLaunch, i).down, ==, 30);
}

static void test_product_budget(void) {
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  for (int draw = 0; draw < 10 * N_DRAWS; draw++) {
    int units = 0;
    CasClTuning tuning = draw_tuning(&random, CAS_PATH_WIDE, &units);
    int sizes[] = {draw_size(&random, 1e6), draw_size(&random, 2e4), draw_size(&random, 2e3)};
    CasProductPlan plan = {sizes[draw % 3], sizes[(draw + 1) % 3], .k = sizes[(draw + 2) % 3]};
    CasProductCut cut = cas_cut_product(&tuning, units, &plan);
    double work = (double)plan.m * plan.n * plan.k * cut.tiles_a_launch / cut.n_tiles;
    g_assert_cmpfloat(work / tuning.speed, <, LIMIT_SECONDS);
    g_assert_cmpfloat(work / cut.tiles_a_launch / tuning.group_speed, <, LIMIT_SECONDS);
    g_assert_cmpint((gint64)cut.n_splits * cut.split_depth, >=, plan.k);
    tuning.speed *= 7;
    g_assert_cmpint(cas_cut_product(&tuning, units, &plan).split_depth, ==, cut.split_depth);
  }
}

static CasFit *new_fit(int run) {
  g_autoptr(CasNetwork) network = cas_case_network(cas_case_at(2));
  CasPlan plan = {cas_case_at(2)->objective,
                  {CAS_OPTIMIZER_RPROP, .rate = 0.01f * (float)(1 + run)},
                  .rule = {.max_epochs = 20}};
  return cas_fit_new(network, run % 2, &plan);
}

/* Several tiles, so that sums have an order. */
static CasDataset *new_data(void) {
  CasCase shape = *cas_case_at(2);
  shape.n_rows[CAS_TRAIN] = 1700;
  return cas_case_data(&shape);
}

typedef struct {
  CasDataset *data;
  CasBackend *backend;
  CasFit *fit;
} Run;

static gpointer train(gpointer data) {
  Run *run = data;
  while (!run->fit->phase.finished)
    g_assert_true(cas_backend_fit(run->backend, &run->fit, 1, 4, NULL));
  return NULL;
}

static Run open_run(int number, CasPath path, gboolean spreads) {
  Run run = {new_data(), .fit = new_fit(number)};
  CasClTuning tuning = cas_cl_forced_tuning(NULL, spreads);
  int index = cas_test_opencl_index();
  run.backend =
      path == CAS_PATH_NARROW
          ? cas_opencl_backend_new(run.data, index, &tuning, NULL)
          : cas_wide_backend_new(run.data, cas_opencl_device_new(index, NULL, NULL), NULL);
  return run;
}

static void close_run(Run *run) {
  cas_backend_free(run->backend);
  cas_dataset_free(run->data);
  cas_fit_free(run->fit);
}

/* Runs on threads of their own upload equal rows once, and end as they would have alone. */
static void test_company(gconstpointer data) {
  if (!cas_test_has_opencl())
    return;
  CasPath path = GPOINTER_TO_INT(data);
  const CasClContext *context = cas_cl_context_get(cas_test_opencl_index(), NULL);
  gsize room = context->room;
  Run runs[N_RUNS];
  GThread *threads[N_RUNS];
  for (int i = 0; i < N_RUNS; i++) {
    runs[i] = open_run(i, path, FALSE);
    g_assert_cmpint(runs[i].backend->traffic.data_uploads > 0, ==, i == 0);
  }
  g_assert_cmpuint(context->room, <, room);
  for (int i = 0; i < N_RUNS; i++)
    threads[i] = g_thread_new("run", train, &runs[i]);
  for (int i = 0; i < N_RUNS; i++)
    g_thread_join(threads[i]);
  for (int i = 0; i < N_RUNS; i++) {
    Run alone = open_run(i, path, TRUE);
    train(&alone);
    g_assert_true(cas_test_same_network(alone.fit->network, runs[i].fit->network));
    close_run(&alone);
    close_run(&runs[i]);
  }
  g_assert_cmpuint(context->room, ==, room);
}

/* With no room, wide rows are streamed, and a narrow run fails alone. */
static void test_no_room(void) {
  if (!cas_test_has_opencl())
    return;
  CasClContext *context = cas_cl_context_get(cas_test_opencl_index(), NULL);
  Run resident = open_run(0, CAS_PATH_WIDE, FALSE);
  train(&resident);
  g_autoptr(CasNetwork) wanted = cas_network_ref(resident.fit->network);
  close_run(&resident);
  Run narrow = open_run(0, CAS_PATH_NARROW, FALSE);
  gssize room = (gssize)context->room;
  cas_cl_context_claim(context, room);
  Run streamed = open_run(0, CAS_PATH_WIDE, FALSE);
  train(&streamed);
  g_assert_cmpint(streamed.backend->traffic.data_uploads, ==, 0);
  g_assert_true(cas_test_same_network(streamed.fit->network, wanted));
  g_autoptr(CasDataset) other = cas_case_data(cas_case_at(2));
  g_autoptr(GError) error = NULL;
  CasClTuning tuning = cas_cl_forced_tuning(NULL, FALSE);
  g_assert_null(cas_opencl_backend_new(other, cas_test_opencl_index(), &tuning, &error));
  cas_assert_contains(error->message, "no room");
  train(&narrow);
  cas_cl_context_claim(context, -room);
  close_run(&streamed);
  close_run(&narrow);
}

static CasMatrix send(CasMatrixDevice *device, const float *values, int n_rows, int stride) {
  CasMatrix matrix = {device->class->reserve(device, (gsize)n_rows * stride), 0, stride};
  device->class->write(device, matrix, values, (gsize)n_rows * stride);
  return matrix;
}

static void check_product(CasMatrixDevice *device, CasProductPlan plan) {
  int m = plan.m, n = plan.n, k = plan.k;
  g_autofree float *values = g_new(float, (gsize)(m + n) * k + (gsize)m * n);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, values, (m + n) * k + m * n, 1);
  const float *a = values, *b = a + (gsize)m * k, *c = b + (gsize)n * k;
  CasProduct product = {plan, plan.a_transposed ? send(device, a, k, m) : send(device, a, m, k),
                        plan.b_transposed ? send(device, b, n, k) : send(device, b, k, n),
                        .c = send(device, c, m, n)};
  g_autofree float *got = g_new0(float, (gsize)m *n);
  device->class->multiply(device, &product);
  device->class->read(device, product.c, got, (gsize)m * n);
  g_assert_true(device->class->wait(device, NULL));
  for (int i = 0; i < m * n; i++) {
    double sum = c[i];
    for (int depth = 0; depth < k; depth++)
      sum += (double)a[plan.a_transposed ? depth * m + i / n : i / n * k + depth] *
             b[plan.b_transposed ? i % n * k + depth : depth * n + i % n];
    g_assert_cmpfloat_with_epsilon(got[i], sum, 1e-4);
  }
  device->class->release(device, product.a.block);
  device->class->release(device, product.b.block);
  device->class->release(device, product.c.block);
}

/* Few enough numbers for a simulator: past the edges of a large tile in each form, with the depth
 * split, and then through the kernels on rows. */
static void check_small_work(CasClShape shape) {
  shape.fill = 8;
  CasMatrixDevice *device =
      cas_opencl_device_new(cas_test_opencl_index(), &(CasClTuning){.shape = &shape}, NULL);
  check_product(device, (CasProductPlan){5, 7, 270, .b_transposed = TRUE, .alpha = 1, .beta = 1});
  cas_matrix_device_free(device);
  shape.fill = 0;
  device = cas_opencl_device_new(cas_test_opencl_index(), &(CasClTuning){.shape = &shape}, NULL);
  for (int form = 0; form < 3; form++)
    check_product(device,
                  (CasProductPlan){shape.down * shape.height + (form == 1 ? 3 : -3),
                                   shape.across * shape.strips * shape.width + (form == 2 ? 3 : -3),
                                   19, form == 1, form == 2, .alpha = 1, .beta = 1});
  CasCase few = *cas_case_at(2);
  few.n_rows[CAS_TRAIN] = few.n_rows[CAS_VALIDATION] = few.n_rows[CAS_TEST] = 3;
  g_autoptr(CasDataset) data = cas_case_data(&few);
  g_autoptr(CasBackend) backend = cas_wide_backend_new(data, device, NULL);
  g_autoptr(CasFit) got = new_fit(0);
  g_autoptr(CasFit) wanted = new_fit(0);
  got->plan.optimizer.kind = wanted->plan.optimizer.kind = CAS_OPTIMIZER_SGD;
  got->plan.rule.max_epochs = wanted->plan.rule.max_epochs = 1;
  g_assert_true(cas_backend_fit(backend, &got, 1, 2, NULL));
  cas_reference_fit(wanted, data, 0);
  for (int w = 0; w < got->network->n_weights; w++)
    g_assert_cmpfloat_with_epsilon(got->network->weights[w], wanted->network->weights[w], 1e-5);
}

static void test_shape(gconstpointer data) {
  const CasClShape *shape = data;
  if (!cas_test_has_opencl())
    return;
  CasPath path = 0;
  while (cas_cl_shape_find(path, shape->name) != shape)
    path++;
  g_autofree char *id = g_strdup_printf("opencl:%d", cas_test_opencl_index());
  g_autoptr(GError) error = NULL;
  if (path == CAS_PATH_WIDE)
    check_small_work(*shape);
  if (path != CAS_PATH_WIDE || !cas_test_is_simulated())
    cas_device_compare(id, path, shape, &error);
  g_assert_no_error(error);
}

static void add_pci_device(const char *name, const char *class, const char *vendor) {
  g_autofree char *folder = cas_test_path(name);
  g_autofree char *class_path = g_build_filename(folder, "class", NULL);
  g_autofree char *vendor_path = g_build_filename(folder, "vendor", NULL);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents(class_path, class, -1, NULL));
  g_assert_true(g_file_set_contents(vendor_path, vendor, -1, NULL));
}

static void test_advice(void) {
  g_autofree char *folder = cas_test_path("pci");
  add_pci_device("pci/network", "0x020000\n", "0x8086\n");
  g_assert_null(cas_advise_on_gpus(folder));
  add_pci_device("pci/vga", "0x030000\n", "0x1002\n");
  add_pci_device("pci/3d", "0x030200\n", "0x10de\n");
  g_autofree char *advice = cas_advise_on_gpus(folder);
  cas_assert_contains(advice, "nvidia-opencl-icd");
  cas_assert_contains(advice, "RUSTICL_ENABLE=radeonsi");
  g_assert_null(strstr(advice, "Intel"));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/launches/budget/narrow", test_narrow_budget);
  g_test_add_func("/launches/budget/products", test_product_budget);
  g_test_add_func("/launches/gpu-is-filled", test_gpu_is_filled);
  g_test_add_data_func("/launches/company/narrow", GINT_TO_POINTER(CAS_PATH_NARROW), test_company);
  g_test_add_data_func("/launches/company/wide", GINT_TO_POINTER(CAS_PATH_WIDE), test_company);
  g_test_add_func("/launches/no-room", test_no_room);
  g_test_add_func("/launches/advice", test_advice);
  /* Compiling every shape takes minutes. */
  for (int path = 0; g_test_thorough() && path < CAS_N_PATHS; path++) {
    g_autofree const CasClShape **shapes = cas_cl_shapes_for(path, &any_device);
    for (const CasClShape **shape = shapes; *shape; shape++) {
      g_autofree char *name =
          g_strconcat("/launches/shapes/", cas_path_ids[path], "/", (*shape)->name, NULL);
      g_test_add_data_func(name, *shape, test_shape);
    }
  }
  return g_test_run();
}
