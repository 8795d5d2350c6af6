#include "compute/backend.h"

#include "core/error.h"
#include "network/measures.h"

#include <string.h>

const char *const cas_path_ids[] = {"narrow", "wide", "general"};

static gboolean same_group(const CasNetwork *a, const CasNetwork *b, int index) {
  const CasGroup *group = &a->groups[index];
  gsize n_weights = (gsize)group->n_units * cas_group_stride(*group);
  return memcmp(group, &b->groups[index], sizeof *group) == 0 &&
         (group->first_source != CAS_LISTED ||
          memcmp(a->sources + group->first_weight, b->sources + group->first_weight,
                 n_weights * sizeof(int)) == 0) &&
         memcmp((const void *)(a->weights + group->first_weight),
                (const void *)(b->weights + group->first_weight), n_weights * sizeof(float)) == 0;
}

/* Brings the cache of frozen units up to date, computing only the groups that it lacks. */
static gboolean cache_groups(CasBackend *backend, const CasNetwork *network, int n_groups,
                             GError **error) {
  int valid = 0;
  while (valid < MIN(n_groups, backend->cached_groups) &&
         same_group(network, backend->cached, valid))
    valid++;
  if (valid == n_groups)
    return TRUE;

  g_clear_pointer(&backend->cached, cas_network_unref);
  backend->cached = cas_network_copy(network);
  for (backend->cached_groups = valid; backend->cached_groups < n_groups; backend->cached_groups++)
    if (!backend->class->freeze(backend, network, backend->cached_groups, error))
      return FALSE;
  return TRUE;
}

static gboolean has_split_outputs(const CasNetwork *network) {
  return network->groups[network->n_groups - 1].n_units != network->n_outputs;
}

/* Each refuse_ function returns what cannot be done, or NULL. */
static const char *refuse_special_groups(const CasBackend *backend, const CasNetwork *network) {
  if (!cas_network_memories_fit(network))
    return _("a loop on an output, or a mean anywhere but over all outputs");
  if (!(backend->class->lacks & CAS_ABILITY_ANY_GROUPS))
    return NULL;
  if (network->sources)
    return _("units that list their own sources, on these kernels");
  if (network->ties || cas_network_has_memory(network))
    return _("tied weights or units with a memory, on these kernels");
  if (backend->data->sequences == CAS_SEQUENCES_WHOLE)
    return _("one target for each sequence, on these kernels");
  return cas_every_row_has_loss(backend->data) ? NULL
                                               : _("steps without a target, on these kernels");
}

static const char *refuse_network(const CasBackend *backend, const CasNetwork *network,
                                  int frozen_groups) {
  int first_output = network->n_nodes - network->n_outputs;
  if (cas_network_group_of(network, first_output)->first_node != first_output)
    return _("a group of both hidden and output units");
  if (frozen_groups >= network->n_groups ||
      network->groups[frozen_groups].first_node > first_output)
    return _("frozen outputs");
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++)
    if (!cas_activation_may_be_hidden(group->activation) &&
        (group->first_node < first_output || has_split_outputs(network)))
      return _("a softmax anywhere but over all outputs");
  return refuse_special_groups(backend, network);
}

static const char *refuse_plan(const CasPlan *plan, const CasNetwork *network) {
  int output = network->groups[network->n_groups - 1].activation;
  int kind = plan->optimizer.kind;
  if (plan->optimizer.sparsity != 0 && kind != CAS_OPTIMIZER_SPARSE && kind != CAS_OPTIMIZER_SGD &&
      kind != CAS_OPTIMIZER_ADAM)
    return _("an L1 penalty with this optimiser");
  if (plan->objective.squares_gradients && (network->ties || cas_network_has_memory(network)))
    return _("squared gradients with tied weights or a memory");
  if (plan->objective.loss != CAS_LOSS_CROSS_ENTROPY)
    return output == CAS_ACTIVATION_SOFTMAX ? _("a softmax without cross-entropy") : NULL;
  if (has_split_outputs(network))
    return _("cross-entropy on outputs in several groups");
  if (output != (network->n_outputs > 1 ? CAS_ACTIVATION_SOFTMAX : CAS_ACTIVATION_LOGISTIC))
    return _("cross-entropy without a softmax or one logistic output");
  return NULL;
}

static gboolean holds_out_rightly(const CasPlan *plan, const CasDataset *data) {
  guint8 fold = (guint8)plan->held_fold;
  int n_held = 0;
  int n_others = 0;
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_TEST; rows++)
    for (int row = 0; rows->folds && row < rows->n_rows; row++)
      *(rows->folds[row] == fold ? &n_held : &n_others) += cas_has_loss(data, rows, row);
  return plan->learns_validation && n_held == plan->held_rows && n_others > 0;
}

static const char *refuse_fit(const CasBackend *backend, const CasFit *fit,
                              const CasFit *most_frozen) {
  const char *refusal = refuse_network(backend, fit->network, fit->frozen_groups);
  if (refusal || (refusal = refuse_plan(&fit->plan, fit->network)))
    return refusal;
  if (fit->plan.held_fold > 0 && !holds_out_rightly(&fit->plan, backend->data))
    return _("a held fold that is not a counted part of the training and validation rows");
  for (int g = 0; fit != most_frozen && g < fit->frozen_groups; g++)
    if (!same_group(fit->network, most_frozen->network, g))
      return _("networks that differ in their frozen units, in one call");
  if (fit->batching.size > 0 && fit->plan.optimizer.kind == CAS_OPTIMIZER_ANNEAL)
    return _("annealing in mini-batches");
  if (fit->batching.size > 0 && backend->class->lacks & CAS_ABILITY_MINI_BATCHES)
    return _("mini-batches on these kernels");
  return NULL;
}

static const char *refuse_pool(const CasBackend *backend, const CasPool *pool) {
  const CasPlan *plan = &pool->plan;
  if (has_split_outputs(pool->cascade))
    return _("candidates for outputs in several groups");
  const char *refusal = refuse_network(backend, pool->cascade, 0);
  if (refusal || (refusal = refuse_plan(plan, pool->cascade)))
    return refusal;
  if (!cas_activation_may_be_hidden(pool->activation))
    return _("a softmax anywhere but over all outputs");
  if (pool->fan_in > cas_cascade_fan_in(pool->cascade))
    return _("candidates that the outputs feed");
  if (plan->optimizer.kind == CAS_OPTIMIZER_ANNEAL || plan->objective.squares_gradients ||
      plan->learns_validation || plan->held_fold > 0)
    return _("candidates with annealing, squared gradients or validation rows");
  if (pool->memory != CAS_MEMORY_NONE && backend->class->lacks & CAS_ABILITY_ANY_GROUPS)
    return _("tied weights or units with a memory, on these kernels");
  if (pool->correlates_loss && backend->class->lacks & CAS_ABILITY_LOSS_CANDIDATES)
    return _("candidates that follow the loss, on these kernels");
  return NULL;
}

static const char *refuse_projection(const CasBackend *backend, const CasNetwork *network) {
  if (backend->class->lacks & CAS_ABILITY_PROJECTION)
    return _("a projection on these kernels");
  return has_split_outputs(network) ? _("a projection onto outputs in several groups")
                                    : refuse_network(backend, network, 0);
}

static gboolean accepts(const char *refusal, GError **error) {
  return !refusal || cas_fail(error, CAS_ERROR_USAGE, _("Training does not support %s."), refusal);
}

static CasStatus status_of(const CasBackend *backend, gboolean works) {
  return !works ? CAS_STATUS_FAILED : backend->interrupted ? CAS_STATUS_STOPPED : CAS_STATUS_DONE;
}

CasStatus cas_backend_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                          GError **error) {
  if (n_fits == 0)
    return CAS_STATUS_DONE;
  const CasFit *most_frozen = fits[0];
  for (int i = 1; i < n_fits; i++)
    most_frozen = fits[i]->frozen_groups > most_frozen->frozen_groups ? fits[i] : most_frozen;
  for (int i = 0; i < n_fits; i++)
    if (!accepts(refuse_fit(backend, fits[i], most_frozen), error))
      return CAS_STATUS_FAILED;
  for (int i = 0; i < n_fits; i++)
    if (fits[i]->rates && fits[i]->phase.epoch == 0)
      cas_fit_reset_steps(fits[i]);
  return status_of(backend,
                   cache_groups(backend, most_frozen->network, most_frozen->frozen_groups, error) &&
                       backend->class->fit(backend, fits, n_fits, passes, error));
}

CasStatus cas_backend_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  return status_of(backend,
                   accepts(refuse_pool(backend, pool), error) &&
                       cache_groups(backend, pool->cascade, pool->cascade->n_groups - 1, error) &&
                       backend->class->search(backend, pool, passes, error));
}

CasStatus cas_backend_project(CasBackend *backend, const CasNetwork *network, CasPart part,
                              float *sums, GError **error) {
  return status_of(backend, accepts(refuse_projection(backend, network), error) &&
                                backend->class->project(backend, network, part, sums, error));
}

gboolean cas_backend_goes_on(CasBackend *backend) {
  if (backend->poll_cancel && !backend->interrupted && !backend->poll_cancel(backend->poll_data))
    g_atomic_int_set(&backend->interrupted, TRUE);
  return !backend->interrupted;
}

int cas_backend_passes_per_call(const CasBackend *backend, int n_weights) {
  double work = (double)n_weights * backend->data->parts[CAS_TRAIN].n_rows;
  return (int)CLAMP(backend->class->work_per_call / work, 1, backend->class->max_passes);
}

void cas_backend_free(CasBackend *backend) {
  g_clear_pointer(&backend->cached, cas_network_unref);
  g_free(backend->id);
  g_free(backend->name);
  g_free(backend->notice);
  g_free(backend->reason);
  backend->class->free(backend);
}
