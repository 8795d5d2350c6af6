#pragma once

/* What the text of one cell says. The text is UTF-8 without spaces around it. */

#include <glib.h>

/* Doubles hold every whole number of this many digits. */
#define CAS_EXACT_DIGITS 15

/* Empty, a usual spelling of a gap such as ?, NA or NaN, or an error. */
gboolean cas_cell_is_gap(const char *text);

/* What a spreadsheet shows for a formula that failed, such as #DIV/0!. */
gboolean cas_cell_is_error(const char *text);

/* A dash, dots, "unknown" and the like: a gap among numbers, but a label among labels. */
gboolean cas_cell_is_placeholder(const char *text);

/* Reads a number written with the given decimal mark, '.' or ','. The other mark, a space or an
 * apostrophe may group thousands. A trailing percent sign divides by 100. */
gboolean cas_cell_number(const char *text, char decimal_mark, double *number);

/* The same, but only for a sign, digits, perhaps that mark and perhaps an exponent. It is quick. */
gboolean cas_cell_plain_number(const char *text, char decimal_mark, double *number);

/* Whether it reads as a number under either mark. */
gboolean cas_cell_is_number(const char *text);

/* Drops spaces and other invisible characters from both ends in place. */
char *cas_cell_trim(char *text);

/* The text cut to a length that suits a message. */
char *cas_cell_excerpt(const char *text);
