#pragma once

/* Dates as ARFF declares them: in the patterns of Java's SimpleDateFormat, such as "dd/MM/yyyy". */

#include <glib.h>

/* Whether the pattern has a year, a month or a day, and not just a time. */
gboolean cas_date_pattern_has_date(const char *pattern);

/* Seconds since 1970, or since midnight if there is no date. Names are English. Times with an
 * offset are brought to UTC. */
gboolean cas_date_pattern_read(const char *pattern, const char *text, double *seconds);
