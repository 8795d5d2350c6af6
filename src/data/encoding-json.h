#pragma once

/* An encoding as members of a JSON object, as docs/file-formats.md describes. */

#include "core/json.h"
#include "data/encoding.h"

void cas_encoding_write(const CasEncoding *encoding, JsonBuilder *json);

/* From any version of the format. If the reader notes a bad member, the result is only to be freed.
 */
CasEncoding *cas_encoding_read(CasJsonReader *json, JsonObject *object, int version);
