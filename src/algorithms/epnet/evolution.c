#include "algorithms/epnet/evolution.h"

#include "algorithms/committee.h"
#include "algorithms/epnet/offspring-training.h"
#include "algorithms/epnet/settings.h"
#include "algorithms/objective.h"

#define PILOT_NETWORKS 3
#define PILOT_MARGIN 1.1

typedef struct {
  CasTrainer *trainer;
  const CasEpnetSettings *settings;
  CasPopulation *population; /* the generation being made */
  int next_id;
  int next_tag;
  float decay;
} Evolution;

/* What trying a mutation came to. */
typedef enum { RUN_ENDED, REJECTED, ACCEPTED } Admission;

static int draw_between(Evolution *evolution, int low, int high) {
  return low + cas_random_below(&evolution->trainer->random, MAX(high - low, 0) + 1);
}

/* Negative if `a` is the better. Where a task can be solved, the smaller solution is the better. */
static int compare(const CasTrainer *trainer, const CasTrained *a, const CasTrained *b) {
  gboolean solved = cas_trainer_is_solved(trainer, &a->measures);
  if (solved != cas_trainer_is_solved(trainer, &b->measures))
    return solved ? -1 : 1;
  int units = cas_network_hidden_units(a->network) - cas_network_hidden_units(b->network);
  int connections = cas_network_connections(a->network) - cas_network_connections(b->network);
  if (solved && (units != 0 || connections != 0))
    return units != 0 ? units : connections;
  float first = cas_trainer_loss(trainer, &a->measures);
  float second = cas_trainer_loss(trainer, &b->measures);
  return (first > second) - (first < second);
}

static int compare_members(gconstpointer a, gconstpointer b, gpointer trainer) {
  return compare(trainer, &(*(CasIndividual *const *)a)->trained,
                 &(*(CasIndividual *const *)b)->trained);
}

static CasChild child_of(const Evolution *evolution, const CasIndividual *parent) {
  return (CasChild){cas_genome_of(parent), .decay = evolution->decay};
}

static CasTrained trained_of(const CasChild *child) {
  return (CasTrained){child->genome.network, child->measures};
}

static CasIndividual *worst_of(const Evolution *evolution) {
  return cas_population_member(evolution->population, (int)evolution->population->members->len - 1);
}

/* Takes the child in, in place of `leaving` unless that is NULL. */
static Admission admit(Evolution *evolution, const CasChild *child, CasOrigin origin,
                       CasIndividual *parent, CasIndividual *leaving) {
  CasPopulation *population = evolution->population;
  CasIndividual contents = {
      evolution->next_id++,
      population->generation,
      origin,
      parent,
      trained_of(child),
      fminf(100 * cas_trainer_loss(evolution->trainer, &child->measures), G_MAXFLOAT),
      child->success,
      child->genome.tags};
  g_ptr_array_add(population->members, cas_individual_new(&contents));
  g_ptr_array_remove(population->members, leaving);
  g_ptr_array_sort_with_data(population->members, compare_members, evolution->trainer);
  population->latest = origin;
  population->accepted[origin]++;
  return ACCEPTED;
}

static gboolean train_offspring(Evolution *evolution, CasChild *children, int n_children) {
  return cas_offspring_train(evolution->trainer, children, n_children, evolution->settings->epochs,
                             evolution->settings->stages);
}

static Admission train_further(Evolution *evolution, CasIndividual *parent) {
  g_auto(CasChild) child = child_of(evolution, parent);
  evolution->population->tried[CAS_ORIGIN_TRAINING]++;
  if (!train_offspring(evolution, &child, 1))
    return RUN_ENDED;
  return admit(evolution, &child, CAS_ORIGIN_TRAINING, parent, parent);
}

static Admission anneal(Evolution *evolution, CasIndividual *parent) {
  g_auto(CasChild) child = child_of(evolution, parent);
  evolution->population->tried[CAS_ORIGIN_ANNEALING]++;
  if (!cas_offspring_anneal(evolution->trainer, &child))
    return RUN_ENDED;
  return child.success ? admit(evolution, &child, CAS_ORIGIN_ANNEALING, parent, parent) : REJECTED;
}

/* A child that lost something replaces the worst member only if it is better. */
static Admission try_smaller(Evolution *evolution, CasChild *child, CasOrigin origin,
                             CasIndividual *parent) {
  evolution->population->tried[origin]++;
  if (!train_offspring(evolution, child, 1))
    return RUN_ENDED;
  CasTrained trained = trained_of(child);
  if (compare(evolution->trainer, &trained, &worst_of(evolution)->trained) >= 0)
    return REJECTED;
  return admit(evolution, child, origin, parent, worst_of(evolution));
}

static Admission delete_nodes(Evolution *evolution, CasIndividual *parent) {
  int n_hidden = cas_network_hidden_units(parent->trained.network);
  if (n_hidden == 0)
    return REJECTED;
  g_auto(CasChild) child = child_of(evolution, parent);
  for (int left = draw_between(evolution, 1, MIN(evolution->settings->mutated_nodes, n_hidden));
       left > 0; left--)
    cas_genome_delete_node(&child.genome, draw_between(evolution, 0, --n_hidden));
  return try_smaller(evolution, &child, CAS_ORIGIN_NODE_DELETION, parent);
}

static int draw_connection_count(Evolution *evolution) {
  return draw_between(evolution, 1, evolution->settings->mutated_connections);
}

static Admission delete_connections(Evolution *evolution, CasIndividual *parent,
                                    const float *importance) {
  g_auto(CasChild) child = child_of(evolution, parent);
  if (!cas_genome_delete_connections(&child.genome, importance, draw_connection_count(evolution),
                                     &evolution->trainer->random))
    return REJECTED;
  return try_smaller(evolution, &child, CAS_ORIGIN_CONNECTION_DELETION, parent);
}

static gboolean split_nodes(Evolution *evolution, CasGenome *genome) {
  int n_hidden = cas_network_hidden_units(genome->network);
  int room =
      MIN(evolution->settings->common.max_hidden - n_hidden, evolution->settings->mutated_nodes);
  if (n_hidden == 0 || room <= 0)
    return FALSE;
  for (int left = draw_between(evolution, 1, room); left > 0; left--)
    cas_genome_split_node(genome, cas_random_below(&evolution->trainer->random, n_hidden++),
                          &evolution->next_tag);
  return TRUE;
}

/* Two children, one with more connections and one with a split node. The better always gets in. */
static Admission add(Evolution *evolution, CasIndividual *parent, const float *importance) {
  CasChild children[2] = {child_of(evolution, parent), child_of(evolution, parent)};
  CasOrigin origins[2];
  int count = 0;
  if (cas_genome_add_connections(&children[0].genome, importance, draw_connection_count(evolution),
                                 &evolution->trainer->random))
    origins[count++] = CAS_ORIGIN_CONNECTION_ADDITION;
  if (split_nodes(evolution, &children[count].genome))
    origins[count++] = CAS_ORIGIN_NODE_SPLITTING;
  for (int i = 0; i < count; i++)
    evolution->population->tried[origins[i]]++;

  Admission admission = train_offspring(evolution, children, count) ? REJECTED : RUN_ENDED;
  if (admission != RUN_ENDED && count > 0) {
    CasTrained pair[] = {trained_of(&children[0]), trained_of(&children[1])};
    int better = count == 2 && compare(evolution->trainer, &pair[1], &pair[0]) < 0;
    admission = admit(evolution, &children[better], origins[better], parent, worst_of(evolution));
  }
  cas_child_clear(&children[0]);
  cas_child_clear(&children[1]);
  return admission;
}

/* The mutations fall through, from training to deletion to addition, until one is accepted. */
static Admission mutate(Evolution *evolution, CasIndividual *parent) {
  Admission admission =
      parent->success ? train_further(evolution, parent) : anneal(evolution, parent);
  if (admission == REJECTED)
    admission = delete_nodes(evolution, parent);
  if (admission != REJECTED)
    return admission;
  g_autofree float *importance =
      cas_offspring_importance(evolution->trainer, parent->trained.network);
  admission = importance ? delete_connections(evolution, parent, importance) : RUN_ENDED;
  return admission == REJECTED ? add(evolution, parent, importance) : admission;
}

static GArray *new_children(void) {
  GArray *children = g_array_new(FALSE, FALSE, sizeof(CasChild));
  g_array_set_clear_func(children, (GDestroyNotify)cas_child_clear);
  return children;
}

static CasChild draw_founder(Evolution *evolution) {
  CasTrainer *trainer = evolution->trainer;
  int most = MIN(evolution->settings->initial_max_hidden, evolution->settings->common.max_hidden);
  int n_hidden = draw_between(evolution, MIN(evolution->settings->initial_min_hidden, most), most);
  CasChild founder = {cas_genome_random(trainer->data->n_inputs, n_hidden, trainer->data->n_outputs,
                                        cas_choose_output_activation(trainer),
                                        evolution->settings->density, &evolution->next_tag,
                                        &trainer->random),
                      .decay = evolution->decay};
  CasNetwork *network = founder.genome.network;
  for (int w = 0; w < network->n_weights; w++)
    network->weights[w] *= (float)evolution->settings->weight_scale;
  return founder;
}

static gboolean train_founders(Evolution *evolution, GArray *founders) {
  return cas_offspring_train(evolution->trainer, (CasChild *)founders->data, (int)founders->len,
                             evolution->settings->initial_epochs,
                             evolution->settings->initial_stages);
}

/* Selection on validation rows overfits them unless the networks are kept smooth. A few networks
 * are trained under each decay, and the strongest decay that does about as well as any wins. */
static gboolean choose_decay(Evolution *evolution) {
  static const float decays[] = {1, 0.1f, 0.01f, 0.0001f};
  const int n_decays = G_N_ELEMENTS(decays);
  evolution->decay = decays[n_decays - 1];
  if (evolution->trainer->data->parts[CAS_VALIDATION].n_rows == 0)
    return TRUE;
  g_autoptr(GArray) pilots = new_children();
  for (int network = 0; network < PILOT_NETWORKS; network++) {
    g_auto(CasChild) founder = draw_founder(evolution);
    for (int d = 0; d < n_decays; d++)
      g_array_append_vals(
          pilots,
          &(CasChild){{.network = cas_network_copy(founder.genome.network)}, .decay = decays[d]},
          1);
  }
  if (!train_founders(evolution, pilots))
    return FALSE;
  double losses[G_N_ELEMENTS(decays)] = {0};
  for (guint i = 0; i < pilots->len; i++)
    losses[i % n_decays] +=
        cas_trainer_loss(evolution->trainer, &g_array_index(pilots, CasChild, i).measures);
  double least = INFINITY;
  for (int d = n_decays - 1; d >= 0; d--) {
    least = fmin(least, losses[d]);
    if (losses[d] <= PILOT_MARGIN * least)
      evolution->decay = decays[d];
  }
  return TRUE;
}

static gboolean found_population(Evolution *evolution) {
  CasTrainer *trainer = evolution->trainer;
  evolution->decay = evolution->settings->decay;
  if (evolution->decay == 0 && !choose_decay(evolution))
    return FALSE;
  g_autoptr(GArray) founders = new_children();
  for (int i = 0; i < evolution->settings->population; i++) {
    CasChild founder = draw_founder(evolution);
    g_array_append_val(founders, founder);
  }
  if (!train_founders(evolution, founders))
    return FALSE;
  evolution->population->decay = evolution->decay;
  evolution->population->tried[CAS_ORIGIN_FOUNDER] = (int)founders->len;
  for (guint i = 0; i < founders->len; i++)
    admit(evolution, &g_array_index(founders, CasChild, i), CAS_ORIGIN_FOUNDER, NULL, NULL);
  return cas_trainer_generation(trainer, evolution->population);
}

static gboolean next_generation(Evolution *evolution) {
  g_autoptr(CasPopulation) previous = evolution->population;
  evolution->population = cas_population_new(previous);
  evolution->population->generation++;
  evolution->population->latest = CAS_ORIGIN_NONE;
  int rank = cas_pick_by_rank(&evolution->trainer->random, (int)previous->members->len);
  return mutate(evolution, cas_population_member(previous, rank)) != RUN_ENDED &&
         cas_trainer_generation(evolution->trainer, evolution->population);
}

/* What has to keep falling: the mean fitness or, where a task can be solved, the size of the best
 * solution. Until there is one, evolution goes on. */
static double progress_figure(const Evolution *evolution) {
  const CasPopulation *population = evolution->population;
  const CasTrained *best = &cas_population_member(population, 0)->trained;
  if (cas_trainer_can_be_solved(evolution->trainer))
    return cas_trainer_is_solved(evolution->trainer, &best->measures)
               ? (double)cas_network_connections(best->network)
               : NAN;
  double total = 0;
  for (int rank = 0; rank < (int)population->members->len; rank++)
    total += cas_population_member(population, rank)->fitness;
  return total / population->members->len;
}

static CasOutcome run_generations(Evolution *evolution) {
  int patience = evolution->settings->patience;
  g_autoptr(GArray) figures = g_array_new(FALSE, FALSE, sizeof(double));
  do {
    double figure = progress_figure(evolution);
    int generation = evolution->population->generation;
    g_array_append_val(figures, figure);
    if (generation >= patience && g_array_index(figures, double, generation - patience) - figure <=
                                      evolution->settings->epsilon)
      return CAS_OUTCOME_NO_GAIN;
    if (generation >= evolution->settings->generations)
      return CAS_OUTCOME_GENERATION_LIMIT;
  } while (next_generation(evolution));
  return evolution->trainer->outcome;
}

/* Each member counts by its rank, as in selection. */
static CasNetwork *form_committee(const GArray *members) {
  int count = (int)members->len;
  g_autofree CasNetwork **networks = g_new(CasNetwork *, count);
  g_autofree float *shares = g_new(float, count);
  for (int rank = 0; rank < count; rank++) {
    networks[rank] = g_array_index(members, CasChild, rank).genome.network;
    shares[rank] = 2.0f * (float)(count - rank) / (float)(count * (count + 1));
  }
  return cas_committee_merge(networks, shares, count, TRUE);
}

static gboolean finish(Evolution *evolution) {
  CasTrainer *trainer = evolution->trainer;
  gboolean committee = evolution->settings->keep == CAS_EPNET_KEEP_COMMITTEE;
  trainer->held_out = trainer->best.measures.parts[CAS_VALIDATION];
  g_autoptr(GArray) kept = new_children();
  for (int rank = 0; rank < (committee ? (int)evolution->population->members->len : 1); rank++) {
    CasChild member = child_of(evolution, cas_population_member(evolution->population, rank));
    g_array_append_val(kept, member);
  }
  if (!cas_offspring_finish(trainer, (CasChild *)kept->data, (int)kept->len,
                            evolution->settings->final_epochs))
    return FALSE;
  CasTrained first = trained_of((CasChild *)kept->data);
  cas_trained_set(&trainer->best, &first);
  if (committee) {
    g_auto(CasTrained) joint = {form_committee(kept), first.measures};
    cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &joint);
    cas_trained_set(&trainer->best, &joint);
  }
  cas_trainer_plot(trainer, &trainer->best);
  return TRUE;
}

void cas_evolve(CasTrainer *trainer) {
  Evolution evolution = {trainer, cas_epnet_settings(trainer), cas_population_new(NULL),
                         .next_id = 1};
  CasOutcome outcome =
      found_population(&evolution) ? run_generations(&evolution) : trainer->outcome;
  if (trainer->outcome == CAS_OUTCOME_RUNNING && finish(&evolution))
    cas_trainer_end(trainer, cas_trainer_is_solved(trainer, &trainer->best.measures)
                                 ? CAS_OUTCOME_SOLVED
                                 : outcome);
  cas_population_unref(evolution.population);
}
