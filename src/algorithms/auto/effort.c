#include "algorithms/auto/effort.h"

const CasEffort *cas_effort(CasEffortLevel level) {
  static const CasEffort efforts[] = {
      [CAS_EFFORT_QUICK] = {2e8, 1e9, 16, 0.25, G_MAXINT, 64, 0.2f, 100},
      [CAS_EFFORT_NORMAL] = {1.2e9, 2e10, 32, 1, 8000, 256, 0.08f, 800},
      [CAS_EFFORT_THOROUGH] = {1e10, 2e11, 64, 2, 0, 512, 0.04f, 1600},
  };
  return &efforts[level];
}
