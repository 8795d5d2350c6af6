/* The activations, one row each. This file is both C and OpenCL C.
 *
 * X(NAME, id, place, value, derivative, ONNX)
 *   place       ANYWHERE, or OUTPUTS if a hidden unit cannot have it
 *   value       of the sum s
 *   derivative  of s and the value v
 *   ONNX        postfix: s, a number, or an operator with its number of operands
 *
 * The formulas serve floats, vectors and exported C alike, so besides arithmetic they use only
 * these, which whoever expands them defines: CAS_EXP, CAS_LOG, CAS_ABS, CAS_STEP (1 above zero,
 * else 0) and CAS_RATIO (a / b, which training takes from the reciprocal). Add rows at the end. */
#ifndef CAS_ACTIVATIONS_H
#define CAS_ACTIVATIONS_H

#define CAS_LOGISTIC(s) (1.0f / (1.0f + CAS_EXP(-(s))))
#define CAS_SQUARE(x) ((x) * (x))

/* The logistic avoids ONNX's Sigmoid, which runtimes approximate: tiny outputs would lose their
 * ratios, and those become probabilities. Softmax units are left as sums, for their group to
 * finish. */
#define CAS_ACTIVATIONS(X)                                                                         \
  X(SIGMOID, "sigmoid", ANYWHERE, CAS_LOGISTIC(s) - 0.5f,                                          \
    CAS_LOGISTIC(s) - CAS_SQUARE(CAS_LOGISTIC(s)), "s Sigmoid:1 0.5 Sub:2")                        \
  X(GAUSSIAN, "gaussian", ANYWHERE, CAS_EXP(-0.5f * s * s), -(s) * (v),                            \
    "s s Mul:2 -0.5 Mul:2 Exp:1")                                                                  \
  X(SOFTSIGN, "softsign", ANYWHERE, CAS_RATIO(s, 1.0f + CAS_ABS(s)),                               \
    CAS_SQUARE(1.0f / (1.0f + CAS_ABS(s))), "s Softsign:1")                                        \
  X(LOGISTIC, "logistic", ANYWHERE, CAS_LOGISTIC(s), v - CAS_SQUARE(v),                            \
    "s Neg:1 Exp:1 1 Add:2 Reciprocal:1")                                                          \
  X(LINEAR, "linear", ANYWHERE, s, 1.0f, "s")                                                      \
  X(SOFTMAX, "softmax", OUTPUTS, s, 1.0f, "s Softmax:1")                                           \
  X(SILU, "silu", ANYWHERE, s *CAS_LOGISTIC(s), v + CAS_LOGISTIC(s) * (1.0f - v),                  \
    "s s Neg:1 Exp:1 1 Add:2 Div:2")                                                               \
  X(TANH, "tanh", ANYWHERE, 2.0f * CAS_LOGISTIC(2.0f * s) - 1.0f, 1.0f - CAS_SQUARE(v), "s Tanh:1")

#define CAS_ACTIVATION_NAME(name, id, place, value, slope, onnx) CAS_ACTIVATION_##name,
typedef enum { CAS_ACTIVATIONS(CAS_ACTIVATION_NAME) } CasActivation;

#endif
