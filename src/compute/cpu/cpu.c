#include "compute/cpu/cpu.h"

#include "compute/cpu/conclude.h"
#include "compute/cpu/store.h"
#include "core/parallel.h"
#include "network/denormals.h"
#include "network/forward.h"

#include <string.h>

/* Weights x rows below which waking a thread costs more than it saves. */
#define MIN_SHARED_WORK 4e6

#define MAX_PASSES 10

typedef struct {
  void *bytes;
  gsize size;
} Buffer;

/* The memory of one member of the team. */
typedef struct {
  Buffer scratch;
  Buffer sums;
  Buffer tallies;
} Workspace;

typedef struct {
  CasBackend base;
  const CasPasses *passes;
  CasStore *store;
  CasTeam *team;
  Workspace *workspaces;
} CpuBackend;

/* One pass over the slices, for a fit or a pool. */
typedef struct {
  CpuBackend *cpu;
  const CasFit *fit;
  const CasPool *pool;
  int n_sums;
  int n_summed;        /* the first slices, which add to the sums */
  float *sums;         /* n_sums for each of those */
  CasTallies *tallies; /* one a slice */
} Pass;

static void *reserve(Buffer *buffer, gsize size) {
  if (size > buffer->size) {
    g_aligned_free(buffer->bytes);
    *buffer = (Buffer){g_aligned_alloc(2, size, CAS_CPU_ALIGNMENT), 2 * size};
  }
  return buffer->bytes;
}

static void *scratch_for(CpuBackend *cpu, int member, const CasNetwork *network, int n_sums) {
  return reserve(&cpu->workspaces[member].scratch, cpu->passes->scratch_size(network, n_sums));
}

static void run_slice(int index, int member, gpointer data) {
  const Pass *pass = data;
  CpuBackend *cpu = pass->cpu;
  const CasSlice *slice = &cpu->store->slices[index];
  float *sums = index < pass->n_summed ? pass->sums + (gsize)index * pass->n_sums : NULL;
  unsigned mode = cas_flush_denormals();
  if (pass->fit) {
    /* Only a check reports the misclassified rows. */
    gboolean classify = cpu->base.data->task == CAS_TASK_CLASSIFICATION &&
                        cas_phase_wants_check(pass->fit->phase, pass->fit->plan.rule);
    pass->tallies[index] =
        cpu->passes->fit(slice, pass->fit, classify, sums,
                         scratch_for(cpu, member, pass->fit->network, pass->n_sums));
  } else {
    cpu->passes->search(slice, pass->pool, sums,
                        scratch_for(cpu, member, pass->pool->cascade, pass->n_sums));
  }
  cas_restore_denormals(mode);
}

static double pass_work(const CpuBackend *cpu, int n_weights) {
  return (double)n_weights * cpu->base.data->parts[CAS_TRAIN].n_rows;
}

/* Covers the first `n_parts` parts and leaves the totals in the first n_sums of pass->sums. */
static void run_pass(Pass *pass, int n_parts, int member, gboolean team_is_free) {
  CpuBackend *cpu = pass->cpu;
  int n_slices = cpu->store->first_slice[n_parts];
  gsize n_summed = pass->n_summed;
  Workspace *workspace = &cpu->workspaces[member];
  pass->sums = reserve(&workspace->sums, n_summed * pass->n_sums * sizeof(float));
  pass->tallies = reserve(&workspace->tallies, n_slices * sizeof(CasTallies));

  if (team_is_free && pass_work(cpu, pass->n_sums) >= MIN_SHARED_WORK)
    cas_team_run(cpu->team, n_slices, run_slice, pass);
  else
    for (int index = 0; index < n_slices; index++)
      run_slice(index, member, pass);

  for (gsize slice = 1; slice < n_summed; slice++)
    for (int i = 0; i < pass->n_sums; i++)
      pass->sums[i] += pass->sums[slice * pass->n_sums + i];
}

static void add_tally(CasTally *total, const CasTally *tally) {
  total->loss += tally->loss;
  total->wrong += tally->wrong;
  total->misses += tally->misses;
}

static CasMeasures add_tallies(const Pass *pass, int n_parts) {
  const CasStore *store = pass->cpu->store;
  const CasPlan *plan = &pass->fit->plan;
  CasMeasures measures = {0};
  for (int part = 0; part < n_parts; part++)
    for (int index = store->first_slice[part]; index < store->first_slice[part + 1]; index++) {
      add_tally(&measures.parts[cas_counted_part(*plan, part)], &pass->tallies[index].plain);
      add_tally(&measures.parts[CAS_VALIDATION], &pass->tallies[index].held);
    }
  return measures;
}

static void advance_fit(CpuBackend *cpu, CasFit *fit, int member, gboolean team_is_free) {
  int n_parts = cas_measured_parts(fit->plan, fit->phase);
  Pass pass = {.cpu = cpu,
               .fit = fit,
               .n_sums = fit->network->n_weights - cas_fit_first_weight(fit),
               .n_summed = cpu->store->first_slice[cas_learnt_parts(fit->plan)]};
  run_pass(&pass, n_parts, member, team_is_free);
  CasMeasures means = cas_mean_measures(&fit->plan, cpu->base.data, add_tallies(&pass, n_parts));
  cas_conclude_fit(cpu->passes->rows, fit, cpu->base.data, &means, pass.sums);
}

/* Only the caller's thread asks poll_cancel. */
static gboolean goes_on(CpuBackend *cpu, int pass, int member) {
  return pass == 0 || (member == 0 ? cas_backend_goes_on(&cpu->base)
                                   : !g_atomic_int_get(&cpu->base.interrupted));
}

typedef struct {
  CpuBackend *cpu;
  CasFit *const *fits;
  int passes;
  gboolean team_is_free;
} Batch;

static void run_fit(int index, int member, gpointer data) {
  const Batch *batch = data;
  CasFit *fit = batch->fits[index];
  for (int pass = 0;
       pass < batch->passes && !fit->phase.finished && goes_on(batch->cpu, pass, member); pass++)
    advance_fit(batch->cpu, fit, member, batch->team_is_free);
}

static gboolean cpu_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                        G_GNUC_UNUSED GError **error) {
  CpuBackend *cpu = (CpuBackend *)backend;
  gboolean share_fits = n_fits > 1 && pass_work(cpu, fits[0]->network->n_weights) * passes >=
                                          MIN_SHARED_WORK / n_fits;
  Batch batch = {cpu, fits, passes, !share_fits};
  if (share_fits)
    cas_team_run(cpu->team, n_fits, run_fit, &batch);
  else
    for (int index = 0; index < n_fits; index++)
      run_fit(index, 0, &batch);
  return TRUE;
}

static void advance_pool(CpuBackend *cpu, CasPool *pool) {
  gsize n_outputs = pool->cascade->n_outputs;
  gsize per_candidate = pool->fan_in + n_outputs + 1;
  Pass pass = {.cpu = cpu,
               .pool = pool,
               .n_sums = (int)per_candidate * pool->n_candidates,
               .n_summed = cpu->store->first_slice[CAS_VALIDATION]};
  run_pass(&pass, 1, 0, TRUE);
  for (int c = 0; c < pool->n_candidates; c++) {
    const float *correlations = pass.sums + c * per_candidate + pool->fan_in;
    memcpy(pool->correlations + c * n_outputs, correlations, n_outputs * sizeof(float));
    pool->energies[c] = correlations[n_outputs];
  }
  cas_conclude_pool(cpu->passes->rows, pool, pass.sums, per_candidate);
}

static gboolean cpu_search(CasBackend *backend, CasPool *pool, int passes,
                           G_GNUC_UNUSED GError **error) {
  CpuBackend *cpu = (CpuBackend *)backend;
  if (cas_pool_is_new(pool)) {
    for (int index = 0; index < cpu->store->first_slice[CAS_VALIDATION]; index++)
      cpu->passes->residuals(&cpu->store->slices[index], pool,
                             scratch_for(cpu, 0, pool->cascade, 0));
    cas_store_normalise_residuals(cpu->store, pool);
  }
  for (int pass = 0; pass < passes && !pool->phase.finished && goes_on(cpu, pass, 0); pass++)
    advance_pool(cpu, pool);
  return TRUE;
}

static gboolean cpu_freeze(CasBackend *backend, const CasNetwork *network, int group,
                           G_GNUC_UNUSED GError **error) {
  CpuBackend *cpu = (CpuBackend *)backend;
  cas_store_reserve(cpu->store, network->groups[group].first_node + network->groups[group].n_units);
  for (int index = 0; index < cpu->store->first_slice[CAS_N_PARTS]; index++)
    cpu->passes->freeze(&cpu->store->slices[index], network, group,
                        scratch_for(cpu, 0, network, 0));
  return TRUE;
}

static void cpu_free(CasBackend *backend) {
  CpuBackend *cpu = (CpuBackend *)backend;
  for (int member = 0; member < cas_team_size(cpu->team); member++) {
    g_aligned_free(cpu->workspaces[member].scratch.bytes);
    g_aligned_free(cpu->workspaces[member].sums.bytes);
    g_aligned_free(cpu->workspaces[member].tallies.bytes);
  }
  g_free(cpu->workspaces);
  cas_team_free(cpu->team);
  cas_store_free(cpu->store);
  g_free(cpu);
}

const CasPasses *cas_cpu_instruction_set(int index) {
#ifdef __x86_64__
  if (cas_widest_isa() >= CAS_ISA_AVX512 && index-- == 0)
    return &cas_passes_avx512;
  if (cas_widest_isa() >= CAS_ISA_AVX2 && index-- == 0)
    return &cas_passes_avx2;
#endif
  return index == 0 ? &cas_passes_baseline : NULL;
}

char *cas_cpu_name(const CasPasses *passes) {
  return g_strdup_printf("CPU (%s)", passes->name);
}

CasBackend *cas_cpu_backend_new(const CasDataset *data, const CasPasses *passes, int threads) {
  static const CasBackendClass class = {cpu_fit,
                                        cpu_search,
                                        cpu_freeze,
                                        cpu_free,
                                        .max_passes = MAX_PASSES,
                                        .work_per_call = 5e8,
                                        .lacks = CAS_NARROW_LACKS};
  CpuBackend *cpu = g_new0(CpuBackend, 1);
  cpu->base = (CasBackend){&class, data, .id = g_strdup("cpu"), .name = cas_cpu_name(passes)};
  cpu->passes = passes;
  cpu->store = cas_store_new(data, passes->block_rows);
  cpu->team = cas_team_new(threads);
  cpu->workspaces = g_new0(Workspace, cas_team_size(cpu->team));
  return &cpu->base;
}

double cas_cpu_memory(const CasDataset *data, const CasWorkSize *size, int *threads) {
  const CasPasses *passes = cas_cpu_instruction_set(0);
  int n_slices = 0;
  double store = cas_store_memory(data, passes->block_rows, size->n_frozen, &n_slices);
  double work = size->n_weights * data->parts[CAS_TRAIN].n_rows *
                (size->n_fits > 1 ? size->n_fits * MAX_PASSES : 1);
  *threads = work < MIN_SHARED_WORK ? 1 : MIN(*threads, MAX(n_slices, size->n_fits));

  /* Buffers are twice the size that was last asked for. Each fit that runs has its own sums. */
  double n_sums = size->n_weights + (double)size->n_candidates * (data->n_outputs + 1);
  CasNetwork shape = {.n_nodes = size->n_hidden + data->n_outputs};
  double one_sum = (double)(passes->scratch_size(&shape, 1) - passes->scratch_size(&shape, 0));
  double scratch = (double)passes->scratch_size(&shape, 0) + n_sums * one_sum;
  double sums = n_slices * (n_sums * sizeof(float) + sizeof(CasTallies));
  return store + 2 * (*threads * scratch + CLAMP(size->n_fits, 1, *threads) * sums);
}
