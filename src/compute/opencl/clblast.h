#pragma once

/* CLBlast is optional, and is opened at run time like OpenCL itself. */

#include "compute/matrix-device.h"
#include "compute/opencl/queue.h"

typedef struct CasClblast CasClblast;

/* NULL if it is not installed. */
CasClblast *cas_clblast_open(void);

/* Queues a product that ends in CAS_FINISH_STORE, and says whether CLBlast accepted it. */
gboolean cas_clblast_multiply(const CasClblast *clblast, CasClQueue *queue,
                              const CasProduct *product);
