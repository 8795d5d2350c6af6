#pragma once

/* What was decided on reading a file. A model keeps these, and reads new files by them. Both
 * structs own their strings, and all zero means that nothing was decided. */

#include "core/json.h"

typedef enum { CAS_DATE_ORDER_GUESS, CAS_DAY_FIRST, CAS_MONTH_FIRST, CAS_YEAR_FIRST } CasDateOrder;

/* Of a whole file. */
typedef struct {
  char *encoding;
  char separator;
  char decimal_mark;
  GStrv missing;          /* further spellings of a gap */
  GStrv not_missing;      /* usual spellings of a gap that are labels here */
  gboolean has_subheader; /* rows such as units stood below the names */
} CasConventions;

typedef enum {
  CAS_FORM_UNKNOWN, /* numbers or dates; the source did not say */
  CAS_FORM_NUMBER,
  CAS_FORM_DURATION, /* or a time of day, in seconds */
  CAS_FORM_DATE,     /* in days since 1970 */
} CasForm;

/* How the values of one column are written. */
typedef struct {
  CasForm form;
  char *unit; /* such as "kg" or "$" */
  char decimal_mark;
  CasDateOrder date_order;
  gboolean counts_minutes; /* 3:25 is minutes and seconds, not hours and minutes */
} CasNotation;

CasConventions cas_conventions_copy(const CasConventions *conventions);
void cas_conventions_clear(CasConventions *conventions);

CasNotation cas_notation_copy(const CasNotation *notation);
void cas_notation_clear(CasNotation *notation);

/* These add members to the open object, and read them from one that may lack any of them. */
void cas_conventions_write(const CasConventions *conventions, JsonBuilder *json);
CasConventions cas_conventions_read(CasJsonReader *json, JsonObject *object);
void cas_notation_write(const CasNotation *notation, JsonBuilder *json);
CasNotation cas_notation_read(CasJsonReader *json, JsonObject *object);
