#include "compute/general/general.h"

#include "compute/cpu/conclude.h"
#include "compute/cpu/cpu.h"
#include "compute/general/program.h"
#include "network/measures.h"

#include <string.h>

typedef struct {
  CasBackend base;
  CasColumnDevice *device;
  const CasRowLoops *loops;
  CasDataset counted; /* only its sizes hold: it counts the rows that have a loss */
} General;

static gboolean run(General *self, CasStretch stretch, float *sums, GError **error) {
  memset(sums, 0, stretch.n_sums * sizeof(float));
  gboolean works = self->base.data->parts[stretch.part].n_rows == 0 ||
                   self->device->class->run(self->device, &stretch, sums, error);
  self->base.traffic = self->device->traffic;
  return works;
}

static CasStretch all_of(const CasProgram *program, CasPart part, const float *weights,
                         int n_weights) {
  return (CasStretch){part, (int)program->ops->len, (int)program->sums->len, weights, n_weights};
}

static gboolean goes_on(General *self, int pass) {
  return pass == 0 || cas_backend_goes_on(&self->base);
}

/* One pass of a fit over the rows. */
typedef struct {
  CasFit *fit;
  const CasProgram *program;
  CasMeasuring measuring;
  float *sums, *gradient;
  CasMeasures totals;
} Pass;

static void add_tally(CasTally *total, const float *sums) {
  total->loss += sums[CAS_ROW_LOSS];
  total->wrong += sums[CAS_ROW_WRONG];
  total->misses += sums[CAS_ROW_MISSES];
}

static gboolean run_part(General *self, Pass *pass, CasPart part, GError **error) {
  const CasPlan *plan = &pass->fit->plan;
  const CasNetwork *network = pass->fit->network;
  gboolean learns = (int)part < cas_learnt_parts(*plan);
  CasStretch stretch = all_of(pass->program, part, network->weights, network->n_weights);
  if (!learns) {
    stretch.n_ops = pass->measuring.n_ops;
    stretch.n_sums = pass->measuring.n_sums;
  }
  if (!run(self, stretch, pass->sums, error))
    return FALSE;
  add_tally(&pass->totals.parts[cas_counted_part(*plan, part)], pass->sums);
  if (plan->held_fold > 0)
    add_tally(&pass->totals.parts[CAS_VALIDATION], pass->sums + CAS_ROW_MISSES + 1);
  if (learns)
    cas_program_collect(pass->program, pass->sums, pass->measuring.n_sums, pass->gradient);
  return TRUE;
}

/* Only the first of tied weights gets a gradient, and the others follow it. */
static void follow_ties(CasFit *fit) {
  const int *ties = fit->network->ties;
  cas_network_apply_ties(fit->network);
  for (int w = 0; ties && w < fit->network->n_weights; w++) {
    fit->steps[w] = fit->steps[ties[w]];
    fit->slopes[w] = fit->slopes[ties[w]];
  }
}

static gboolean advance_fit(General *self, Pass *pass, GError **error) {
  CasFit *fit = pass->fit;
  pass->totals = (CasMeasures){0};
  memset(pass->gradient, 0, fit->network->n_weights * sizeof(float));
  for (int part = 0; part < MIN(cas_measured_parts(fit->plan, fit->phase), CAS_TEST); part++)
    if (!run_part(self, pass, part, error))
      return FALSE;
  CasMeasures means = cas_mean_measures(&fit->plan, &self->counted, pass->totals);
  if (cas_would_record(fit, &self->counted, &means) && !run_part(self, pass, CAS_TEST, error))
    return FALSE;
  means = cas_mean_measures(&fit->plan, &self->counted, pass->totals);
  cas_conclude_fit(self->loops, fit, &self->counted, &means,
                   pass->gradient + cas_fit_first_weight(fit));
  follow_ties(fit);
  return TRUE;
}

static gboolean general_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                            GError **error) {
  General *self = (General *)backend;
  for (int i = 0; i < n_fits; i++) {
    Pass pass = {.fit = fits[i]};
    if (pass.fit->phase.finished)
      continue;
    g_autoptr(CasProgram) program = cas_program_for_fit(backend->data, pass.fit, &pass.measuring);
    g_autofree float *floats = g_new(float, program->sums->len + pass.fit->network->n_weights);
    pass.program = program;
    pass.sums = floats;
    pass.gradient = floats + program->sums->len;
    self->device->class->load(self->device, program);
    for (int turn = 0; turn < passes && !pass.fit->phase.finished && goes_on(self, turn); turn++)
      if (!advance_fit(self, &pass, error))
        return FALSE;
  }
  return TRUE;
}

static gboolean find_residuals(General *self, const CasPool *pool, GError **error) {
  const CasDataset *data = self->base.data;
  const CasNetwork *cascade = pool->cascade;
  int count = 2 * data->n_outputs;
  g_autofree float *sums = g_new(float, count);
  g_autoptr(CasProgram) finding = cas_program_for_residuals(data, pool);
  self->device->class->load(self->device, finding);
  if (!run(self, all_of(finding, CAS_TRAIN, cascade->weights, cascade->n_weights), sums, error))
    return FALSE;

  double n_rows = self->counted.parts[CAS_TRAIN].n_rows;
  double squares = 0;
  for (int i = 0; i < count; i += 2)
    squares += sums[i + 1];
  double scale = cas_pool_residual_scale(pool, squares, n_rows);
  g_autofree float *weights = g_new(float, count);
  for (int i = 0; i < count; i += 2) {
    weights[i] = (float)scale;
    weights[i + 1] = (float)(-scale * sums[i] / n_rows);
  }
  g_autoptr(CasProgram) centring = cas_program_for_centring(data);
  self->device->class->load(self->device, centring);
  return run(self, all_of(centring, CAS_TRAIN, weights, count), sums, error);
}

static gboolean advance_pool(General *self, CasPool *pool, const CasProgram *program,
                             GError **error) {
  gsize n_outputs = pool->cascade->n_outputs;
  gsize n_own = cas_pool_n_weights(pool);
  gsize count = n_own + pool->n_candidates * (n_outputs + 1);
  g_autofree float *weights = g_new0(float, 3 * count);
  float *totals = weights + count;
  float *sums = totals + count;
  memcpy(weights, pool->weights, n_own * sizeof(float));
  for (int c = 0; c < pool->n_candidates; c++) {
    float *outgoing = weights + n_own + c * (n_outputs + 1);
    for (gsize o = 0; o < n_outputs; o++) {
      outgoing[o] = cas_pool_output_weight(pool, c, (int)o);
      outgoing[n_outputs] -= outgoing[o] * outgoing[o];
    }
  }
  if (!run(self, all_of(program, CAS_TRAIN, weights, (int)count), sums, error))
    return FALSE;
  cas_program_collect(program, sums, 0, totals);
  for (int c = 0; c < pool->n_candidates; c++) {
    const float *scores = totals + n_own + c * (n_outputs + 1);
    memcpy(pool->correlations + c * n_outputs, scores, n_outputs * sizeof(float));
    pool->energies[c] = scores[n_outputs];
  }
  cas_conclude_pool(self->loops, pool, totals);
  return TRUE;
}

static gboolean general_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  General *self = (General *)backend;
  if (cas_pool_is_new(pool) && !find_residuals(self, pool, error))
    return FALSE;
  g_autoptr(CasProgram) program = cas_program_for_pool(backend->data, pool);
  self->device->class->load(self->device, program);
  for (int pass = 0; pass < passes && !pool->phase.finished && goes_on(self, pass); pass++)
    if (!advance_pool(self, pool, program, error))
      return FALSE;
  return TRUE;
}

static gboolean general_freeze(CasBackend *backend, const CasNetwork *network, int group,
                               GError **error) {
  General *self = (General *)backend;
  g_autoptr(CasProgram) program = cas_program_for_freezing(backend->data, network, group);
  self->device->class->load(self->device, program);
  float none = 0;
  for (int part = 0; part < CAS_N_PARTS; part++)
    if (!run(self, all_of(program, part, network->weights, network->n_weights), &none, error))
      return FALSE;
  return TRUE;
}

static void general_free(CasBackend *backend) {
  CasColumnDevice *device = ((General *)backend)->device;
  device->class->free(device);
  g_free(backend);
}

CasBackend *cas_general_backend_new(const CasDataset *data, CasColumnDevice *device) {
  static const CasBackendClass class = {general_fit,
                                        general_search,
                                        general_freeze,
                                        general_free,
                                        .max_passes = 10,
                                        .work_per_call = 5e8,
                                        .lacks = CAS_GENERAL_LACKS};
  General *self = g_new(General, 1);
  *self = (General){{&class, data, g_steal_pointer(&device->id), g_steal_pointer(&device->name),
                     .traffic = device->traffic},
                    device,
                    cas_cpu_instruction_set(0)->rows,
                    *data};
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (int row = 0; row < data->parts[part].n_rows; row++)
      self->counted.parts[part].n_rows -= !cas_has_loss(data, &data->parts[part], row);
  return &self->base;
}

double cas_general_memory(const CasWorkSize *size) {
  /* A weight has a term each way and a place among the sums, in arrays up to twice their length. */
  return size->n_weights * (2 * (2 * sizeof(CasTerm) + sizeof(int)) + 3 * sizeof(float));
}
