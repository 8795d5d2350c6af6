#pragma once

/* A score in words and in JSON, the same after training and after prediction. */

#include "core/json.h"
#include "data/encoding.h"
#include "network/metrics.h"
#include "network/score.h"

/* As cas_text_table_add_number() takes them. */
int cas_error_decimals(CasTask task, double error);

/* Such as "12.50%" or "0.3127". */
char *cas_format_error(CasTask task, double error);

/* Such as "95% interval 8.10% to 18.70% · baseline 38.20% (always “no”)", as far as those are
 * known; NULL if neither is. `answers` are a model's baseline, or NULL. */
char *cas_score_describe(const CasScore *score, const CasEncoding *encoding, const GArray *answers);

/* Short enough for a caption: "Error 12.5% (95%: 3.5–36.0), baseline 37.5%". */
char *cas_score_summarise(const CasScore *score, CasTask task);

/* A sentence where a constant answer does, or may do, as well; otherwise NULL. `r2` may be NaN. */
const char *cas_score_doubt(const CasScore *score, CasTask task, double r2);

/* The same for a model with a threshold, which gives up some accuracy for its goal. */
const char *cas_threshold_doubt(const CasScore *score);

/* A sentence on the classes (int) that are never predicted; NULL if there are none. */
char *cas_describe_unpredicted(const CasEncoding *encoding, const GArray *classes);

/* A sentence on the classes that none of the counted rows has; NULL if there are none. */
char *cas_describe_unscored(const CasEncoding *encoding, const CasClassCount *counts);

/* Add members to a --json object: the interval and the baseline, and with the second also balanced
 * accuracy. */
void cas_score_write_context(const CasScore *score, CasTask task, JsonBuilder *json);
void cas_score_write(const CasScore *score, CasTask task, JsonBuilder *json);
