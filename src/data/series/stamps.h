#pragma once

/* The time of each row of a table, from the one or more columns that tell it. */

#include "data/series/series.h"

/* The columns of one table that a format names. They are borrowed, and NULL where there is none. */
typedef struct {
  const CasTable *table;
  const CasColumn *target;
  const CasColumn *time[CAS_N_TIME_PARTS];
  CasTimeCode time_code;
  const CasColumn *groups[CAS_MAX_GROUP_COLUMNS];
} CasSeriesSource;

/* A number a row, or NaN. A label gives the month that it names or the one number in it, as "Mar",
 * "Q3" and "Week 3" do; "Mar 24" gives 202403. Free it with g_free(), like the next. */
double *cas_stamp_numbers(const CasColumn *column);

/* A time a row, or NaN: days since 1970 by the local clock, or the step's number. */
double *cas_stamp_times(const CasSeriesSource *source);

/* Of a main column: what its name and values show them to be. */
CasTimeCode cas_guess_time_code(const CasColumn *column);

/* The coarsest labels that keep all that the columns say. */
CasLabelStyle cas_stamp_style(const CasSeriesSource *source);

/* Minutes east of UTC, one a row; or NULL. */
const gint16 *cas_stamp_zones(const CasSeriesSource *source);
