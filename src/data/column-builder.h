#pragma once

#include "data/table.h"

/* Collects a column's numbers and words, and settles its type once all are in. */
typedef struct CasColumnBuilder CasColumnBuilder;

/* `position` counts from 1 and is for messages. */
CasColumnBuilder *cas_column_builder_new(CasColumn *column, int position);
void cas_column_builder_free(CasColumnBuilder *builder);

void cas_column_builder_add_gap(CasColumnBuilder *builder);
void cas_column_builder_add_number(CasColumnBuilder *builder, double number);
void cas_column_builder_add_word(CasColumnBuilder *builder, const char *word, int line);

gboolean cas_column_builder_is_numeric(const CasColumnBuilder *builder);
gboolean cas_column_builder_has_word(const CasColumnBuilder *builder, const char *word);

void cas_column_builder_finish(CasColumnBuilder *builder);
