#pragma once

#include <glib.h>

typedef struct {
  const char *name;
  GBytes *bytes;
} CasZipEntry;

/* The same entries always give the same bytes. */
GBytes *cas_zip_pack(const CasZipEntry *entries, int n_entries, GError **error);

/* One entry of an archive. Fails if it is absent, damaged, or unpacks to more than `limit`. */
GBytes *cas_zip_extract(GBytes *zip, const char *name, gsize limit, GError **error);
