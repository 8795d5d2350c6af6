/* libFuzzer's entry points. tests/fuzz/fuzz builds and starts this. */
#include "tests/fuzz/targets.h"

#include <locale.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const CasFuzzTarget *start(void) {
  (void)setlocale(LC_CTYPE, "C.UTF-8");
  g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  for (int i = 0; cas_fuzz_target_at(i); i++)
    if (g_strcmp0(cas_fuzz_target_at(i)->name, g_getenv("CASCADE_LAB_FUZZ")) == 0)
      return cas_fuzz_target_at(i);
  g_error("CASCADE_LAB_FUZZ names no target");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const CasFuzzTarget *target;
  target = target ? target : start();
  cas_fuzz(target, bytes, size, g_get_tmp_dir());
  return 0;
}
