#include "network/size-text.h"

#include "core/error.h"
#include "network/members.h"
#include "network/steps.h"

const char *cas_kind_label(CasKind kind) {
  static const char *const labels[] = {N_("Linear"), N_("Cascade"), N_("Layers"), N_("Rules"),
                                       N_("Committee")};
  return _(labels[kind]);
}

/* The number of hidden groups from that node on if all are of one size, and otherwise 0. */
static int count_equal_layers(const CasNetwork *network, int first_node) {
  const CasGroup *first = cas_network_group_of(network, first_node);
  const CasGroup *outputs = &network->groups[network->n_groups - 1];
  for (const CasGroup *group = first; group < outputs; group++)
    if (group->n_units != first->n_units)
      return 0;
  return (int)(outputs - first);
}

char *cas_network_describe_size(const CasNetwork *network) {
  CasKind kind = cas_network_kind(network);
  if (kind == CAS_KIND_COMMITTEE)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%d network", "%d networks", network->n_members),
        network->n_members);
  int n_steps = cas_count_steps(network);
  int units = cas_network_hidden_units(network) - n_steps;
  int n_layers = count_equal_layers(network, network->n_inputs + n_steps);
  if (units == 0 && n_steps > 0)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d step", "%d steps", n_steps), n_steps);
  if (kind == CAS_KIND_RULES)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d rule", "%d rules", units), units);
  if (kind == CAS_KIND_LAYERS && n_layers > 1)
    return g_strdup_printf(_("%d × %d units"), n_layers, units / n_layers);
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d unit", "%d units", units), units);
}

char *cas_network_describe(const CasNetwork *network) {
  g_autofree char *size = cas_network_describe_size(network);
  switch (cas_network_kind(network)) {
  case CAS_KIND_LINEAR:
    return g_strdup(_("Linear model"));
  case CAS_KIND_CASCADE:
    return g_strdup_printf(_("Cascade of %s"), size);
  case CAS_KIND_LAYERS:
    return g_strdup_printf(_("Layered network of %s"), size);
  case CAS_KIND_RULES:
    return g_strdup_printf(_("Set of %s"), size);
  case CAS_KIND_COMMITTEE:
    return g_strdup_printf(_("Committee of %s"), size);
  }
  g_assert_not_reached();
}
