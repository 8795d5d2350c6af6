#include "data/conventions.h"

static const char *const forms[] = {"unknown", "number", "duration", "date", NULL};
static const char *const date_orders[] = {"unknown", "day-first", "month-first", "year-first",
                                          NULL};

CasConventions cas_conventions_copy(const CasConventions *conventions) {
  CasConventions copy = *conventions;
  copy.encoding = g_strdup(copy.encoding);
  copy.missing = g_strdupv(copy.missing);
  copy.not_missing = g_strdupv(copy.not_missing);
  return copy;
}

void cas_conventions_clear(CasConventions *conventions) {
  g_free(conventions->encoding);
  g_strfreev(conventions->missing);
  g_strfreev(conventions->not_missing);
  *conventions = (CasConventions){0};
}

CasNotation cas_notation_copy(const CasNotation *notation) {
  CasNotation copy = *notation;
  copy.unit = g_strdup(copy.unit);
  return copy;
}

void cas_notation_clear(CasNotation *notation) {
  g_free(notation->unit);
  *notation = (CasNotation){0};
}

static void write_text(JsonBuilder *json, const char *name, const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  if (valid)
    cas_json_add_text(json, name, valid);
}

static void write_mark(JsonBuilder *json, const char *name, char mark) {
  if (mark > 0)
    cas_json_add_text(json, name, (char[]){mark, '\0'});
}

static void write_list(JsonBuilder *json, const char *name, GStrv texts) {
  if (!texts || !*texts)
    return;
  cas_json_begin_array(json, name);
  for (; *texts; texts++)
    write_text(json, NULL, *texts);
  json_builder_end_array(json);
}

static char *read_text(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? g_strdup(cas_json_text(json, object, name)) : NULL;
}

static char read_decimal_mark(CasJsonReader *json, JsonObject *object) {
  if (!cas_json_has(object, "decimal_mark"))
    return 0;
  return ".,"[cas_json_choice(json, object, "decimal_mark", (const char *[]){".", ",", NULL})];
}

static GStrv read_list(CasJsonReader *json, JsonObject *object, const char *name) {
  if (!cas_json_has(object, name))
    return NULL;
  g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
  for (int i = 0; i < cas_json_length(json, object, name); i++)
    g_strv_builder_add(texts, cas_json_text_item(json, object, name, i));
  return g_strv_builder_end(texts);
}

void cas_conventions_write(const CasConventions *conventions, JsonBuilder *json) {
  write_text(json, "text_encoding", conventions->encoding);
  write_mark(json, "separator", conventions->separator);
  write_mark(json, "decimal_mark", conventions->decimal_mark);
  write_list(json, "missing", conventions->missing);
  write_list(json, "not_missing", conventions->not_missing);
  if (conventions->has_subheader)
    cas_json_add_int(json, "has_subheader", 1);
}

CasConventions cas_conventions_read(CasJsonReader *json, JsonObject *object) {
  CasConventions conventions = {.encoding = read_text(json, object, "text_encoding"),
                                .decimal_mark = read_decimal_mark(json, object),
                                .missing = read_list(json, object, "missing"),
                                .not_missing = read_list(json, object, "not_missing")};
  if (cas_json_has(object, "separator"))
    conventions.separator = *cas_json_text(json, object, "separator");
  if (cas_json_has(object, "has_subheader"))
    conventions.has_subheader = cas_json_int(json, object, "has_subheader", 0, 1);
  return conventions;
}

void cas_notation_write(const CasNotation *notation, JsonBuilder *json) {
  if (notation->form != CAS_FORM_UNKNOWN)
    cas_json_add_text(json, "form", forms[notation->form]);
  write_text(json, "unit", notation->unit);
  write_mark(json, "decimal_mark", notation->decimal_mark);
  if (notation->date_order != CAS_DATE_ORDER_GUESS)
    cas_json_add_text(json, "date_order", date_orders[notation->date_order]);
  if (notation->counts_minutes)
    cas_json_add_int(json, "counts_minutes", 1);
}

CasNotation cas_notation_read(CasJsonReader *json, JsonObject *object) {
  CasNotation notation = {.unit = read_text(json, object, "unit"),
                          .decimal_mark = read_decimal_mark(json, object)};
  if (cas_json_has(object, "form"))
    notation.form = cas_json_choice(json, object, "form", forms);
  if (cas_json_has(object, "date_order"))
    notation.date_order = cas_json_choice(json, object, "date_order", date_orders);
  if (cas_json_has(object, "counts_minutes"))
    notation.counts_minutes = cas_json_int(json, object, "counts_minutes", 0, 1);
  return notation;
}
