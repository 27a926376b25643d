#include "onnx/decode.h"

#include "learn/metrics/metrics.h"

enum {
  MAX_CANDIDATES = 30000,
  N_TAPS = 4,
  ROW_HEAD = 6, /* of an end-to-end row: the corners, the confidence and the class */
};

typedef struct {
  AgsBox box; /* in the model's input */
  float confidence;
  int class_index;
  const float *coefficients; /* of the prototype masks */
} Candidate;

typedef struct {
  const AgsJob *job;
  const Yolo *yolo;
  const Letterbox *letterbox;
  const OnnxTensor *prototypes; /* 1 × masks × height × width, or NULL */
  gint64 coefficient_step;
} Decoding;

/* The tensor is 1 × (centre, size, each class's confidence, coefficients) × anchors. */
static void
read_anchors (const Decoding *decoding, const OnnxTensor *tensor, GArray *candidates)
{
  const YoloParams *params = decoding->job->params;
  gint64 count = tensor->sizes[2], n_classes = decoding->yolo->names->len;
  ags_autofree float *best = ags_new0 (decoding->job->context, float, count);
  ags_autofree int *classes = ags_new0 (decoding->job->context, int, count);

  for (int c = 0; c < n_classes; c++) {
    const float *confidences = tensor->data + (4 + c) * count;

    for (gint64 i = 0; i < count; i++) {
      classes[i] = confidences[i] > best[i] ? c : classes[i];
      best[i] = confidences[i] > best[i] ? confidences[i] : best[i];
    }
  }
  for (gint64 i = 0; i < count; i++) {
    if (best[i] <= params->threshold)
      continue;

    const float *at = tensor->data + i;
    float x = at[0], y = at[count], across = at[2 * count] / 2, down = at[3 * count] / 2;
    Candidate candidate = { { x - across, y - down, x + across, y + down }, best[i], classes[i],
      at + (4 + n_classes) * count };

    g_array_append_val (candidates, candidate);
  }
}

static void
read_rows (const Decoding *decoding, const OnnxTensor *tensor, GArray *candidates)
{
  const YoloParams *params = decoding->job->params;

  for (gint64 i = 0; i < tensor->sizes[1]; i++) {
    const float *row = tensor->data + i * tensor->sizes[2];

    if (row[4] > params->threshold && row[5] >= 0 && row[5] < (float) decoding->yolo->names->len) {
      Candidate candidate = { { row[0], row[1], row[2], row[3] }, row[4], (int) row[5],
        row + ROW_HEAD };

      g_array_append_val (candidates, candidate);
    }
  }
}

static int
compare_confidences (gconstpointer left, gconstpointer right)
{
  const Candidate *a = left, *b = right;

  return (a->confidence < b->confidence) - (a->confidence > b->confidence);
}

/* Non-maximum suppression within each class. No overlap is above an @iou of 1. */
static void
keep_best (GArray *candidates, double iou, guint limit)
{
  Candidate *all = (Candidate *) candidates->data;
  guint kept = 0;

  g_array_sort (candidates, compare_confidences);
  for (guint i = 0; i < MIN (candidates->len, MAX_CANDIDATES) && kept < limit; i++) {
    guint j = 0;

    while (j < kept &&
        !(all[j].class_index == all[i].class_index && ags_box_iou (&all[j].box, &all[i].box) > iou))
      j++;
    if (j == kept)
      all[kept++] = all[i];
  }
  g_array_set_size (candidates, kept);
}

/* A mask keeps the pixels whose numbers are within the box; a plain box is rounded. */
static int
frame_edge (const Decoding *decoding, double edge, int border, double scale, int size)
{
  double place = fmin (fmax ((edge - border) / scale, 0), size);

  return (int) (decoding->prototypes ? ceil (place) : round (place));
}

static AgsRect
frame_box (const Decoding *decoding, AgsBox box)
{
  const Letterbox *fit = decoding->letterbox;
  const AgsFrame *frame = decoding->job->frame;
  int x0 = frame_edge (decoding, box.x0, fit->picture.x, fit->x_scale, frame->width);
  int x1 = frame_edge (decoding, box.x1, fit->picture.x, fit->x_scale, frame->width);
  int y0 = frame_edge (decoding, box.y0, fit->picture.y, fit->y_scale, frame->height);
  int y1 = frame_edge (decoding, box.y1, fit->picture.y, fit->y_scale, frame->height);

  return (AgsRect){ x0, y0, x1 - x0, y1 - y0 };
}

/* The picture, along one axis of the model's input. */
typedef struct {
  double scale;
  int border, length, input_size, n_samples;
  int cell; /* the largest of 1, 2 and 4 pixels that the borders are multiples of */
} Axis;

/* What a pixel of the frame takes from the prototypes' samples. */
typedef struct {
  int samples[N_TAPS];
  float weights[N_TAPS];
} Taps;

/* Ultralytics interpolates to a grid of cells, cuts the border off, and interpolates again. */
static Taps
taps_of (int pixel, Axis axis)
{
  int last_cell = axis.length / axis.cell - 1;
  double place = CLAMP ((pixel + 0.5) * axis.scale / axis.cell - 0.5, 0, last_cell);
  Taps taps;

  for (int i = 0; i < N_TAPS; i += 2) {
    int cell = MIN ((int) place + i / 2, last_cell);
    double weight = i ? place - floor (place) : 1 - (place - floor (place));
    double centre = axis.border + (cell + 0.5) * axis.cell;
    double at = CLAMP (centre * axis.n_samples / axis.input_size - 0.5, 0, axis.n_samples - 1);

    taps.samples[i] = (int) at;
    taps.samples[i + 1] = MIN ((int) at + 1, axis.n_samples - 1);
    taps.weights[i] = (float) (weight * (1 - (at - floor (at))));
    taps.weights[i + 1] = (float) (weight * (at - floor (at)));
  }
  return taps;
}

/* The weighted sum of the prototypes within @part of them. */
static float *
sum_prototypes (const Decoding *decoding, const Candidate *candidate, AgsRect part)
{
  const gint64 *sizes = decoding->prototypes->sizes;
  float *sums = ags_new0 (decoding->job->context, float, (gsize) part.width *part.height);

  for (gint64 m = 0; m < sizes[1]; m++) {
    float weight = candidate->coefficients[m * decoding->coefficient_step];

    for (int y = 0; y < part.height; y++) {
      const float *restrict from =
          decoding->prototypes->data + (m * sizes[2] + part.y + y) * sizes[3] + part.x;
      float *restrict to = sums + (gsize) y * part.width;

      for (int x = 0; x < part.width; x++)
        to[x] += weight * from[x];
    }
  }
  return sums;
}

/* NULL if it is empty. */
static AgsPlane *
decode_mask (const Decoding *decoding, const Candidate *candidate, AgsRect box)
{
  AgsContext *context = decoding->job->context;
  const Letterbox *fit = decoding->letterbox;
  const gint64 *sizes = decoding->prototypes->sizes;
  ags_autofree Taps *columns = ags_new (context, Taps, box.width);
  ags_autofree Taps *rows = ags_new (context, Taps, box.height);
  AgsRect picture = fit->picture;
  int sides = picture.x | picture.y | picture.width | picture.height | 4, cell = sides & -sides;
  Axis across = { fit->x_scale, picture.x, picture.width, fit->width, (int) sizes[3], cell };
  Axis down = { fit->y_scale, picture.y, picture.height, fit->height, (int) sizes[2], cell };

  for (int x = 0; x < box.width; x++)
    columns[x] = taps_of (box.x + x, across);
  for (int y = 0; y < box.height; y++)
    rows[y] = taps_of (box.y + y, down);

  int left = columns[0].samples[0], top = rows[0].samples[0];
  AgsRect part = { left, top, columns[box.width - 1].samples[N_TAPS - 1] - left + 1,
    rows[box.height - 1].samples[N_TAPS - 1] - top + 1 };
  ags_autofree float *logits = sum_prototypes (decoding, candidate, part);
  ags_autofree float *line = ags_new (context, float, part.width);
  g_autoptr (AgsPlane) mask = ags_plane_new (context, AGS_U8, box.width, box.height);
  guint8 any = 0;

  for (int y = 0; y < box.height; y++) {
    guint8 *out = ags_plane_row (mask, y);

    for (int x = 0; x < part.width; x++) {
      line[x] = 0;
      for (int i = 0; i < N_TAPS; i++)
        line[x] += rows[y].weights[i] * logits[(rows[y].samples[i] - top) * part.width + x];
    }
    for (int x = 0; x < box.width; x++) {
      float logit = 0;

      for (int i = 0; i < N_TAPS; i++)
        logit += columns[x].weights[i] * line[columns[x].samples[i] - left];
      any |= out[x] = logit > 0;
    }
  }
  return any ? g_steal_pointer (&mask) : NULL;
}

static gboolean
is_batch_of_one (const OnnxTensor *tensor, int rank)
{
  gboolean fits = tensor->rank == rank && tensor->is_float && tensor->sizes[0] == 1;

  for (int i = 1; fits && i < rank; i++)
    fits = tensor->sizes[i] > 0 && tensor->sizes[i] <= G_MAXINT;
  return fits;
}

gboolean
yolo_decode (
    const AgsJob *job, const Letterbox *letterbox, const OnnxOutputs *outputs, GError **error)
{
  const Yolo *yolo = job->model->compiled;
  const YoloParams *params = job->params;
  const OnnxTensor *found = &outputs->tensors[0];
  const OnnxTensor *prototypes = yolo->has_masks ? &outputs->tensors[1] : NULL;
  gint64 n_masks = yolo->has_masks ? outputs->tensors[1].sizes[1] : 0;
  gboolean has_columns = !yolo->is_end_to_end && found->sizes[1] == 4 + yolo->names->len + n_masks;

  /* Older exports do not say that they are end to end. */
  if (outputs->count != 1 + yolo->has_masks || !is_batch_of_one (found, 3) ||
      (yolo->has_masks && !is_batch_of_one (prototypes, 4)) ||
      !(has_columns || found->sizes[2] == ROW_HEAD + n_masks)) {
    g_set_error (error, AGS_ERROR, AGS_ERROR_BAD_MODEL,
        YOLO_EXPECTED ", and this one's outputs have other shapes");
    return FALSE;
  }

  Decoding decoding = { job, yolo, letterbox, prototypes, has_columns ? found->sizes[2] : 1 };
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));

  (has_columns ? read_anchors : read_rows) (&decoding, found, candidates);
  keep_best (candidates, has_columns ? params->iou : 1, params->max_detections);
  for (guint i = 0; i < candidates->len; i++) {
    const Candidate *candidate = &g_array_index (candidates, Candidate, i);
    AgsRect box = frame_box (&decoding, candidate->box);

    if (box.width <= 0 || box.height <= 0)
      continue;

    AgsPlane *mask = prototypes ? decode_mask (&decoding, candidate, box) : NULL;

    box.x += job->analysis->area.x;
    box.y += job->analysis->area.y;
    if (mask || !prototypes)
      finds_add (job->state, box, yolo->names->pdata[candidate->class_index],
          MIN (candidate->confidence, 1), mask);
  }
  return TRUE;
}
