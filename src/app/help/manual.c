#include "app/help/manual.h"

#include "core/places.h"

#include <string.h>

#define README "README.md"
#define CONTENTS "docs/README.md"
#define HEADING_SCORE 20
#define PHRASE_SCORE 5

char *cas_manual_folder(void) {
  return cas_place_of("help", CAS_DATA_DIR "/" GETTEXT_PACKAGE "/help");
}

void cas_manual_free(CasManual *manual) {
  g_free(manual->folder);
  g_ptr_array_unref(manual->pages);
  g_free(manual);
}

static const CasManualPage *find_page(const CasManual *manual, const char *path) {
  for (guint i = 0; i < manual->pages->len; i++)
    if (g_str_equal(((CasManualPage *)manual->pages->pdata[i])->path, path))
      return manual->pages->pdata[i];
  return NULL;
}

static CasManualPage *read_page(const CasManual *manual, const char *path, GError **error) {
  g_autofree char *file = g_build_filename(manual->folder, path, NULL);
  g_autofree char *text = NULL;
  return g_file_get_contents(file, &text, NULL, error) ? cas_markdown_parse(path, text) : NULL;
}

/* Whatever is no page, or is there already, is passed over. */
static void add_page(CasManual *manual, const char *path) {
  gboolean is_new = g_str_has_suffix(path, ".md") && !find_page(manual, path);
  CasManualPage *page = is_new ? read_page(manual, path, NULL) : NULL;
  if (page)
    g_ptr_array_add(manual->pages, page);
}

CasManual *cas_manual_load(const char *folder, GError **error) {
  g_autoptr(CasManual) manual = g_new(CasManual, 1);
  *manual = (CasManual){g_strdup(folder), g_ptr_array_new_with_free_func(cas_manual_page_free)};
  CasManualPage *contents = read_page(manual, CONTENTS, error);
  if (!contents)
    return NULL;
  add_page(manual, CAS_FIRST_HELP_PAGE);
  for (guint i = 0; i < contents->links->len; i++)
    add_page(manual, contents->links->pdata[i]);
  add_page(manual, README);
  g_ptr_array_add(manual->pages, contents);
  return g_steal_pointer(&manual);
}

CasManualPlace cas_manual_resolve(const CasManual *manual, const char *link) {
  g_auto(GStrv) parts = g_strsplit(link, "#", 2);
  const CasManualPage *page = parts[0] ? find_page(manual, parts[0]) : NULL;
  if (!page || !parts[1])
    return (CasManualPlace){page, 0};
  for (guint i = 0; i < page->blocks->len; i++) {
    const CasBlock *block = page->blocks->pdata[i];
    if (block->kind == CAS_BLOCK_HEADING && g_strcmp0(block->target, parts[1]) == 0)
      return (CasManualPlace){page, i};
  }
  return (CasManualPlace){0};
}

/* Scores the section that starts at `hit`'s block, and returns the block after it. */
static guint score_section(CasManualHit *hit, const char *phrase, char **words) {
  const GPtrArray *blocks = hit->place.page->blocks;
  g_autoptr(GString) all = g_string_new(NULL);
  int best = 0;
  guint i = hit->place.block;
  for (guint first = i; i < blocks->len; i++) {
    const CasBlock *block = blocks->pdata[i];
    if (i > first && block->kind == CAS_BLOCK_HEADING)
      break;
    g_autofree char *text = g_utf8_casefold(block->text->str, -1);
    int score = strstr(text, phrase) ? PHRASE_SCORE : 0;
    for (char **word = words; *word; word++)
      score += **word && strstr(text, *word);
    score *= block->kind == CAS_BLOCK_HEADING ? HEADING_SCORE : 1;
    hit->score += score;
    hit->place.block = score > best ? i : hit->place.block;
    best = MAX(best, score);
    g_string_append_printf(all, "%s\n", text);
  }
  for (char **word = words; *word; word++)
    hit->score = strstr(all->str, *word) ? hit->score : 0;
  return i;
}

static int best_first(gconstpointer a, gconstpointer b) {
  return ((const CasManualHit *)b)->score - ((const CasManualHit *)a)->score;
}

GArray *cas_manual_search(const CasManual *manual, const char *query) {
  GArray *hits = g_array_new(FALSE, FALSE, sizeof(CasManualHit));
  g_autofree char *phrase = g_strstrip(g_utf8_casefold(query, -1));
  g_auto(GStrv) words = g_strsplit(phrase, " ", -1);
  for (guint p = 0; *phrase && p < manual->pages->len; p++) {
    const CasManualPage *page = manual->pages->pdata[p];
    for (guint block = 0; block < page->blocks->len;) {
      CasManualHit hit = {{page, block}, page->blocks->pdata[block], 0};
      block = score_section(&hit, phrase, words);
      if (hit.score > 0)
        g_array_append_val(hits, hit);
    }
  }
  g_array_sort(hits, best_first);
  return hits;
}
