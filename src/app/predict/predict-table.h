#pragma once

#include "model/prediction.h"

#include <gtk/gtk.h>

/* Gives the view the prediction's columns and rows, or none if that is NULL. The `level` of
 * its intervals is 0 for none. */
void cas_predict_table_fill(GtkColumnView *view, CasPrediction *prediction, gboolean flagged_only,
                            double level);
