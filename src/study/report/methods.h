#pragma once

/* How a study was really run, in plain text, for methods.md and for the report. */

#include "study/study.h"

/* CasSetup, not owned: those of the entrant's runs on the data set, as far as the study has them.
 */
GPtrArray *cas_study_setups(const CasStudy *study, int dataset, int entrant);

/* Such as "“price”", and "rooms, area and 20 more". */
char *cas_describe_targets(const CasEncoding *encoding);
char *cas_describe_inputs(const CasEncoding *encoding);

/* A paragraph on the data set: its rows, target, split and inputs. */
char *cas_methods_of_data(const CasStudy *study, int dataset);

/* NULL if it has none. */
char *cas_describe_checksum(const CasStudyData *data);

/* CasAlgorithm: each that the study trains, once. */
GPtrArray *cas_methods_algorithms(const CasStudyPlan *plan);

/* Its name, its source and what it does. */
char *cas_describe_algorithm(const CasAlgorithm *algorithm);

/* Paragraphs on the program, the seeds, what chose what, and the statistics. */
GPtrArray *cas_methods_of_study(const CasStudy *study);

/* Pairs of texts: an entrant, and its settings, with a line for each data set where some differ. */
GPtrArray *cas_methods_settings(const CasStudy *study);

/* "key=value, …" for the settings that had a bearing on these runs (CasSetup) of one algorithm, as
 * they were used. One that they worked out differently is given as a range. */
char *cas_describe_settings(const GPtrArray *setups);
