#pragma once

#include "app/widgets/figure-panel.h"
#include "figures/explain/figures.h"

/* A figure panel whose subject is worked out on a thread. It shows that it is busy, or why there is
 * no answer, and emits "answered" whenever its scene has changed. */
G_DECLARE_FINAL_TYPE(CasAnswerPanel, cas_answer_panel, CAS, ANSWER_PANEL, AdwBin)

/* For adding tabs and controls. */
CasFigurePanel *cas_answer_panel_get_panel(CasAnswerPanel *self);

/* Cancels the last question. `kind` is in the registry of figures that need rows. */
void cas_answer_panel_ask(CasAnswerPanel *self, const char *kind, const CasQuestion *question);

/* NULL while there is no answer. */
const CasScene *cas_answer_panel_get_scene(CasAnswerPanel *self);

void cas_answer_panel_select(CasAnswerPanel *self, int part);

/* For a view that keeps a question: takes over the other's rows, background and output, and holds
 * the first two. Returns whether anything has changed. NULL lets them go. */
gboolean cas_question_follow(CasQuestion *kept, const CasQuestion *other);

/* Whether a choice of row, or of column, that was made for one holds for the other. */
gboolean cas_questions_share_rows(const CasQuestion *a, const CasQuestion *b);
gboolean cas_questions_share_columns(const CasQuestion *a, const CasQuestion *b);
