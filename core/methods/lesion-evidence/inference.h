/* One pass of the lesion network over a picture. */
#pragma once

#include <agriseg/analysis.h>
#include <agriseg/stage.h>

extern const AgsModelKind ags_lesion_network_kind;

static inline gboolean
ags_subject_equal (AgsSubject a, AgsSubject b)
{
  return a.target == b.target && a.host == b.host;
}

/* Two U8 planes of one size. */
typedef struct {
  AgsPlane *probability; /* of the target */
  AgsPlane *leaf; /* 0 or 255: the host, with its lesions */
} AgsEvidence;

/* The planes have the size of @rgb. */
AgsEvidence ags_infer_evidence (
    AgsContext *context, const AgsModel *model, const AgsPlane *rgb, AgsSubject subject);

void ags_evidence_clear (AgsEvidence *evidence);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsEvidence, ags_evidence_clear)
