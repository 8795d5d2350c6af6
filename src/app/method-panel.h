#pragma once

#include "run/runner.h"

#include <adwaita.h>

/* The choice of algorithm, preset, device, seed and settings. */
G_DECLARE_FINAL_TYPE(CasMethodPanel, cas_method_panel, CAS, METHOD_PANEL, AdwBin)

/* A preset may differ by task. */
void cas_method_panel_set_task(CasMethodPanel *self, CasTask task);

/* Shows all of an experiment but its problem and its device. */
void cas_method_panel_show(CasMethodPanel *self, const CasExperiment *experiment, CasTask task);

/* Takes over a saved run's choices, so that Train repeats it. */
void cas_method_panel_adopt(CasMethodPanel *self, const CasSetup *setup);

/* Fills in all of the experiment but its problem, and returns the settings that it points to. */
CasSettings *cas_method_panel_read(CasMethodPanel *self, CasExperiment *experiment, GError **error);

/* Selects the algorithm, unless the user has made a choice. */
void cas_method_panel_suggest(CasMethodPanel *self, const CasAlgorithm *algorithm);
