#pragma once

/* The regular steps of a series. They are numbered by ticks, which follow one another without a
 * break: on a clock of weekdays, Monday's tick is one more than Friday's. A tick may be negative,
 * and means the same time in every series and every file that the clock is used for. */

#include "core/json.h"

#define CAS_MAX_SEASONS 3
#define CAS_MONDAY_TO_FRIDAY 0x1f

typedef enum {
  CAS_CLOCK_NUMBERS, /* step numbers, or the rows' own order */
  CAS_CLOCK_SECONDS, /* steps of less than a day */
  CAS_CLOCK_DAYS,    /* and weeks */
  CAS_CLOCK_MONTHS,  /* and quarters and years */
} CasClockUnit;

typedef enum {
  CAS_LABEL_NUMBER,  /* 145 */
  CAS_LABEL_YEAR,    /* 1961 */
  CAS_LABEL_QUARTER, /* 1961-Q1 */
  CAS_LABEL_MONTH,   /* 1961-01 */
  CAS_LABEL_WEEK,    /* 1961-W01 */
  CAS_LABEL_DATE,    /* 1961-01-31 */
  CAS_LABEL_TIME,    /* 1961-01-31 09:30:00 */
} CasLabelStyle;

/* Plain data. Beyond `unit`, other modules should go by the functions below. */
typedef struct {
  CasClockUnit unit;
  CasLabelStyle style;
  double step;   /* in the unit */
  double origin; /* the time of tick 0: a number, or a count of the unit since 1970 */

  guint8 weekdays; /* a bit for each day that has steps, from Monday; 0 for all of them */
  int steps_a_day; /* of opening hours, which begin at `origin` each day; else 0 */

  int day;          /* of the month; 31 is the last of any month */
  int weekday_rule; /* a day at a weekend gives way to the Monday (1) or the Friday (-1); or 0 */

  gboolean has_zone; /* the file's times had one; here they are all in the latest of them, */
  int zone;          /* which lies this many minutes east of UTC */
} CasClock;

/* Where a step lies in the calendar. What the clock does not tell apart is NaN or -1: the hour of a
 * daily step, the weekday of a weekly one, or anything of a step number. */
typedef struct {
  double of_day, of_week, of_year; /* the share that has gone, from 0 up to 1 */
  int weekday;                     /* 0 for Monday */
  int day;                         /* of the month, from 1 */
  int month;                       /* from 1 */
  int n_days;                      /* in a step of months */
} CasCalendarFacts;

static inline gboolean cas_clock_is_open(const CasClock *clock, int weekday) {
  return !clock->weekdays || (clock->weekdays >> weekday & 1);
}

/* In days since 1970, as the labels have it; or the step's number. */
double cas_clock_time(const CasClock *clock, gint64 tick);

/* The nearest to that time. */
gint64 cas_clock_tick(const CasClock *clock, double time);

/* The usual length of a step, in the units of those times. */
double cas_clock_stride(const CasClock *clock);

/* In the order of ISO 8601, and as coarse as the file's own times. */
char *cas_clock_label(const CasClock *clock, gint64 tick);

CasCalendarFacts cas_clock_facts(const CasClock *clock, gint64 tick);

/* The lengths in steps of the day, the week and the year, where they hold at least two: shortest
 * first, and not always whole, such as 7 and 365.25. Returns how many. Step numbers have none. */
int cas_clock_seasons(const CasClock *clock, double seasons[CAS_MAX_SEASONS]);

/* So many steps in words: "12 months", "5 weekdays", "8 steps of 15 minutes". */
char *cas_clock_describe(const CasClock *clock, int n_steps);

void cas_clock_write(const CasClock *clock, JsonBuilder *json);
CasClock cas_clock_read(CasJsonReader *json, JsonObject *object);
