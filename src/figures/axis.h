#pragma once

#include <glib.h>

#define CAS_MAX_TICKS 24

/* Fill in the first part, then call cas_axis_fit(). */
typedef struct {
  const char *title;
  double min, max;
  gboolean logarithmic;
  gboolean whole_numbers;
  gboolean tight;   /* keep min and max, where otherwise they move out to the next ticks */
  gboolean is_date; /* in days since 1970 */

  double start, end; /* the pixels of min and max */
  int n_ticks;
  double ticks[CAS_MAX_TICKS];
  double step;   /* 0 where the ticks are not evenly spaced */
  double offset; /* taken off the labels, where the range is too narrow to show in them */
} CasAxis;

/* Chooses round ticks at least `spacing` pixels apart. Any range is accepted, even an empty one. */
void cas_axis_fit(CasAxis *axis, double start, double end, double spacing);

double cas_axis_pixel(const CasAxis *axis, double value);
double cas_axis_value(const CasAxis *axis, double pixel);

char *cas_axis_label(const CasAxis *axis, int tick);

/* With any offset, such as "hz − 10000000". */
char *cas_axis_title(const CasAxis *axis);

/* A value in full, with enough digits to place it on the axis. */
char *cas_axis_describe(const CasAxis *axis, double value);

/* For counts, once the range is known: makes the axis logarithmic, and says so, if the small ones
 * would be lost on a linear one. Zero then stands just left of one. */
gboolean cas_axis_spread_counts(CasAxis *axis);

/* Widens the range, which starts as CAS_EMPTY_RANGE, to hold a finite value. */
void cas_axis_include(CasAxis *axis, double value);
#define CAS_EMPTY_RANGE .min = G_MAXDOUBLE, .max = -G_MAXDOUBLE
