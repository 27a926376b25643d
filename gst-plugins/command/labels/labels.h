/* A folder of pictures with their labels, in any format that docs/labels.md lists. */
#pragma once

#include "cli/claims.h"
#include "pictures/picture.h"

#include <agriseg/forest.h>

/* In a plane of labels, classes are 1, 2, ... between these two. */
#define LABEL_BACKGROUND 0
#define LABEL_UNLABELLED AGS_UNLABELLED

/* Which pictures to take from an export that has several splits. */
typedef enum {
  LABELS_ALL,
  LABELS_TO_TRAIN,
  LABELS_TO_SCORE,
} LabelUse;

/* From the command line; every string may be NULL. */
typedef struct {
  char *images, *masks, *boxes;
  char *classes, *background, *unlabelled;
  LabelUse use;
  gboolean recursive;
} LabelOptions;

/* clang-format off */
#define MASK_OPTION_ENTRIES(options) \
  { "images", 0, 0, G_OPTION_ARG_FILENAME, &(options).images, "Folder of pictures", "DIR" }, \
  { "masks", 0, 0, G_OPTION_ARG_FILENAME, &(options).masks, \
    "An export's folder; PNG, LabelMe or YOLO files; or a COCO file", "PATH" }, \
  { "recursive", 'r', 0, G_OPTION_ARG_NONE, &(options).recursive, \
    "Take sub-folders too, which the labels' folder mirrors" }, \
  { "classes", 0, 0, G_OPTION_ARG_FILENAME, &(options).classes, \
    "Names for classes that the labels only number", "NAME,..." }, \
  { "background", 0, 0, G_OPTION_ARG_FILENAME, &(options).background, \
    "The number, #rrggbb colour or class name of the background", "VALUE" }, \
  { "unlabelled", 0, 0, G_OPTION_ARG_FILENAME, &(options).unlabelled, \
    "The same, of pixels that have no label", "VALUE" }
#define LABEL_OPTION_ENTRIES(options) \
  MASK_OPTION_ENTRIES (options), \
  { "boxes", 0, 0, G_OPTION_ARG_FILENAME, &(options).boxes, \
    "An export's folder; CSV, VOC, LabelMe or YOLO files; or a COCO or CSV file", "PATH" }
/* clang-format on */

/* An export stands for --images too. On bad usage it says why and returns FALSE. */
gboolean label_options_check (LabelOptions *options);
/* That of --masks or --boxes. */
const char *label_options_path (const LabelOptions *options);
void label_options_clear (LabelOptions *options);

/* It lies within its picture and has an area. A crowd is LABEL_UNLABELLED. */
typedef AgsBox LabelBox;

typedef struct {
  GdkPixbuf *picture;
  AgsFrame frame; /* a view of the picture */
  AgsPlane *labels; /* U8, of the picture's size; with --boxes, the boxes filled */
  GArray *boxes; /* of LabelBox; empty with --masks */
} LabelledPicture;

typedef struct {
  GPtrArray *paths; /* of the pictures that have labels, sorted */
  GStrv classes; /* valid UTF-8; label i is classes[i - 1]; each occurs in the set */
  int n_classes; /* 0 if every picture is empty */
  int leaf_label; /* of AGS_LEAF_CLASS; 0 if it is absent or alone, and with --boxes */
  gboolean named; /* FALSE if the names are made up: "target", or "class-1", ... */
  gboolean only_boxes; /* opened with --boxes */
  struct LabelSource *source;
} LabelSet;

/* Pairs pictures with labels and finds the classes. A picture whose labels are missing or bad is
 * named with cli_fail () and left out; it is an error if none is left. */
LabelSet *label_set_open (const LabelOptions *options, GError **error);
void label_set_free (LabelSet *set);

/* Its pictures, and the files that hold their labels. */
void label_set_claim_inputs (const LabelSet *set, Claims *claims);

/* Decodes picture @index of set->paths and its labels. Errors name the file. Safe from any
 * thread. */
LabelledPicture *label_set_load (
    const LabelSet *set, guint index, AgsContext *context, GError **error);
/* The same for a @frame that the caller has decoded and keeps; there is no pixbuf. */
LabelledPicture *label_set_paint (
    const LabelSet *set, guint index, const AgsFrame *frame, AgsContext *context, GError **error);
/* A U8 plane the size of @labels that numbers the picture's outlines of class @label from 1; NULL
 * if it has none. */
AgsPlane *label_set_paint_objects (
    const LabelSet *set, guint index, int label, const AgsPlane *labels, AgsContext *context);
void labelled_picture_free (LabelledPicture *labelled);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LabelOptions, label_options_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LabelSet, label_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LabelledPicture, labelled_picture_free)
