#pragma once

#include "kernels/objective.h"
#include "network/network.h"

/* A network with its measures. */
typedef struct {
  CasNetwork *network;
  CasMeasures measures;
} CasTrained;

static inline void cas_trained_clear(CasTrained *trained) {
  g_clear_pointer(&trained->network, cas_network_unref);
}

/* Replaces what `trained` held. It takes a new reference to the network. */
static inline void cas_trained_set(CasTrained *trained, const CasTrained *from) {
  CasTrained copy = {cas_network_ref(from->network), from->measures};
  cas_trained_clear(trained);
  *trained = copy;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasTrained, cas_trained_clear)
