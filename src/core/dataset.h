#pragma once

#include <glib.h>

typedef enum { CAS_TRAIN, CAS_VALIDATION, CAS_TEST, CAS_N_PARTS } CasPart;

typedef enum { CAS_TASK_GUESS, CAS_TASK_CLASSIFICATION, CAS_TASK_REGRESSION } CasTask;

/* How rows get their parts. Only the first three can be asked for. */
typedef enum {
  CAS_SPLIT_GUESS,
  CAS_SPLIT_RANDOM,
  CAS_SPLIT_TIME,  /* the latest rows are held out */
  CAS_SPLIT_GROUP, /* at random, with each group, or each row and its copies, in one part */
  CAS_SPLIT_FILE,
  CAS_SPLIT_NONE, /* all rows train */
} CasSplitBy;

typedef enum {
  CAS_SCALING_STANDARD, /* every transform that docs/data.md describes */
  CAS_SCALING_NONE,     /* a number stays as it is, and each category is an input */
  CAS_SCALING_PLAIN,    /* the same, but numbers are centred and scaled */
} CasScaling;

#define CAS_N_FOLDS 5

/* Pixels lie a line at a time from the top, with each pixel's channels together. */
typedef struct {
  int width, height;
  int channels; /* 1 for grey, or 3 for red, green and blue */
} CasImageShape;

/* Whether rows are the steps of sequences, and what is then predicted. */
typedef enum {
  CAS_SEQUENCES_NONE,
  CAS_SEQUENCES_EACH_STEP,
  CAS_SEQUENCES_WHOLE, /* one target a sequence: every step holds it, and the last is scored */
} CasSequences;

typedef struct {
  int n_rows;
  float *inputs;  /* n_rows x n_inputs, a row at a time */
  float *targets; /* for regression: n_rows x n_outputs */
  int *labels;    /* for classification: a class a row */
  guint8 *folds;  /* for cross-validation: from 1 to CAS_N_FOLDS; 0 for a row that is in none */
  GBytes *lender; /* if set, `inputs` points into it and must be neither changed nor freed */
  guint8 *starts; /* of sequences, whose steps lie in order: 1 for each first step; else NULL */
  /* Where a puzzle has its own rule for a right answer; otherwise NULL. A bit for each output: a
   * row is right if these are its largest, or with `needs_clear_answers` its only high ones. */
  guint32 *answers;
  /* Where some steps lack a target: 1 for each, whose label or targets mean nothing; else NULL. */
  guint8 *unlabelled;
} CasRows;

/* The encoded matrices that networks learn from. */
typedef struct {
  CasTask task;
  int n_inputs;
  int n_outputs;
  CasRows parts[CAS_N_PARTS];
  CasImageShape image; /* where the inputs are a picture's pixels and nothing else; or all zero */
  CasSequences sequences;
  gboolean needs_clear_answers;
} CasDataset;

/* Zero-filled. Fails, giving the size needed, if the memory cannot be had. */
CasDataset *cas_dataset_new(CasTask task, int n_inputs, int n_outputs,
                            const int n_rows[CAS_N_PARTS], GError **error);
/* The same, but a part with an entry in `lent` takes that as its inputs, without a copy. */
CasDataset *cas_dataset_new_sharing(CasTask task, int n_inputs, int n_outputs,
                                    const int n_rows[CAS_N_PARTS], GBytes *const lent[CAS_N_PARTS],
                                    GError **error);
void cas_dataset_free(CasDataset *dataset);

/* What an output should give. A class is one-hot, or 0 or 1 where there is a single output. */
static inline float cas_rows_target(const CasRows *rows, int n_outputs, gsize row, int output) {
  if (rows->labels)
    return (float)(rows->labels[row] == (n_outputs == 1 ? 1 : output));
  return rows->targets[row * n_outputs + output];
}

/* The class that a row of outputs names. */
int cas_class_of(const float *outputs, int n_outputs);

/* Untranslated names, for files and options. */
const char *cas_part_id(CasPart part);
const char *cas_task_id(CasTask task);
const char *cas_split_by_id(CasSplitBy split_by);

const char *cas_part_label(CasPart part);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasDataset, cas_dataset_free)
