#pragma once

#include <glib.h>

typedef enum { CAS_TRAIN, CAS_VALIDATION, CAS_TEST, CAS_N_PARTS } CasPart;

typedef enum { CAS_TASK_GUESS, CAS_TASK_CLASSIFICATION, CAS_TASK_REGRESSION } CasTask;

typedef struct {
  int n_rows;
  float *inputs;  /* n_rows x n_inputs, a row at a time */
  float *targets; /* n_rows x n_outputs; a class is one-hot, or 0/1 where there is one output */
} CasRows;

/* The encoded matrices that networks learn from. */
typedef struct {
  CasTask task;
  int n_inputs;
  int n_outputs;
  CasRows parts[CAS_N_PARTS];
} CasDataset;

/* Zero-filled. Fails, giving the size needed, if the memory cannot be had. */
CasDataset *cas_dataset_new(CasTask task, int n_inputs, int n_outputs,
                            const int n_rows[CAS_N_PARTS], GError **error);
void cas_dataset_free(CasDataset *dataset);

/* The class that a row of targets or outputs names. */
int cas_class_of(const float *outputs, int n_outputs);

/* Untranslated names, for files and options. */
const char *cas_part_id(CasPart part);
const char *cas_task_id(CasTask task);

const char *cas_part_label(CasPart part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasDataset, cas_dataset_free)
