/* What training minimises. This file is both C and OpenCL C. */
#ifndef CAS_OBJECTIVE_H
#define CAS_OBJECTIVE_H

/* With d = output - target. */
typedef enum {
  CAS_LOSS_SQUARED,        /* error signal d; reported as the mean of d^2 over rows and outputs */
  CAS_LOSS_LOG_DIFFERENCE, /* error signal ln((1 + d) / (1 - d)); reported like CAS_LOSS_SQUARED */
  CAS_LOSS_CROSS_ENTROPY,  /* for softmax outputs or one logistic output; the mean over rows */
  CAS_LOSS_ABSOLUTE,       /* error signal sign(d); reported like CAS_LOSS_SQUARED */
} CasLoss;

/* Keeps the log-difference signal finite. */
#define CAS_MAX_DIFFERENCE 0.9999f

/* Below this sum of squared residuals there is nothing left to correlate with. */
#define CAS_NEGLIGIBLE_ERROR 1e-20f

typedef struct {
  int loss;               /* CasLoss */
  float output_flat_spot; /* added to the derivative of output units */
  float hidden_flat_spot; /* added to the derivative of hidden units */
  float tolerance;        /* an output further than this from its target is a miss */
  int squares_gradients;  /* sum the squares of the rows' gradients, to learn their spread */
} CasObjective;

/* What a pass over rows adds up, for each of the training, validation and test rows. */
typedef struct {
  float loss;
  float wrong;  /* misclassified rows */
  float misses; /* outputs outside the tolerance */
} CasTally;

/* The same for each part, with `loss` as a mean. A part without rows holds zeros. */
typedef struct {
  CasTally parts[3];
} CasMeasures;

/* Cross-entropy's error signal has no derivative in it. */
static inline float cas_output_flat_spot(CasObjective objective) {
  return objective.loss == CAS_LOSS_CROSS_ENTROPY ? 0.0f : objective.output_flat_spot;
}

static inline float cas_mean_loss(CasObjective objective, float total, int n_rows, int n_outputs) {
  float terms =
      (float)n_rows * (objective.loss == CAS_LOSS_CROSS_ENTROPY ? 1.0f : (float)n_outputs);
  return n_rows > 0 ? total / terms : 0.0f;
}

#endif
