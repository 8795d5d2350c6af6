#pragma once

#include "model/prediction.h"
#include "pretrained/catalogue.h"

#include <adwaita.h>

/* The main part of the Predict page: a file's predictions, and one typed row. */
G_DECLARE_FINAL_TYPE(CasPredictView, cas_predict_view, CAS, PREDICT_VIEW, AdwBin)

void cas_predict_view_set_model(CasPredictView *self, CasModel *model);

void cas_predict_view_turn_to_file(CasPredictView *self);

/* `scores` are sentences. */
void cas_predict_view_show(CasPredictView *self, CasPrediction *prediction,
                           const GPtrArray *scores);

/* In place of a prediction. Both are plain text. */
void cas_predict_view_show_status(CasPredictView *self, const char *title, const char *description);

/* Under that status, in place of its buttons: a thread's progress, as for cas_progress_follow(), or
 * weights to download. The actions are "predict.stop", and "predict.retry" after a download. */
void cas_predict_view_show_progress(CasPredictView *self, const int *thousandths);
void cas_predict_view_offer_weights(CasPredictView *self, const CasPretrained *pretrained);

/* NULL while there is a status. */
CasPrediction *cas_predict_view_get_prediction(CasPredictView *self);

/* Of the intervals in view, in percent; 0 if there are none. */
double cas_predict_view_get_level(CasPredictView *self);

/* A line for each, without hints at the command line. No sentences hide the label. */
void cas_show_sentences(GtkLabel *label, const GPtrArray *sentences);
