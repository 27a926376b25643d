/* Runs a chain of elements over the command line's inputs, and writes what it finds. Pictures are
 * shared out among the cores; records keep the inputs' order. */
#pragma once

#include "batch/saving.h"
#include "pipeline/chain.h"
#include "trial/trial.h"

#include <agriseg/record.h>

typedef struct {
  char **inputs;
  char *json, *csv, *geojson, *table;
  char *gpx, *time_zone;
  gboolean count, recursive, scan_scale;
  char *tag_size;
  TrialOptions trial;
  SaveOptions save;
  ChainOptions chain;
  /* If set, is told of each picture's findings, in the inputs' order. */
  void (*watch) (gpointer data, const char *path, const AgsFindings *findings);
  gpointer watch_data;
  /* If set, gives each picture its analysis so far, on any thread. @index is the input's. */
  AgsAnalysis *(*prepare) (
      gpointer data, guint index, const AgsFrame *frame, AgsContext *context, GError **error);
  gpointer prepare_data;
} BatchOptions;

/* clang-format off */
#define BATCH_RESULT_OPTION_ENTRIES(options) \
  { "tag-size", 0, 0, G_OPTION_ARG_FILENAME, &(options).tag_size, \
    "Take the scale from a 36h11 AprilTag whose black square is this wide", "MM" }, \
  { "scan-scale", 0, 0, G_OPTION_ARG_NONE, &(options).scan_scale, \
    "Take the scale from the resolution that each scan states" }, \
  { "json", 0, 0, G_OPTION_ARG_FILENAME, &(options).json, \
    "Write a line of JSON for each frame; - is standard output", "FILE" }, \
  { "csv", 0, 0, G_OPTION_ARG_FILENAME, &(options).csv, "Write a table", "FILE" }, \
  { "geojson", 0, 0, G_OPTION_ARG_FILENAME, &(options).geojson, \
    "Write the table as points on a map", "FILE" }, \
  { "table", 0, 0, G_OPTION_ARG_FILENAME, &(options).table, \
    "What the table's rows are: frames (the default), regions, leaves or objects", "ROWS" }, \
  { "gpx", 0, 0, G_OPTION_ARG_FILENAME, &(options).gpx, \
    "Place each frame on this recorded route, by its time", "FILE" }, \
  { "time-zone", 0, 0, G_OPTION_ARG_FILENAME, &(options).time_zone, \
    "Of pictures that state none, such as +02:00 or Europe/Madrid", "ZONE" }, \
  { "annotated", 0, 0, G_OPTION_ARG_FILENAME, &(options).save.annotated, \
    "Save the inputs with the results drawn on: a folder, or a file for one input", "PATH" }, \
  { "save-masks", 0, 0, G_OPTION_ARG_FILENAME, &(options).save.masks, \
    "Save each mask as a PNG", "DIR" }, \
  { "save-labelme", 0, 0, G_OPTION_ARG_FILENAME, &(options).save.labelme, \
    "Save the outlines as LabelMe files, to correct and train on", "DIR" }, \
  TRIAL_OPTION_ENTRIES ((options).trial)
#define BATCH_OPTION_ENTRIES(options) \
  CHAIN_OPTION_ENTRIES ((options).chain), \
  { "recursive", 'r', 0, G_OPTION_ARG_NONE, &(options).recursive, \
    "Take sub-folders too, and mirror them in the outputs" }, \
  BATCH_RESULT_OPTION_ENTRIES (options), \
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(options).inputs }
/* clang-format on */

void batch_options_clear (BatchOptions *options);

/* Appends a few words on a frame, which are printed after its name when no output is asked for. */
typedef void (*BatchDescribe) (const AgsFindings *findings, GString *line);

/* The number of regions, and the severity. */
void describe_regions (const AgsFindings *findings, GString *line);

/* @method and @tail are as for chains_start (); the tail includes seg-regions. Returns the exit
 * status. */
int batch_run (
    const BatchOptions *options, const char *method, const char *tail, BatchDescribe describe);

/* The same for @inputs that have been found already, and @claims that may hold other inputs. */
int batch_run_on (const BatchOptions *options, GArray *inputs, Claims *claims, const char *method,
    const char *tail, BatchDescribe describe);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BatchOptions, batch_options_clear)
