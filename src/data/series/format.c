/* A format's life, and its saved form. */
#include "data/series/series.h"

static const char *const parts[] = {"time", "quarter", "month", "week", "day", "hour", "minute"};
static const char *const groups[] = {"group", "second_group", "third_group"};
static const char *const codes[] = {"steps",   "dates",        "years",   "quarters",
                                    "months",  "point-months", "weeks",   "digits",
                                    "seconds", "milliseconds", "serials", NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(parts) == CAS_N_TIME_PARTS);
G_STATIC_ASSERT(G_N_ELEMENTS(groups) == CAS_MAX_GROUP_COLUMNS);

CasSeriesFormat *cas_series_format_new(void) {
  return g_atomic_rc_box_new0(CasSeriesFormat);
}

CasSeriesFormat *cas_series_format_ref(CasSeriesFormat *format) {
  return g_atomic_rc_box_acquire(format);
}

static void clear_columns(CasSeriesColumn *columns, int count) {
  for (int i = 0; i < count; i++) {
    g_free(columns[i].name);
    cas_notation_clear(&columns[i].notation);
    g_clear_pointer(&columns[i].categories, g_ptr_array_unref);
  }
}

static void clear_format(gpointer data) {
  CasSeriesFormat *format = data;
  clear_columns(&format->target, 1);
  clear_columns(format->time, CAS_N_TIME_PARTS);
  clear_columns(format->groups, CAS_MAX_GROUP_COLUMNS);
  clear_columns(format->others, format->n_others);
  g_free(format->others);
  cas_conventions_clear(&format->conventions);
}

void cas_series_format_unref(CasSeriesFormat *format) {
  g_atomic_rc_box_release_full(format, clear_format);
}

static void write_column(JsonBuilder *json, const char *member, const CasSeriesColumn *column) {
  if (!column->name)
    return;
  cas_json_begin_object(json, member);
  cas_json_add_text(json, "name", column->name);
  cas_notation_write(&column->notation, json);
  if (column->categories && column->categories->len > 0)
    cas_json_add_texts(json, "categories", column->categories);
  if (column->is_known_ahead)
    cas_json_add_int(json, "known_ahead", 1);
  json_builder_end_object(json);
}

void cas_series_format_write(const CasSeriesFormat *format, JsonBuilder *json) {
  cas_json_begin_object(json, "clock");
  cas_clock_write(&format->clock, json);
  json_builder_end_object(json);
  write_column(json, "target", &format->target);
  for (int part = 0; part < CAS_N_TIME_PARTS; part++)
    write_column(json, parts[part], &format->time[part]);
  cas_json_add_text(json, "time_code", codes[format->time_code]);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS; g++)
    write_column(json, groups[g], &format->groups[g]);
  cas_json_begin_array(json, "others");
  for (int o = 0; o < format->n_others; o++)
    write_column(json, NULL, &format->others[o]);
  json_builder_end_array(json);
  cas_conventions_write(&format->conventions, json);
  cas_json_add_int(json, "lacks_names", format->lacks_names);
}

static CasSeriesColumn read_column(CasJsonReader *json, JsonObject *object) {
  CasSeriesColumn column = {g_strdup(cas_json_text(json, object, "name")),
                            cas_notation_read(json, object), g_ptr_array_new_with_free_func(g_free),
                            cas_json_has(object, "known_ahead")};
  int count = cas_json_has(object, "categories") ? cas_json_length(json, object, "categories") : 0;
  cas_json_require(json, count <= CAS_MAX_CATEGORIES, "categories");
  for (int i = 0; i < count && !json->bad_member; i++)
    g_ptr_array_add(column.categories, g_strdup(cas_json_text_item(json, object, "categories", i)));
  return column;
}

static CasSeriesColumn read_if_there(CasJsonReader *json, JsonObject *object, const char *member) {
  return cas_json_has(object, member) ? read_column(json, cas_json_object(json, object, member))
                                      : (CasSeriesColumn){0};
}

CasSeriesFormat *cas_series_format_read(CasJsonReader *json, JsonObject *object) {
  CasSeriesFormat *format = cas_series_format_new();
  format->clock = cas_clock_read(json, cas_json_object(json, object, "clock"));
  format->target = read_column(json, cas_json_object(json, object, "target"));
  for (int part = 0; part < CAS_N_TIME_PARTS; part++)
    format->time[part] = read_if_there(json, object, parts[part]);
  format->time_code = cas_json_choice(json, object, "time_code", codes);
  for (int g = 0; g < CAS_MAX_GROUP_COLUMNS; g++)
    format->groups[g] = read_if_there(json, object, groups[g]);
  int count = cas_json_length(json, object, "others");
  cas_json_require(json, count <= CAS_MAX_COLUMNS, "others");
  format->n_others = json->bad_member ? 0 : count;
  format->others = g_new0(CasSeriesColumn, format->n_others + 1);
  for (int o = 0; o < format->n_others; o++)
    format->others[o] = read_column(json, cas_json_item(json, object, "others", o));
  format->conventions = cas_conventions_read(json, object);
  format->lacks_names = cas_json_int(json, object, "lacks_names", 0, 1);
  return format;
}
