#pragma once

/* One function a file format; formats.c has their registry. */

#include "data/formats/lines.h"

typedef gboolean CasReader(const CasReading *reading, GError **error);

/* Picks one of the readers below. It may be called again on the same path. */
CasReader cas_read_source;

/* What to call the table in a file or folder. */
char *cas_source_name(const char *path);

/* Whether the extension is that of a format, other than an archive's. */
gboolean cas_is_table_name(const char *name);

CasReader cas_read_npy;
CasReader cas_read_npz;
CasReader cas_read_folder;
CasReader cas_read_samples; /* a folder of .npy files */
CasReader cas_read_picture;

/* The caller looks at cas_lines_error() afterwards. */
typedef gboolean CasTextReader(const CasReading *reading, CasLines *lines, GError **error);

CasTextReader cas_read_csv;
CasTextReader cas_read_arff;
CasTextReader cas_read_ts;
CasTextReader cas_read_libsvm;
CasTextReader cas_read_fann;
CasTextReader cas_read_proben1;

/* Whether the start of a text is in that format. */
gboolean cas_is_arff(const char *head);
gboolean cas_is_ts(const char *head);
gboolean cas_is_libsvm(const char *head);
gboolean cas_is_fann(const char *head);
