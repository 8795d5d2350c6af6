#pragma once

#include "data/problem.h"

/* Adds a remark on the way to pretrained features, if it has the pixels of photographs. */
void cas_suggest_features(CasProblem *problem);
