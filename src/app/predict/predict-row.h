#pragma once

#include "model/model.h"

#include <adwaita.h>

/* A form with a field for each input, and the model's answer to what is typed there. */
G_DECLARE_FINAL_TYPE(CasPredictRow, cas_predict_row, CAS, PREDICT_ROW, AdwBin)

/* What was typed stays if the new model was trained on the same data. */
void cas_predict_row_set_model(CasPredictRow *self, CasModel *model);

/* Of a regression's intervals, in percent. */
void cas_predict_row_set_level(CasPredictRow *self, double level);
