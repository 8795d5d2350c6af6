#include "algorithms/auto/jury.h"

#include "algorithms/shared.h"
#include "network/trim.h"

#define FINISHING_EPOCHS 40
#define FIRST_STEP 0.02f
#define OUTGOING_RANGE 0.3
#define INCOMING_SPREAD 2

/* The penalty on a bias, and on a weight into or out of a hidden unit, against a direct one. */
#define BIAS_PENALTY 0.05f
#define HIDDEN_PENALTY 0.3f

CasJury *cas_jury_new(const CasFolds *folds, const CasRecipe *recipe, float strength,
                      const CasNetwork *cascade) {
  CasJury *jury = g_new(CasJury, 1);
  *jury = (CasJury){recipe, strength, .loss = INFINITY};
  for (int f = 0; f < folds->count; f++)
    jury->networks[f] = cas_network_copy(cascade);
  return jury;
}

static CasNetwork *with_block(const CasNetwork *cascade, int n_units, CasRandom *random) {
  int fan_in = cas_cascade_fan_in(cascade);
  int n_incoming = n_units * fan_in;
  int n_outgoing = n_units * cascade->n_outputs;
  g_autofree float *weights = g_new(float, n_incoming + n_outgoing);
  cas_random_fill(random, weights, n_incoming, INCOMING_SPREAD / sqrt(fan_in));
  cas_random_fill(random, weights + n_incoming, n_outgoing, OUTGOING_RANGE);
  return cas_cascade_grow_block(cascade, n_units, fan_in, CAS_ACTIVATION_GAUSSIAN, weights,
                                weights + n_incoming);
}

CasJury *cas_jury_grow(const CasJury *parent, float strength, int n_units, CasRandom *random) {
  CasJury *jury = g_new(CasJury, 1);
  *jury = (CasJury){parent->recipe, strength, .loss = INFINITY};
  for (int f = 0; f < CAS_N_FOLDS && parent->networks[f]; f++)
    jury->networks[f] = with_block(parent->networks[f], n_units, random);
  return jury;
}

void cas_jury_free(CasJury *jury) {
  for (int f = 0; f < CAS_N_FOLDS; f++)
    g_clear_pointer(&jury->networks[f], cas_network_unref);
  g_free(jury->sums);
  g_free(jury);
}

static int first_learnt_unit(const CasJury *jury) {
  return jury->networks[0]->groups[jury->recipe->has_steps].first_node;
}

int cas_jury_units(const CasJury *jury) {
  return cas_cascade_fan_in(jury->networks[0]) - 1 - first_learnt_unit(jury);
}

static float *weigh_penalties(const CasNetwork *cascade, int first_unit) {
  float *penalties = g_new(float, cascade->n_weights);
  float *next = penalties;

  for (int node = cascade->n_inputs; node < cascade->n_nodes; node++) {
    gboolean is_output = node >= cascade->n_nodes - cascade->n_outputs;
    int n_sources = cas_network_group_of(cascade, node)->n_sources;
    *next++ = BIAS_PENALTY;
    for (int source = 0; source < n_sources; source++)
      *next++ = is_output && source < first_unit ? 1 : HIDDEN_PENALTY;
  }
  return penalties;
}

static CasFit *new_fit(const CasTrainer *trainer, const CasJury *jury, int member, int epochs) {
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  {CAS_OPTIMIZER_SPARSE, FIRST_STEP, jury->strength * jury->recipe->decay,
                   .sparsity = jury->strength * jury->recipe->sparsity},
                  .rule = {.max_epochs = epochs},
                  .learns_validation = TRUE};
  CasFit *fit = cas_fit_new(jury->networks[member], jury->recipe->has_steps, &plan);
  fit->penalties = weigh_penalties(fit->network, first_learnt_unit(jury));
  return fit;
}

/* As if the parts had their own numbers of rows, which is what the curves divide by. */
static CasMeasures mean_measures(const CasDataset *data, CasFit *const *fits, int n_fits) {
  const CasRows *parts = data->parts;
  CasMeasures mean = {0};
  for (int f = 0; f < n_fits; f++)
    for (int part = 0; fits[f]->checks->len > 0 && part < CAS_N_PARTS; part++) {
      CasTally tally = cas_fit_last_measures(fits[f])->parts[part];
      int n_rows = cas_measured_rows(fits[f]->plan, part, parts[CAS_TRAIN].n_rows,
                                     parts[CAS_VALIDATION].n_rows, parts[CAS_TEST].n_rows);
      mean.parts[part].loss += tally.loss / (float)n_fits;
      mean.parts[part].wrong +=
          tally.wrong * (float)parts[part].n_rows / (float)MAX(n_rows * n_fits, 1);
    }
  return mean;
}

static gboolean run_fits(CasTrainer *trainer, const GPtrArray *fits, int first_shown, int n_shown) {
  CasFit *const *all = (CasFit *const *)fits->pdata;
  for (gboolean finished = FALSE; !finished;) {
    if (!cas_trainer_advance_together(trainer, all, (int)fits->len, &finished))
      return FALSE;
    g_auto(CasTrained) shown = {
        cas_network_mask_zeros(all[first_shown]->network),
        n_shown > 0 ? mean_measures(trainer->data, all + first_shown, n_shown) : trainer->latest};
    if (!cas_trainer_show(trainer, CAS_EVENT_TRAINING, &shown))
      return FALSE;
  }
  return TRUE;
}

static gboolean is_sound(const CasFit *fit) {
  return fit->checks->len > 0 && fit->phase.end != CAS_END_DIVERGED;
}

static void take_verdicts(CasJury *jury, const CasDataset *data, const CasFolds *folds,
                          CasFit *const *fits) {
  for (int f = 0; f < folds->count; f++) {
    if (!is_sound(fits[f]))
      return;
    cas_network_unref(jury->networks[f]);
    jury->networks[f] = cas_network_ref(fits[f]->network);
  }
  jury->sums = cas_folds_predict(folds, jury->networks);
  jury->loss = cas_folds_loss(folds, jury->sums);
  jury->measures = mean_measures(data, fits, folds->count);
}

gboolean cas_juries_train(CasTrainer *trainer, const CasFolds *folds, CasJury *const *juries,
                          int n_juries, int epochs, int shown) {
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int j = 0; j < n_juries; j++)
    for (int f = 0; f < folds->count; f++) {
      CasFit *fit = new_fit(trainer, juries[j], f, epochs);
      fit->plan.held_fold = folds->ids[f];
      fit->plan.held_rows = folds->first_row[f + 1] - folds->first_row[f];
      g_ptr_array_add(fits, fit);
    }
  gboolean going = run_fits(trainer, fits, shown * folds->count, folds->count);
  for (gsize j = 0; j < (gsize)n_juries; j++)
    take_verdicts(juries[j], trainer->data, folds, (CasFit *const *)fits->pdata + j * folds->count);
  return going;
}

gboolean cas_juries_finish(CasTrainer *trainer, CasJury *const *juries, int n_juries,
                           int n_networks) {
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int j = 0; j < n_juries; j++)
    for (int f = 0; f < n_networks; f++)
      g_ptr_array_add(fits, new_fit(trainer, juries[j], f, FINISHING_EPOCHS));
  if (!run_fits(trainer, fits, 0, 0))
    return FALSE;
  for (int i = 0; i < (int)fits->len; i++) {
    CasFit *fit = fits->pdata[i];
    CasNetwork **network = &juries[i / n_networks]->networks[i % n_networks];
    if (is_sound(fit)) {
      cas_network_unref(*network);
      *network = cas_network_ref(fit->network);
    }
  }
  return TRUE;
}
