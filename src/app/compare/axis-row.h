#pragma once

#include "study/plan.h"

#include <adwaita.h>

/* The values that a sweep tries for one setting. It checks them as they are typed, and says in
 * place what is wrong. It emits "changed", and its button activates sweep.remove with its key. */
G_DECLARE_FINAL_TYPE(CasAxisRow, cas_axis_row, CAS, AXIS_ROW, GtkListBoxRow)

/* Stands for the number of training rows, which is no algorithm's setting. */
extern const CasSettingSpec cas_rows_spec;

/* It starts with a few values around the setting's default. */
CasAxisRow *cas_axis_row_new(const CasAlgorithm *algorithm, const CasSettingSpec *spec);

const CasSettingSpec *cas_axis_row_get_spec(CasAxisRow *self);

/* Keeps the values, for another algorithm's setting of that key. */
void cas_axis_row_set_spec(CasAxisRow *self, const CasAlgorithm *algorithm,
                           const CasSettingSpec *spec);

/* Gives its entry the focus. */
void cas_axis_row_edit(CasAxisRow *self);

/* KEY=VALUES, or NULL if they are refused. */
char *cas_axis_row_read(CasAxisRow *self, GError **error);
