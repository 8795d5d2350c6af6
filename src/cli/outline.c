#include "cli/outline.h"

#include "cli/reproduce.h"

static CasOutline *wanted;

CasOutline *cas_outline_wanted(void) {
  return wanted;
}

const char *cas_outline_word_at(const CasCommandEntry *command, int index) {
  return command->run == cas_command_reproduce ? cas_reproduce_paper_at(index) : NULL;
}

CasOutline *cas_outline_new(const CasCommandEntry *command, const char *word) {
  char *argv[] = {(char *)command->name, (char *)word, NULL};
  wanted = g_new0(CasOutline, 1);
  wanted->options = g_array_new(FALSE, FALSE, sizeof(GOptionEntry));
  command->run(word ? 2 : 1, argv, NULL);
  return g_steal_pointer(&wanted);
}

void cas_outline_free(CasOutline *outline) {
  g_free(outline->operands);
  g_free(outline->summary);
  g_free(outline->description);
  g_array_unref(outline->options);
  g_free(outline);
}
