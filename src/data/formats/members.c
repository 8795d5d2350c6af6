#include "data/formats/members.h"

#include "core/error.h"
#include "core/file.h"
#include "data/formats/readers.h"

#include <string.h>

#define MAX_FILES 100000

/* What systems and editors leave behind, and what comes with data but is none. */
#define LITTER "(^|/)(__MACOSX/|\\.[^./]|~\\$|Thumbs\\.db$|desktop\\.ini$)"
#define PAPERS                                                                                     \
  "(^|/)(read[-_ ]?me|licen[cs]e|copying|citation|changelog)([^a-z/][^/]*)?$|"                     \
  "(^|/)(index|notes?|about|info|description)(\\.txt)?$|\\.(names|info|md|pdf|docx?|html?)$"

typedef enum { PAPER, UNKNOWN, TEXT, TABLE, N_KINDS } Kind;

typedef struct {
  char *names[CAS_MAX_QUOTED_NAMES];
  guint count;
  int first; /* its place among all the files */
} Group;

typedef struct {
  Group groups[N_KINDS];
  Group all;
  guint n_pictures;
} Survey;

static void clear_group(Group *group) {
  for (int i = 0; i < CAS_MAX_QUOTED_NAMES; i++)
    g_free(group->names[i]);
}

static void clear_survey(Survey *survey) {
  for (int kind = 0; kind < N_KINDS; kind++)
    clear_group(&survey->groups[kind]);
  clear_group(&survey->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, clear_survey)

static void add_to_group(Group *group, const char *path, int place) {
  if (group->count == 0)
    group->first = place;
  if (group->count < CAS_MAX_QUOTED_NAMES)
    group->names[group->count] = g_strdup(path);
  group->count++;
}

static Kind kind_of(const char *path, const GRegex *papers) {
  const char *slash = strrchr(path, '/');
  gboolean is_text = cas_file_has_extension(path, ".txt") || !strchr(slash ? slash : path, '.');
  if (!is_text && cas_is_table_name(path))
    return TABLE;
  if (g_regex_match(papers, path, 0, NULL))
    return PAPER;
  return is_text ? TEXT : UNKNOWN;
}

/* From the file in hand, `first`, to the end. */
static gboolean survey_files(CasArchive *archive, const char *first, Survey *survey,
                             GError **error) {
  g_autoptr(GRegex) litter = g_regex_new(LITTER, G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GRegex) papers = g_regex_new(PAPERS, G_REGEX_CASELESS, 0, NULL);
  g_autofree char *path = g_strdup(first);
  for (int place = 0; path; place++) {
    if (place == MAX_FILES)
      return cas_fail(error, CAS_ERROR_DATA, _("The archive is past the limit of %d files."),
                      MAX_FILES);
    if (!g_regex_match(litter, path, 0, NULL)) {
      survey->n_pictures += cas_is_picture_name(path);
      add_to_group(&survey->groups[kind_of(path, papers)], path, place);
      add_to_group(&survey->all, path, place);
    }
    g_free(path);
    if (!cas_archive_next(archive, &path, error))
      return FALSE;
  }
  return TRUE;
}

/* The place of the one file that is likeliest to be a table; -1 if there is no such. */
static int choose_file(const CasReading *reading, const Survey *survey, GError **error) {
  int kind = TABLE;
  while (kind > PAPER && survey->groups[kind].count == 0)
    kind--;
  const Group *group = &survey->groups[kind];
  g_autofree char *all = cas_quote_names(survey->all.names, survey->all.count);
  if (kind > PAPER && group->count == 1) {
    if (reading->table && survey->all.count > 1)
      cas_table_remark(reading->table, _("“%s” was read; the archive holds %s."), group->names[0],
                       all);
    return group->first;
  }
  g_autofree char *tables = cas_quote_names(group->names, group->count);
  if (survey->all.count == 0)
    cas_error_set(error, CAS_ERROR_DATA, _("The archive is empty or damaged."));
  else if (2 * survey->n_pictures > survey->all.count)
    cas_error_set(error, CAS_ERROR_DATA,
                  _("The archive holds pictures. Unpack it, and open the folder."));
  else if (kind < TEXT)
    cas_error_set(error, CAS_ERROR_DATA, _("The archive holds no table, but only %s."), all);
  else
    cas_error_set(error, CAS_ERROR_DATA,
                  _("The archive holds several tables: %s. Unpack it, and open one of them."),
                  tables);
  return -1;
}

CasArchive *cas_archive_open_table(const CasReading *reading, char **name, GError **error) {
  g_autoptr(CasArchive) archive = cas_archive_open(reading, error);
  g_autofree char *path = NULL;
  if (!archive || !cas_archive_next(archive, &path, error))
    return NULL;
  if (path && !*path) {
    *name = cas_file_stem(reading->path);
    return g_steal_pointer(&archive);
  }
  g_auto(Survey) survey = {0};
  int place =
      survey_files(archive, path, &survey, error) ? choose_file(reading, &survey, error) : -1;
  if (place < 0)
    return NULL;
  g_object_unref(archive);
  archive = cas_archive_open(reading, error);
  for (; archive && place >= 0; place--) {
    g_free(path);
    if (!cas_archive_next(archive, &path, error))
      return NULL;
  }
  if (archive)
    *name = g_strdup(path ? path : "");
  return g_steal_pointer(&archive);
}
