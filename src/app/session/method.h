#pragma once

/* How the next run is to be trained: algorithm, preset, settings, seed and device. The seed and the
 * settings are kept as typed, and checked when they are read. It emits "changed" when they have
 * been replaced rather than typed, and "limited" when other algorithms are on offer. For the main
 * thread only. */

#include "run/runner.h"

G_DECLARE_FINAL_TYPE(CasMethod, cas_method, CAS, METHOD, GObject)

const CasAlgorithm *cas_method_get_algorithm(CasMethod *self);

/* NULL for the defaults. */
const CasPreset *cas_method_get_preset(CasMethod *self);

/* Without what has been typed since "changed". */
const CasSettings *cas_method_get_settings(CasMethod *self);
const char *cas_method_get_seed(CasMethod *self);

/* As --device takes it. At first it is the one that the user chose last. */
const char *cas_method_get_device(CasMethod *self);
void cas_method_set_device(CasMethod *self, const char *id);

/* Starts afresh from the settings of the preset, which may be NULL. */
void cas_method_choose(CasMethod *self, const CasAlgorithm *algorithm, const CasPreset *preset);

/* Chooses the algorithm, unless the user has made a choice. `assignment` is a static "key=value",
 * or NULL. */
void cas_method_suggest(CasMethod *self, const CasAlgorithm *algorithm, const char *assignment);

/* Offers only the algorithms that apply to the problem, or with NULL to a forecast. One that does
 * not gives way to `fallback`. */
void cas_method_limit(CasMethod *self, const CasProblem *problem, const CasAlgorithm *fallback);
gboolean cas_method_offers(CasMethod *self, const CasAlgorithm *algorithm);

/* A preset may differ by task. */
void cas_method_set_task(CasMethod *self, CasTask task);

void cas_method_type_seed(CasMethod *self, const char *text);

/* Says whether the text is valid. */
gboolean cas_method_type_setting(CasMethod *self, const CasSettingSpec *spec, const char *text);

/* Takes over all of an experiment but its problem and its device, so that training repeats it. */
void cas_method_adopt(CasMethod *self, const CasExperiment *experiment, CasTask task);

/* Fills in all of the experiment but its problem, and returns the settings that it points to. */
CasSettings *cas_method_read(CasMethod *self, CasExperiment *experiment, GError **error);
