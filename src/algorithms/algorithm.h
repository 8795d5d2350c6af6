#pragma once

#include "algorithms/trainer.h"

/* A paper's protocol, as settings. A list of presets ends with a NULL id. */
typedef struct {
  const char *id;
  const char *label; /* untranslated */
  const char *const *assignments;
  const char *const *regression_assignments; /* applied on top; may be NULL */
} CasPreset;

typedef struct {
  const char *id;
  const char *name; /* untranslated */
  const char *short_name;
  const char *summary;  /* untranslated */
  const char *citation; /* or NULL */
  const CasSettingSpec *settings;
  /* A variant shares another's settings and code, and differs by these defaults; otherwise NULL. */
  const char *const *defaults;
  const CasPreset *presets;
  gboolean grows;   /* a unit at a time */
  gboolean evolves; /* a population */
  gboolean has_candidates;
  gboolean has_regions;
  gboolean cross_validates; /* it learns from the validation rows too */
  /* Fills in the settings that were left automatic, from the training and validation rows; or NULL.
   */
  void (*complete)(CasSettings *settings, const CasDataset *data);
  /* Returns when the trainer has an outcome. */
  void (*train)(CasTrainer *trainer);
} CasAlgorithm;

/* The registry; NULL past the last. */
const CasAlgorithm *cas_algorithm_at(int index);

/* Auto for a user's own data. A sample is there to show one network growing, and gets Casper. */
const CasAlgorithm *cas_algorithm_default(gboolean for_sample);

/* `text`, and then the citation in brackets if there is one. */
char *cas_algorithm_cite(const CasAlgorithm *algorithm, const char *text);

/* With no id: the first algorithm that has the preset. */
const CasAlgorithm *cas_algorithm_find(const char *id, const char *preset, GError **error);

const CasPreset *cas_algorithm_preset(const CasAlgorithm *algorithm, const char *id);

/* The defaults, with the preset (or NULL) applied. */
CasSettings *cas_algorithm_settings(const CasAlgorithm *algorithm, const char *preset, CasTask task,
                                    GError **error);
