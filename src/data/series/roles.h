#pragma once

/* Which columns of a table tell the time, name the series, and hold what is to be forecast. */

#include "data/series/keys.h"

/* `roles` must be zeroed, and is to be cleared even after a failure. */
gboolean cas_series_find_roles(const CasTable *table, const CasTaskOptions *options,
                               CasSeriesRoles *roles, GError **error);
void cas_series_roles_clear(CasSeriesRoles *roles);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSeriesRoles, cas_series_roles_clear)
