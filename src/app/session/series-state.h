#pragma once

/* Whether the open table is a series, and what a forecast of it would learn from. */

#include "app/session/data-choices.h"
#include "data/series/series.h"

typedef struct {
  gboolean is_offered;
  int usual_horizon; /* 0 until the series have been read */
  CasSeriesSet *set; /* NULL unless a forecast is wanted and the series can be read */
  char *objection;   /* to a forecast that is wanted; or NULL */
} CasSeriesState;

/* For any thread. It settles a horizon that was left to be worked out. */
CasSeriesState cas_series_state_new(CasDataChoices *choices, const CasTable *table);
void cas_series_state_clear(CasSeriesState *state);

/* The table's draft, in which the target and the group are those of the series. */
CasProblem *cas_series_state_draft(const CasSeriesState *state, const CasDataChoices *choices,
                                   CasTable *table, GError **error);

/* Such as "144 months" or "3 series of up to 90 days". */
char *cas_series_describe_size(const CasSeriesSet *set);

/* Sentences: the series, what is forecast, and how that is tested. */
char *cas_series_describe_plan(const CasSeriesSet *set, int horizon);
