/* Several methods, each run on every picture of a labelled set. */
#pragma once

#include "eval/measures.h"
#include "pipeline/chain.h"
#include "pipeline/result.h"

#define EVALUATION_TAIL "seg-regions"

typedef struct {
  char *name;
  GPtrArray *feeds; /* one for each worker */
  GArray *scores; /* of Score, one for each of Evaluation.scored */
  GPtrArray *class_scores; /* the same for each class; empty unless there are several */
} Method;

typedef struct {
  const LabelSet *set;
  AgsContext *context;
  Method *methods;
  guint n_methods;
  GArray *scored; /* of guint: the pictures of the set that every method has done */
} Evaluation;

/* Starts the methods. */
Evaluation *evaluation_new (
    const LabelSet *set, char **methods, const ChainOptions *options, GError **error);
void evaluation_free (Evaluation *evaluation);

/* Reports what fails. Returns whether it ran to the end, and scored something. */
gboolean evaluation_run (Evaluation *evaluation);

/* The path of the picture that has the @nth score. */
const char *evaluation_picture (const Evaluation *evaluation, guint nth);

/* Rows of cells, the headings first, as arrays of strings. */
GPtrArray *evaluation_table (const Evaluation *evaluation);

void evaluation_append_text (const Evaluation *evaluation, GString *out);
void evaluation_append_json (const Evaluation *evaluation, GString *out);

/* One self-contained page. It runs the pictures that it shows again. */
gboolean evaluation_append_html (
    const Evaluation *evaluation, const LabelOptions *labels, GString *out, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Evaluation, evaluation_free)
