#pragma once

/* Short forms over JSON-GLib. */

#include <json-glib/json-glib.h>

/* Each adds a member, or with a NULL name an array element. */
void cas_json_add_text(JsonBuilder *builder, const char *name, const char *text);
void cas_json_add_int(JsonBuilder *builder, const char *name, gint64 value);
void cas_json_add_flag(JsonBuilder *builder, const char *name, gboolean value);
/* JSON has no NaN or infinity; they become null. */
void cas_json_add_real(JsonBuilder *builder, const char *name, double value);
void cas_json_add_texts(JsonBuilder *builder, const char *name, const GPtrArray *texts);
void cas_json_begin_object(JsonBuilder *builder, const char *name);
void cas_json_begin_array(JsonBuilder *builder, const char *name);

char *cas_json_to_text(JsonBuilder *builder, gboolean pretty);

/* Parses untrusted text. Its root is then for cas_json_root(), which gives NULL unless it is an
 * object. */
JsonParser *cas_json_parse(GBytes *text, GError **error);
JsonObject *cas_json_root(JsonParser *parser);

/* Reads members of untrusted JSON. One that is absent, of another type or out of range is noted in
 * `bad_member` and read as a harmless value, so that a reader checks once, at its end. */
typedef struct {
  const char *bad_member;
} CasJsonReader;

void cas_json_reject(CasJsonReader *reader, const char *name);

static inline void cas_json_require(CasJsonReader *reader, gboolean condition, const char *name) {
  if (!condition)
    cas_json_reject(reader, name);
}

/* These two may give NULL, which all of these accept as an object. */
JsonObject *cas_json_object(CasJsonReader *reader, JsonObject *object, const char *name);
JsonObject *cas_json_item(CasJsonReader *reader, JsonObject *object, const char *name, int index);

int cas_json_length(CasJsonReader *reader, JsonObject *object, const char *name);
gboolean cas_json_has(JsonObject *object, const char *name);
const char *cas_json_text(CasJsonReader *reader, JsonObject *object, const char *name);
const char *cas_json_text_item(CasJsonReader *reader, JsonObject *object, const char *name,
                               int index);
int cas_json_int(CasJsonReader *reader, JsonObject *object, const char *name, int min, int max);
/* null reads as NaN. */
double cas_json_real(CasJsonReader *reader, JsonObject *object, const char *name);
double cas_json_real_item(CasJsonReader *reader, JsonObject *object, const char *name, int index);
/* The index of the text in a NULL-terminated list. */
int cas_json_choice(CasJsonReader *reader, JsonObject *object, const char *name,
                    const char *const *choices);
