#pragma once

/* Arithmetic on days and months since 1970. Times outside the years 1 to 9999 are held to those. */

#include <glib.h>
#include <math.h>

#define CAS_DAY_SECONDS 86400
#define CAS_A_MONDAY (-3)

/* From 0 up to the period, for a negative value too. */
static inline double cas_modulo(double value, double period) {
  double rest = fmod(value, period);
  return rest < 0 ? fmod(rest + period, period) : rest;
}

/* 0 for Monday. */
static inline int cas_weekday(double days) {
  return (int)cas_modulo(floor(days) - CAS_A_MONDAY, 7);
}

double cas_month_of(double days);
double cas_month_start(double month);

/* To the millisecond. */
GDateTime *cas_moment(double days);
