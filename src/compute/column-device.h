#pragma once

/* What the general backend is written in: a device that holds a data set as columns, and runs
 * programs over them. Use it from one thread at a time. */

#include "compute/backend.h"
#include "kernels/columns.h"

typedef struct {
  CasOpRules rules;
  int n_columns; /* kept and scratch */
  GArray *ops;   /* CasOp */
  GArray *terms; /* CasTerm */
  GArray *lists; /* int: each list's first term, and then the number of terms */
  GArray *sums;  /* int: the term behind each sum */
} CasProgram;

/* A program up to some operation, on one part of the rows. */
typedef struct {
  CasPart part;
  int n_ops, n_sums;
  const float *weights;
  int n_weights;
} CasStretch;

typedef struct CasColumnDevice CasColumnDevice;

typedef struct {
  /* Borrows the program until the next. Kept columns stay as they are, even beyond its own. */
  void (*load)(CasColumnDevice *device, const CasProgram *program);
  /* Adds to the sums. A failure to load shows here too. */
  gboolean (*run)(CasColumnDevice *device, const CasStretch *stretch, float *sums, GError **error);
  void (*free)(CasColumnDevice *device);
} CasColumnDeviceClass;

struct CasColumnDevice {
  const CasColumnDeviceClass *class;
  char *id; /* the backend takes these two over */
  char *name;
  CasDeviceTraffic traffic;
};

static inline int cas_residual_column(const CasDataset *data, int output) {
  return CAS_COLUMN_TARGETS + data->n_outputs + output;
}

static inline int cas_node_column(const CasDataset *data, int node) {
  return CAS_COLUMN_TARGETS + 2 * data->n_outputs + node;
}

/* Writes what the data say of a row, which has `age` earlier steps, into columns that are `stride`
 * floats apart. */
void cas_fill_columns(const CasDataset *data, const CasRows *rows, int row, int age, float *to,
                      gsize stride);
