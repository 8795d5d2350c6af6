#pragma once

#include "app/session/series-state.h"
#include "data/spread.h"

/* What came of one set of choices. Never changed once shown. */
typedef struct {
  CasDataChoices *choices;
  CasSourceKind kind;
  GStrv sheets;
  CasTable *table;    /* NULL if the source could not be read */
  GBytes *spreads;    /* with a table: a CasSpread a column */
  GBytes *histograms; /* and a CasHistogram */
  CasProblem *draft;  /* NULL if there is an error */
  int part_rows[CAS_N_PARTS];
  CasSeriesState series;
  GError *error;
} CasDataState;

/* Why nothing can be trained, or NULL. */
const char *cas_data_state_objection(const CasDataState *state);

/* The column that the objection points at, or -1. */
int cas_data_state_misread(const CasDataState *state);

/* As the user knows it: a column that names pictures has the role of their values. */
CasRole cas_data_state_role(const CasDataState *state, int column);

/* That role's name, or "Time" for a column that orders a series. */
const char *cas_data_state_role_label(const CasDataState *state, int column);

int cas_count_inputs(const CasProblem *problem);

/* Such as "from 4 columns", or "from pictures". */
char *cas_describe_sources(const CasProblem *problem);

/* Such as "150 rows, 4 inputs, 3 classes". */
char *cas_describe_problem(const CasProblem *problem);

/* The problem's remarks, borrowed, with the one on a suspected gap first, beside its button. */
GPtrArray *cas_list_remarks(const CasProblem *problem);

/* A message without its hints at the command line, such as "(--decimal)". */
char *cas_without_options(const char *message);

/* The open data. Reading it and deriving the problem happen on a thread.
 *   "changed"  the state is another
 *   "opened"   after that, if it is of a new source
 *   "refused"  a new source could not be read, and the state stays; has the GError
 *   "busy"     work began or ended */
G_DECLARE_FINAL_TYPE(CasDataModel, cas_data_model, CAS, DATA_MODEL, GObject)

void cas_data_model_open(CasDataModel *self, const char *source);

/* Takes the choices. */
void cas_data_model_open_with(CasDataModel *self, CasDataChoices *choices);

/* Makes the refused source the open one, so that its reading can be corrected. */
void cas_data_model_adopt_refused(CasDataModel *self);

/* Change the choices that this gives, then apply them. With `reread`, the source is read again. */
CasDataChoices *cas_data_model_edit(CasDataModel *self);
void cas_data_model_apply(CasDataModel *self, gboolean reread);

/* Takes other choices for the same source, and reads it again. */
void cas_data_model_replace(CasDataModel *self, CasDataChoices *choices);

/* Goes back to the state's own choices. */
void cas_data_model_cancel(CasDataModel *self);

gboolean cas_data_model_is_busy(CasDataModel *self);
double cas_data_model_get_progress(CasDataModel *self);

/* NULL until something is open. */
const CasDataState *cas_data_model_get_state(CasDataModel *self);

/* NULL while the model is busy, or the choices make no task. The series are there for a forecast,
 * and the problem for any other task. */
CasProblem *cas_data_model_get_problem(CasDataModel *self);
CasSeriesSet *cas_data_model_get_series(CasDataModel *self);
