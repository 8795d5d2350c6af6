#pragma once

/* The cells of one column as they were typed, packed end to end. */

#include <glib.h>

typedef struct CasTexts CasTexts;

CasTexts *cas_texts_new(void);
void cas_texts_free(CasTexts *texts);

/* `native` marks a number that a program wrote, with a decimal point. Fails if the memory is full.
 */
gboolean cas_texts_add(CasTexts *texts, const char *text, gboolean native, GError **error);
void cas_texts_drop_last(CasTexts *texts);

int cas_texts_count(const CasTexts *texts);
const char *cas_texts_get(const CasTexts *texts, int row);
gboolean cas_texts_is_native(const CasTexts *texts, int row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTexts, cas_texts_free)
