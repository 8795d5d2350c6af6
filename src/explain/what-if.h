#pragma once

#include "model/cases.h"

/* Reads what a user typed for an input, as its training column was read, into a value as
 * cas_model_encode() takes it. An empty text is a gap. */
gboolean cas_read_input(CasModel *model, int input, const char *text, double *value,
                        GError **error);

/* A text that reads back as that value, to seven digits. */
char *cas_write_input(const CasModel *model, int input, double value);
