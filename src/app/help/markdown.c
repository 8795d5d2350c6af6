#include "app/help/markdown.h"

#include <md4c.h>
#include <string.h>

typedef struct {
  CasManualPage *page;
  CasBlock *block; /* that text goes to; NULL between blocks */
  GArray *lists;   /* int: each open list's next number, or 0 */
  char *bullet;    /* for the next block */
  int row, column;
  int open_spans;
} Reader;

static void free_block(gpointer data) {
  CasBlock *block = data;
  g_string_free(block->markup, TRUE);
  g_string_free(block->text, TRUE);
  g_free(block->target);
  g_free(block->bullet);
  g_free(block);
}

void cas_manual_page_free(gpointer page) {
  CasManualPage *self = page;
  g_free(self->path);
  g_free(self->title);
  g_ptr_array_unref(self->blocks);
  g_ptr_array_unref(self->links);
  g_free(self);
}

static CasBlock *begin(Reader *reader, CasBlockKind kind) {
  CasBlock block = {kind, g_string_new(NULL), g_string_new(NULL), .level = (int)reader->lists->len,
                    .bullet = g_steal_pointer(&reader->bullet)};
  reader->block = g_memdup2(&block, sizeof block);
  g_ptr_array_add(reader->page->blocks, reader->block);
  return reader->block;
}

/* The items of a tight list have no paragraph of their own. */
static CasBlock *current(Reader *reader) {
  return reader->block ? reader->block : begin(reader, CAS_BLOCK_PARAGRAPH);
}

static gboolean has_anchor(const CasManualPage *page, const char *anchor) {
  for (guint i = 0; i < page->blocks->len; i++)
    if (g_strcmp0(((CasBlock *)page->blocks->pdata[i])->target, anchor) == 0)
      return TRUE;
  return FALSE;
}

static char *make_anchor(const CasManualPage *page, const char *heading) {
  GString *anchor = g_string_new(NULL);
  for (const char *at = heading; *at; at = g_utf8_next_char(at)) {
    gunichar letter = g_unichar_tolower(g_utf8_get_char(at));
    if (g_unichar_isalnum(letter) || letter == '-' || letter == '_' || letter == ' ')
      g_string_append_unichar(anchor, letter == ' ' ? '-' : letter);
  }
  gsize length = anchor->len;
  for (int number = 1; has_anchor(page, anchor->str); number++)
    g_string_append_printf(g_string_truncate(anchor, length), "-%d", number);
  return g_string_free(anchor, FALSE);
}

static void begin_cell(Reader *reader, MD_ALIGN align) {
  CasBlock *cell = begin(reader, CAS_BLOCK_CELL);
  cell->row = reader->row;
  cell->column = reader->column++;
  cell->align = align == MD_ALIGN_RIGHT ? 1 : align == MD_ALIGN_CENTER ? 0.5f : 0;
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data) {
  Reader *reader = data;
  reader->block = NULL;
  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_QUOTE) {
    int first = type == MD_BLOCK_OL ? (int)((MD_BLOCK_OL_DETAIL *)detail)->start : 0;
    g_array_append_val(reader->lists, first);
  } else if (type == MD_BLOCK_LI) {
    int *number = &g_array_index(reader->lists, int, reader->lists->len - 1);
    g_free(reader->bullet);
    reader->bullet = *number > 0 ? g_strdup_printf("%d.", (*number)++) : g_strdup("•");
  } else if (type == MD_BLOCK_H) {
    begin(reader, CAS_BLOCK_HEADING)->level = (int)((MD_BLOCK_H_DETAIL *)detail)->level;
  } else if (type == MD_BLOCK_CODE) {
    begin(reader, CAS_BLOCK_CODE);
  } else if (type == MD_BLOCK_TABLE) {
    reader->row = -1;
  } else if (type == MD_BLOCK_TR) {
    reader->row++;
    reader->column = 0;
  } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
    begin_cell(reader, ((MD_BLOCK_TD_DETAIL *)detail)->align);
  }
  return 0;
}

static int leave_block(MD_BLOCKTYPE type, G_GNUC_UNUSED void *detail, void *data) {
  Reader *reader = data;
  CasBlock *block = g_steal_pointer(&reader->block);
  if (type == MD_BLOCK_UL || type == MD_BLOCK_OL || type == MD_BLOCK_QUOTE)
    g_array_set_size(reader->lists, reader->lists->len - 1);
  if (type == MD_BLOCK_H && block)
    block->target = make_anchor(reader->page, block->text->str);
  if (type == MD_BLOCK_H && block && !reader->page->title)
    reader->page->title = g_strdup(block->text->str);
  if (type == MD_BLOCK_CODE && block && g_str_has_suffix(block->markup->str, "\n"))
    g_string_truncate(block->markup, block->markup->len - 1);
  return 0;
}

/* From the manual's folder, where the page has it from its own. */
static char *rebase(const Reader *reader, MD_ATTRIBUTE address) {
  g_autofree char *link = g_strndup(address.size ? address.text : "", address.size);
  if (g_uri_peek_scheme(link))
    return g_steal_pointer(&link);
  if (*link == '#')
    return g_strconcat(reader->page->path, link, NULL);
  g_autofree char *rooted = g_strconcat("/", reader->page->path, NULL);
  g_autofree char *folder = g_path_get_dirname(rooted);
  g_autofree char *whole = g_canonicalize_filename(link, folder);
  return g_strdup(whole + 1);
}

static const char *tag_of(MD_SPANTYPE type) {
  return type == MD_SPAN_EM       ? "i"
         : type == MD_SPAN_STRONG ? "b"
         : type == MD_SPAN_CODE   ? "tt"
         : type == MD_SPAN_A      ? "a"
                                  : "span";
}

/* An image is a block of its own; inside a heading or a span, its description stands in. */
static gboolean is_own_block(const Reader *reader, MD_SPANTYPE type) {
  return type == MD_SPAN_IMG && reader->open_spans == 0 &&
         (!reader->block ||
          (reader->block->kind != CAS_BLOCK_CELL && reader->block->kind != CAS_BLOCK_HEADING));
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data) {
  Reader *reader = data;
  if (is_own_block(reader, type)) {
    begin(reader, CAS_BLOCK_IMAGE)->target = rebase(reader, ((MD_SPAN_IMG_DETAIL *)detail)->src);
    return 0;
  }
  CasBlock *block = current(reader);
  reader->open_spans += type != MD_SPAN_IMG;
  if (type == MD_SPAN_IMG && block->kind == CAS_BLOCK_CELL && !block->target)
    block->target = rebase(reader, ((MD_SPAN_IMG_DETAIL *)detail)->src);
  if (type == MD_SPAN_A) {
    char *link = rebase(reader, ((MD_SPAN_A_DETAIL *)detail)->href);
    g_autofree char *tag = g_markup_printf_escaped("<a href=\"%s\">", link);
    g_string_append(block->markup, tag);
    g_ptr_array_add(reader->page->links, link);
  } else if (type != MD_SPAN_IMG) {
    g_string_append_printf(block->markup, "<%s>", tag_of(type));
  }
  return 0;
}

static int leave_span(MD_SPANTYPE type, G_GNUC_UNUSED void *detail, void *data) {
  Reader *reader = data;
  if (is_own_block(reader, type)) {
    reader->block = NULL;
  } else if (type != MD_SPAN_IMG) {
    reader->open_spans--;
    g_string_append_printf(current(reader)->markup, "</%s>", tag_of(type));
  }
  return 0;
}

static int add_text(MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data) {
  Reader *reader = data;
  if (type == MD_TEXT_SOFTBR && !reader->block)
    return 0;
  g_autofree char *plain = type == MD_TEXT_SOFTBR ? g_strdup(" ") : g_strndup(text, size);
  g_autofree char *markup = g_markup_escape_text(plain, -1);
  gboolean is_known_entity = type == MD_TEXT_ENTITY &&
                             g_regex_match_simple("^&(amp|lt|gt|quot|#[1-9]\\d\\d?);", plain, 0, 0);
  g_string_append(current(reader)->text, plain);
  g_string_append(current(reader)->markup, is_known_entity ? plain : markup);
  return 0;
}

CasManualPage *cas_markdown_parse(const char *path, const char *text) {
  CasManualPage page = {g_strdup(path), NULL, g_ptr_array_new_with_free_func(free_block),
                        g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GArray) lists = g_array_new(FALSE, FALSE, sizeof(int));
  Reader reader = {&page, .lists = lists};
  const MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                            .enter_block = enter_block,
                            .leave_block = leave_block,
                            .enter_span = enter_span,
                            .leave_span = leave_span,
                            .text = add_text};
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  md_parse(valid, strlen(valid), &parser, &reader);
  g_free(reader.bullet);
  if (!page.title)
    page.title = g_filename_display_basename(path);
  return g_memdup2(&page, sizeof page);
}
