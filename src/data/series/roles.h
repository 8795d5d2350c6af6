#pragma once

/* Which columns of a table tell the time, name the series, and hold what is to be forecast. */

#include "data/series/stamps.h"

typedef struct {
  CasSeriesSource source;
  gboolean target_guessed, groups_guessed;
  gboolean repeats_times; /* many rows still share their time and series */
  GPtrArray *others;      /* the other columns that can help, borrowed */
  GPtrArray *known_ahead; /* those of them that are */
  GPtrArray *unread;      /* columns that are left out for their `problem` */
} CasSeriesRoles;

/* `roles` must be zeroed, and is to be cleared even after a failure. */
gboolean cas_series_find_roles(const CasTable *table, const CasTaskOptions *options,
                               CasSeriesRoles *roles, GError **error);
void cas_series_roles_clear(CasSeriesRoles *roles);

/* For each row its series, from 0 in the order in which they come up. Free it with g_free(). */
int *cas_series_of_rows(const CasSeriesSource *source, int *n_series);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSeriesRoles, cas_series_roles_clear)
