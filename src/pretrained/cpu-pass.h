#pragma once

#include "pretrained/pass.h"

/* `threads` of 0 means one a processor. Their number changes no result. */
CasPass *cas_cpu_pass_new(const CasPassPlan *plan, int threads, GError **error);
