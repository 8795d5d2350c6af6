#pragma once

/* Finds the columns that tell a table's rows apart: those of the time, and those of the series. */

#include "data/series/stamps.h"

typedef struct {
  CasSeriesSource source;
  gboolean target_guessed, groups_guessed;
  gboolean repeats_times; /* many rows still share their time and series */
  GPtrArray *others;      /* the other columns that can help, borrowed */
  GPtrArray *known_ahead; /* those of them that are */
  GPtrArray *unread;      /* columns that are left out for their `problem` */
} CasSeriesRoles;

typedef struct {
  const CasTable *table;
  CasSeriesRoles *roles;
  gboolean *taken; /* for each column: it has its role */
  int n_searched;  /* of the first columns */
} CasRoleSearch;

static inline void cas_role_take(CasRoleSearch *search, int index, const CasColumn **role) {
  search->taken[index] = TRUE;
  *role = cas_table_column(search->table, index);
}

static inline gboolean cas_holds_numbers(const CasColumn *column) {
  return column->type == CAS_COLUMN_NUMBER && column->missing < column->n_rows;
}

/* Adds to any that the user named. Fails if the time cannot be read; having none is no fault. */
gboolean cas_find_keys(CasRoleSearch *search, GError **error);

/* As "Week", "t" and "time step" do. */
gboolean cas_names_steps(const CasColumn *column);

/* For each row its series, from 0 in the order in which they come up. Free it with g_free(). */
int *cas_series_of_rows(const CasSeriesSource *source, int *n_series);
