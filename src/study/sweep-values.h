#pragma once

#include "core/settings.h"

/* Writes out a list of values and ranges, as sweep.h describes it: from one to `most` texts.
 * Whether a setting takes them is not checked. */
GStrv cas_parse_sweep_values(const char *text, CasSettingType type, guint most, GError **error);
