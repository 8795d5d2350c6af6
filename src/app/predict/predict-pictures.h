#pragma once

#include "app/widgets/picture-grid.h"
#include "model/prediction.h"

/* Shows each picture with its class and probability, or its value. The prediction may be NULL, and
 * must last until the next call. The `level` of its intervals is 0 for none. */
void cas_predict_pictures_fill(CasPictureGrid *grid, CasPrediction *prediction,
                               gboolean flagged_only, double level);
