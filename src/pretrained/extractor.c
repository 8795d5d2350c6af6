/* Chooses where the forward pass runs. The CPU's is always made: an OpenCL device must first give
 * the same features on some trial pictures, and with auto must also be faster at them. */
#include "pretrained/extractor.h"

#include "core/error.h"
#include "core/random.h"
#include "devices/devices.h"
#include "pretrained/cpu-pass.h"
#include "pretrained/opencl-pass.h"

#include <math.h>

/* Multiply-adds for each of the CPU's threads: about three seconds' work. */
#define MIN_GPU_WORK 2e11
/* As a share of the largest feature. */
#define TOLERANCE 1e-3

struct CasExtractor {
  CasPassPlan *plan;
  CasPass *cpu;
  CasPass *opencl; /* or NULL */
  gboolean is_automatic;
};

/* Runs the pass on noise, of which the first picture is always the same. Returns the features. */
static float *run_trial(const CasPassPlan *plan, CasPass *pass, int n_pictures, double *seconds,
                        GError **error) {
  gsize size = n_pictures * cas_map_size(plan->picture);
  g_autofree guint8 *pixels = g_malloc(size);
  g_autofree float *features = g_new(float, (gsize)n_pictures * plan->result.channels);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (gsize i = 0; i < size; i++)
    pixels[i] = (guint8)cas_random_next(&random);
  gint64 start = g_get_monotonic_time();
  if (!pass->run(pass, (CasPictureBatch){pixels, n_pictures, features, NULL}, error))
    return NULL;
  if (seconds)
    *seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC / n_pictures;
  return g_steal_pointer(&features);
}

/* The first run has buffers to touch and kernels to compile, so the second is timed. */
static double seconds_a_picture(const CasPassPlan *plan, CasPass *pass) {
  double seconds = INFINITY;
  g_free(run_trial(plan, pass, pass->batch_size, NULL, NULL));
  g_free(run_trial(plan, pass, pass->batch_size, &seconds, NULL));
  return seconds;
}

static CasPass *open_checked(const CasExtractor *self, const CasDevice *device, GError **error) {
  g_autoptr(CasPass) pass = cas_opencl_pass_new(self->plan, device, error);
  g_autofree float *actual = pass ? run_trial(self->plan, pass, 1, NULL, error) : NULL;
  g_autofree float *expected = actual ? run_trial(self->plan, self->cpu, 1, NULL, error) : NULL;
  if (!expected)
    return NULL;
  float largest = 0;
  for (int i = 0; i < self->plan->result.channels; i++)
    largest = fmaxf(largest, expected[i]);
  for (int i = 0; i < self->plan->result.channels; i++)
    if (!(fabsf(actual[i] - expected[i]) <= TOLERANCE * largest)) {
      cas_error_set(error, CAS_ERROR_DEVICE, _("%s cannot be used: %s."), device->name,
                    _("its features differ from the CPU’s"));
      return NULL;
    }
  return g_steal_pointer(&pass);
}

/* NULL where that is the CPU. */
static CasPass *open_fastest(const CasExtractor *self, const GPtrArray *gpus) {
  CasPass *fastest = NULL;
  double record = gpus->len > 0 ? seconds_a_picture(self->plan, self->cpu) : 0;
  for (guint i = 0; i < gpus->len; i++) {
    g_autoptr(CasPass) pass = open_checked(self, gpus->pdata[i], NULL);
    double seconds = pass ? seconds_a_picture(self->plan, pass) : INFINITY;
    if (seconds < record) {
      record = seconds;
      g_clear_pointer(&fastest, cas_pass_free);
      fastest = g_steal_pointer(&pass);
    }
  }
  return fastest;
}

static gboolean is_worth_a_gpu(const CasPassPlan *plan, const CasExtraction *extraction) {
  double work = 0;
  for (const CasStep *step = plan->steps; step < plan->steps + plan->n_steps; step++)
    if (step->layer->kind == CAS_LAYER_CONVOLUTION)
      work += (double)cas_map_size(step->to) * step->layer->size * step->layer->size *
              step->layer->n_inputs;
  int threads = extraction->threads > 0 ? extraction->threads : (int)g_get_num_processors();
  return work * extraction->n_pictures >= MIN_GPU_WORK * threads;
}

static gboolean goes_on(gpointer cancellable, G_GNUC_UNUSED const char *activity) {
  return !g_cancellable_is_cancelled(cancellable);
}

static gboolean choose_device(CasExtractor *self, const CasExtraction *extraction,
                              GCancellable *cancellable, GError **error) {
  const char *id = extraction->device ? extraction->device : "auto";
  self->is_automatic = g_str_equal(id, "auto");
  if (self->is_automatic && cas_device_preferred())
    id = cas_device_preferred();
  gboolean races = g_str_equal(id, "auto");
  if (g_str_equal(id, "cpu") || (races && !is_worth_a_gpu(self->plan, extraction)))
    return TRUE;
  CasDeviceJob job = {CAS_PATH_WIDE, .watcher = {goes_on, cancellable}};
  g_autoptr(GError) failure = NULL;
  g_autoptr(GPtrArray) devices = cas_devices_meant_by(id, &job, &failure);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  if (devices)
    self->opencl =
        races ? open_fastest(self, devices) : open_checked(self, devices->pdata[0], &failure);
  if (self->opencl || self->is_automatic)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

CasExtractor *cas_extractor_new(const CasResnet *resnet, const CasExtraction *extraction,
                                GCancellable *cancellable, GError **error) {
  if (MIN(extraction->width, extraction->height) < 1 ||
      MAX(extraction->width, extraction->height) > CAS_EXTRACTOR_MAX_SIDE) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("A pretrained network takes pictures of at most %d × %d pixels."),
                  CAS_EXTRACTOR_MAX_SIDE, CAS_EXTRACTOR_MAX_SIDE);
    return NULL;
  }
  g_autoptr(CasExtractor) self = g_new0(CasExtractor, 1);
  self->plan = cas_pass_plan_new(resnet, extraction->width, extraction->height);
  self->cpu = cas_cpu_pass_new(self->plan, extraction->threads, error);
  return self->cpu && choose_device(self, extraction, cancellable, error) ? g_steal_pointer(&self)
                                                                          : NULL;
}

void cas_extractor_free(CasExtractor *extractor) {
  g_clear_pointer(&extractor->cpu, cas_pass_free);
  g_clear_pointer(&extractor->opencl, cas_pass_free);
  g_free(extractor->plan);
  g_free(extractor);
}

static CasPass *pass_of(const CasExtractor *extractor) {
  return extractor->opencl ? extractor->opencl : extractor->cpu;
}

const char *cas_extractor_device(const CasExtractor *extractor) {
  return pass_of(extractor)->device;
}

int cas_extractor_batch_size(const CasExtractor *extractor) {
  return pass_of(extractor)->batch_size;
}

gboolean cas_extractor_run(CasExtractor *extractor, const guint8 *pixels, int n_pictures,
                           float *features, float *maps, GCancellable *cancellable,
                           GError **error) {
  CasPictureBatch all = {pixels, n_pictures, features, maps};
  for (int first = 0; first < n_pictures;) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    CasPass *pass = pass_of(extractor);
    CasPictureBatch batch = cas_batch_part(extractor->plan, all, first, pass->batch_size);
    gboolean can_fall_back = extractor->opencl && extractor->is_automatic;
    if (pass->run(pass, batch, can_fall_back ? NULL : error))
      first += batch.n_pictures;
    else if (can_fall_back)
      g_clear_pointer(&extractor->opencl, cas_pass_free);
    else
      return FALSE;
  }
  for (gsize i = 0; i < (gsize)n_pictures * extractor->plan->result.channels; i++)
    if (!isfinite(features[i]))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("The pretrained network’s weights are damaged: its features overflow."));
  return TRUE;
}
