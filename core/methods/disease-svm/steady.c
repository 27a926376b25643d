#include "methods/disease-svm/steady.h"

/* How sharply the belief in unknown rises about the novelty limit. */
#define NOVELTY_STEEPNESS 10

/* A leaf is an earlier one that it overlaps and resembles, or whose outline it fills. Place alone
 * is not enough: in a series of photographs, different leaves follow each other in the middle. */
#define NEARBY_OVERLAP 0.3
#define ALIKE_DISTANCE 0.25
#define SAME_OUTLINE_OVERLAP 0.95

/* A resemblance shows that this is video, so for a few frames a faulty outline loses no leaf. */
#define FOLLOWED_OVERLAP 0.6
#define FULL_TRUST 3

void
ags_sighting_classify (Sighting *sighting, const AgsModel *model, const AgsDiseaseParams *params)
{
  AgsLeafPrediction prediction;

  ags_classifier_predict (model, sighting->features, &prediction);

  double novelty = prediction.novelty / params->novelty_limit;
  double known = 1 / (1 + pow (MIN (novelty, 10), NOVELTY_STEEPNESS));

  for (int c = 0; c < model->n_classes; c++)
    sighting->beliefs[c] = known * prediction.probabilities[c];
  sighting->beliefs[model->n_classes] = 1 - known;
  sighting->label = novelty > 1 ? model->n_classes : prediction.winner;
}

static gboolean
resembles (const Sighting *a, const Sighting *b, const AgsModel *model)
{
  return ags_classifier_distance (model, a->features, b->features) < ALIKE_DISTANCE;
}

static const Sighting *
find_same_leaf (const Sighting *sighting, const GArray *earlier, const AgsModel *model)
{
  const Sighting *same = NULL;
  double best = NEARBY_OVERLAP;

  for (guint i = 0; i < earlier->len; i++) {
    const Sighting *other = &g_array_index (earlier, Sighting, i);
    double overlap = ags_rect_overlap (sighting->box, other->box);
    double area_ratio = MIN (sighting->area, other->area) / MAX (sighting->area, other->area);

    if (overlap > best &&
        (MIN (overlap, area_ratio) > (other->trust > 0 ? FOLLOWED_OVERLAP : SAME_OUTLINE_OVERLAP) ||
            resembles (sighting, other, model))) {
      same = other;
      best = overlap;
    }
  }
  return same;
}

void
ags_sighting_steady (Sighting *sighting, const GArray *earlier, const AgsModel *model,
    const AgsDiseaseParams *params)
{
  const Sighting *before = find_same_leaf (sighting, earlier, model);
  double *beliefs = sighting->beliefs;

  if (!before || params->steady_frames == 1)
    return;
  sighting->trust = resembles (sighting, before, model) ? FULL_TRUST : MAX (before->trust - 1, 0);
  for (int c = 0; c <= model->n_classes; c++)
    beliefs[c] = before->beliefs[c] + (beliefs[c] - before->beliefs[c]) / params->steady_frames;
  if (beliefs[sighting->label] < beliefs[before->label] + params->hysteresis)
    sighting->label = before->label;
}

/* A class's confidence is its probability given that the leaf is of one of the classes. */
AgsDiagnosis
ags_sighting_diagnosis (const Sighting *sighting, const AgsModel *model)
{
  double belief = sighting->beliefs[sighting->label], known = 0;

  if (sighting->label == model->n_classes)
    return (AgsDiagnosis){ g_intern_static_string (AGS_UNKNOWN_DISEASE), belief };
  for (int c = 0; c < model->n_classes; c++)
    known += sighting->beliefs[c];
  return (AgsDiagnosis){ g_intern_string (model->classes[sighting->label]), belief / known };
}
