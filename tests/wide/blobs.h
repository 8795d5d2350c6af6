#pragma once

#include "tests/support/support.h"

/* Writes a CSV file in the test's folder and returns its path. Each class is two opposite clouds
 * in a space of six dimensions, mixed into the inputs: no linear network can learn it, and it
 * compresses well. With no classes, the target is a number. */
char *cas_blobs_write(const char *name, int n_rows, int n_inputs, int n_classes);

CasProblem *cas_blobs(int n_rows, int n_inputs, int n_classes);
