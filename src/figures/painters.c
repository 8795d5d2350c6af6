#include "figures/painters.h"

char *cas_describe_shown_rows(const CasSetup *setup, const CasFrame *frame) {
  const char *const rows[] = {_("Training rows"), _("Validation rows"), _("Test rows")};
  int units = cas_network_hidden_units(frame->event.network);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%s, %d hidden unit", "%s, %d hidden units", units),
      rows[cas_setup_shown_part(setup)], units);
}

char *cas_describe_birth(const CasIndividual *individual) {
  if (!individual->parent)
    return g_strdup_printf(_("#%d: %s"), individual->id, cas_origin_label(individual->origin));
  return g_strdup_printf(_("#%d: %s, from #%d"), individual->id,
                         cas_origin_label(individual->origin), individual->parent->id);
}

void cas_read_out_individual(CasCanvas *canvas, const CasSetup *setup,
                             const CasIndividual *individual) {
  const CasTrained *trained = &individual->trained;
  g_autofree char *birth = cas_describe_birth(individual);
  g_autofree char *score = cas_setup_describe_score(setup, &trained->measures);
  cas_set_readout(
      canvas, _("%s\nBorn in generation %d\nFitness: %.4g\nHidden units: %d, connections: %d\n%s"),
      birth, individual->generation, individual->fitness,
      cas_network_hidden_units(trained->network), cas_network_connections(trained->network), score);
}
