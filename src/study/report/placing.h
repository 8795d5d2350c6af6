#pragma once

/* Puts a report into a folder that may hold other things. A report lists its files with their
 * checksums, so the next can tell them from the user's. */

#include <glib.h>

/* Writes the report's files into the empty folder that it is given. */
typedef gboolean CasReportWriter(const char *folder, gconstpointer data, GError **error);

/* Makes `folder` if need be, and replaces all of the report that it holds. If that would cost a
 * file which no report wrote, or which was changed since, it fails and changes nothing. */
gboolean cas_report_place(const char *folder, CasReportWriter *write, gconstpointer data,
                          GError **error);
