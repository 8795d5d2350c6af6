#pragma once

#include "data/table.h"

#define CAS_SAMPLE_PREFIX "sample:"

typedef struct {
  const char *id;
  const char *title; /* untranslated, as is `summary` */
  const char *summary;
} CasSample;

/* The samples to offer; NULL past the last. Parity also exists for other numbers of bits. */
const CasSample *cas_sample_at(int index);

gboolean cas_sample_fill(const char *id, CasTable *table, GError **error);
