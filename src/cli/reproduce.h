#pragma once

#include "cli/cli.h"

/* One for each paper; argv[0] is the paper's name. */
CasCommand cas_reproduce_gedeon;
CasCommand cas_reproduce_xiong;

/* NULL past the last. */
const char *cas_reproduce_paper_at(int index);
