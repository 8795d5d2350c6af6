#pragma once

#include "data/load.h"
#include "data/problem.h"
#include "model/prediction.h"

/* As a horizon: a forecast if the table turns out to be a plain series, and until then none. */
#define CAS_GUESSED_HORIZON (-1)

/* What the user has chosen about one source, as the command line's data options would say it. */
typedef struct {
  char *source;
  char *sheet;
  const char *encoding; /* static */
  char separator;
  char decimal_mark;
  CasHeader header;
  char *missing, *not_missing; /* spellings between semicolons */
  CasDateOrder date_order;
  CasUnevenRows uneven_rows;
  char *part_files[CAS_N_PARTS];
  GHashTable *types;   /* a column's name -> CasColumnType */
  CasImageShape image; /* that pictures are brought to; a member that is 0 is worked out */
  char *features;      /* a pretrained network's name or file; NULL for the pixels */

  GHashTable *roles; /* a column's name -> CasRole */
  CasTask task;
  double split[CAS_N_PARTS];
  CasSplitBy split_by;
  gboolean for_preset; /* whose protocol has a random split, unless the user asks for another */

  char *time; /* the column that orders a series or a sequence's steps; NULL to work it out */
  gboolean as_sequences;
  int horizon;       /* the steps to forecast; 0 for no forecast */
  GStrv known_ahead; /* columns' names; may be NULL */
} CasDataChoices;

CasDataChoices *cas_data_choices_new(const char *source);
CasDataChoices *cas_data_choices_copy(const CasDataChoices *choices);
void cas_data_choices_free(CasDataChoices *choices);

/* New targets replace the old ones and the task; a new group column replaces the old one. */
void cas_data_choices_set_role(CasDataChoices *choices, const char *const *names, CasRole role);
void cas_data_choices_set_type(CasDataChoices *choices, const char *const *names,
                               CasColumnType type);

/* For a change after which the columns may be others. */
void cas_data_choices_forget_columns(CasDataChoices *choices);

/* Where pasted cells are kept as files, and whether a source is one of those. */
char *cas_pasted_folder(void);
gboolean cas_is_pasted(const char *source);

/* The split that is asked for, by the user or for a preset. */
CasSplitBy cas_data_choices_split_by(const CasDataChoices *choices);

/* Whether a word that was taken for a gap, as NA can be, stands among the column's labels. */
gboolean cas_gap_may_be_label(const CasColumn *column);

/* The options point into the choices, and into what is added to `memory` for g_free(). */
CasReadOptions cas_data_choices_as_reading(const CasDataChoices *choices, GPtrArray *memory);
CasTaskOptions cas_data_choices_as_task(const CasDataChoices *choices, GPtrArray *memory);

/* For a reader's or a download's `progress`: keeps an int at the thousandths that are done. */
void cas_store_progress(double fraction, gpointer thousandths);

/* Reads the source as new rows for the model, and predicts them. For any thread. */
CasPrediction *cas_data_choices_predict(const CasDataChoices *choices, CasModel *model,
                                        int *thousandths, GCancellable *cancellable,
                                        GError **error);

/* `progress` is kept at the thousandths that are done. */
CasTable *cas_data_choices_load(const CasDataChoices *choices, int *progress,
                                GCancellable *cancellable, GError **error);
CasProblem *cas_data_choices_draft(const CasDataChoices *choices, CasTable *table, GError **error);
