#pragma once

/* A number with something around it: 12 kg, $1,200, (12.30), 1.5M or 12*. */

#include <glib.h>

#define CAS_MAX_UNIT_BYTES 24

typedef struct {
  double number;
  char currency[CAS_MAX_UNIT_BYTES]; /* from either side; or empty */
  char suffix[CAS_MAX_UNIT_BYTES];   /* what else follows the number; or empty */
  gboolean spaced;                   /* a space stands before the suffix */
  gboolean has_decimals;
} CasAmount;

/* A plain number is an amount too. */
gboolean cas_amount_read(const char *text, char decimal_mark, CasAmount *amount);

/* What a suffix such as k or M multiplies by; else 0. */
double cas_amount_scale(const CasAmount *amount);

/* Whether the suffix could be a footnote mark, or a statistical office's flag such as "p". */
gboolean cas_amount_is_flagged(const CasAmount *amount);

/* Letter case, a plural s and a final dot do not matter, but milli is not mega. */
gboolean cas_units_agree(const char *first, const char *second);
