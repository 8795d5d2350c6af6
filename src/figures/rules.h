#pragma once

/* Reading a network of rules: units that each hold where all of a few steps are on, or off. */

#include "data/encoding.h"
#include "network/network.h"

typedef struct {
  int node;
  int output;      /* that it moves most */
  double effect;   /* on that output's sum, where it holds */
  double strength; /* the spread of its effect over the rows, as far as the steps tell */
} CasRankedRule;

/* CasRankedRule, strongest first. The network needs its weights. */
GArray *cas_rank_rules(const CasNetwork *network);

/* One text for each input that the rule reads, such as "age > 28". */
char **cas_rule_conditions(const CasNetwork *network, const CasEncoding *encoding,
                           const CasRankedRule *rule);

/* Such as "+3.2" in the target's units, or the class that it speaks for. */
char *cas_describe_effect(const CasEncoding *encoding, const CasRankedRule *rule);
