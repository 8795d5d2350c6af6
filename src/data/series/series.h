#pragma once

/* A table as regular series: one value a step, in the order of time. */

#include "data/options.h"
#include "data/series/clock.h"
#include "data/table.h"

#define CAS_MAX_HORIZON 100000

/* A column that the series are read from. */
typedef struct {
  char *name;
  CasNotation notation;
  GPtrArray *categories;   /* names, which the values index; empty for numbers */
  gboolean is_known_ahead; /* a forecast may use its future values */
} CasSeriesColumn;

/* The columns that together tell a row's time. */
typedef enum {
  CAS_TIME_MAIN, /* a date, a year or a step number */
  CAS_TIME_QUARTER,
  CAS_TIME_MONTH,
  CAS_TIME_WEEK,
  CAS_TIME_DAY,
  CAS_TIME_HOUR, /* or a time of day */
  CAS_TIME_MINUTE,
  CAS_N_TIME_PARTS,
} CasTimePart;

/* What the numbers of the main one stand for. */
typedef enum {
  CAS_TIME_AS_STEPS,
  CAS_TIME_AS_DATES,
  CAS_TIME_AS_YEARS,        /* 2024, or 2024.25 */
  CAS_TIME_AS_QUARTERS,     /* 20241 */
  CAS_TIME_AS_MONTHS,       /* 202403 */
  CAS_TIME_AS_POINT_MONTHS, /* 2024.03 */
  CAS_TIME_AS_WEEKS,        /* 202452 */
  CAS_TIME_AS_DIGITS,       /* 20240331, perhaps with a time */
  CAS_TIME_AS_SECONDS,      /* since 1970 */
  CAS_TIME_AS_MILLISECONDS,
  CAS_TIME_AS_SERIALS, /* a spreadsheet's count of days, such as 45657.25 */
} CasTimeCode;

#define CAS_MAX_GROUP_COLUMNS 3

/* How a table became series: all that a run must keep to label its steps and to read newer data
 * alike. Reference-counted and never changed once shared. A column that is not used has no name. */
typedef struct {
  CasClock clock;
  CasSeriesColumn target;
  CasSeriesColumn time[CAS_N_TIME_PARTS]; /* none for the order of the rows */
  CasTimeCode time_code;
  CasSeriesColumn groups[CAS_MAX_GROUP_COLUMNS]; /* which together name a row's series */
  CasSeriesColumn *others;                       /* numbers and categories that may help */
  int n_others;
  CasConventions conventions;
  gboolean lacks_names; /* the file had no header */
} CasSeriesFormat;

/* Step i has the tick `first + i`. A missing value is NaN. */
typedef struct {
  char *name; /* its group; NULL without a group column */
  gint64 first;
  int n_steps;     /* from the target's first value to its last, so neither end is missing */
  int n_ahead;     /* further steps, for which the file has rows with the target blank */
  double *values;  /* n_steps */
  double **others; /* for each of the format's: n_steps + n_ahead */
} CasSeries;

/* Reference-counted and never changed once shared. */
typedef struct {
  char *name; /* of the table */
  CasSeriesFormat *format;
  CasSeries *series; /* in the order in which the file first has them */
  int n_series;
  gboolean target_guessed;
  GPtrArray *remarks; /* the table's, and sentences on what was assumed, merged or missing */
} CasSeriesSet;

/* Goes by the options' target, time, group, known_ahead, ignored and inputs. Whether the series are
 * long enough for a horizon is for the caller to say. */
CasSeriesSet *cas_series_from_table(const CasTable *table, const CasTaskOptions *options,
                                    GError **error);

/* Reads newer data as the format's own was read, onto the same clock. `options` may be NULL. Any of
 * the other columns that the file lacks is all NaN, as is a category that the format lacks. */
CasSeriesSet *cas_series_load(CasSeriesFormat *format, const char *source,
                              const CasReadOptions *options, GCancellable *cancellable,
                              GError **error);

/* With `n_series` empty series, for a caller that fills them: with memory from g_malloc(). */
CasSeriesSet *cas_series_set_new(const char *name, CasSeriesFormat *format, int n_series);
CasSeriesSet *cas_series_set_ref(CasSeriesSet *set);
void cas_series_set_unref(CasSeriesSet *set);

/* A sentence: the target, the number of steps and series, and the first and last time. */
char *cas_series_describe(const CasSeriesSet *set);

/* A horizon that suits the step and the length, such as 12 for months. */
int cas_series_usual_horizon(const CasSeriesSet *set);

typedef enum {
  CAS_SERIES_NO,
  CAS_SERIES_POSSIBLE, /* it has a time and a number, among other columns */
  CAS_SERIES_PLAIN, /* it has nothing else but perhaps a group, so a forecast is what it is for */
} CasSeriesLikeness;

/* A quick look at the columns. cas_series_from_table() may still find fault with the times. */
CasSeriesLikeness cas_table_series_likeness(const CasTable *table);

/* For a plain series that is not being forecast: a sentence on what to type. Otherwise NULL. */
char *cas_series_suggest_forecast(const CasTable *table);

CasSeriesFormat *cas_series_format_new(void);
CasSeriesFormat *cas_series_format_ref(CasSeriesFormat *format);
void cas_series_format_unref(CasSeriesFormat *format);

/* These add members to the open object, and read them. A fault is left in the reader, and the
 * result is then only fit to be freed. */
void cas_series_format_write(const CasSeriesFormat *format, JsonBuilder *json);
CasSeriesFormat *cas_series_format_read(CasJsonReader *json, JsonObject *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSeriesFormat, cas_series_format_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSeriesSet, cas_series_set_unref)
