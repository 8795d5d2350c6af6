#pragma once

#include "cli/cli.h"

/* One for each paper; argv[0] is the paper's name. */
CasCommand cas_reproduce_gedeon;
CasCommand cas_reproduce_xiong;
