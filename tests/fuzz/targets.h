#pragma once

/* One target for each parser. A target reads any bytes and, if they are accepted, uses the result
 * as the product would. */

#include <glib.h>

typedef struct CasFuzzTarget CasFuzzTarget;
struct CasFuzzTarget {
  const char *name;
  gboolean (*read)(const CasFuzzTarget *target, GBytes *input, const char *folder, GError **error);
  /* Mutations would only break a ZIP archive's checksums, so the input is its unpacked entries,
   * each after a line "==> NAME". */
  gboolean is_archive;
};

/* The registry; NULL past the last. */
const CasFuzzTarget *cas_fuzz_target_at(int index);

/* Whether the input was accepted. It aborts if a refusal has no readable message. `folder` is for
 * the target's files. */
gboolean cas_fuzz(const CasFuzzTarget *target, const void *bytes, gsize size, const char *folder);
