#pragma once

/* Pieces of the sentences that are written about studies and models. */

#include <glib.h>

/* An array that frees its texts. */
GPtrArray *cas_sentences_new(void);
void cas_say(GPtrArray *sentences, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As one paragraph. */
char *cas_join_sentences(const GPtrArray *sentences);

/* Such as "a, b and c", or beyond `most` names, "a, b and 7 more". */
char *cas_join_names(const GPtrArray *names, guint most);

/* Without hints such as " (--target)", which have no place in a report. */
char *cas_drop_hints(const char *text);
