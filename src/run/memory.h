#pragma once

/* Which kernels suit a job, and how much memory it takes with them. One that cannot fit is refused
 * before it starts, since running out midway ends the program. */

#include "algorithms/algorithm.h"
#include "devices/devices.h"

/* All sets of kernels train the same way, so among those that can do the job this changes only the
 * speed. */
CasPath cas_choose_path(const CasDataset *data, CasNeeds needs, int batch_size);

/* Roughly the bytes that the job takes on top of the data. */
double cas_memory_for(const CasDataset *data, CasNeeds needs, int batch_size, int threads);

/* Fails, giving the size needed, if that many further bytes cannot be had. */
gboolean cas_memory_check(double needed, GError **error);
