/* Every backend against the double-precision reference, on seeded topologies and plans.
 *
 * Rules that go by a sign can turn rounding into a whole step, so a seed counts only if the
 * reference gives the same result under noise far larger than rounding. CASCADE_LAB_CASES sets the
 * number of cases. */
#include "tests/compute/draw.h"
#include "tests/compute/variants.h"
#include "tests/support/reference.h"
#include "tests/support/support.h"

#include <signal.h>
#include <unistd.h>

#define N_CASES 900
#define N_SIMULATED_CASES 7 /* of each data set */
#define N_SIMULATED_DATASETS 2
#define SEEDS_A_DATASET 1000000
/* Of the furthest that any weight has moved, or of the largest of the other numbers compared. */
#define TOLERANCE 5e-4
#define RUNAWAY_WEIGHT 1000
#define MIN_DRAWS 3

typedef struct {
  guint64 seed;
  CasDrawn start, expected;
} Case;

static struct {
  CasDataset *data;
  GArray *cases;
} suites[CAS_N_DRAWN_DATASETS];

/* For a backend that crashes. */
static char running[2000];

void __asan_on_error(void);
void __asan_on_error(void) {
  G_GNUC_UNUSED gssize written = write(STDERR_FILENO, running, strlen(running));
}

static void on_crash(int number) {
  __asan_on_error();
  raise(number);
}

/* These say how two results differ, or return NULL. `start` may be NULL, for zeros. */
static char *compare_floats(const char *name, const float *actual, const float *expected,
                            const float *start, const guint8 *mask, int count) {
  double largest = 0;
  for (int i = 0; i < count; i++)
    largest = fmax(largest, fabsf(expected[i] - (start ? start[i] : 0)));
  for (int i = 0; i < count; i++) {
    /* Absent weights stay exactly zero. */
    gboolean is_exact = start && start[i] == 0 && expected[i] == 0;
    double allowed = is_exact ? 0 : TOLERANCE * largest + 1e-6 * fabsf(expected[i]);
    if ((!mask || mask[i]) && !(fabsf(actual[i] - expected[i]) <= allowed))
      return g_strdup_printf("%s[%d] is %.8g, not %.8g", name, i, actual[i], expected[i]);
  }
  return NULL;
}

static char *compare_phases(const CasPhase *actual, const CasPhase *expected) {
  if (actual->epoch == expected->epoch && actual->end == expected->end)
    return NULL;
  return g_strdup_printf("it ended at epoch %d for reason %d, not at %d for %d", actual->epoch,
                         actual->end, expected->epoch, expected->end);
}

static char *compare_checks(const GArray *actual, const GArray *expected) {
  if (actual->len != expected->len)
    return g_strdup_printf("there are %u checks, not %u", actual->len, expected->len);
  for (guint i = 0; i < CAS_N_PARTS * actual->len; i++) {
    const CasCheck *check = &g_array_index(actual, CasCheck, i / CAS_N_PARTS);
    const CasCheck *wanted = &g_array_index(expected, CasCheck, i / CAS_N_PARTS);
    CasTally a = check->measures.parts[i % CAS_N_PARTS];
    CasTally e = wanted->measures.parts[i % CAS_N_PARTS];
    if (check->epoch != wanted->epoch || !(fabsf(a.loss - e.loss) <= TOLERANCE * e.loss) ||
        a.wrong != e.wrong || a.misses != e.misses)
      return g_strdup_printf("at epoch %d the %s loss, wrong rows and misses are %g %g %g, not %g "
                             "%g %g",
                             wanted->epoch, cas_part_id(i % CAS_N_PARTS), a.loss, a.wrong, a.misses,
                             e.loss, e.wrong, e.misses);
  }
  return NULL;
}

static char *compare_fits(const CasFit *actual, const CasFit *expected, const CasFit *start) {
  const CasNetwork *network = start->network;
  int count = network->n_weights;
  for (int w = 0; w < cas_fit_first_weight(start); w++)
    if (actual->network->weights[w] != network->weights[w])
      return g_strdup_printf("the frozen weights[%d] has moved", w);
  char *fault = compare_floats("weights", actual->network->weights, expected->network->weights,
                               network->weights, NULL, count);
  fault =
      fault
          ?: compare_floats("slopes", actual->slopes, expected->slopes, NULL, network->mask, count);
  fault =
      fault ?: compare_floats("steps", actual->steps, expected->steps, NULL, network->mask, count);
  fault = fault ?: compare_checks(actual->checks, expected->checks);
  fault = fault ?: compare_phases(&actual->phase, &expected->phase);
  return fault
             ?: compare_floats("best weights", actual->best_weights, expected->best_weights,
                               network->weights, NULL, count);
}

static char *compare_pools(const CasPool *actual, const CasPool *expected, const CasPool *start) {
  int count = cas_pool_n_weights(start);
  char *fault =
      compare_floats("weights", actual->weights, expected->weights, start->weights, NULL, count);
  fault = fault ?: compare_floats("slopes", actual->slopes, expected->slopes, NULL, NULL, count);
  fault = fault
              ?: compare_floats("correlations", actual->correlations, expected->correlations, NULL,
                                NULL, start->n_candidates * start->cascade->n_outputs);
  fault = fault
              ?: compare_floats("energies", actual->energies, expected->energies, NULL, NULL,
                                start->n_candidates);
  return fault ?: compare_phases(&actual->phase, &expected->phase);
}

static char *compare(const CasDrawn *actual, const Case *drawn) {
  char *fault =
      actual->pool ? compare_pools(actual->pool, drawn->expected.pool, drawn->start.pool) : NULL;
  for (int i = 0; !fault && i < actual->n_fits; i++)
    fault = compare_fits(actual->fits[i], drawn->expected.fits[i], drawn->start.fits[i]);
  return fault;
}

static CasDrawn run_reference(guint64 seed, const CasDataset *data, double noise) {
  CasDrawn work = cas_draw_work(seed, data);
  for (int i = 0; i < work.n_fits; i++)
    cas_reference_fit(work.fits[i], data, noise);
  if (work.pool)
    cas_reference_search(work.pool, data, noise);
  return work;
}

static gboolean is_steady(const Case *drawn, const CasDataset *data) {
  static const double noises[] = {1e-5, -1e-5, 2e-5, -2e-5};
  for (int i = 0; i < drawn->expected.n_fits; i++)
    for (int w = 0; w < drawn->expected.fits[i]->network->n_weights; w++)
      if (fabsf(drawn->expected.fits[i]->network->weights[w]) > RUNAWAY_WEIGHT)
        return FALSE;
  const CasPool *pool = drawn->expected.pool;
  for (int w = 0; pool && w < cas_pool_n_weights(pool); w++)
    if (fabsf(pool->weights[w]) > RUNAWAY_WEIGHT)
      return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(noises); i++) {
    g_auto(CasDrawn) disturbed = run_reference(drawn->seed, data, noises[i]);
    g_autofree char *difference = compare(&disturbed, drawn);
    if (difference)
      return FALSE;
  }
  return TRUE;
}

static void clear_case(gpointer drawn) {
  cas_drawn_clear(&((Case *)drawn)->start);
  cas_drawn_clear(&((Case *)drawn)->expected);
}

/* The last data set of each kind, which is there to fill several slices, gets only a few. */
static guint count_cases(int index) {
  const char *asked = g_getenv("CASCADE_LAB_CASES");
  guint total = asked ? (guint)g_ascii_strtoull(asked, NULL, 10) : N_CASES;
  if (cas_test_is_simulated())
    return index % CAS_N_DRAWN_TABLES < N_SIMULATED_DATASETS ? N_SIMULATED_CASES : 0;
  gboolean is_last = index == CAS_N_DRAWN_TABLES - 1 || index == CAS_N_DRAWN_DATASETS - 1;
  return is_last ? total / 60 : total * 58 / 60 / (CAS_N_DRAWN_DATASETS - 2);
}

static const GArray *cases_of(int index) {
  if (suites[index].cases)
    return suites[index].cases;
  const CasDataset *data = suites[index].data = cas_draw_dataset(index);
  GArray *cases = suites[index].cases = g_array_new(FALSE, FALSE, sizeof(Case));
  g_array_set_clear_func(cases, clear_case);
  guint64 seed = (guint64)index * SEEDS_A_DATASET;
  for (; cases->len < count_cases(index); seed++) {
    Case drawn = {seed, cas_draw_work(seed, data), run_reference(seed, data, 0)};
    if (is_steady(&drawn, data))
      g_array_append_val(cases, drawn);
    else
      clear_case(&drawn);
  }
  g_test_message("Data set %d: %u cases of %d seeds", index, cases->len,
                 (int)(seed % SEEDS_A_DATASET));
  return cases;
}

static gboolean has_word(const CasDrawn *work, const char *word) {
  g_autofree char *spaced = g_strconcat(" ", word, " ", NULL);
  return strstr(work->words->str, spaced) != NULL;
}

/* The name under which the backend must refuse the work, or NULL. */
static const char *find_lack(const CasBackend *backend, const CasDrawn *work) {
  static const char *const special[] = {"listed", "ties", "loop", "mean", "looped-candidates"};
  gboolean is_special = backend->data->sequences == CAS_SEQUENCES_WHOLE;
  for (gsize i = 0; i < G_N_ELEMENTS(special); i++)
    is_special |= has_word(work, special[i]);
  if (is_special && backend->class->lacks & CAS_ABILITY_ANY_GROUPS)
    return "on these kernels";
  if (has_word(work, "mini-batches") && backend->class->lacks & CAS_ABILITY_MINI_BATCHES)
    return "mini-batches";
  if (has_word(work, "follows-loss") && backend->class->lacks & CAS_ABILITY_LOSS_CANDIDATES)
    return "candidates that follow the loss";
  return NULL;
}

static gboolean is_finished(const CasDrawn *work) {
  gboolean finished = !work->pool || work->pool->phase.finished;
  for (int i = 0; i < work->n_fits; i++)
    finished &= work->fits[i]->phase.finished;
  return finished;
}

static char *run_case(CasBackend *backend, const Case *drawn) {
  g_auto(CasDrawn) work = cas_draw_work(drawn->seed, backend->data);
  g_autoptr(GError) error = NULL;
  CasStatus status = CAS_STATUS_DONE;
  while (status == CAS_STATUS_DONE && !is_finished(&work))
    status = work.pool
                 ? cas_backend_search(backend, work.pool, work.passes_a_call, &error)
                 : cas_backend_fit(backend, work.fits, work.n_fits, work.passes_a_call, &error);
  const char *lack = find_lack(backend, &work);
  if (!lack)
    return error ? g_strdup(error->message) : compare(&work, drawn);
  if (!error || error->code != CAS_ERROR_USAGE || !strstr(error->message, lack))
    return g_strdup_printf("it did not refuse %s", lack);
  return compare(&work, &(Case){drawn->seed, drawn->start, drawn->start});
}

/* One backend serves all cases of a data set, so nothing may linger from one to the next. */
static void test_cases(gconstpointer data) {
  const CasVariant *variant = data;
  static const unsigned lacks[] = {CAS_NARROW_LACKS, CAS_WIDE_LACKS, CAS_GENERAL_LACKS};
  for (int index = 0; index < CAS_N_DRAWN_DATASETS; index++) {
    const GArray *cases = cases_of(index);
    if (cases->len == 0)
      continue;
    g_autoptr(CasBackend) backend = cas_variant_open(variant, suites[index].data);
    if (!backend)
      return;
    g_assert_cmpint(backend->class->lacks, ==, lacks[variant->path]);
    /* Tables are not what the general kernels are for, so they get a share of those. */
    gboolean skims = variant->path == CAS_PATH_GENERAL && index < CAS_N_DRAWN_TABLES;
    for (guint i = 0; i < cases->len; i += skims ? 4 : 1) {
      const Case *drawn = &g_array_index(cases, Case, i);
      g_snprintf(running, sizeof running, "Seed %d (%s)", (int)drawn->seed,
                 drawn->start.words->str);
      g_autofree char *fault = run_case(backend, drawn);
      if (fault) {
        g_test_message("%s: %s", running, fault);
        g_test_fail();
      }
      *running = '\0';
    }
  }
}

/* Words of different fits in one call do not count as met together. */
static void assert_drawn(const char *prefix, const char *const *words, const char *company) {
  for (; *words; words++) {
    g_autofree char *word = g_strconcat(prefix, *words, NULL);
    int count = 0;
    for (int index = 0; index < CAS_N_DRAWN_DATASETS; index++)
      for (guint i = 0; i < cases_of(index)->len; i++) {
        const CasDrawn *work = &g_array_index(cases_of(index), Case, i).start;
        count += has_word(work, word) && has_word(work, company) &&
                 (work->n_fits < 2 || g_str_equal(word, "several-fits"));
      }
    if (count < MIN_DRAWS && !(g_str_equal(word, "anneal") && !g_str_equal(company, "one-batch")))
      g_test_fail_printf("Only %d cases have %s with %s", count, word, company);
  }
}

static void test_coverage(void) {
  static const char *const of_fits[] = {
      "frozen", "mask",      "split-outputs", "several-fits",      "learns-validation", "held-fold",
      "rates",  "penalties", "fading",        "squared-gradients", "no-epochs",         "patience",
      NULL};
  static const char *const of_pools[] = {"cascade2", "standardised", "follows-loss",
                                         "fewer-sources", NULL};
  static const char *const of_all[] = {"decay", "annealed-decay", "sparsity", "flat-spots", NULL};
  static const char *const kinds[] = {"one-batch", "mini-batches", "pool"};
  for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++) {
    gboolean is_pool = g_str_equal(kinds[k], "pool");
    assert_drawn("", cas_drawn_topologies, kinds[k]);
    assert_drawn("", cas_drawn_optimizers, kinds[k]);
    assert_drawn("", cas_drawn_losses, kinds[k]);
    assert_drawn("", of_all, kinds[k]);
    assert_drawn("", is_pool ? of_pools : of_fits, kinds[k]);
    assert_drawn(is_pool ? "candidate:" : "hidden:", cas_hidden_activation_ids, kinds[k]);
    assert_drawn("output:", cas_hidden_activation_ids, kinds[k]);
  }
  assert_drawn("", cas_drawn_topologies, "frozen");
  static const char *const special[] = {"listed", "ties", "loop", "mean", NULL};
  static const char *const company[] = {"frozen", "mask", "held-fold", "rates", "rprop", "loop"};
  for (gsize k = 0; k < G_N_ELEMENTS(company); k++)
    assert_drawn("", special, company[k]);
  assert_drawn("", (const char *[]){"mean", "loop", "cascade2", "standardised", NULL},
               "looped-candidates");
  assert_drawn("", (const char *[]){"sgd", "adam", "sparse", NULL}, "sparsity");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND};
  sigaction(SIGSEGV, &action, NULL);
  sigaction(SIGABRT, &action, NULL);
  g_test_add_func("/conformance/coverage", test_coverage);
  cas_add_variant_tests("conformance", "cases", test_cases);
  int status = g_test_run();
  for (int index = 0; index < CAS_N_DRAWN_DATASETS; index++) {
    g_clear_pointer(&suites[index].cases, g_array_unref);
    g_clear_pointer(&suites[index].data, cas_dataset_free);
  }
  return status;
}
