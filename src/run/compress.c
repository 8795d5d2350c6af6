/* The first part of a run that has an encoder. */
#include "algorithms/encoder.h"
#include "core/error.h"
#include "core/parallel.h"
#include "run/fingerprint.h"
#include "run/recorder.h"
#include "run/worker.h"

static void on_checked(gpointer data, int epoch, G_GNUC_UNUSED int hidden_units,
                       const CasMeasures *measures) {
  CasRunner *runner = data;
  CAS_LOCK_SCOPE(&runner->lock);
  g_array_append_vals(runner->run->reconstruction, &(CasPoint){epoch, 0, *measures}, 1);
  cas_runner_touch(runner);
  runner->run->encoder_seconds = runner->run->seconds;
}

static gboolean on_event(gpointer data, G_GNUC_UNUSED const CasEvent *event) {
  CasRunner *runner = data;
  cas_runner_forward_notices(runner, runner->trainer->backend);
  return cas_runner_poll_cancel(runner);
}

static gboolean fail_as_stopped(GError **error) {
  return cas_fail(error, CAS_ERROR_STOPPED,
                  _("Stopped before the encoder was ready, so there is no network to keep."));
}

/* Until the algorithm starts, the run shows a network that has learnt nothing. */
static void show_encoding(CasRunner *runner, const CasBackend *backend, const CasDataset *data) {
  cas_runner_publish_setup(runner, backend);
  if (runner->run->history.frames->len > 0)
    return;
  g_autoptr(CasNetwork) blank = cas_cascade_new(cas_encoder_code_size(runner->setup->settings),
                                                data->n_outputs, CAS_ACTIVATION_LINEAR);
  CasFrame *frame = cas_record_frame(runner->setup, data,
                                     &(CasEvent){CAS_EVENT_ENCODING, .network = blank}, NULL);
  CAS_LOCK_SCOPE(&runner->lock);
  cas_history_add_frame(&runner->run->history, frame);
  cas_runner_touch(runner);
}

static CasBackend *open_device(CasRunner *runner, const CasDataset *data, GError **error) {
  return cas_runner_open_device(runner, data, cas_encoder_needs(runner->setup->settings, data),
                                CAS_ENCODER_BATCH_SIZE, error);
}

static CasNetwork *train_encoder(CasRunner *runner, const CasDataset *data, GError **error) {
  CasDataset task = cas_encoder_task(data);
  g_autoptr(CasBackend) backend = open_device(runner, &task, error);
  if (!backend)
    return NULL;
  show_encoding(runner, backend, data);
  g_auto(CasTrainer) trainer;
  cas_runner_init_trainer(runner, &trainer, backend,
                          (CasObserver){on_checked, .happened = on_event});
  trainer.random = cas_random_new(runner->setup->seed, CAS_STREAM_ENCODER);
  CasNetwork *encoder = cas_encoder_train(&trainer);
  cas_runner_forward_notices(runner, backend);
  if (trainer.error)
    g_propagate_error(error, g_steal_pointer(&trainer.error));
  else if (trainer.outcome == CAS_OUTCOME_DIVERGED)
    cas_error_set(error, CAS_ERROR_DATA,
                  _("The encoder diverged, even with smaller steps. Use standard scaling."));
  else if (!encoder)
    (void)fail_as_stopped(error);
  return encoder;
}

static gboolean obtain_encoder(CasRunner *runner, const CasDataset *data, GError **error) {
  CasEncoderCache *cache = runner->encoders;
  g_autofree char *key =
      cache ? cas_fingerprint_encoder(runner->setup, data, runner->device) : NULL;
  CasNetwork *encoder = NULL;
  g_autoptr(GArray) curve = NULL;
  gint64 asked_at = g_get_monotonic_time();
  gint64 started_at = runner->started_at;
  while (cache && cas_encoder_cache_claim(cache, key, &encoder, &curve) == CAS_CLAIM_TAKEN)
    if (!cas_runner_poll_cancel(runner))
      return fail_as_stopped(error);
  runner->started_at = started_at + g_get_monotonic_time() - asked_at;
  if (!encoder) {
    encoder = train_encoder(runner, data, error);
    if (cache)
      cas_encoder_cache_settle(cache, key, encoder, runner->run->reconstruction);
  }
  g_clear_pointer(&runner->resume_from, g_bytes_unref);

  CAS_LOCK_SCOPE(&runner->lock);
  runner->run->encoder = encoder;
  if (curve) {
    g_array_unref(runner->run->reconstruction);
    runner->run->reconstruction = g_array_copy(curve);
  }
  return encoder != NULL;
}

CasDataset *cas_runner_compress(CasRunner *runner, const CasDataset *data, GError **error) {
  const CasSettings *settings = runner->setup->settings;
  if (!cas_encoder_check(settings, data->n_inputs, error) ||
      (!runner->run->encoder && !obtain_encoder(runner, data, error)))
    return NULL;
  g_autoptr(CasBackend) backend = open_device(runner, data, error);
  if (!backend)
    return NULL;
  show_encoding(runner, backend, data);
  backend->poll_cancel = cas_runner_poll_cancel;
  backend->poll_data = runner;
  GError *failure = NULL;
  CasDataset *coded = cas_encoder_apply(runner->run->encoder, backend, &failure);
  cas_runner_forward_notices(runner, backend);
  if (failure)
    g_propagate_error(error, failure);
  else if (!coded)
    (void)fail_as_stopped(error);
  return coded;
}
