#include "algorithms/population.h"

#include "core/error.h"

const char *const cas_origin_ids[] = {"founder",
                                      "training",
                                      "annealing",
                                      "node-deletion",
                                      "connection-deletion",
                                      "connection-addition",
                                      "node-splitting",
                                      "none",
                                      NULL};

CasIndividual *cas_individual_new(const CasIndividual *contents) {
  CasIndividual *individual = g_atomic_rc_box_new(CasIndividual);
  *individual = *contents;
  cas_network_ref(individual->trained.network);
  if (individual->parent)
    cas_individual_ref(individual->parent);
  individual->tags =
      g_memdup2(contents->tags, cas_network_hidden_units(contents->trained.network) * sizeof(int));
  return individual;
}

CasIndividual *cas_individual_ref(CasIndividual *individual) {
  return g_atomic_rc_box_acquire(individual);
}

static void clear_individual(gpointer data) {
  CasIndividual *individual = data;
  g_clear_pointer(&individual->parent, cas_individual_unref);
  cas_trained_clear(&individual->trained);
  g_free(individual->tags);
}

void cas_individual_unref(CasIndividual *individual) {
  g_atomic_rc_box_release_full(individual, clear_individual);
}

CasPopulation *cas_population_new(const CasPopulation *previous) {
  CasPopulation *population = g_atomic_rc_box_new0(CasPopulation);
  if (previous)
    *population = *previous;
  population->members = g_ptr_array_new_with_free_func((GDestroyNotify)cas_individual_unref);
  for (guint rank = 0; previous && rank < previous->members->len; rank++)
    g_ptr_array_add(population->members, cas_individual_ref(previous->members->pdata[rank]));
  return population;
}

CasPopulation *cas_population_ref(CasPopulation *population) {
  return g_atomic_rc_box_acquire(population);
}

static void clear_population(gpointer population) {
  g_ptr_array_unref(((CasPopulation *)population)->members);
}

void cas_population_unref(CasPopulation *population) {
  g_atomic_rc_box_release_full(population, clear_population);
}

const char *cas_origin_label(CasOrigin origin) {
  static const char *const labels[] = {
      N_("drawn at random"), N_("trained further"),     N_("annealed"),
      N_("unit deleted"),    N_("connections deleted"), N_("connections added"),
      N_("unit split"),      N_("no child accepted")};
  return _(labels[origin]);
}
