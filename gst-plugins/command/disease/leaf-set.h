/* Pictures of one leaf each, in a folder per class, and their features. */
#pragma once

#include "pipeline/chain.h"

#include "methods/disease-svm/classifier.h"

/* clang-format off */
#define LEAF_SET_OPTION_ENTRIES(method, chain) \
  METHOD_OPTION_ENTRY (method), \
  { "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(chain).settings, \
    "Set a property of the segmenter; may be repeated", "PROPERTY=VALUE" }, \
  JOBS_OPTION_ENTRY ((chain).jobs)
#define METHOD_OPTION_ENTRY(method) \
  { "method", 0, 0, G_OPTION_ARG_FILENAME, &(method), \
    "Segmenter: " DEFAULT_METHOD ", or for the published features exg-otsu", "NAME" }
/* clang-format on */

/* The subfolders of @folder that stand for classes. */
GPtrArray *list_class_folders (const char *folder, GError **error);

/* Valid, composed UTF-8, so that a class is the same from whichever system its folder came. */
char *class_of_folder (const char *folder);

/* The class's index in @classes, or -1. */
int find_class (char *const *classes, const char *name);

/* The segmenter that a recipe's models are trained and used with, unless --method names one. */
const char *method_for_recipe (const AgsLeafRecipe *recipe);

typedef struct {
  GStrv classes; /* the names of the folders */
  GPtrArray *paths;
  GArray *labels; /* each picture's class, as an int */
  GArray *features; /* a row of floats for each picture */
} LeafSet;

/* A folder of pictures without subfolders is one class. */
gboolean leaf_set_list (LeafSet *set, const char *folder, GError **error);

/* Describes each picture's largest leaf. A picture that fails or shows none is named with
 * cli_fail () and taken out of the set. Returns EXIT_DONE if the command can go on. */
int leaf_set_describe (
    LeafSet *set, const AgsLeafRecipe *recipe, const char *method, const ChainOptions *options);

void leaf_set_clear (LeafSet *set);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LeafSet, leaf_set_clear)
