#include "core/json.h"

#include "core/error.h"

#include <math.h>

static JsonBuilder *named(JsonBuilder *builder, const char *name) {
  return name ? json_builder_set_member_name(builder, name) : builder;
}

void cas_json_add_text(JsonBuilder *builder, const char *name, const char *text) {
  if (text)
    json_builder_add_string_value(named(builder, name), text);
  else
    json_builder_add_null_value(named(builder, name));
}

void cas_json_add_int(JsonBuilder *builder, const char *name, gint64 value) {
  json_builder_add_int_value(named(builder, name), value);
}

void cas_json_add_flag(JsonBuilder *builder, const char *name, gboolean value) {
  json_builder_add_boolean_value(named(builder, name), value);
}

void cas_json_add_real(JsonBuilder *builder, const char *name, double value) {
  if (isfinite(value))
    json_builder_add_double_value(named(builder, name), value);
  else
    json_builder_add_null_value(named(builder, name));
}

void cas_json_add_texts(JsonBuilder *builder, const char *name, const GPtrArray *texts) {
  cas_json_begin_array(builder, name);
  for (guint i = 0; i < texts->len; i++)
    cas_json_add_text(builder, NULL, texts->pdata[i]);
  json_builder_end_array(builder);
}

void cas_json_begin_object(JsonBuilder *builder, const char *name) {
  json_builder_begin_object(named(builder, name));
}

void cas_json_begin_array(JsonBuilder *builder, const char *name) {
  json_builder_begin_array(named(builder, name));
}

char *cas_json_to_text(JsonBuilder *builder, gboolean pretty) {
  g_autoptr(JsonNode) root = json_builder_get_root(builder);
  return json_to_string(root, pretty);
}

/* JSON-GLib recurses without a limit. It also takes comments and single quotes, in which a bracket
 * could hide from this count. */
static gboolean is_plain_and_shallow(const char *text, gsize size) {
  const int max_depth = 32;
  int depth = 0;
  gboolean in_string = FALSE;
  for (gsize i = 0; i < size && depth >= 0 && depth <= max_depth; i++)
    if (text[i] == '"')
      in_string = !in_string;
    else if (in_string)
      i += text[i] == '\\';
    else if (strchr("'/#", text[i]))
      return FALSE;
    else
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
  return size > 0 && depth == 0;
}

JsonParser *cas_json_parse(GBytes *text, GError **error) {
  gsize size = 0;
  const char *start = g_bytes_get_data(text, &size);
  /* An immutable parser aborts on some texts in JSON-GLib 1.10. */
  g_autoptr(JsonParser) parser = json_parser_new();
  if (is_plain_and_shallow(start, size) &&
      json_parser_load_from_data(parser, start, (gssize)size, NULL))
    return g_steal_pointer(&parser);
  cas_error_set(error, CAS_ERROR_RUN_FILE, _("its JSON cannot be read"));
  return NULL;
}

JsonObject *cas_json_root(JsonParser *parser) {
  JsonNode *node = json_parser_get_root(parser);
  return node && JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
}

void cas_json_reject(CasJsonReader *reader, const char *name) {
  if (!reader->bad_member)
    reader->bad_member = name;
}

static JsonNode *member(JsonObject *object, const char *name) {
  return object ? json_object_get_member(object, name) : NULL;
}

static JsonNode *expect(CasJsonReader *reader, JsonNode *node, const char *name, GType type) {
  if (node && json_node_get_value_type(node) == type)
    return node;
  cas_json_reject(reader, name);
  return NULL;
}

static JsonNode *element(CasJsonReader *reader, JsonObject *object, const char *name, int index) {
  if (index >= cas_json_length(reader, object, name))
    return NULL;
  return json_array_get_element(json_object_get_array_member(object, name), index);
}

JsonObject *cas_json_object(CasJsonReader *reader, JsonObject *object, const char *name) {
  JsonNode *node = expect(reader, member(object, name), name, JSON_TYPE_OBJECT);
  return node ? json_node_get_object(node) : NULL;
}

JsonObject *cas_json_item(CasJsonReader *reader, JsonObject *object, const char *name, int index) {
  JsonNode *node = expect(reader, element(reader, object, name, index), name, JSON_TYPE_OBJECT);
  return node ? json_node_get_object(node) : NULL;
}

int cas_json_length(CasJsonReader *reader, JsonObject *object, const char *name) {
  JsonNode *node = expect(reader, member(object, name), name, JSON_TYPE_ARRAY);
  return node ? (int)json_array_get_length(json_node_get_array(node)) : 0;
}

gboolean cas_json_has(JsonObject *object, const char *name) {
  JsonNode *node = member(object, name);
  return node && !JSON_NODE_HOLDS_NULL(node);
}

static const char *text_of(CasJsonReader *reader, JsonNode *node, const char *name) {
  if (expect(reader, node, name, G_TYPE_STRING) &&
      g_utf8_validate(json_node_get_string(node), -1, NULL))
    return json_node_get_string(node);
  cas_json_reject(reader, name);
  return "";
}

const char *cas_json_text(CasJsonReader *reader, JsonObject *object, const char *name) {
  return text_of(reader, member(object, name), name);
}

const char *cas_json_text_item(CasJsonReader *reader, JsonObject *object, const char *name,
                               int index) {
  return text_of(reader, element(reader, object, name, index), name);
}

int cas_json_int(CasJsonReader *reader, JsonObject *object, const char *name, int min, int max) {
  JsonNode *node = expect(reader, member(object, name), name, G_TYPE_INT64);
  if (node && json_node_get_int(node) >= min && json_node_get_int(node) <= max)
    return (int)json_node_get_int(node);
  cas_json_reject(reader, name);
  return min;
}

static double real_of(CasJsonReader *reader, JsonNode *node, const char *name) {
  if (node && JSON_NODE_HOLDS_NULL(node))
    return NAN;
  gboolean whole = node && json_node_get_value_type(node) == G_TYPE_INT64;
  return whole || expect(reader, node, name, G_TYPE_DOUBLE) ? json_node_get_double(node) : 0;
}

double cas_json_real(CasJsonReader *reader, JsonObject *object, const char *name) {
  return real_of(reader, member(object, name), name);
}

double cas_json_real_item(CasJsonReader *reader, JsonObject *object, const char *name, int index) {
  return real_of(reader, element(reader, object, name, index), name);
}

int cas_json_choice(CasJsonReader *reader, JsonObject *object, const char *name,
                    const char *const *choices) {
  const char *text = cas_json_text(reader, object, name);
  for (int i = 0; choices[i]; i++)
    if (g_str_equal(choices[i], text))
      return i;
  cas_json_reject(reader, name);
  return 0;
}
