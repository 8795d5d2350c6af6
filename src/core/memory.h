#pragma once

#include <glib.h>

/* What can be had without swapping, within any limit on the process or its control group. */
double cas_memory_available(void);

/* What the process holds now. */
double cas_memory_used(void);

/* Fails, giving the size, if this process cannot have that many further bytes. Asking first
 * matters because Linux grants memory that it lacks, and ends the process that uses it. */
gboolean cas_memory_require(double bytes, GError **error);
