/* Each thread takes a picture through all of the layers, so threads never wait for each other and
 * a layer's output is still in the cache for the next. */
#include "pretrained/cpu-pass.h"

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "network/denormals.h"
#include "pretrained/convolution.h"

#include <string.h>

#define PICTURES_A_THREAD 4

typedef struct {
  float *buffers[CAS_N_BUFFERS];
  void *scratch;
} Workspace;

typedef struct {
  CasPass base;
  const CasPassPlan *plan;
  CasConvolution **convolutions; /* one a step; NULL for a pool */
  gsize scratch_size;
  CasTeam *team;
  Workspace *workspaces; /* one a member, filled when it first has work */

  CasPictureBatch batch;
  int has_failed;
} CpuPass;

static void take_largest(const CasStep *step, const float *restrict from, float *restrict to) {
  int reach = step->layer->size / 2;
  int stride = step->layer->stride;
  gsize channels = step->to.channels;
  for (int y = 0; y < step->from.height; y += stride)
    for (int x = 0; x < step->from.width; x += stride, to += channels) {
      memcpy(to, from + ((gsize)y * step->from.width + x) * channels, channels * sizeof(float));
      for (int v = MAX(y - reach, 0); v <= MIN(y + reach, step->from.height - 1); v++)
        for (int u = MAX(x - reach, 0); u <= MIN(x + reach, step->from.width - 1); u++) {
          const float *pixel = from + ((gsize)v * step->from.width + u) * channels;
          for (gsize channel = 0; channel < channels; channel++)
            to[channel] = MAX(to[channel], pixel[channel]);
        }
    }
}

static void run_picture(int index, int member, gpointer data) {
  CpuPass *self = data;
  const CasPassPlan *plan = self->plan;
  Workspace *own = &self->workspaces[member];
  if (!own->scratch) {
    for (int i = 0; i < CAS_N_BUFFERS; i++)
      own->buffers[i] =
          g_aligned_alloc0(plan->buffer_size, sizeof(float), CAS_CONVOLUTION_ALIGNMENT);
    own->scratch = g_aligned_alloc0(self->scratch_size + 1, 1, CAS_CONVOLUTION_ALIGNMENT);
  }
  CasPictureBatch picture = cas_batch_part(plan, self->batch, index, 1);
  unsigned mode = cas_flush_denormals();
  cas_batch_normalise(plan, picture, own->buffers[plan->picture.buffer]);
  for (int i = 0; i < plan->n_steps; i++) {
    const CasStep *step = &plan->steps[i];
    const float *from = own->buffers[step->from.buffer];
    float *to = own->buffers[step->to.buffer];
    if (!self->convolutions[i])
      take_largest(step, from, to);
    else if (!cas_convolution_run(self->convolutions[i], from, to, own->scratch))
      g_atomic_int_set(&self->has_failed, TRUE);
  }
  cas_batch_conclude(plan, picture, own->buffers[plan->result.buffer]);
  cas_restore_denormals(mode);
}

static gboolean cpu_run(CasPass *pass, CasPictureBatch batch, GError **error) {
  CpuPass *self = (CpuPass *)pass;
  self->batch = batch;
  self->has_failed = FALSE;
  cas_team_run(self->team, batch.n_pictures, run_picture, self);
  return !self->has_failed ||
         cas_fail(error, CAS_ERROR_DEVICE, _("oneDNN could not run a layer of the network."));
}

static void cpu_free(CasPass *pass) {
  CpuPass *self = (CpuPass *)pass;
  for (int member = 0; member < cas_team_size(self->team); member++) {
    for (int i = 0; i < CAS_N_BUFFERS; i++)
      g_aligned_free(self->workspaces[member].buffers[i]);
    g_aligned_free(self->workspaces[member].scratch);
  }
  for (int i = 0; i < self->plan->n_steps; i++)
    g_clear_pointer(&self->convolutions[i], cas_convolution_free);
  cas_team_free(self->team);
  g_free(self->convolutions);
  g_free(self->workspaces);
  g_free(self);
}

CasPass *cas_cpu_pass_new(const CasPassPlan *plan, int threads, GError **error) {
  /* Large pictures on many cores take fewer threads, sooner than more memory than there is. */
  double workspace_bytes = (double)plan->buffer_size * CAS_N_BUFFERS * sizeof(float);
  double affordable = cas_memory_available() / 2 / workspace_bytes;
  if (!cas_memory_require(workspace_bytes, error))
    return NULL;
  threads = (int)CLAMP(affordable, 1, threads > 0 ? threads : (int)g_get_num_processors());

  CpuPass *self = g_new(CpuPass, 1);
  *self = (CpuPass){{cpu_run, cpu_free, "cpu", threads * PICTURES_A_THREAD},
                    plan,
                    g_new0(CasConvolution *, plan->n_steps),
                    .team = cas_team_new(threads),
                    .workspaces = g_new0(Workspace, threads)};
  g_autoptr(CasPass) pass = &self->base;
  for (int i = 0; i < plan->n_steps; i++) {
    if (plan->steps[i].layer->kind != CAS_LAYER_CONVOLUTION)
      continue;
    self->convolutions[i] = cas_convolution_new(&plan->steps[i], error);
    if (!self->convolutions[i])
      return NULL;
    self->scratch_size =
        MAX(self->scratch_size, cas_convolution_scratch_size(self->convolutions[i]));
  }
  return g_steal_pointer(&pass);
}
