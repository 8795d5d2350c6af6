#pragma once

#include "data/table.h"

/* Collects a column's words, and settles its type once all rows are in. Numbers and gaps are
 * appended to the column directly. */
typedef struct CasColumnBuilder CasColumnBuilder;

/* `position` counts from 1 and is for messages. */
CasColumnBuilder *cas_column_builder_new(CasColumn *column, int position);
void cas_column_builder_free(CasColumnBuilder *builder);

void cas_column_builder_add_word(CasColumnBuilder *builder, const char *word, int line);

gboolean cas_column_builder_is_numeric(const CasColumnBuilder *builder);
gboolean cas_column_builder_has_word(const CasColumnBuilder *builder, const char *word);

/* Guesses the type. */
void cas_column_builder_finish(CasColumnBuilder *builder);

/* Takes every value for a label. `type` is not CAS_COLUMN_NUMBER. */
void cas_column_builder_finish_as(CasColumnBuilder *builder, CasColumnType type);

/* Gives a finished column another type. Words that become numbers are gaps, and ISO 8601 dates
 * are days since 1970. */
void cas_column_convert(CasColumn *column, CasColumnType type);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasColumnBuilder, cas_column_builder_free)
