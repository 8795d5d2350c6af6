#pragma once

/* Lengths of time, and times of day: 1:02:03, 3:25, 6:30 PM, 2 days 03:00:00, 1h 30m or PT90M. */

#include <glib.h>

typedef struct {
  double seconds; /* of two fields, taking them for hours and minutes */
  int n_fields;   /* between colons; a time with AM or PM counts as having three */
  int first;      /* of those fields */
  gboolean has_fraction;
} CasDuration;

gboolean cas_duration_read(const char *text, CasDuration *duration);
