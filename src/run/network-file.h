#pragma once

/* The networks of a saved run. Their shapes are kept apart, in one list of linked groups. */

#include "run/numbers-file.h"

/* In the order of CasMemory, and NULL-terminated. */
extern const char *const cas_memory_ids[];

GHashTable *cas_new_link_set(void);

/* Adds the network's members to the open JSON object. */
void cas_write_network(CasRunWriter *writer, CasNetwork *network);

/* After the last network. */
void cas_write_groups(CasRunWriter *writer);

GArray *cas_new_read_links(void);

/* Before the first network: an item of "groups" or, in version 1, of "shapes". */
void cas_read_group(CasRunReader *reader, JsonObject *group);
void cas_read_version_1_shape(CasRunReader *reader, JsonObject *shape);

/* These never give NULL, but the result is only to be freed if the reader has met a bad member. */

/* One with the run's inputs and outputs. It may be only a sketch. */
CasNetwork *cas_read_network(CasRunReader *reader, JsonObject *object);
CasNetwork *cas_read_weighted(CasRunReader *reader, JsonObject *object, int n_inputs,
                              int n_outputs);
