#include "data/typing/labels.h"

#include "data/cell.h"
#include "data/names.h"
#include "data/picture-format.h"

#include <math.h>
#include <string.h>

/* Up to this share of the rows, the rarer spellings of letters pass for slips. */
#define MAX_SLIPS 0.15
#define MIN_HABIT 5
#define MAX_SORTED_WORDS 100000

typedef struct {
  CasWord *word;
  char *tidy, *loose;
  double number; /* infinite for a word that is none, so that codes sort by value and come first */
} Spelling;

char *cas_label_tidy(const char *text) {
  char *tidy = g_str_is_ascii(text) ? g_strdup(text) : g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
  char *end = tidy;
  for (const char *c = tidy, *next = NULL; *c; c = next) {
    next = g_utf8_next_char(c);
    if (!g_unichar_isspace(g_utf8_get_char(c)))
      end = (char *)memmove(end, c, next - c) + (next - c);
    else if (end > tidy && end[-1] != ' ')
      *end++ = ' ';
  }
  *end = '\0';
  return g_strchomp(tidy);
}

char *cas_label_loosen(const char *text) {
  char *key = cas_label_key(text);
  gsize length = strlen(key);
  if (length > 1 && key[length - 1] == '.' && key[length - 2] != '.')
    key[length - 1] = '\0';
  return key;
}

static void clear_spelling(gpointer data) {
  g_free(((Spelling *)data)->tidy);
  g_free(((Spelling *)data)->loose);
}

static int compare_keys(const Spelling *first, const Spelling *second) {
  if (first->number != second->number)
    return first->number < second->number ? -1 : 1;
  return strcmp(first->loose, second->loose);
}

/* Of several spellings of one label, the commonest comes first and names it. */
static int commonest_first(gconstpointer a, gconstpointer b) {
  const Spelling *first = a;
  const Spelling *second = b;
  int order = compare_keys(first, second);
  order = order != 0 ? order : second->word->count - first->word->count;
  return order != 0 ? order : strcmp(first->tidy, second->tidy);
}

static int alphabetical(gconstpointer a, gconstpointer b) {
  int order = compare_keys(a, b);
  return order != 0 ? order : strcmp(((const Spelling *)a)->tidy, ((const Spelling *)b)->tidy);
}

typedef enum {
  WORD,   /* case means nothing: yes, YES */
  LETTER, /* it may: a, A */
  SYMBOL, /* it does: Aa, AaBb, mW */
} Kind;

static Kind kind_of(const char *text) {
  gunichar letters[2] = {0};
  int count = 0;
  gboolean paired = TRUE;
  gboolean alike = TRUE;
  for (const char *c = text; *c; c = g_utf8_next_char(c)) {
    gunichar letter = g_utf8_get_char(c);
    if (!g_unichar_isalpha(letter))
      continue;
    gboolean repeats = g_unichar_tolower(letter) == g_unichar_tolower(letters[(count + 1) % 2]);
    paired &= count % 2 == 0 || repeats;
    alike &= count == 0 || repeats;
    letters[count++ % 2] = letter;
  }
  if (count < 2)
    return count == 1 ? LETTER : WORD;
  gboolean has_prefix =
      count == 2 && g_unichar_islower(letters[0]) && g_unichar_isupper(letters[1]);
  return alike || (paired && count % 2 == 0) || has_prefix ? SYMBOL : WORD;
}

/* Columns of letters that people type in either case. */
static gboolean are_initials(const GArray *spellings) {
  static const char *const sets[] = {"ynu", "mfuod", "tf", "x", "lr"};
  for (gsize s = 0; s < G_N_ELEMENTS(sets); s++) {
    gboolean fits = TRUE;
    gboolean has_letter = FALSE;
    for (guint i = 0; fits && i < spellings->len; i++) {
      const char *key = g_array_index(spellings, Spelling, i).loose;
      fits = strlen(key) > 1 || strchr(sets[s], *key);
      has_letter |= strlen(key) == 1;
    }
    if (fits && has_letter)
      return TRUE;
  }
  return FALSE;
}

/* Of two spellings of one label. */
static Kind kind_of_pair(const char *first, const char *second, gboolean all_short) {
  /* File names that differ in case are different files. */
  if (cas_is_picture_name(second))
    return SYMBOL;
  /* They differ only by a dot. */
  if (g_str_has_prefix(first, second) || g_str_has_prefix(second, first))
    return WORD;
  Kind kind = MAX(kind_of(first), kind_of(second));
  /* Co and CO are two substances, though No and NO are one answer. */
  return kind == WORD && all_short && g_ascii_isupper(*first) && g_ascii_isupper(*second) ? LETTER
                                                                                          : kind;
}

/* Case means something in a whole column or nowhere in it. */
static CasSpellings judge_spellings(const GArray *spellings) {
  const Spelling *all = (const Spelling *)spellings->data;
  CasSpellings examples[SYMBOL + 1] = {0};
  int n_rows = 0;
  int n_slips = 0;
  int n_keys = 0;
  gboolean has_rival = FALSE; /* a spelling that is too frequent beside its own kind for a slip */
  gboolean all_short = TRUE;
  for (guint i = 0; i < spellings->len; i++)
    all_short &= strlen(all[i].loose) <= 2 && !cas_word_is_in(all[i].loose, " ja si ok ");
  for (guint i = 0, head = 0; i < spellings->len; i++) {
    n_rows += all[i].word->count;
    head = compare_keys(&all[head], &all[i]) == 0 ? head : i;
    n_keys += head == i;
    if (g_str_equal(all[head].tidy, all[i].tidy))
      continue;
    Kind kind = kind_of_pair(all[head].tidy, all[i].tidy, all_short);
    int count = kind == LETTER ? all[i].word->count : 0;
    n_slips += count;
    has_rival |= count >= MIN_HABIT && 2 * count > all[head].word->count;
    if (!examples[kind].kept)
      examples[kind] = (CasSpellings){all[head].word->text, all[i].word->text, kind == WORD};
  }
  /* Where words vary in case as well, whoever typed the column did not mind it. */
  if (examples[SYMBOL].kept || examples[WORD].kept)
    return examples[examples[SYMBOL].kept ? SYMBOL : WORD];
  examples[LETTER].merged =
      are_initials(spellings) || (n_keys > 1 && !has_rival && n_slips <= MAX_SLIPS * n_rows);
  return examples[LETTER];
}

/* So many texts are no labels, and sorting them would take longer than all the reading. */
static void keep_each_word(CasWords *words, GPtrArray *labels) {
  for (CasWord *word = words->items; word < words->items + words->count; word++) {
    word->is_stray = FALSE;
    word->value = word->is_gap ? NAN : (double)labels->len;
    if (!word->is_gap)
      g_ptr_array_add(labels, g_strdup(word->text));
  }
}

CasSpellings cas_labels_from_words(CasWords *words, GPtrArray *labels) {
  if (words->count > MAX_SORTED_WORDS) {
    keep_each_word(words, labels);
    return (CasSpellings){0};
  }
  g_autoptr(GArray) spellings = g_array_new(FALSE, FALSE, sizeof(Spelling));
  g_array_set_clear_func(spellings, clear_spelling);
  for (int i = 0; i < words->count; i++) {
    CasWord *word = &words->items[i];
    word->value = NAN;
    word->is_stray = FALSE;
    if (word->is_gap)
      continue;
    Spelling spelling = {word, cas_label_tidy(word->text), cas_label_loosen(word->text), INFINITY};
    cas_cell_number(spelling.loose, '.', &spelling.number);
    g_array_append_val(spellings, spelling);
  }
  g_array_sort(spellings, commonest_first);
  CasSpellings example = judge_spellings(spellings);
  if (example.kept && !example.merged)
    g_array_sort(spellings, alphabetical);
  const Spelling *all = (const Spelling *)spellings->data;
  for (guint i = 0; i < spellings->len; i++) {
    const char *text = all[i].word->text;
    if (i == 0 || compare_keys(&all[i - 1], &all[i]) != 0 ||
        (!example.merged && !g_str_equal(all[i - 1].tidy, all[i].tidy)))
      g_ptr_array_add(labels, g_str_is_ascii(text) ? g_strdup(text)
                                                   : g_utf8_normalize(text, -1, G_NORMALIZE_NFC));
    all[i].word->value = labels->len - 1;
  }
  return example;
}
