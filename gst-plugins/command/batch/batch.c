#include "batch/batch.h"

#include "batch/records.h"
#include "batch/summary.h"
#include "cli/cli.h"
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/stamps.h"
#include "cli/workers.h"
#include "pictures/exif-tags.h"
#include "pictures/picture.h"
#include "pipeline/video-reader.h"
#include "pipeline/video-writer.h"

typedef struct {
  const BatchOptions *options;
  ChainOptions chain; /* the options', with the settings that other options stand for */
  GArray *inputs;
  GPtrArray *feeds; /* one for each worker */
  GPtrArray *video_feeds; /* one, with all the cores to itself, if there is any video */
  AgsContext *context;
  Saving saving;
  Records records;
  Summary summary;
  Trial trial;
  GTimeZone *zone; /* of pictures that state none; may be NULL */
  gboolean stopped_live;
} Batch;

typedef struct {
  Entry *entry;
  GBytes *thumbnail;
  GError *error;
  gboolean is_fatal;
} Outcome;

void
batch_options_clear (BatchOptions *options)
{
  g_strfreev (options->inputs);
  g_free (options->json);
  g_free (options->csv);
  g_free (options->geojson);
  g_free (options->table);
  g_free (options->gpx);
  g_free (options->time_zone);
  g_free (options->save.masks);
  g_free (options->save.labelme);
  g_free (options->save.annotated);
  g_free (options->tag_size);
  g_free (options->trial.plan);
  g_free (options->trial.group_by);
  g_free (options->trial.report);
  chain_options_clear (&options->chain);
}

/* An output that fails, unlike an input, would fail for the rest too. */
static void
give_up (const GError *error)
{
  if (!work_is_stopping () || work_was_interrupted ())
    cli_fail ("%s", error->message);
  work_stop ();
}

static void
write_entry (Batch *batch, const Entry *entry)
{
  g_autoptr (GError) error = NULL;

  summary_add (&batch->summary, entry->findings);
  if (!records_write (&batch->records, entry, &error))
    give_up (error);
}

static gboolean
analyse_input (Batch *batch, Feed *feed, guint index, const Picture *picture, GstSample *sample,
    Result *result, GError **error)
{
  const BatchOptions *options = batch->options;
  double scale = picture_scan_scale (picture);

  if (options->prepare) {
    g_autoptr (AgsAnalysis) so_far =
        options->prepare (options->prepare_data, index, &picture->frame, batch->context, error);

    if (!so_far)
      return FALSE;
    gst_buffer_set_agriseg_analysis (gst_sample_get_buffer (sample), so_far);
  }
  if (options->scan_scale)
    chain_set_scale (feed, scale);
  feed_take_tags (feed, tags_from_exif (picture->exif, batch->zone));
  if (!analyse_still (
          feed, sample, g_array_index (batch->inputs, Input, index).source, result, error))
    return FALSE;
  if (options->scan_scale && scale == 0)
    result_add_warning (result, AGS_WARNING_NO_SCALE);
  return TRUE;
}

static gpointer
do_picture (gpointer data, int worker, guint index)
{
  Batch *batch = data;
  const Input *input = &g_array_index (batch->inputs, Input, index);
  Outcome *outcome = g_new0 (Outcome, 1);
  g_autoptr (Picture) picture = picture_open (input->path, TRUE, &outcome->error);
  g_autoptr (GstSample) sample = picture ? sample_from_picture (picture) : NULL;
  g_auto (Result) result = { 0 };

  if (!picture ||
      !analyse_input (
          batch, batch->feeds->pdata[worker], index, picture, sample, &result, &outcome->error)) {
    outcome->is_fatal = error_is_fatal (outcome->error);
    return outcome;
  }
  outcome->entry = records_format (&batch->records, input, &result);
  outcome->is_fatal =
      !saving_save_frame (&batch->saving, input, NULL, &result, batch->context, &outcome->error) ||
      (batch->trial.report &&
          !(outcome->thumbnail = report_draw (
                batch->trial.report, worker, &picture->frame, &result, &outcome->error)));
  return outcome;
}

static void
deliver_picture (gpointer data, guint index, gpointer result)
{
  Batch *batch = data;
  g_autofree Outcome *outcome = result;
  g_autoptr (Entry) entry = outcome->entry;
  g_autoptr (GBytes) thumbnail = outcome->thumbnail;
  g_autoptr (GError) error = outcome->error, report_error = NULL;
  const Input *input = &g_array_index (batch->inputs, Input, index);

  if (entry) {
    batch->summary.n_pictures++;
    write_entry (batch, entry);
    if (!trial_add_picture (&batch->trial, input, index, entry->findings, thumbnail, &report_error))
      give_up (report_error);
    if (batch->options->watch)
      batch->options->watch (batch->options->watch_data, input->path, entry->findings);
  }
  if (outcome->is_fatal) {
    give_up (error);
  } else if (error) {
    batch->summary.n_failed++;
    cli_fail ("%s", error->message);
  }
  ags_context_trim (batch->context);
  progress_advance (1);
}

static gboolean
annotate_frame (
    Feed **writer, const char *path, GstSample *sample, const Result *result, GError **error)
{
  if (!*writer && !prepare_output (path, error))
    return FALSE;
  if (!*writer)
    *writer = video_writer_new (path, &result->info, error);
  if (*writer &&
      feed_push (*writer, gst_buffer_ref (result->buffer), gst_sample_get_caps (sample),
          gst_sample_get_segment (sample), error))
    return TRUE;
  if (*writer) {
    g_clear_pointer (writer, feed_free);
    stamp_file (path, NULL);
  }
  g_prefix_error (error, "Cannot write %s: ", path);
  return FALSE;
}

/* @error is for faults of the input. */
static void
do_frames (Batch *batch, const Input *input, VideoReader *reader, GError **error)
{
  g_autofree char *annotated = saving_annotated_path (&batch->saving, input);
  g_autofree char *title = g_filename_display_basename (input->source);
  g_autoptr (Feed) writer = NULL;
  g_autoptr (GError) output_error = NULL;
  Feed *feed = batch->video_feeds->pdata[0];
  gint64 count = -1, counted_leaves = 0, n_read = 0;

  feed_restart (feed);
  progress_begin (title, 0);
  for (GstSample *next; !output_error && (next = video_reader_next (reader, error));) {
    g_autoptr (GstSample) sample = next;
    g_auto (Result) result = { 0 };

    if (n_read++ == 0)
      feed_take_tags (feed, video_reader_tags (reader));
    if (!analyse_frame (feed, sample, &result, error))
      break;

    g_autoptr (GError) warning = feed_take_warning (feed);
    g_autoptr (Entry) entry = records_format (&batch->records, input, &result);

    if (warning)
      cli_fail ("%s: %s", input->source, warning->message);
    if (!entry)
      continue;
    write_entry (batch, entry);
    count = entry->findings->count;
    counted_leaves = entry->findings->counted_leaves;
    if (saving_save_frame (&batch->saving, input, sample, &result, batch->context, &output_error) &&
        annotated)
      annotate_frame (&writer, annotated, sample, &result, &output_error);
    ags_context_trim (batch->context);
    if (video_reader_share (reader) >= 0)
      progress_set (title, video_reader_share (reader));
    progress_advance (1);
  }
  if (count >= 0)
    cli_say ("%s: %" G_GINT64_FORMAT " counted", input->source, count);
  if (counted_leaves > 0)
    cli_say ("%s: leaves followed: %" G_GINT64_FORMAT, input->source, counted_leaves);
  records_end_video (&batch->records, output_error ? NULL : &output_error);
  if (writer && !feed_finish (writer, output_error ? NULL : &output_error))
    g_prefix_error (&output_error, "Cannot write %s: ", annotated);
  if (writer) {
    g_clear_pointer (&writer, feed_free);
    stamp_file (annotated, NULL);
  }
  if (output_error)
    give_up (output_error);
}

static void
do_video (Batch *batch, const Input *input)
{
  g_autofree char *uri = input_uri (input);
  g_autoptr (GError) error = NULL;
  g_autoptr (VideoReader) reader = video_reader_new (uri, &error);
  guint64 frames_before = batch->summary.n_frames;
  g_autofree char *note =
      g_strconcat (input->source, " is a video, and no part of this report", NULL);

  trial_add_note (&batch->trial, note);
  if (reader) {
    do_frames (batch, input, reader, &error);
    batch->stopped_live = video_reader_is_live (reader) && work_was_interrupted ();
  }
  batch->summary.n_videos += batch->summary.n_frames > frames_before;
  if (error && error_is_fatal (error)) {
    give_up (error);
  } else if (error) {
    batch->summary.n_failed++;
    cli_fail ("%s: %s", input->source, error->message);
  }
}

static void
do_inputs (Batch *batch)
{
  const Input *inputs = (const Input *) batch->inputs->data;

  for (guint begin = 0, end; begin < batch->inputs->len && !work_is_stopping (); begin = end) {
    end = begin + 1;
    if (inputs[begin].kind == INPUT_VIDEO) {
      do_video (batch, &inputs[begin]);
      continue;
    }
    while (end < batch->inputs->len && inputs[end].kind == INPUT_PICTURE)
      end++;
    progress_begin ("Pictures", end - begin);
    work_in_order (&(Work){ do_picture, deliver_picture, batch }, begin, end, batch->feeds->len);
  }
  progress_end ();
}

static gboolean
start_chains (Batch *batch, const char *method, const char *tail, GError **error)
{
  const ChainOptions *chain = &batch->chain;
  int cores = cli_cores (chain->jobs);
  guint n_pictures = 0;

  for (guint i = 0; i < batch->inputs->len; i++)
    n_pictures += g_array_index (batch->inputs, Input, i).kind == INPUT_PICTURE;

  int n_workers = MIN ((guint) cores, n_pictures), has_video = n_pictures < batch->inputs->len;

  batch->feeds = chains_start (method, tail, chain, n_workers, cores / MAX (n_workers, 1), error);
  return batch->feeds && trial_start (&batch->trial, method, tail, chain, n_workers, error) &&
      (batch->video_feeds = chains_start (method, tail, chain, has_video, cores, error));
}

static int
run (Batch *batch, const char *method, const char *tail, BatchDescribe describe)
{
  g_autoptr (GError) error = NULL;
  Claims *claims = batch->saving.claims;

  claims_add_input (claims, batch->options->chain.model);
  claims_add_input (claims, batch->options->trial.plan);
  claims_add_input (claims, batch->options->gpx);
  for (guint i = 0; i < batch->inputs->len; i++)
    claims_add_input (claims, g_array_index (batch->inputs, Input, i).path);
  if (!records_plan (&batch->records, batch->options, describe, claims, &error))
    return claims_refuse (error);
  if (batch->inputs->len == 0)
    return EXIT_FAILED;
  if (!trial_plan (&batch->trial, batch->inputs, claims, &error) ||
      !saving_plan (&batch->saving, batch->inputs, &error))
    return claims_refuse (error);
  batch->records.columns = g_array_index (batch->inputs, Input, 0).columns;
  if (!start_chains (batch, method, tail, &error) || !records_open (&batch->records, &error))
    return cli_fail ("%s", error->message);

  work_stop_on_signals ();
  do_inputs (batch);
  if (!records_finish (&batch->records, &error))
    cli_fail ("%s", error->message);
  g_clear_error (&error);
  if (work_was_interrupted () && !batch->stopped_live)
    cli_fail ("Interrupted; what was done so far is saved");
  summary_print (&batch->summary);
  if (!trial_finish (&batch->trial, &error))
    cli_fail ("%s", error->message);
  if (batch->saving.n_replaced)
    cli_say ("Files that were already there and have been replaced: %d", batch->saving.n_replaced);
  return cli_status ();
}

static gboolean
needs_tracks (const BatchOptions *options)
{
  return options->count || g_strcmp0 (options->table, "objects") == 0;
}

static gboolean
check_options (const BatchOptions *options, const GArray *inputs)
{
  if (options->scan_scale && options->tag_size)
    return !cli_usage_error ("give either --scan-scale or --tag-size");
  for (guint i = 0; i < inputs->len; i++) {
    const Input *input = &g_array_index (inputs, Input, i);

    if (options->count && input->kind == INPUT_PICTURE)
      return !cli_usage_error (
          "--count is for videos; without it, the regions of %s are counted", input->source);
    if (needs_tracks (options) && input->kind == INPUT_PICTURE)
      return !cli_usage_error ("--table objects is for videos, and %s is a picture", input->source);
    if (options->scan_scale && input->kind == INPUT_VIDEO)
      return !cli_usage_error ("--scan-scale is for pictures, and %s is a video", input->source);
  }
  return TRUE;
}

/* Those that options stand for come first, so that --set has the last word. */
static GStrv
list_settings (const BatchOptions *options)
{
  g_autoptr (GStrvBuilder) settings = g_strv_builder_new ();
  g_autofree char *tag = g_strconcat ("tag-size=", options->tag_size, NULL);
  g_autofree char *route = g_strconcat ("gpx=", options->gpx, NULL);

  if (options->gpx)
    g_strv_builder_add (settings, route);
  if (options->tag_size)
    g_strv_builder_add (settings, tag);
  if (options->save.annotated && (options->trial.report || !g_strcmp0 (options->table, "leaves")))
    g_strv_builder_add (settings, "number-leaves=true");
  for (char **setting = options->chain.settings; setting && *setting; setting++)
    g_strv_builder_add (settings, *setting);
  return g_strv_builder_end (settings);
}

int
batch_run_on (const BatchOptions *options, GArray *inputs, Claims *claims, const char *method,
    const char *tail, BatchDescribe describe)
{
  g_autofree char *whole_tail = g_strconcat (tail, needs_tracks (options) ? " ! seg-track" : "",
      options->save.annotated ? " ! seg-overlay" : "", NULL);
  g_auto (GStrv) settings = list_settings (options);
  g_autoptr (AgsContext) context = ags_context_new (1);
  g_autoptr (GTimeZone) zone =
      options->time_zone ? g_time_zone_new_identifier (options->time_zone) : NULL;
  g_autoptr (GError) error = NULL;
  Batch batch = { options, options->chain, inputs, .context = context,
    .saving = { &options->save, claims }, .trial = { &options->trial }, .zone = zone };

  batch.chain.settings = settings;
  if (options->time_zone && !zone)
    return cli_usage_error (
        "--time-zone is such as +02:00 or Europe/Madrid, not \"%s\"", options->time_zone);
  if (!check_options (options, inputs))
    return EXIT_USAGE;
  if (!(inputs_include_video (inputs) ? chain_init_for_video : chain_init) (&error))
    return cli_fail ("%s", error->message);
  if (!chain_check_usage ((const char *[]){ method, NULL }, whole_tail, &batch.chain))
    return EXIT_USAGE;
  summary_init (&batch.summary);

  int status = run (&batch, method, whole_tail, describe);

  g_clear_pointer (&batch.feeds, g_ptr_array_unref);
  g_clear_pointer (&batch.video_feeds, g_ptr_array_unref);
  records_clear (&batch.records);
  summary_clear (&batch.summary);
  trial_clear (&batch.trial);
  return status;
}

int
batch_run (
    const BatchOptions *options, const char *method, const char *tail, BatchDescribe describe)
{
  const SaveOptions *save = &options->save;

  if (!options->inputs)
    return cli_usage_error ("give a picture, folder, video, URI or camera to read");

  g_autoptr (GArray) inputs = inputs_expand (options->inputs,
      &(Search){ options->recursive, { save->masks, save->labelme, save->annotated } });
  g_autoptr (Claims) claims = claims_new ();

  return batch_run_on (options, inputs, claims, method, tail, describe);
}
