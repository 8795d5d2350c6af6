#pragma once

/* What a session and its pages have to tell the user. The window decides how each kind is shown.
 * Every signal has two strings, of which the second may be NULL:
 *   "note"       a passing sentence
 *   "warning"    a sentence that stays until it is dismissed, and its details
 *   "error"      a heading and a message
 *   "job-ended"  a title and a summary, for someone who has gone away meanwhile
 * For the main thread only. */

#include <glib-object.h>

G_DECLARE_FINAL_TYPE(CasMessages, cas_messages, CAS, MESSAGES, GObject)

void cas_messages_note(CasMessages *self, const char *format, ...) G_GNUC_PRINTF(2, 3);
void cas_messages_warn(CasMessages *self, const char *text, const char *details);
void cas_messages_error(CasMessages *self, const char *heading, const char *message);
void cas_messages_job_ended(CasMessages *self, const char *title, const char *summary);

/* Warns with what a run said about its device, unless that was the last thing said of one. */
void cas_messages_device_notice(CasMessages *self, const char *notice);

/* The outcome of writing a file: a note, or the error. */
void cas_messages_saved(CasMessages *self, const char *path, const GError *error);

/* Drops all later messages. */
void cas_messages_mute(CasMessages *self);
