#include "figures/narration.h"

#include "algorithms/prune.h"
#include "core/error.h"
#include "figures/contest.h"
#include "figures/unit-maps.h"
#include "network/cascade.h"
#include "network/members.h"

static char *narrate_result(const CasScene *scene, const CasNetwork *network) {
  const CasRun *run = scene->run;
  int units = cas_network_hidden_units(network);
  if (scene->unit > 0)
    return g_strdup(_("Finished. The arrow keys go to other units, and Escape leaves this one."));
  if (cas_network_kind(network) == CAS_KIND_COMMITTEE)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "Finished: the model blends the answers of %d network.",
                    "Finished: the model blends the answers of %d networks.", network->n_members),
        network->n_members);
  if (units == 0)
    return g_strdup(_("Finished: the model needs no hidden unit, only a weight for each input."));
  /* Auto's steps are not drawn as units. */
  if (cas_setup_cross_validates(run->setup))
    units = cas_scene_count_units(scene);
  if (cas_setup_cross_validates(run->setup) &&
      (units == 0 || cas_network_kind(network) != CAS_KIND_CASCADE))
    return g_strdup(_("Finished: one network is kept from all that were tried."));
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Finished with %d hidden unit. Select it to see what it is for.",
                  "Finished with %d hidden units. Select one to see what it is for.", units),
      units);
}

static const char *narrate_generation(const CasPopulation *population) {
  static const char *const sentences[] = {
      [CAS_ORIGIN_FOUNDER] = N_("The first, random networks have been trained and ranked."),
      [CAS_ORIGIN_TRAINING] = N_("A network that was still improving was trained further."),
      [CAS_ORIGIN_ANNEALING] = N_("A stuck network got better when its weights were shaken."),
      [CAS_ORIGIN_NODE_DELETION] =
          N_("A copy with fewer units beat the worst network, and took its place."),
      [CAS_ORIGIN_CONNECTION_DELETION] =
          N_("A copy with fewer connections beat the worst network, and took its place."),
      [CAS_ORIGIN_CONNECTION_ADDITION] =
          N_("Shrinking did not help, so a copy with more connections replaced the worst network."),
      [CAS_ORIGIN_NODE_SPLITTING] =
          N_("Shrinking did not help, so a copy with a unit split in two replaced the worst."),
      [CAS_ORIGIN_NONE] = N_("No changed copy was good enough to join the population.")};
  return _(sentences[population->generation == 0 ? CAS_ORIGIN_FOUNDER : population->latest]);
}

static const char *narrate_search(const CasEvent *event) {
  CasKind kind = cas_network_kind(event->network);
  if (event->kind == CAS_EVENT_UNIT_ADDED && kind == CAS_KIND_CASCADE)
    return _("Auto adds a block of units to the cascade, to see whether a larger one does better.");
  switch (kind) {
  case CAS_KIND_LINEAR:
    return _("Auto fits a linear model first: the mark that every other network has to beat.");
  case CAS_KIND_CASCADE:
    return _("Auto trains cascades of this size, and judges them on rows that they do not see.");
  case CAS_KIND_LAYERS:
    return _("Auto tries a network of whole layers, and judges it on rows that it does not see.");
  case CAS_KIND_RULES:
    return _("Auto adds simple rules, each to correct the errors that the earlier ones leave.");
  case CAS_KIND_COMMITTEE:
    return _("Auto blends its best networks into one model.");
  }
  g_assert_not_reached();
}

static char *narrate_pool(const CasScene *scene, const CasEvent *event, int units) {
  CasContest contest = cas_scene_contest(scene);
  if (event->kind == CAS_EVENT_SEARCHING)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE,
                    "The network waits while %d candidate learns to follow the error that is left.",
                    "The network waits while %d candidates compete to follow the error that is "
                    "left.",
                    event->n_scores),
        event->n_scores);
  int first = cas_cascade_first_newest(event->network) - event->network->n_inputs + 1;
  if (first < units && event->kind == CAS_EVENT_UNIT_ADDED)
    return g_strdup_printf(_("The best candidates join the network as units %d to %d."), first,
                           units);
  if (first < units && event->frozen_groups > 0)
    return g_strdup_printf(
        _("Units %d to %d are frozen; the outputs are learning how to use them."), first, units);
  if (event->kind == CAS_EVENT_UNIT_ADDED)
    return g_strdup_printf(_("Candidate %d followed the error best, and joins the network as unit "
                             "%d."),
                           contest.leader + 1, units);
  return g_strdup_printf(event->frozen_groups > 0
                             ? _("Unit %d is frozen; the outputs are learning how to use it.")
                             : _("All weights are learning, with unit %d among them."),
                         units);
}

static char *narrate_sheets(const CasEvent *event) {
  int sheet = event->network->n_groups - 1;
  if (event->kind == CAS_EVENT_UNIT_ADDED)
    return g_strdup_printf(_("Sheet %d joins with random weights. Its units see larger patches."),
                           sheet);
  if (event->kind == CAS_EVENT_SIZE_TRAINED)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "The network of %d sheet is trained.",
                                       "The network of %d sheets is trained.", sheet),
                           sheet);
  return sheet == 1
             ? g_strdup(_("Each unit of the first sheet learns from one patch of the picture."))
             : g_strdup_printf(_("Sheet %d learns fast, while the older weights adjust slowly."),
                               sheet);
}

static gboolean has_grown_fully(const CasScene *scene) {
  const CasEvent *event = &cas_scene_frame(scene)->event;
  for (int index = scene->frame; event->kind == CAS_EVENT_TRAINING && index >= 0; index--) {
    CasEventKind kind = cas_history_frame(&scene->run->history, index)->event.kind;
    if (kind != CAS_EVENT_TRAINING)
      return kind == CAS_EVENT_SIZE_TRAINED;
  }
  return FALSE;
}

static char *narrate_growth(const CasScene *scene, const CasEvent *event) {
  const CasNetwork *network = event->network;
  int units = cas_network_hidden_units(network);
  if (event->kind == CAS_EVENT_SIZE_TRAINED && units == 0)
    return g_strdup(_("This is the best that can be done without a hidden unit."));
  if (event->kind == CAS_EVENT_SIZE_TRAINED)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "With %d hidden unit, training has gone as far as it will.",
                    "With %d hidden units, training has gone as far as it will.", units),
        units);
  if (units == 0 && event->kind != CAS_EVENT_SEARCHING)
    return g_strdup(_("There is no hidden unit yet: the outputs learn straight from the inputs."));
  if (scene->run->setup->algorithm->has_candidates)
    return narrate_pool(scene, event, units);
  if (network->groups[MAX(network->n_groups - 2, 0)].n_units > 1)
    return g_strdup(event->kind == CAS_EVENT_UNIT_ADDED
                        ? _("A block of new units joins with random weights.")
                        : _("The new units learn fast, while the older weights adjust slowly."));
  if (event->kind == CAS_EVENT_UNIT_ADDED)
    return g_strdup_printf(_("Errors remain, so unit %d joins with small random weights."), units);
  return g_strdup_printf(event->stage > 1
                             ? _("Unit %d gets another round, with its weights held back less.")
                             : _("Unit %d learns fast, while the older weights adjust slowly."),
                         units);
}

char *cas_narrate(const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const CasEvent *event = &cas_scene_frame(scene)->event;
  if (event->kind == CAS_EVENT_FINISHED)
    return narrate_result(scene, event->network);
  if (event->kind == CAS_EVENT_ENCODING)
    return g_strdup(_("An encoder learns to squeeze the inputs into a short code, and back."));
  if (event->population && event->kind == CAS_EVENT_MILESTONE)
    return g_strdup(narrate_generation(event->population));
  if (setup->algorithm->evolves && event->kind != CAS_EVENT_PRUNED)
    return g_strdup(event->population ? _("Networks are being changed and trained; the best so far "
                                          "is shown.")
                                      : _("A first population of random networks is learning."));
  if (event->kind == CAS_EVENT_PRUNED)
    return g_strdup(_("Pruning takes out the connections that matter least."));
  if (event->network->mask && cas_wants_pruning(setup->settings))
    return g_strdup(_("The remaining weights learn to make up for those that were pruned."));
  if (cas_setup_cross_validates(setup))
    return g_strdup(narrate_search(event));
  if (setup->algorithm->takes == CAS_TAKES_PIXELS)
    return has_grown_fully(scene)
               ? g_strdup(_("The best size goes on to learn from the validation pictures too."))
               : narrate_sheets(event);
  if (setup->algorithm->grows)
    return narrate_growth(scene, event);
  return g_strdup(cas_network_hidden_units(event->network) > 0
                      ? _("The shape is fixed, and all weights learn together to lower the error.")
                      : _("Each output learns one weight for each input."));
}
