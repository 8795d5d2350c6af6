#pragma once

#include <glib.h>

/* SplitMix64. Saved seeds must replay for ever, so the generator is fixed here. */
typedef struct {
  guint64 state;
} CasRandom;

/* Each use of a seed has its own stream, so drawing more in one never shifts another. */
typedef enum {
  CAS_STREAM_SPLIT = 1,
  CAS_STREAM_TRAINING,
  CAS_STREAM_SAMPLE,
  CAS_STREAM_ENCODER
} CasStream;

CasRandom cas_random_new(guint64 seed, CasStream stream);
guint64 cas_random_next(CasRandom *random);

/* Uniform in [0, 1). */
double cas_random_unit(CasRandom *random);

/* Uniform in 0 .. limit - 1. */
int cas_random_below(CasRandom *random, int limit);

/* Uniform in [-range, range). */
void cas_random_fill(CasRandom *random, float *values, int count, double range);

void cas_random_shuffle(CasRandom *random, int *values, int count);
