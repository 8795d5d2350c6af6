#include "compute/cpu/cpu.h"

#include "compute/cpu/conclude.h"
#include "compute/cpu/store.h"
#include "core/parallel.h"
#include "network/denormals.h"
#include "network/forward.h"

#include <string.h>

/* Weights x rows below which waking a thread costs more than it saves. */
#define MIN_SHARED_WORK 4e6

/* The same for the slices' sums, and how many of them a thread adds up at a time. */
#define MIN_SHARED_SUMS 4e5
#define SUMS_A_PIECE 1024

/* Rows of more floats than this do not stay in a core's own cache from one fit to the next. */
#define MAX_CACHED_FLOATS 250000
#define MAX_CONVOY 8

#define MAX_PASSES 10

typedef struct {
  void *bytes;
  gsize size;
} Buffer;

/* The memory of one member of the team. */
typedef struct {
  Buffer scratch;
  Buffer results;
} Workspace;

typedef struct {
  CasBackend base;
  const CasPasses *passes;
  CasStore *store;
  CasTeam *team;
  CasTeam *alone; /* for work that is not worth waking the team */
  Workspace *workspaces;
} CpuBackend;

/* One pass over the slices, for a fit or a pool. */
typedef struct {
  CpuBackend *cpu;
  CasFit *fit;
  const CasPool *pool;
  int n_sums;
  int first_slice, end_slice;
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

static void *scratch_for(CpuBackend *cpu, int member, int n_units, int n_sums) {
  return reserve(&cpu->workspaces[member].scratch, cpu->passes->scratch_size(n_units, n_sums));
}

static void run_slice(const Pass *pass, int index, int member) {
  CpuBackend *cpu = pass->cpu;
  const CasFit *fit = pass->fit;
  const CasSlice *slice = &cpu->store->slices[index];
  float *sums = index < pass->n_summed ? pass->sums + (gsize)index * pass->n_sums : NULL;
  int n_units = fit ? fit->network->n_nodes - cas_fit_first_node(fit) : pass->pool->n_candidates;
  void *scratch = scratch_for(cpu, member, n_units, pass->n_sums);
  unsigned mode = cas_flush_denormals();
  if (fit) {
    /* Only a check reports the misclassified rows. */
    gboolean classify = cpu->base.data->task == CAS_TASK_CLASSIFICATION &&
                        cas_phase_wants_check(fit->phase, fit->plan.rule);
    pass->tallies[index] = cpu->passes->fit(slice, fit, classify, sums, scratch);
  } else {
    cpu->passes->search(slice, pass->pool, sums, scratch);
  }
  cas_restore_denormals(mode);
}

static double pass_work(const CpuBackend *cpu, double n_weights) {
  return n_weights * cpu->base.data->parts[CAS_TRAIN].n_rows;
}

static CasTeam *team_for(const CpuBackend *cpu, double n_weights) {
  return pass_work(cpu, n_weights) >= MIN_SHARED_WORK ? cpu->team : cpu->alone;
}

/* Passes that go through the rows together, so that a slice is loaded once for them all. */
typedef struct {
  Pass *passes;
  int count;
} Convoy;

static void run_convoy_slice(int index, int member, gpointer data) {
  const Convoy *convoy = data;
  for (const Pass *pass = convoy->passes; pass < convoy->passes + convoy->count; pass++)
    if (index >= pass->first_slice && index < pass->end_slice)
      run_slice(pass, index, member);
}

static void add_up_sums(const Pass *pass, int first, int end) {
  for (gsize slice = 1; slice < (gsize)pass->n_summed; slice++)
    for (int i = first; i < end; i++)
      pass->sums[i] += pass->sums[slice * pass->n_sums + i];
}

static void add_up_piece(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Pass *pass = data;
  add_up_sums(pass, index * SUMS_A_PIECE, MIN((index + 1) * SUMS_A_PIECE, pass->n_sums));
}

static gsize result_bytes(const Pass *pass) {
  return pass->cpu->store->first_slice[CAS_N_PARTS] * sizeof(CasTallies) +
         sizeof(float) * pass->n_summed * pass->n_sums;
}

/* Without a team, `member` does it all. */
static void run_slices(Convoy convoy, CasTeam *team, int member) {
  int n_slices = 0;
  for (int i = 0; i < convoy.count; i++)
    n_slices = MAX(n_slices, convoy.passes[i].end_slice);
  if (team)
    cas_team_run(team, n_slices, run_convoy_slice, &convoy);
  for (int index = 0; !team && index < n_slices; index++)
    run_convoy_slice(index, member, &convoy);
}

/* Leaves each pass's totals in its first n_sums. */
static void run_convoy(CpuBackend *cpu, Convoy convoy, CasTeam *team, int member) {
  Pass *end = convoy.passes + convoy.count;
  gsize size = 0;
  for (const Pass *pass = convoy.passes; pass < end; pass++)
    size += result_bytes(pass);
  char *results = reserve(&cpu->workspaces[member].results, size);
  for (Pass *pass = convoy.passes; pass < end; results += result_bytes(pass++)) {
    pass->tallies = (CasTallies *)results;
    pass->sums = (float *)(pass->tallies + cpu->store->first_slice[CAS_N_PARTS]);
  }
  run_slices(convoy, team, member);
  for (Pass *pass = convoy.passes; pass < end; pass++)
    if (team && (double)pass->n_sums * pass->n_summed >= MIN_SHARED_SUMS)
      cas_team_run(team, (pass->n_sums - 1) / SUMS_A_PIECE + 1, add_up_piece, pass);
    else
      add_up_sums(pass, 0, pass->n_sums);
}

static void add_tally(CasTally *total, const CasTally *tally) {
  total->loss += tally->loss;
  total->wrong += tally->wrong;
  total->misses += tally->misses;
}

/* Of the slices before `end_slice`. */
static CasMeasures means_of(const Pass *pass, int end_slice) {
  const CasStore *store = pass->cpu->store;
  const CasPlan *plan = &pass->fit->plan;
  CasMeasures measures = {0};
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (int index = store->first_slice[part]; index < MIN(store->first_slice[part + 1], end_slice);
         index++) {
      add_tally(&measures.parts[cas_counted_part(*plan, part)], &pass->tallies[index].plain);
      add_tally(&measures.parts[CAS_VALIDATION], &pass->tallies[index].held);
    }
  return cas_mean_measures(plan, pass->cpu->base.data, measures);
}

/* After the other rows: measures the test rows where the check will be recorded, and ends the
 * epoch. */
static void conclude_convoy(CpuBackend *cpu, Convoy convoy, CasTeam *team, int member) {
  const CasDataset *data = cpu->base.data;
  Pass *end = convoy.passes + convoy.count;
  gboolean tests = FALSE;
  for (Pass *pass = convoy.passes; pass < end; pass++) {
    CasMeasures means = means_of(pass, pass->end_slice);
    pass->first_slice = pass->end_slice;
    if (cas_would_record(pass->fit, data, &means))
      pass->end_slice = cpu->store->first_slice[CAS_N_PARTS];
    tests |= pass->end_slice > pass->first_slice;
  }
  if (tests)
    run_slices(convoy, team, member);
  for (const Pass *pass = convoy.passes; pass < end; pass++) {
    CasMeasures means = means_of(pass, pass->end_slice);
    cas_conclude_fit(cpu->passes->rows, pass->fit, data, &means, pass->sums);
  }
}

/* Only the caller's thread asks poll_cancel. */
static gboolean goes_on(CpuBackend *cpu, int pass, int member) {
  return pass == 0 || (member == 0 ? cas_backend_goes_on(&cpu->base)
                                   : !g_atomic_int_get(&cpu->base.interrupted));
}

static int count_live_weights(const CasFit *fit) {
  return fit->network->n_weights - cas_fit_first_weight(fit);
}

/* Up to MAX_CONVOY fits, with the team if it is free. */
static void advance_fits(CpuBackend *cpu, CasFit *const *fits, int n_fits, int n_passes,
                         gboolean team_is_free, int member) {
  const int *first_slice = cpu->store->first_slice;
  for (int turn = 0; turn < n_passes; turn++) {
    Pass passes[MAX_CONVOY];
    Convoy convoy = {passes, 0};
    double n_weights = 0;
    for (int i = 0; i < n_fits; i++) {
      CasFit *fit = fits[i];
      if (fit->phase.finished)
        continue;
      n_weights += count_live_weights(fit);
      passes[convoy.count++] =
          (Pass){cpu, fit, .n_sums = count_live_weights(fit),
                 .end_slice = first_slice[MIN(cas_measured_parts(fit->plan, fit->phase), CAS_TEST)],
                 .n_summed = first_slice[cas_learnt_parts(fit->plan)]};
    }
    if (convoy.count == 0 || !goes_on(cpu, turn, member))
      return;
    CasTeam *team = team_is_free ? team_for(cpu, n_weights) : NULL;
    run_convoy(cpu, convoy, team, member);
    conclude_convoy(cpu, convoy, team, member);
  }
}

typedef struct {
  CpuBackend *cpu;
  CasFit *const *fits;
  int passes;
} Batch;

static void run_fit(int index, int member, gpointer data) {
  const Batch *batch = data;
  advance_fits(batch->cpu, batch->fits + index, 1, batch->passes, FALSE, member);
}

static gboolean has_many_rows(const CasDataset *data) {
  return (double)data->parts[CAS_TRAIN].n_rows * (data->n_inputs + data->n_outputs) >
         MAX_CACHED_FLOATS;
}

/* The team shares out many rows, or else the fits. */
static gboolean cpu_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                        G_GNUC_UNUSED GError **error) {
  CpuBackend *cpu = (CpuBackend *)backend;
  if (n_fits > 1 && !has_many_rows(backend->data))
    cas_team_run(team_for(cpu, (double)fits[0]->network->n_weights * n_fits * passes), n_fits,
                 run_fit, &(Batch){cpu, fits, passes});
  else
    for (int first = 0; first < n_fits; first += MAX_CONVOY)
      advance_fits(cpu, fits + first, MIN(MAX_CONVOY, n_fits - first), passes, TRUE, 0);
  return TRUE;
}

static void advance_pool(CpuBackend *cpu, CasPool *pool) {
  int n_weights = pool->n_candidates * pool->fan_in;
  int n_correlations = pool->n_candidates * pool->cascade->n_outputs;
  int n_slices = cpu->store->first_slice[CAS_VALIDATION];
  Pass pass = {cpu, .pool = pool, .n_sums = n_weights + n_correlations + pool->n_candidates,
               .end_slice = n_slices, .n_summed = n_slices};
  run_convoy(cpu, (Convoy){&pass, 1}, team_for(cpu, pass.n_sums), 0);
  memcpy(pool->correlations, pass.sums + n_weights, n_correlations * sizeof(float));
  memcpy(pool->energies, pass.sums + n_weights + n_correlations,
         pool->n_candidates * sizeof(float));
  cas_conclude_pool(cpu->passes->rows, pool, pass.sums);
}

static void find_residuals(int index, int member, gpointer data) {
  const Pass *pass = data;
  pass->cpu->passes->residuals(&pass->cpu->store->slices[index], pass->pool,
                               scratch_for(pass->cpu, member, pass->pool->cascade->n_outputs, 0));
}

static gboolean cpu_search(CasBackend *backend, CasPool *pool, int passes,
                           G_GNUC_UNUSED GError **error) {
  CpuBackend *cpu = (CpuBackend *)backend;
  if (cas_pool_is_new(pool)) {
    CasTeam *team = team_for(cpu, (double)pool->fan_in * pool->cascade->n_outputs);
    cas_team_run(team, cpu->store->first_slice[CAS_VALIDATION], find_residuals,
                 &(Pass){cpu, .pool = pool});
    cas_store_normalise_residuals(cpu->store, pool, team);
  }
  for (int pass = 0; pass < passes && !pool->phase.finished && goes_on(cpu, pass, 0); pass++)
    advance_pool(cpu, pool);
  return TRUE;
}

typedef struct {
  CpuBackend *cpu;
  const CasNetwork *network;
  int group;
} Freezing;

static void freeze_slice(int index, int member, gpointer data) {
  const Freezing *freezing = data;
  CpuBackend *cpu = freezing->cpu;
  int n_units = freezing->network->groups[freezing->group].n_units;
  cpu->passes->freeze(&cpu->store->slices[index], freezing->network, freezing->group,
                      scratch_for(cpu, member, n_units, 0));
}

static gboolean cpu_freeze(CasBackend *backend, const CasNetwork *network, int index,
                           G_GNUC_UNUSED GError **error) {
  CpuBackend *cpu = (CpuBackend *)backend;
  const CasGroup *group = &network->groups[index];
  cas_store_reserve(cpu->store, group->first_node + group->n_units);
  cas_team_run(team_for(cpu, (double)group->n_units * group->n_sources),
               cpu->store->first_slice[CAS_N_PARTS], freeze_slice,
               &(Freezing){cpu, network, index});
  return TRUE;
}

static void cpu_free(CasBackend *backend) {
  CpuBackend *cpu = (CpuBackend *)backend;
  for (int member = 0; member < cas_team_size(cpu->team); member++) {
    g_aligned_free(cpu->workspaces[member].scratch.bytes);
    g_aligned_free(cpu->workspaces[member].results.bytes);
  }
  g_free(cpu->workspaces);
  cas_team_free(cpu->team);
  cas_team_free(cpu->alone);
  cas_store_free(cpu->store);
  g_free(cpu);
}

const CasPasses *cas_cpu_instruction_set(int index) {
#ifdef __x86_64__
  const char *limit = g_getenv("CASCADE_LAB_INSTRUCTIONS");
  CasIsa widest = g_strcmp0(limit, cas_passes_baseline.name) == 0 ? CAS_ISA_BASELINE
                  : g_strcmp0(limit, cas_passes_avx2.name) == 0
                      ? MIN(CAS_ISA_AVX2, cas_widest_isa())
                      : cas_widest_isa();
  if (widest >= CAS_ISA_AVX512 && index-- == 0)
    return &cas_passes_avx512;
  if (widest >= CAS_ISA_AVX2 && index-- == 0)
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
  cpu->alone = cas_team_new(1);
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
  double scratch = (double)passes->scratch_size(
      MAX(size->n_hidden + data->n_outputs, size->n_candidates), (gsize)n_sums);
  double sums = n_slices * (n_sums * sizeof(float) + sizeof(CasTallies));
  return store + 2 * (*threads * scratch +
                      CLAMP(size->n_fits, 1, has_many_rows(data) ? MAX_CONVOY : *threads) * sums);
}
