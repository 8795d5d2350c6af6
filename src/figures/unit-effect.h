#pragma once

/* What one hidden unit does for its network, measured on a sample of the training rows. */

#include "figures/unit-maps.h"

#define CAS_N_STRONGEST 4

/* How one network does on those rows. */
typedef struct {
  CasNetwork *network; /* NULL where there is no such network */
  float *outputs;      /* rows x outputs; NULL without rows */
  int n_wrong;         /* for classes */
  double rmse;         /* for numbers: of the effect's output, in its own units */
} CasErrors;

typedef struct {
  char *name;
  /* The spread that it brings to the unit's sum, as a share of all its sources' spreads. It is
   * negative where the source turns the unit off. */
  double share;
} CasSource;

/* A part of the plane. */
typedef enum {
  CAS_ALL_OVER,
  CAS_IN_THE_MIDDLE,
  CAS_AROUND_THE_EDGE,
  CAS_ON_THE_LEFT,
  CAS_ON_THE_RIGHT,
  CAS_AT_THE_BOTTOM,
  CAS_AT_THE_TOP,
} CasWhere;

typedef struct {
  const CasPlane *plane;
  int unit, node; /* the node is that in `units` */
  CasUnits units;
  int n_rows;
  int *rows;     /* among the plane's */
  float *values; /* the unit's, for each of them */

  CasErrors before, after; /* the finished sizes on each side of its coming, if it came so */
  /* Where its map comes from: `after` if later training has changed the unit, or else `units`. */
  const CasNetwork *mapped;
  CasErrors with, without; /* the whole model now; without, the unit is held at its mean */

  /* The change that it makes: from before to after, or else from without to with. */
  const CasErrors *worse, *better;
  int n_mended;  /* rows that go from wrong to right */
  CasWhere gain; /* where the error falls */
  /* The output that changes most in step with the unit, and which way it goes where the unit is on:
   * 1, -1, or 0 for not at all. */
  int output, direction;
  gboolean is_in_step;  /* that change follows the unit closely enough to say so */
  gboolean is_indirect; /* its own link to that output works the other way, or there is none */

  int n_sources;
  CasSource sources[CAS_N_STRONGEST]; /* strongest first */
} CasUnitEffect;

/* For units that have no objection, and a unit among them, from 1. The canvas keeps it. */
const CasUnitEffect *cas_unit_effect(CasCanvas *canvas, const CasScene *scene, CasUnits units,
                                     int unit);

/* The target less the output, as encoded. `row` counts among the effect's rows. */
float cas_effect_residual(const CasUnitEffect *effect, const CasErrors *errors, int row,
                          int output);

/* These two are for classes. */
gboolean cas_effect_is_wrong(const CasUnitEffect *effect, const CasErrors *errors, int row);
gboolean cas_effect_mends(const CasUnitEffect *effect, int row);

/* What the unit is for, as a headline. */
char *cas_describe_job(const CasUnitEffect *effect);

/* A few plain sentences that follow it. */
char *cas_describe_unit(const CasUnitEffect *effect, const CasSetup *setup);

/* Such as "12 wrong", or "error 3.41". */
char *cas_describe_errors(const CasUnitEffect *effect, const CasErrors *errors);
