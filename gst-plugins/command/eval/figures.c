/* An evaluation's figures, as a table and as JSON. */
#include "cli/cli.h"
#include "eval/evaluation.h"

#include <json-glib/json-glib.h>

static GPtrArray *
add_row (GPtrArray *table, const char *first_cell)
{
  GPtrArray *row = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (row, cli_printable (first_cell));
  g_ptr_array_add (table, row);
  return row;
}

static void
add_figures (GPtrArray *row, const Measure *measures, const GArray *scores)
{
  for (const Measure *measure = measures; measure->key; measure++)
    g_ptr_array_add (row, measure_format (measure, scores));
}

/* A class has one figure against masks, which gets a column; against boxes it gets a row. */
GPtrArray *
evaluation_table (const Evaluation *evaluation)
{
  const LabelSet *set = evaluation->set;
  GPtrArray *table = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  GPtrArray *row = add_row (table, "Method");
  guint n_classes = evaluation->methods[0].class_scores->len;

  for (const Measure *measure = measures_for (set); measure->key; measure++)
    g_ptr_array_add (row, g_strdup (measure->heading));
  for (guint c = 0; !set->only_boxes && c < n_classes; c++) {
    g_autofree char *heading = g_strconcat ("IoU of ", set->classes[c], NULL);

    g_ptr_array_add (row, cli_printable (heading));
  }
  for (guint m = 0; m < evaluation->n_methods; m++) {
    const Method *method = &evaluation->methods[m];

    row = add_row (table, method->name);
    add_figures (row, measures_for (set), method->scores);
    for (guint c = 0; c < n_classes; c++) {
      g_autofree char *title = g_strconcat ("  class ", set->classes[c], NULL);

      add_figures (set->only_boxes ? add_row (table, title) : row, class_measures_for (set),
          method->class_scores->pdata[c]);
    }
  }
  return table;
}

static int
column_width (const GPtrArray *table, guint column)
{
  int width = 0;

  for (guint r = 0; r < table->len; r++) {
    const GPtrArray *row = table->pdata[r];

    if (column < row->len)
      width = MAX (width, g_utf8_strlen (row->pdata[column], -1));
  }
  return width;
}

void
evaluation_append_text (const Evaluation *evaluation, GString *out)
{
  g_autoptr (GPtrArray) table = evaluation_table (evaluation);

  for (guint r = 0; r < table->len; r++) {
    const GPtrArray *row = table->pdata[r];

    for (guint c = 0; c < row->len; c++) {
      const char *cell = row->pdata[c];
      int padding = column_width (table, c) - g_utf8_strlen (cell, -1);

      g_string_append_printf (out, "%*s%s%*s", c ? padding + 2 : 0, "", cell, c ? 0 : padding, "");
    }
    g_string_append_c (out, '\n');
  }
}

static void
set_number (JsonObject *object, const char *key, double value)
{
  if (isnan (value))
    json_object_set_null_member (object, key);
  else if (value == floor (value))
    json_object_set_int_member (object, key, (gint64) value);
  else
    json_object_set_double_member (object, key, value);
}

static void
set_text (JsonObject *object, const char *key, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  json_object_set_string_member (object, key, valid);
}

static JsonObject *
picture_to_json (const Evaluation *evaluation, const Method *method, guint nth)
{
  const Score *score = &g_array_index (method->scores, Score, nth);
  JsonObject *object = json_object_new ();

  set_text (object, "source", evaluation_picture (evaluation, nth));
  for (const Measure *measure = measures_for (evaluation->set); measure->key; measure++)
    set_number (object, measure->key,
        measure->pooling == POOL_MEAN && !score_has_target (score) ? NAN : measure->of (score));
  set_number (object, "true_positives", score->counts.hits);
  set_number (object, "false_positives", score->counts.extras);
  set_number (object, "false_negatives", score->counts.misses);
  return object;
}

static JsonObject *
set_figures (JsonObject *object, const Measure *measures, const GArray *scores)
{
  for (const Measure *measure = measures; measure->key; measure++)
    set_number (object, measure->key, measure_pool (measure, scores));
  return object;
}

static void
set_classes (JsonObject *object, const LabelSet *set, const Method *method)
{
  JsonObject *ious = json_object_new (), *classes = json_object_new ();
  const Measure *measures = class_measures_for (set);

  for (guint c = 0; c < method->class_scores->len; c++) {
    const GArray *scores = method->class_scores->pdata[c];

    json_object_set_object_member (
        classes, set->classes[c], set_figures (json_object_new (), measures, scores));
    if (!set->only_boxes)
      set_number (ious, set->classes[c], measure_pool (measures, scores));
  }
  if (set->n_classes == 1)
    json_object_set_object_member (
        classes, set->classes[0], set_figures (json_object_new (), measures, method->scores));
  json_object_set_object_member (object, "class_iou", ious);
  json_object_set_object_member (object, "per_class", classes);
}

static JsonObject *
method_to_json (const Evaluation *evaluation, const Method *method)
{
  JsonObject *object = json_object_new ();
  JsonArray *pictures = json_array_new ();

  set_text (object, "method", method->name);
  set_number (object, "pictures", method->scores->len);
  set_number (object, "empty", scores_count_empty (method->scores));
  set_figures (object, measures_for (evaluation->set), method->scores);
  set_classes (object, evaluation->set, method);
  for (guint i = 0; i < method->scores->len; i++)
    json_array_add_object_element (pictures, picture_to_json (evaluation, method, i));
  json_object_set_array_member (object, "per_picture", pictures);
  return object;
}

void
evaluation_append_json (const Evaluation *evaluation, GString *out)
{
  for (guint m = 0; m < evaluation->n_methods; m++) {
    g_autoptr (JsonObject) object = method_to_json (evaluation, &evaluation->methods[m]);
    g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
    g_autofree char *line = json_to_string (root, FALSE);

    g_string_append_printf (out, "%s\n", line);
  }
}
