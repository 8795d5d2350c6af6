/* The shape of a network. This file is both C and OpenCL C. */
#ifndef CAS_TOPOLOGY_H
#define CAS_TOPOLOGY_H

typedef enum {
  CAS_ACTIVATION_SIGMOID,  /* 1 / (1 + e^-s) - 0.5 */
  CAS_ACTIVATION_GAUSSIAN, /* e^(-s^2 / 2) */
  CAS_ACTIVATION_SOFTSIGN, /* s / (1 + |s|) */
  CAS_ACTIVATION_LOGISTIC, /* 1 / (1 + e^-s) */
  CAS_ACTIVATION_LINEAR,
  CAS_ACTIVATION_SOFTMAX, /* over the group, which must be all of the outputs */
} CasActivation;

/* Units that share their sources. Their weights are n_units rows of: bias, then the sources. */
typedef struct {
  int first_node;
  int n_units;
  int first_source;
  int n_sources;
  int first_weight;
  int activation; /* CasActivation */
} CasGroup;

#endif
