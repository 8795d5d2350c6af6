#include "network/cascade.h"

#include <string.h>

CasNetwork *cas_cascade_new(int n_inputs, int n_outputs, CasActivation output_activation) {
  CasNetwork *cascade = cas_network_new(n_inputs, n_outputs);
  cas_network_add_group(cascade, n_outputs, output_activation, 0, n_inputs);
  return cascade;
}

int cas_cascade_fan_in(const CasNetwork *cascade) {
  return 1 + cascade->n_nodes - cascade->n_outputs;
}

int cas_cascade_sibling_fan_in(const CasNetwork *cascade) {
  return 1 + cascade->groups[MAX(cascade->n_groups - 2, 0)].n_sources;
}

CasNetwork *cas_cascade_grow_group(const CasNetwork *cascade, CasGroup added, const float *incoming,
                                   const float *outgoing) {
  const CasGroup *outputs = &cascade->groups[cascade->n_groups - 1];
  int unit = outputs->first_node;
  int n_units = added.n_units;
  gsize into_output = cas_cascade_fan_in(cascade);

  CasNetwork *grown = cas_network_new(cascade->n_inputs, cascade->n_outputs);
  for (const CasGroup *group = cascade->groups; group < outputs; group++)
    cas_network_add(grown, *group, NULL);
  cas_network_add(grown, added, NULL);
  CasGroup widened = *outputs;
  widened.n_sources = unit + n_units;
  widened.first_source = 0;
  cas_network_add(grown, widened, NULL);

  memcpy(grown->weights, cascade->weights, outputs->first_weight * sizeof(float));
  memcpy(cas_network_weights_into(grown, unit), incoming,
         sizeof(float) * n_units * cas_group_stride(added));
  for (int o = 0; o < cascade->n_outputs; o++) {
    float *weights = cas_network_weights_into(grown, unit + n_units + o);
    memcpy(weights, cas_network_weights_into(cascade, unit + o), into_output * sizeof(float));
    memcpy(weights + into_output, outgoing + (gsize)o * n_units, n_units * sizeof(float));
  }
  return grown;
}

CasNetwork *cas_cascade_grow_block(const CasNetwork *cascade, int n_units, int fan_in,
                                   CasActivation activation, const float *incoming,
                                   const float *outgoing) {
  CasGroup added = {.n_units = n_units, .n_sources = fan_in - 1, .activation = activation};
  return cas_cascade_grow_group(cascade, added, incoming, outgoing);
}

int cas_cascade_first_newest(const CasNetwork *cascade) {
  return cascade->groups[MAX(cascade->n_groups - 2, 0)].first_node;
}

CasRegion cas_cascade_region(const CasNetwork *cascade, int source, int node) {
  int newest = cas_cascade_first_newest(cascade);
  gboolean into_output = node >= cascade->n_nodes - cascade->n_outputs;
  if (cascade->n_groups == 1 || (node >= newest && !into_output))
    return CAS_REGION_L1;
  return source >= newest ? CAS_REGION_L2 : CAS_REGION_L3;
}
