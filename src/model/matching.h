#pragma once

/* Which column of a table each field of a model is. Both functions fill `columns` with one for each
 * input and then each target, or NULL for a field that the table lacks. */

#include "model/model.h"

/* As cas_table_match_names() has it. Fails if an input is missing, unless the table
 * is sparse, or if two columns could be the same field. */
gboolean cas_match_by_name(const CasModel *model, const CasTable *table, CasColumn **columns,
                           GError **error);

/* The table has the training file's columns or just the inputs, with or without the targets. */
gboolean cas_match_by_place(const CasModel *model, const CasTable *table, CasColumn **columns,
                            GError **error);

static inline int cas_model_n_fields(const CasModel *model) {
  return (int)(model->inputs->len + model->targets->len);
}

/* The inputs, and then the targets. */
static inline const CasField *cas_model_field(const CasModel *model, int index) {
  int n_inputs = (int)model->inputs->len;
  return index < n_inputs ? cas_model_input(model, index)
                          : cas_model_target(model, index - n_inputs);
}
