#pragma once

#include "core/error.h"
#include "run/runner.h"

/* Gives each test its own empty folders. */
void cas_test_init(int *argc, char ***argv);

/* A path in the test's own folder. */
char *cas_test_path(const char *name);
char *cas_test_write(const char *name, const char *text);

/* A file under CASCADE_LAB_DATA. If that is unset, the test is marked as skipped and gets NULL. */
char *cas_test_shared_file(const char *relative);

/* Whether there is an OpenCL device. If not, the test is marked as skipped, or as failed where a
 * driver crashed or hung. */
gboolean cas_test_has_opencl(void);

/* These fail the test on any error. `options` may be NULL. */
CasProblem *cas_test_problem(const char *source, const CasTaskOptions *options);

typedef struct {
  const char *algorithm;
  const char *preset;
  const char *settings; /* "key=value" words */
  guint64 seed;
  const char *device; /* NULL for the CPU */
  int threads;
} CasTestPlan;

CasRunner *cas_test_start(CasProblem *problem, CasTestPlan plan, gboolean stepping);
CasRun *cas_test_finish(CasRunner *runner);
CasRun *cas_test_train(CasProblem *problem, CasTestPlan plan);

const CasNetwork *cas_test_network(const CasRun *run);
double cas_test_score(const CasRun *run, CasPart part);
gboolean cas_test_same_network(const CasNetwork *a, const CasNetwork *b);

#define cas_assert_contains(text, part)                                                            \
  g_assert_cmpstr(strstr(text, part) ? (part) : (text), ==, part)

/* The sum of squared errors of each output, for g_free(). */
double *cas_test_squared_errors(const CasNetwork *network, const CasRows *rows);
