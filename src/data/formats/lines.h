#pragma once

/* A text file as UTF-8 lines, whatever they end in, with only a small part of it in memory. */

#include "data/formats/reading.h"

typedef struct CasLines CasLines;

/* Of the reading's file, or of `unpacked` unless that is NULL. Refuses an empty text. */
CasLines *cas_lines_open(const CasReading *reading, GInputStream *unpacked, GError **error);
CasLines *cas_lines_new_for_text(const char *text);
void cas_lines_free(CasLines *lines);

/* The start of the text, unchecked, to tell its form by. Valid until the first line is taken. */
const char *cas_lines_head(const CasLines *lines);

/* The next line without its end, which the caller may change; NULL at the end or on an error. */
char *cas_lines_next(CasLines *lines);

/* The same without the spaces around it, passing over blank lines. */
char *cas_lines_next_filled(CasLines *lines);

/* Of the line last taken, from 1. */
int cas_lines_number(const CasLines *lines);

/* What ended the lines early, or NULL. */
const GError *cas_lines_error(const CasLines *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasLines, cas_lines_free)
