#pragma once

/* EPNet's generations and individuals in a saved run. */

#include "run/numbers-file.h"

/* After the frames: every generation has one, and every individual was a member of a generation. */
void cas_write_evolution(CasRunWriter *writer);

/* Each adds one item to the reader's list. All individuals come before any generation. */
void cas_read_individual(CasRunReader *reader, JsonObject *object);
void cas_read_population(CasRunReader *reader, JsonObject *object);

/* Borrowed; NULL if the frame has none. */
CasPopulation *cas_read_frame_population(CasRunReader *reader, JsonObject *frame);

/* Once the frames have been read. */
void cas_check_individuals(CasRunReader *reader, const CasHistory *history);
